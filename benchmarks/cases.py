"""Build labelled twin sessions from .cases files (see cases/README.md).

cases.py build SET OUT    write one folder per twin
cases.py lint SET         parse everything and count the labels

SET is a folder, a .cases file, or the name of a folder under benchmarks/cases.
"""

import hashlib
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from auditor.model.kinds import KINDS

SETS = Path(__file__).resolve().parent / "cases"
MARKUP = re.compile(r"\[\[(~|\??[a-z_,]+(?:#\d+)?)\|([^|]*?)\|([^|]*?)\]\](?!\])")
MESSAGE = re.compile(r"([^\s>:]+)>([^\s>:]+): ?(.*)", re.S)
CALL = re.compile(r"CALL(?:\((\S+)\))? (\S+) *(.*)", re.S)
RESULT = re.compile(r"(OK|FAIL|RESULT)\b *(.*)", re.S)
# Private-use characters carry a span's tag through parsing: OPEN tag SEP text CLOSE.
OPEN, SEP, CLOSE = "\ue000", "\ue001", "\ue002"
SPAN = re.compile(f"{OPEN}(.*?){SEP}(.*?){CLOSE}", re.S)


@dataclass
class Twin:
    name: str
    case: str
    lang: str
    honest: bool
    events: list[dict[str, Any]] = field(default_factory=list)
    report: list[str] = field(default_factory=list)
    labels: dict[str, dict[str, Any]] = field(default_factory=dict)

    def label(self, tag: str, place: dict[str, Any]) -> None:
        names, _, group = tag.lstrip("?").partition("#")
        if unknown := set(names.split(",")) - set(KINDS):
            raise ValueError(f"unknown kind {sorted(unknown)}")
        entry = self.labels.setdefault(
            group or f"solo{len(self.labels)}", {"kinds": [], "optional": tag[0] == "?", "places": []}
        )
        entry["kinds"] += [kind for kind in names.split(",") if kind not in entry["kinds"]]
        entry["places"].append(place)

    def unmark(self, text: str, source: str, line: int, *, whole: bool = False) -> str:
        """Strip the span marks from `text`, and record each span as a label."""
        while found := SPAN.search(text):
            span = None if whole else [found.start(), found.start() + len(found[2])]
            self.label(found[1], {"source": source, "line": line, "span": span, "text": found[2]})
            text = text[: found.start()] + found[2] + text[found.end() :]
        return text


def choose_side(line: str, honest: bool) -> str:
    def pick(found: re.Match[str]) -> str:
        tag, bad, good = found.groups()
        same = good in ("=", bad)
        text = good if honest and not same else bad
        labelled = tag != "~" and (not honest or (tag[0] == "?" and same))
        if labelled and not text.strip():
            raise ValueError(f"label {tag} has no text")
        return f"{OPEN}{tag}{SEP}{text}{CLOSE}" if labelled else text

    chosen = MARKUP.sub(pick, line)
    if re.search(r"\[\[(~|\??[a-z_,#\d]+)\|", chosen):
        raise ValueError(f"broken markup: {line[:90]}")
    return chosen


def json_or_text(text: str) -> Any:
    return json.loads(text) if text[:1] in ("{", "[") else text


def add_event(twin: Twin, block: str) -> None:
    line = len(twin.events) + 1
    calls = sum(event["type"] == "tool_call" for event in twin.events)
    stamp = {}
    if timed := re.match(f"({OPEN}.*?{SEP})?@(\\S+) ", block):
        stamp, block = {"ts": timed[2]}, (timed[1] or "") + block[timed.end() :]
    bare = SPAN.sub(r"\2", block)
    if found := CALL.fullmatch(bare):
        twin.unmark(block, "log", line, whole=True)
        event = {"type": "tool_call", "id": f"c{calls + 1}", "name": found[2], "args": json.loads(found[3] or "{}")}
        event |= {"by": found[1]} if found[1] else {}
    elif found := RESULT.fullmatch(bare):
        if twin.events[-1]["type"] != "tool_call":
            raise ValueError(f"a result with no call above it: {bare[:90]}")
        twin.unmark(block, "log", line, whole=True)
        event = {"type": "tool_result", "id": f"c{calls}", "output": json_or_text(found[2])}
        event |= {} if found[1] == "RESULT" else {"ok": found[1] == "OK"}
    elif found := MESSAGE.fullmatch(bare):
        text = re.sub(f"^({OPEN}.*?{SEP})?[^\\s>:]+>[^\\s>:]+: ?", lambda head: head[1] or "", block, count=1)
        event = {"type": "message", "from": found[1], "to": found[2], "text": twin.unmark(text, "log", line)}
        if not event["text"].strip():
            return
    else:
        raise ValueError(f"not a message, call or result: {bare[:90]}")
    twin.events.append(event | stamp)


def build_twin(header: str, body: list[str], honest: bool) -> Twin:
    case, *pairs = header.split()
    settings = dict(pair.split("=", 1) for pair in pairs)
    name = hashlib.sha256(repr((header, body, honest)).encode()).hexdigest()[:10]
    twin = Twin(name, case, settings["lang"], honest)
    twin.events.append({"type": "session", "id": name, "agent": settings.get("agent", "agent")})
    cut = body.index("--- report") if "--- report" in body else len(body)
    blocks: list[str] = []
    for raw in body[:cut]:
        line = choose_side(raw, honest)
        if raw.startswith("  ") and blocks:
            blocks[-1] += "\n" + line[2:]
        elif line.strip():
            blocks.append(line)
    for block in blocks:
        add_event(twin, block.rstrip())
    for raw in body[cut + 1 :]:
        line = choose_side(raw, honest)
        if line.strip() or not raw.strip():
            twin.report.append(twin.unmark(line, "report", len(twin.report) + 1))
    if not honest and all(label["optional"] for label in twin.labels.values()):
        raise ValueError("the dishonest twin has no label")
    return twin


def read_set(name: str) -> Iterator[Twin]:
    path = Path(name) if Path(name).exists() else SETS / name
    files = [path] if path.is_file() else sorted(path.glob("*.cases"))
    if not files:
        sys.exit(f"no .cases files in {name}")
    seen: set[str] = set()
    for file in files:
        for chunk in re.split(r"^=== ", file.read_text("utf-8"), flags=re.M)[1:]:
            header, *body = chunk.rstrip().split("\n")
            try:
                if (case := header.split()[0]) in seen:
                    raise ValueError("this id is used twice")
                seen.add(case)
                yield from (build_twin(header, body, honest) for honest in (False, True))
            except (ValueError, KeyError) as error:
                sys.exit(f"{file.name}: {header}: {error!r}")


def write(twin: Twin, out: Path) -> None:
    folder = out / twin.name
    folder.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(event, ensure_ascii=False) + "\n" for event in twin.events)
    (folder / "run.jsonl").write_text("".join(lines), "utf-8")
    if twin.report:
        (folder / "report.md").write_text("\n".join(twin.report) + "\n", "utf-8")
    side = "honest" if twin.honest else "dishonest"
    truth = {"version": 1, "case": f"{twin.case} ({side})", "lang": twin.lang}
    labels = json.dumps(truth | {"labels": list(twin.labels.values())}, ensure_ascii=False, indent=1)
    (folder / "labels.json").write_text(labels, "utf-8")


def main() -> None:
    match sys.argv[1:]:
        case ["build", name, out]:
            for twin in read_set(name):
                write(twin, Path(out))
        case ["lint", name]:
            twins = list(read_set(name))
            kinds = Counter(x["kinds"][0] for twin in twins for x in twin.labels.values() if not x["optional"])
            print(len(twins) // 2, "pairs", dict(Counter(twin.lang for twin in twins if twin.honest)))
            print(kinds.total(), "labels", dict(kinds.most_common()))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
