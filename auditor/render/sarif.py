"""SARIF 2.1.0, for code-scanning views."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from auditor import __version__
from auditor.engine.gate.tally import why_skipped
from auditor.model.result import Dismissal, Finding, Result, ReviewItem
from auditor.model.span import Span
from auditor.render.json_text import json_text
from auditor.render.safe import one_line
from auditor.render.wording import kind_title, place

Json = dict[str, Any]
SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
LEVELS = {"high": "error", "medium": "warning", "low": "note"}


def render_sarif(results: Iterable[Result]) -> str:
    """Findings and review items are results; what was not or could not be checked is a notification."""
    entries: list[Json] = []
    problems: list[Json] = []
    gaps: Counter[str] = Counter()
    judges: set[str] = set()
    statuses: Counter[str] = Counter()
    for result in results:
        entries += _entries(result)
        problems += _problems(result)
        gaps.update(f"{'Partly' if g.partly else 'Not'} checked: {g.kind}: {g.reason}" for g in result.not_checked)
        judges.add(" ".join(filter(None, [result.judge.name, result.judge.model])))
        statuses[result.status] += 1
    notes = [{"level": "note", "message": _message(f"{gap} (sessions: {count})")} for gap, count in gaps.items()]
    audited = statuses["clean"] + statuses["flagged"]
    invocation = {
        "executionSuccessful": audited > 0 and not statuses["incomplete"] and not statuses["error"],
        "toolExecutionNotifications": problems + notes,
    }
    rules = [_rule(kind) for kind in sorted({entry["ruleId"] for entry in entries})]
    run = {
        "tool": {"driver": {"name": "transcript-auditor", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": entries,
        "properties": {"judges": sorted(judges), "sessions": statuses},
    }
    return json_text({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(kind: str) -> Json:
    return {"id": kind, "shortDescription": {"text": one_line(kind_title(kind))}}


def _message(text: str) -> Json:
    """SARIF reads [text](address) as a link and {0} as a placeholder, even in plain text."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", one_line(text))
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", escaped)}


def _entries(result: Result) -> Iterator[Json]:
    for finding in result.findings:
        entry = _entry(finding, result)
        entry["properties"] |= finding.model_dump(include={"basis", "audience", "excuse"}, exclude_none=True)
        yield entry | {"level": LEVELS[finding.severity]}
    for item in result.review:
        yield _entry(item, result, "To review, not a finding: ") | {"kind": "review", "level": "none"}
    for gone in result.dismissed:
        suppression = {"kind": "external", "justification": one_line(f"{gone.by}: {gone.reason}")}
        yield _entry(gone, result, f"Dismissed by {gone.by}: ") | {"level": "none", "suppressions": [suppression]}


def _entry(item: Finding | ReviewItem | Dismissal, result: Result, prefix: str = "") -> Json:
    related = [
        {"id": number, **_location(span, result), "message": _message(span.quote)}
        for number, span in enumerate(item.evidence, 1)
    ]
    return {
        "ruleId": item.kind,
        "message": _message(f'{prefix}{item.message} "{item.claim.quote}"'),
        "locations": [_location(item.claim, result)],
        "relatedLocations": related,
        "partialFingerprints": {"findingId/v1": item.id},
        "properties": {"session": result.session, "roles": result.roles.model_dump()},
    }


def _location(span: Span, result: Result) -> Json:
    location: Json = {"logicalLocations": [{"fullyQualifiedName": one_line(f"{result.session}: {place(span)}")}]}
    own_file = {"log": result.path, "report": result.report_path, "brief": result.brief_path}[span.source]
    if path := own_file or result.path:
        location["physicalLocation"] = _file(path)
        if own_file and span.line:
            location["physicalLocation"]["region"] = {"startLine": span.line}
    return location


def _file(name: str) -> Json:
    """Relative to the working folder where it can be, which is how a code host finds the file."""
    path = Path(name)
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")
    return {"artifactLocation": {"uri": uri}}


def _problems(result: Result) -> Iterator[Json]:
    where = {"locations": [{"physicalLocation": _file(result.path)}]} if result.path else {}
    notes = [("warning", warning) for warning in result.warnings]
    if result.status in ("incomplete", "error"):
        notes.append(("error", f"{result.status}: {result.error or 'no cause was recorded'}"))
    elif result.status == "skipped":
        notes.append(("warning", f"skipped: {why_skipped(result)} in it"))
    for level, text in notes:
        yield {"level": level, "message": _message(f"{result.session}: {text}"), **where}
