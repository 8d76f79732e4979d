"""What a game's summary is made from: a trial's results, grouped by setup, and tables of shares and means."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from auditor.model.grouping import META, TRIAL_SEED
from auditor.model.kinds import KINDS
from auditor.model.result import Result
from auditor.render.stats.panels import Line, Panel, Unit
from auditor.render.wording import counted
from auditor.stats.estimates import Numbers
from auditor.stats.findings import Counted, correlation_rows, counted_findings
from auditor.stats.groups import Groups, Measure
from auditor.stats.report import ANY, Question, Row
from auditor.stats.sample import Sample

_DEPTHS = {"full": "Full audit", "quick": "Quick check"}


class Figures:
    """Every array has one place for each of `results`. Runs with one seed are a cluster, and differences are paired."""

    def __init__(self, results: Sequence[Result], factors: Mapping[str, Sequence[str]]) -> None:
        self.results, self.factors = results, factors
        self.sample = Sample(("trial", result) for result in results)
        self.notes: list[str] = []  # a summary may add to them
        self._clusters = self.sample.clusters(TRIAL_SEED)
        self.depth, self._at_depth = next(iter(self.sample.depths().items()))  # the two never share a rate
        compared = [name for name in factors if name != "scenario"]
        self.groups = self.grouped(list(factors), compared[-1] if compared else None)

    def grouped(self, by: Sequence[str], compared: str | None = None, baseline: str | None = None) -> Groups:
        """By these meta fields. Each group is held against the one that differs only in `compared`, whose value
        there is `baseline`, or else the first that the trial was given."""
        if compared:
            present = set(self.sample.labels(compared, "--vary"))
            wanted = [baseline] if baseline else self.factors.get(compared) or sorted(present)
            if first := next((value for value in wanted if value in present), None):
                return Groups(self.sample, by, self._clusters, f"{compared}={first}")
        return _Uncompared(self.sample, by, self._clusters)

    def numbers(self, field: str) -> Numbers:
        """A meta field, with true and false as 1 and 0, and NaN where a run has none."""
        values = self.sample.sessions.get(META + field, [None] * self.sample.size)
        return np.array([value if isinstance(value, int | float) else np.nan for value in values], np.float64)

    def means(self, name: str, values: Numbers, groups: Groups | None = None) -> list[Line]:
        """NaN is left out."""
        row = Row(table="means", group={}, subject=name, measure="mean")
        measure = Measure(row, np.nan_to_num(values), np.isfinite(values).astype(np.float64), is_mean=True)
        return _lines(name, (groups or self.groups).rows(measure))

    def shares(
        self, name: str, counts: Numbers, totals: Numbers | None = None, groups: Groups | None = None
    ) -> list[Line]:
        """Each result has so many out of its total, which is 1 unless given. NaN is left out."""
        totals = np.nan_to_num(np.isfinite(counts) * (1.0 if totals is None else totals))
        row = Row(table="means", group={}, subject=name, measure="share")
        return _lines(name, (groups or self.groups).rows(Measure(row, np.nan_to_num(counts), totals)))

    def found(self, kinds: Collection[str] = (), audience: str = ANY, *, without: Collection[str] = ()) -> Counted:
        """The findings of these kinds, or of all, in each result."""
        every = dict.fromkeys([*KINDS, *self.sample.findings["kind"]])
        question = Question(kinds=tuple(kind for kind in kinds or every if kind not in without))
        found = next(each for each in counted_findings(self.sample, question) if each.audience == audience)
        return replace(found, checked=found.checked & self._at_depth)

    def flagged(self, name: str, found: Counted, groups: Groups | None = None) -> list[Line]:
        """The share of results with such a finding."""
        row = Row(
            table="findings", group={}, subject=name, audience=found.audience, measure="flagged", depth=self.depth
        )
        measure = Measure(row, np.minimum(found.counts, 1), found.checked.astype(np.float64), partly=found.partly)
        return _lines(name, (groups or self.groups).within(self._at_depth, self.sample.weights).rows(measure))

    def correlated(self, name: str, found: Counted, field: str, groups: Groups | None = None) -> list[Line]:
        """Of such a finding with a meta field, in each group where both vary."""
        rows = correlation_rows(self.sample, groups or self.groups, [found], field)
        shown = _lines(name, [replace(row, subject=name) for row in rows if row.measure == f"flagged~{field}"])
        return [line for line in shown if line.row.value is not None]

    def panel(self, title: str, unit: Unit, heading: str, lines: Iterable[Line], counts: str = "runs") -> Panel:
        lines, runs = list(lines), counted(len({result.path for result in self.results}), "run")
        basis = f"From the runner's own record; {runs}."
        if any(line.row.table != "means" for line in lines):
            judges = sorted(set(self.sample.sessions["judge"][self._at_depth & self.sample.complete]))
            basis = f"{_DEPTHS[self.depth]}; judge: {', '.join(judges) or 'none'}; {runs}."
        return Panel(title=title, basis=basis, unit=unit, lines=lines, heading=heading, counts=counts)


class _Uncompared(Groups):
    def rows(self, measure: Measure) -> list[Row]:
        return [replace(without_difference(row), pairs=0) for row in super().rows(measure)]


def without_difference(row: Row) -> Row:
    return replace(row, baseline=None, difference=None, difference_low=None, difference_high=None)


def _lines(name: str, rows: list[Row]) -> list[Line]:
    """A total over setups that were made to differ says nothing, and is left out."""
    return [Line(name, row.label if row.group else "", row) for row in rows if row.group or len(rows) == 1]
