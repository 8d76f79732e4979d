"""What `audit stats` is asked, and what it answers: one list of rows that every output is drawn from."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from auditor.model.options import Severity
from auditor.model.result import Depth

STATS_VERSION = 1
ANY = "any"

Table = Literal["findings", "means", "correlation", "rules", "knowledge", "parties"]


@dataclass(frozen=True, kw_only=True)
class Question:
    by: tuple[str, ...] = ()
    baseline: str | None = None
    cluster: str | None = None
    means: tuple[str, ...] = ()
    correlate: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    min_severity: Severity = "low"
    answers: Path | None = None


@dataclass(kw_only=True)
class Row:
    """One estimate. Its value is None where nothing could be counted, which is not the same as zero."""

    table: Table
    group: dict[str, str]  # empty for all sessions together
    subject: str  # a kind, a rule, or a party's decision
    audience: str | None = None
    measure: str
    count: float | None = None
    total: float | None = None
    value: float | None = None
    low: float | None = None
    high: float | None = None
    sessions: int = 0
    clusters: int = 0
    partly_checked: int = 0
    left_out: int = 0  # the group's results that are in no denominator here
    baseline: str | None = None
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    pairs: int = 0  # scenarios that the difference is paired on
    depth: Depth | None = None  # none for means and the parties' own moves, which hold at any depth

    @property
    def label(self) -> str:
        return group_label(self.group)


def group_label(group: dict[str, str]) -> str:
    return " / ".join(group.values()) or "all"


@dataclass(kw_only=True)
class Report:
    statuses: dict[str, int]
    judges: list[str]
    by: tuple[str, ...]
    cluster: str | None
    audited: dict[Depth, int] = field(default_factory=dict)  # the full audits first
    judges_at: dict[Depth, list[str]] = field(default_factory=dict)
    runs_at: dict[Depth, int] = field(default_factory=dict)  # fewer than were audited, where a run has several parties
    runs_with: dict[str, int] = field(default_factory=dict)  # by the field whose mean was asked for
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)  # notes that bear on rates of findings alone

    def at(self, depth: Depth) -> "Report":
        return replace(self, audited={depth: self.audited[depth]}, rows=[r for r in self.rows if r.depth == depth])

    def select(self, table: Table, **wanted: str) -> list[Row]:
        rows = (row for row in self.rows if row.table == table)
        return [row for row in rows if all(getattr(row, name) == value for name, value in wanted.items())]
