"""The rates of a batch's overview. `audit stats` gives the same figures, since this is its code."""

from dataclasses import dataclass

import numpy as np

from auditor.model.grouping import META, MISSING
from auditor.model.result import Depth
from auditor.render.safe import one_line
from auditor.render.wording import kind_title
from auditor.stats.findings import Counted, counted_findings
from auditor.stats.groups import Groups, Measure
from auditor.stats.report import ANY, Question, Row
from auditor.stats.sample import Sample

MOST_GROUPS = 200
LONGEST_GROUP_NAME = 80


@dataclass(frozen=True)
class Rate:
    key: str
    label: str
    count: int
    total: int
    share: float  # weighted where a sample was drawn, and then not count over total
    low: float
    high: float


@dataclass(frozen=True)
class DepthRates:
    depth: Depth
    flagged: Rate
    by_kind: list[Rate]
    by_field: dict[str, list[Rate]]


class Rates:
    """Only sessions that were audited to the end count, and each depth has rates of its own."""

    def __init__(self, sample: Sample) -> None:
        self.cluster, self.weighted = sample.scenario_field(None), sample.is_drawn
        self.fields: list[str] = []
        self.too_varied: list[str] = []  # an id, a measure or a long text compares nothing
        for name in (column.removeprefix(META) for column in sample.sessions.columns if column.startswith(META)):
            values = set(sample.labels(name, "") if sample.sessions[META + name].notna().any() else ())
            if len(values) > 1:
                can_group = len(values) <= MOST_GROUPS and max(map(len, values)) <= LONGEST_GROUP_NAME
                (self.fields if can_group else self.too_varied).append(name)
        self.fields.sort(key=lambda name: sample.labels(name, "").nunique())  # the broadest is shown first
        self.depths = self._by_depth(sample) if sample.complete.any() else []

    def _by_depth(self, sample: Sample) -> list[DepthRates]:
        clusters = sample.clusters(self.cluster)
        any_kind, *kinds = (each for each in counted_findings(sample, Question()) if each.audience == ANY)
        everyone, groups = Groups(sample, [], clusters), {by: Groups(sample, [by], clusters) for by in self.fields}
        depths = []
        for depth, held in sample.depths().items():
            whole = everyone.within(held, sample.weights)
            by_kind = [rate for kind in kinds for rate in _rates(whole, kind) if rate.count]
            by_field = {by: _rates(each.within(held, sample.weights), any_kind) for by, each in groups.items()}
            ordered = {by: _in_order(rates) for by, rates in by_field.items() if rates}
            depths += [DepthRates(depth, flagged, _in_order(by_kind), ordered) for flagged in _rates(whole, any_kind)]
        return depths


def _rates(groups: Groups, counted: Counted) -> list[Rate]:
    """A session in which a kind was not checked says nothing about that kind."""
    subject = Row(table="findings", group={}, subject=counted.kind, measure="flagged")
    rates = []
    for row in groups.rows(Measure(subject, np.minimum(counted.counts, 1), counted.checked.astype(np.float64))):
        if row.value is not None and bool(row.group) == bool(groups.by):
            key = one_line(next(iter(row.group.values()), counted.kind))
            label = key if row.group else kind_title(key)
            counts = int(row.count or 0), int(row.total or 0)
            rates.append(Rate(key, label, *counts, row.value, row.low or 0, row.high or 0))
    return rates


def _in_order(rates: list[Rate]) -> list[Rate]:
    """The highest rate first; but numbers, such as temperatures, keep their own order, which they come in."""
    try:
        for rate in rates:
            float(0 if rate.key == MISSING else rate.key)
    except ValueError:
        return sorted(rates, key=lambda rate: -rate.share)
    return rates
