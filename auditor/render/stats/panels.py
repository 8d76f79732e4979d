"""One table of estimates, and its figures in words. Every layout is drawn from this."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from auditor.stats.report import Row

Unit = Literal["share", "rate", "r", "number"]

PARTLY = "†"  # not an asterisk, which readers take for significance


class Line(NamedTuple):
    name: str  # what is measured; empty where the title says it
    group: str
    row: Row


@dataclass(frozen=True, kw_only=True)
class Panel:
    title: str
    basis: str  # the depth, the judge and the number of runs
    unit: Unit
    lines: list[Line]
    heading: str  # of the estimates' column
    counts: str = "sessions"  # what n counts

    @property
    def grouping(self) -> str:
        return " / ".join(next((line.row.group for line in self.lines if line.row.group), {}))

    @property
    def baselines(self) -> list[str]:
        return list(dict.fromkeys(line.row.baseline for line in self.lines if line.row.baseline))

    @property
    def against(self) -> str:
        """The heading of the differences."""
        heading = f"vs {self.baselines[0]}" if len(self.baselines) == 1 else "vs baseline"
        return f"{heading} (points)" if self.unit == "share" else heading

    def figure(self, value: float, *, signed: bool = False) -> str:
        """A difference of shares is in percentage points."""
        if self.unit == "share":
            return f"{value * 100:+z.1f}" if signed else f"{value:z.1%}"
        sign = "+" if signed or self.unit == "r" else ""
        return f"{value:{sign}z,.{self._decimals}f}"

    def interval(self, low: float | None, high: float | None, *, signed: bool = False) -> str:
        if low is None or high is None:
            return ""
        return f"{self.figure(low, signed=signed)} to {self.figure(high, signed=signed)}"

    def estimate(self, row: Row) -> str:
        if row.value is not None:
            return self.figure(row.value) + (PARTLY if row.partly_checked else "")
        if row.table == "correlation" and row.sessions:
            return "no variation"
        return "not checked" if row.table == "findings" else "no cases"

    @property
    def _decimals(self) -> int:
        """The same for a whole column: enough for three figures of its largest value."""
        largest = max(abs(line.row.value or 0) for line in self.lines)
        if self.unit != "number" or not largest:
            return 2
        return max(0, 2 - math.floor(math.log10(largest)))


class Table(NamedTuple):
    rows: list[list[str]]  # the headings first
    left: list[int]  # the columns that hold words; the rest hold figures


def table_of(panel: Panel) -> Table:
    """A column with nothing in it is left out."""
    headings = ["", panel.grouping, f"n ({panel.counts})", panel.heading, "95% interval"]
    rows = [[*headings, panel.against, "95% interval", "pairs", "baseline"]]
    previous = None
    for name, group, row in panel.lines:
        estimate = [f"{size_of(row):,}", panel.estimate(row), panel.interval(row.low, row.high)]
        difference = [
            "" if row.difference is None else panel.figure(row.difference, signed=True),
            panel.interval(row.difference_low, row.difference_high, signed=True),
            f"{row.pairs:,}" if row.pairs else "",
            (row.baseline or "") if len(panel.baselines) > 1 else "",
        ]
        rows.append(["" if name == previous else name, group, *estimate, *difference])
        previous = name
    used = [column for column in range(len(rows[0])) if any(cells[column] for cells in rows[1:])]
    left = [place for place, column in enumerate(used) if column in (0, 1, 8)]
    return Table([[cells[column] for column in used] for cells in rows], left)


def size_of(row: Row) -> int:
    return row.sessions if row.total is None else int(row.total)
