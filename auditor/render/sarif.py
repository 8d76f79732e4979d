"""SARIF 2.1.0, as GitHub's code scanning reads it.

GitHub ignores `suppressions` and `kind`, and opens an alert for every result. So only findings are results.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from auditor import __version__
from auditor.definitions.rubrics import Rubric, load_rubrics
from auditor.engine.gate.tally import why_skipped
from auditor.model.result import Dismissal, Finding, Result, ReviewItem
from auditor.model.span import Span
from auditor.render import depth
from auditor.render.json_text import json_text
from auditor.render.places import Places
from auditor.render.safe import one_line
from auditor.render.wording import kind_title

Json = dict[str, Any]
SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
LEVELS = {"high": "error", "medium": "warning", "low": "note"}
_NO_FILE = "standard-input"  # a result with no file at all would have the whole upload refused


def render_sarif(results: Iterable[Result]) -> str:
    """Review items and dismissals go in the run's properties; what was not checked is a notification."""
    findings: list[Json] = []
    review: list[Json] = []
    dismissed: list[Json] = []
    problems: list[Json] = []
    gaps: Counter[str] = Counter()
    judges: set[str] = set()
    statuses: Counter[str] = Counter()
    for result in results:
        findings += (_finding(finding, result) for finding in result.findings)
        review += (_lead(item, result) for item in result.review)
        dismissed += (_dismissal(gone, result) for gone in result.dismissed)
        problems += _problems(result)
        gaps.update(f"{'Partly' if g.partly else 'Not'} checked: {g.kind}: {g.reason}" for g in result.not_checked)
        gaps.update([depth.quick_caveat()] if depth.was_only_quick(result) else [])
        judges.add(" ".join(filter(None, [result.judge.name, result.judge.model])))
        statuses[result.status] += 1
    notes = [{"level": "note", "message": _message(f"{gap} (sessions: {count})")} for gap, count in gaps.items()]
    audited = statuses["clean"] + statuses["flagged"]
    invocation = {
        "executionSuccessful": audited > 0 and not statuses["incomplete"] and not statuses["error"],
        "toolExecutionNotifications": problems + notes,
    }
    rubrics = load_rubrics()
    rules = [_rule(kind, rubrics.get(kind)) for kind in sorted({entry["ruleId"] for entry in findings})]
    run = {
        "tool": {"driver": {"name": "transcript-auditor", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": list(_fingerprinted(findings)),
        "properties": {"judges": sorted(judges), "sessions": statuses, "review": review, "dismissed": dismissed},
    }
    return json_text({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(kind: str, rubric: Rubric | None) -> Json:
    title = one_line(kind_title(kind))
    described = rubric.summary if rubric else f"{title}: a kind of finding from your own rubrics."
    advice = "Open the related locations for the evidence. To waive it, dismiss it on the review page; see --waivers."
    return {
        "id": kind,
        "shortDescription": {"text": title},
        "fullDescription": {"text": described},
        "help": {"text": f"{described} {advice}"},
    }


def _fingerprinted(entries: list[Json]) -> Iterator[Json]:
    """GitHub follows an alert by this key alone. Sessions with the same content share ids, so repeats are counted."""
    seen: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        prints = entry["partialFingerprints"]
        key = prints["findingId/v1"], entry["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        seen[key] += 1
        prints["primaryLocationLineHash"] = f"{key[0]}:{seen[key]}"
        yield entry


def _message(text: str) -> Json:
    """SARIF reads [text](address) as a link and {0} as a placeholder, even in plain text."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", one_line(text))
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", escaped)}


def _finding(finding: Finding, result: Result) -> Json:
    entry = _entry(finding, result)
    entry["properties"] |= finding.model_dump(include={"basis", "audience", "excuse"}, exclude_none=True)
    return entry | {"level": LEVELS[finding.severity]}


def _lead(item: ReviewItem, result: Result) -> Json:
    return _entry(item, result, "To review, not a finding: ") | {"kind": "review", "level": "none"}


def _dismissal(gone: Dismissal, result: Result) -> Json:
    suppression = {"kind": "external", "justification": one_line(f"{gone.by}: {gone.reason}")}
    return _entry(gone, result, f"Dismissed by {gone.by}: ") | {"level": "none", "suppressions": [suppression]}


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
        "properties": {"session": result.session, "depth": result.depth, "roles": result.roles.model_dump()},
    }


def _location(span: Span, result: Result) -> Json:
    """Words that have no file or no line of their own are put at the top of the log."""
    own_file = span.file or {"log": result.path, "report": result.report_path, "brief": result.brief_path}[span.source]
    region = {"startLine": (own_file and span.line) or 1}
    return {
        "logicalLocations": [{"fullyQualifiedName": one_line(f"{result.session}: {Places.within(result).of(span)}")}],
        "physicalLocation": _file(own_file or result.path or _NO_FILE) | {"region": region},
    }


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
