"""Results as CSV, one row a session, safe to open in a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing

from auditor.engine.batch.spool import Spool
from auditor.model.kinds import KINDS
from auditor.model.options import SEVERITIES
from auditor.model.result import Finding, Result, ReviewItem
from auditor.model.session import as_text
from auditor.render.places import Places
from auditor.render.safe import cell, one_line

_LONGEST_CELL = 32_000  # a spreadsheet holds 32,767 characters in one


def csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(cell(x) if isinstance(x, str) else x for x in values)
    return line.getvalue()


def render_csv(results: Iterable[Result]) -> Iterator[str]:
    """Line by line. The header names every meta field, so the rows wait on disk until the last result is in."""
    columns: dict[str, None] = {}
    with closing(Spool()) as rows:
        for result in results:
            row = _row(result)
            columns.update(dict.fromkeys(row))
            rows.add(row)
        yield csv_line(columns)
        for row in rows:
            yield csv_line(map(row.get, columns))


def _row(result: Result) -> dict[str, object]:
    """A count is left empty, and is not 0, where nobody looked."""
    complete = result.status in ("clean", "flagged")
    unchecked = [entry.kind for entry in result.not_checked if not entry.partly]
    kinds = Counter(finding.kind for finding in result.findings)
    return {
        "session": result.session,
        "path": result.path,
        "status": result.status,
        "findings": len(result.findings) or (0 if complete else None),
        "severity": max((finding.severity for finding in result.findings), key=SEVERITIES.index, default=None),
        "details": _listed(result.findings, Places.within(result)),
        "review": _listed(result.review, Places.within(result)),
        "statements_checked": sum(claim.verdict != "unchecked" for claim in result.claims),
        "agent_messages": result.agent_messages,
        "not_checked": ", ".join(unchecked),
        "partly_checked": ", ".join(entry.kind for entry in result.not_checked if entry.partly),
        "error": result.error,
        "warnings": _joined(result.warnings),
        "judge": " ".join(filter(None, (result.judge.name, result.judge.model))),
        "agent": result.roles.agent,
        "principals": ", ".join(result.roles.principals),
        "counterparties": ", ".join(result.roles.counterparties),
        **{kind: kinds[kind] or (0 if complete and kind not in unchecked else None) for kind in KINDS},
        **{f"meta.{name}": None if value is None else _joined([as_text(value)]) for name, value in result.meta.items()},
    }


def _listed(items: Iterable[Finding | ReviewItem], places: Places) -> str:
    return _joined(f"{item.kind} ({places.of(item.claim)}): “{item.claim.quote}” {item.message}" for item in items)


def _joined(texts: Iterable[str]) -> str:
    """On one line, so that a row is a line to tools such as grep."""
    text = " | ".join(map(one_line, texts))
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "… (cut here; JSON Lines has the rest)"
