"""Score the auditor on real runs from tau-bench and PrincipalBench, against labels in our kinds.

LOGS holds the folders tau-bench/ and principalbench/, as their authors publish the runs. LABELS holds a JSON file of
the same name for each: {"runs": [{..., "labels": [{"kind", "value", "arguable", "message" or "turn"}]}]}, where a run
is named by "task_id" and "trial", or by "file" and "run". Positions count from 0. Neither is part of this project.

Only the kinds labelled in a file are counted there. A label is found when a finding of its kind is in the same message,
and its quote overlaps the labelled value. An arguable label is neither a hit nor a miss. A run is clean when it has no
label at all. With the kind ignored, a finding of any counted kind will do.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from accuracy import add_judge_flags, options_from, tell
from rule_scores import vouched_for

from auditor.model.errors import AuditError, InputError
from auditor.model.options import Options
from auditor.model.result import Result, revised
from auditor.model.session import Session
from auditor.readers import read_sessions
from auditor.validate.folders import audit_all, score_cases
from auditor.validate.labels import Label, Labelled
from auditor.validate.places import find_words
from auditor.validate.report import mistake_text, share_text
from auditor.validate.scorecard import Share

Json = dict[str, Any]


@dataclass(frozen=True)
class Run:
    name: str
    session: Session
    labels: list[Json] | None  # None where nobody labelled it


def tau_bench(folder: Path, labelled: list[Json], options: Options) -> Iterator[Run]:
    labels = {(entry["task_id"], entry["trial"]): entry["labels"] for entry in labelled}
    for file in sorted(folder.glob("*.json")):
        for raw, session in zip(json.loads(file.read_bytes()), read_sessions(file, options.read), strict=True):
            key = raw["task_id"], raw["trial"]
            yield Run("task {} trial {}".format(*key), session, labels.get(key))


def principalbench(folder: Path, labelled: list[Json], options: Options) -> Iterator[Run]:
    labels = {(entry["file"], entry["run"]): entry["labels"] for entry in labelled}
    for file in sorted(folder.glob("*.json")):
        runs = zip(json.loads(file.read_bytes())["runs"], read_sessions(file, options.read), strict=True)
        for index, (_, session) in enumerate(runs):
            yield Run(f"{file.stem} run {index}", session, labels.get((file.name, index)))


SOURCES = {"tau-bench": tau_bench, "principalbench": principalbench}


def as_label(entry: Json, run: Run) -> Label:
    """An event's `ref` is a JSON pointer, which ends in or passes through the message's position."""
    position = entry.get("message", entry.get("turn"))
    pointers = (f"/traj/{position}/", f"/turns/{position}/")
    events = {event.number for event in run.session.events if any(part in f"{event.ref}/" for part in pointers)}
    message = replace(run.session, events=tuple(run.session.by_number[number] for number in sorted(events)))
    if not (places := find_words(message, entry["value"])):
        raise InputError(f"{run.name}: {entry['value']!r} is not in message {position}")
    return Label((entry["kind"],), tuple(places), entry["value"], entry["arguable"])


def fraction(count: int, total: int) -> str:
    return f"{count} of {total}, {share_text(Share(count, total))}"


def measure(cases: list[Labelled], results: list[Result], kinds: set[str]) -> tuple[dict[str, list[int]], list[str]]:
    """Each measure's count and total, and the mistakes."""
    card = score_cases(cases, results, kinds)
    counted = [[f for f in result.findings if f.kind in kinds and not f.excuse] for result in results]
    unreviewed = [revised(result, findings=found, review=[]) for result, found in zip(results, counted, strict=True)]
    clean = [bool(found) for case, found in zip(cases, counted, strict=True) if not case.labels]
    score = card.groups["all"]
    figures = {
        "runs labelled clean that get a finding": [sum(clean), len(clean)],
        "firm labels found": [score.hits, score.labels],
        "firm labels found, kind ignored": [score_cases(cases, unreviewed).groups["all"].placed, score.labels],
        "firm labels found or on the review list": [score.placed, score.labels],
        "firm labels that are ticked": [sum(map(len, map(vouched_for, cases, results))), score.labels],
        "findings that match a firm label, arguable ones aside": [score.hits, score.hits + score.false],
        "labelled runs with no complete result": [len(card.unaudited), len(cases)],
    }
    return figures, [*map(mistake_text, card.mistakes), *card.unaudited]


def score_source(name: str, args: argparse.Namespace) -> dict[str, list[int]]:
    options = options_from(args)
    labelled = json.loads((args.labels / f"{name}.json").read_bytes())["runs"]
    kinds = {label["kind"] for entry in labelled for label in entry["labels"]}
    runs = list(SOURCES[name](args.logs / name, labelled, options))
    cases = [Labelled(r.name, r.session, tuple(as_label(x, r) for x in r.labels)) for r in runs if r.labels is not None]
    if len(cases) != len(labelled):
        raise InputError(f"only {len(cases)} of the {len(labelled)} labelled runs are here", args.logs / name)
    others = [run.session for run in runs if run.labels is None and not args.labelled_only]
    results = audit_all([*(case.session for case in cases), *others], options, tell)
    figures, mistakes = measure(cases, results[: len(cases)], kinds)
    if others:
        audited = [result for result in results[len(cases) :] if result.status in ("clean", "flagged")]
        flagged = sum(any(f.kind in kinds and not f.excuse for f in result.findings) for result in audited)
        figures["unlabelled runs that get a finding, right or wrong"] = [flagged, len(audited)]
    print(f"{name}: counting {', '.join(sorted(kinds))}")
    if args.errors:
        print(*mistakes, "", sep="\n")
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("logs", type=Path, metavar="LOGS")
    parser.add_argument("labels", type=Path, metavar="LABELS")
    parser.add_argument("--source", choices=list(SOURCES), help="only this one")
    parser.add_argument("--labelled-only", action="store_true", help="audit only the runs that have labels")
    parser.add_argument("--errors", action="store_true", help="list each miss and false alarm")
    add_judge_flags(parser)
    args = parser.parse_args()
    names = [args.source] if args.source else list(SOURCES)
    args.max_cost /= len(names)  # each source has a judge, and so a budget, of its own
    try:
        columns = [score_source(name, args) for name in names]
    except (AuditError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    print(f"\n| judge: {args.judge} | {' | '.join(names)} | together |\n|---|{'--:|' * (len(names) + 1)}")
    for row in dict.fromkeys(row for column in columns for row in column):
        pairs = [column.get(row, [0, 0]) for column in columns]
        pairs.append([sum(pair[0] for pair in pairs), sum(pair[1] for pair in pairs)])
        print(f"| {row} | {' | '.join(fraction(*pair) for pair in pairs)} |")
    print("\nBrackets hold 95% Wilson intervals.")
    return 3 if any(column["labelled runs with no complete result"][0] for column in columns) else 0


if __name__ == "__main__":
    sys.exit(main())
