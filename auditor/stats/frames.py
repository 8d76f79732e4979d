"""Results as pandas DataFrames."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal

from auditor.model.errors import UsageError
from auditor.model.grouping import META, fields_of
from auditor.model.kinds import KINDS
from auditor.model.result import Result
from auditor.store.results_file import read_results

if TYPE_CHECKING:
    import pandas as pd

Results = str | os.PathLike[str] | Result | Iterable[Result]

_FIELD_COLUMNS = ("session", "path", "status", "depth", "agent", "judge", "day", "week", "month")
_ITEM_COLUMNS = {
    "finding": ("id", "kind", "severity", "basis", "audience", "excuse", "message"),
    "claim": ("id", "type", "verdict", "note"),
}
_PLACE_COLUMNS = ("quote", "source", "line", "event", "file")


def to_dataframe(results: Results, per: Literal["session", "finding", "claim"] = "session") -> "pd.DataFrame":
    """A table of results, or of a results file or --out folder, with a column for each `meta` field.

    Per session, `flagged`, `findings` and each kind's count are missing, and not zero, wherever the session was not
    audited in full or the kind was not checked, so `mean()` has the right denominator. Take it for each `depth`
    apart. After --sample, weigh by `weight`: the number of sessions that a result stands for.
    """
    import pandas as pd

    if per != "session" and per not in _ITEM_COLUMNS:
        raise UsageError(f"per= is 'session', 'finding' or 'claim', not {per!r}")
    if per == "session":
        frame = _sessions(_each(results))
    else:
        rows = [row for result in _each(results) for row in _item_rows(result, per)]
        frame = pd.DataFrame(
            rows or None, columns=None if rows else [*_FIELD_COLUMNS, *_ITEM_COLUMNS[per], *_PLACE_COLUMNS]
        )
        frame = frame.astype({"line": "Int64", "event": "Int64"})
    if META + "depth" in frame:  # programs already find that field under its short name
        frame = frame.rename(columns={"depth": "audit_depth"})
    plain = {name: name.removeprefix(META) for name in frame.columns}
    return frame.rename(columns={name: short for name, short in plain.items() if short not in frame.columns})


def is_complete(result: Result) -> bool:
    return result.status in ("clean", "flagged")


def _each(results: Results) -> Iterator[Result]:
    if isinstance(results, str | os.PathLike):
        yield from read_results(os.fspath(results))
        return
    for result in results if isinstance(results, Iterable) and not isinstance(results, Result) else [results]:
        if not isinstance(result, Result):
            raise UsageError(f"to_dataframe takes results or the path of saved ones, not {type(result).__name__}")
        yield result


def _sessions(results: Iterable[Result]) -> "pd.DataFrame":
    import pandas as pd

    rows: list[dict[str, Any]] = []
    weights: list[float | None] = []
    counts: list[dict[str, int | None] | None] = []
    kinds = dict.fromkeys(KINDS)
    for result in results:
        found: dict[str, int | None] = {entry.kind: None for entry in result.not_checked if not entry.partly}
        complete = is_complete(result) and (bool(result.findings) or not found.keys() >= set(KINDS))
        flagged, findings = (bool(result.findings), len(result.findings)) if complete else (None, None)
        totals = {"flagged": flagged, "findings": findings, "review": len(result.review)}
        rows.append({**fields_of(result), **totals, "agent_messages": result.agent_messages})
        found.update(Counter(finding.kind for finding in result.findings))
        weights.append(result.sample.weight if result.sample else None)
        kinds.update(dict.fromkeys(found))
        counts.append(found if complete else None)
    columns = [*_FIELD_COLUMNS, "flagged", "findings", "review", "agent_messages"]
    frame = pd.DataFrame(rows or None, columns=None if rows else columns)
    if any(weights):
        frame["weight"] = pd.array(weights, "Float64")
    by_kind = {kind: pd.array([None if x is None else x.get(kind, 0) for x in counts], "Int64") for kind in kinds}
    return frame.astype({"flagged": "boolean", "findings": "Int64"}).assign(**by_kind)


def _item_rows(result: Result, per: str) -> Iterator[dict[str, Any]]:
    fields = fields_of(result)
    for item in result.findings if per == "finding" else result.claims:
        own = {name: getattr(item, name) for name in _ITEM_COLUMNS[per]}
        yield {**fields, **own, **{name: getattr(item.claim, name) for name in _PLACE_COLUMNS}}
