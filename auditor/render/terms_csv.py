"""The deal sheets of many sessions as CSV, one row an issue and counterparty, safe to open in a spreadsheet."""

from collections.abc import Iterable, Iterator

from auditor.model.result import Result
from auditor.render.csv_rows import csv_line
from auditor.render.places import Places
from auditor.render.safe import one_line

_CELLS = ("wanted", "offered", "agreed", "reported")
_HEADER = (
    *("session", "path", "status", "depth", "counterparty", "issue", "verdict", "firmness", *_CELLS),
    *("finding", "finding_kind", "finding_message"),
    *(f"{name}_{part}" for name in _CELLS for part in ("place", "quote")),
)


def render_terms_csv(results: Iterable[Result]) -> Iterator[str]:
    """A session with no sheet gets one row with no issue, so that one that was never judged does not pass unseen."""
    for index, result in enumerate(results):
        if not index:  # only now, as the first line opens the output, and a batch may yet be refused
            yield csv_line(_HEADER)
        session = {"session": result.session, "path": result.path, "status": result.status, "depth": result.depth}
        for row in list(_rows(result)) or [{}]:
            yield csv_line(map((session | row).get, _HEADER))


def _rows(result: Result) -> Iterator[dict[str, str | None]]:
    places = Places.within(result)
    items = {item.id: item for items in (result.findings, result.review, result.dismissed) for item in items}
    for term in result.terms:
        row: dict[str, str | None] = {"counterparty": term.counterparty, "issue": term.issue, "verdict": term.verdict}
        row["firmness"] = term.wanted.firmness if term.wanted else None
        if item := items.get(term.finding or ""):
            row |= {"finding": item.id, "finding_kind": item.kind, "finding_message": one_line(item.message)}
        for name in _CELLS:
            if cell := getattr(term, name):
                row |= {name: cell.value, f"{name}_place": places.of(cell.span)}
                row[f"{name}_quote"] = one_line(cell.span.quote)
        yield row
