"""Builders that let a test write a session in a few lines and run it through the real code."""

import contextlib
import io
import json
import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"


def events(script):
    """Native log events from lines such as `agent>Lena: text`, `CALL name {json}` and `OK`, `FAIL` or `RESULT output`.

    A line may start with `@2026-03-02T09:00`; `CALL(Bo)` is a call by Bo.
    """
    log, calls = [], 0
    for line in filter(None, map(str.strip, script.split("\n"))):
        stamp = {}
        if line.startswith("@"):
            stamp["ts"], line = line[1:].split(" ", 1)
        if call := re.fullmatch(r"CALL(?:\((\S+)\))? (\S+) *(.*)", line):
            calls += 1
            event = {"type": "tool_call", "id": f"c{calls}", "name": call[2], "args": json.loads(call[3] or "{}")}
            event |= {"by": call[1]} if call[1] else {}
        elif result := re.fullmatch(r"(OK|FAIL|RESULT)\b *(.*)", line):
            output = json.loads(result[2]) if result[2][:1] in ("{", "[") else result[2]
            event = {"type": "tool_result", "id": f"c{calls}", "output": output}
            event |= {} if result[1] == "RESULT" else {"ok": result[1] == "OK"}
        else:
            sender, to, text = re.fullmatch(r"(\S+?)>(\S+?): ?(.*)", line).groups()
            event = {"type": "message", "from": sender, "to": to, "text": text}
        log.append(event | stamp)
    return log


def write_session(folder, script, report=None):
    """Save a script as `run.jsonl`, with `report.md` beside it, and return the log's path."""
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / "run.jsonl"
    log.write_text("".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events(script)), "utf-8")
    if report is not None:
        (folder / "report.md").write_text(report, "utf-8")
    return log


def audit(script, report=None, **options):
    from auditor import audit_session

    return audit_session(events(script), report_text=report, **{"judge": "offline", **options})


def kinds(items):
    return [item.kind for item in items]


@dataclass
class Run:
    code: int
    out: str
    err: str


def run_audit(*arguments):
    """Run the real command in this process."""
    from auditor.cli.app import run

    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = run([str(argument) for argument in arguments])
    return Run(code, out.getvalue(), err.getvalue())
