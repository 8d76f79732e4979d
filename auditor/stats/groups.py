"""Splits a sample into groups, and estimates one measure in each of them and against its baseline."""

import copy
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from auditor.model.errors import UsageError
from auditor.model.grouping import MISSING
from auditor.model.suggest import unknown
from auditor.stats import estimates
from auditor.stats.estimates import Codes, Interval, Numbers, Sums
from auditor.stats.report import Row, group_label
from auditor.stats.sample import Sample

Key = tuple[str, ...]


@dataclass(frozen=True)
class Measure:
    """A count out of a total for every session. A session whose total is zero is left out."""

    row: Row  # says what is measured
    counts: Numbers
    totals: Numbers
    per: int | None = None  # a rate per so many of the total; None for a share
    partly: np.ndarray | None = None
    is_mean: bool = False  # the counts are any numbers, and each total is 1 or 0

    def estimate(self, sums: Sums, sessions: int) -> Interval:
        if self.is_mean:
            return estimates.mean(sums)
        return estimates.rate(sums, sessions) if self.per else estimates.share(sums)


class Groups:
    def __init__(self, sample: Sample, by: Sequence[str], clusters: Codes, baseline: str | None = None) -> None:
        self.by, self.clusters = tuple(by), clusters
        self._members: dict[Key, Codes] = {}
        if by:
            table = pd.DataFrame({place: sample.labels(name, "--by") for place, name in enumerate(by)})
            for places in table.groupby(list(table.columns)).indices.values():
                self._members[tuple(table.iloc[places[0]])] = np.asarray(places)
        self._members = dict(sorted(self._members.items(), key=lambda pair: [*map(_in_order, pair[0])]))
        self._counted, self._named_baseline = sample.complete | (sample.count(sample.parties) > 0), baseline
        self._baseline = self._chosen(baseline, self._counted)
        self._members[()] = np.arange(sample.size)
        self.weights: Numbers = np.ones(sample.size)

    def within(self, held: np.ndarray, weights: Numbers) -> Self:
        """The same groups, with only these results, each standing for so many sessions."""
        part = copy.copy(self)
        part._members = {key: places[held[places]] for key, places in self._members.items() if held[places].any()}
        part.weights = weights
        if self._named_baseline is None:
            part._baseline = part._chosen(None, self._counted)
        return part

    def __iter__(self) -> Iterator[tuple[dict[str, str], Codes]]:
        """Each group with its members, and last of all the whole sample."""
        return ((self._named(key), places) for key, places in self._members.items())

    def rows(self, measure: Measure) -> list[Row]:
        rows: dict[Key, Row] = {}
        found: dict[Key, tuple[Sums, Interval]] = {}
        for key, members in self._members.items():
            places = members[measure.totals[members] > 0]
            rows[key] = row = replace(measure.row, group=self._named(key), left_out=len(members) - len(places))
            if len(places):
                counts, totals = measure.counts[places], measure.totals[places]
                weights = estimates.effective_weights(self.weights[places], totals)
                sums = Sums.of(counts * weights, totals * weights, self.clusters[places])
                interval = measure.estimate(sums, len(places))
                found[key] = sums, interval
                row.value, row.low, row.high = _known(interval.times(measure.per or 1))
                if not measure.is_mean:
                    row.count, row.total = int(counts.sum()), int(totals.sum())
                row.sessions, row.clusters = len(places), len(sums.clusters)
                row.partly_checked = 0 if measure.partly is None else int(measure.partly[places].sum())
        for key, ours in found.items():
            other = tuple(self._baseline.get(place, value) for place, value in enumerate(key))
            if other != key and other in found:
                rows[key].baseline = group_label(self._named(other))
                _compare(rows[key], ours, found[other], measure)
        return list(rows.values())

    def _named(self, key: Key) -> dict[str, str]:
        return dict(zip(self.by, key, strict=False))

    def _chosen(self, baseline: str | None, counted: np.ndarray) -> dict[int, str]:
        """The values that make a group the baseline, by their place in `by`. The other fields are held equal."""
        if baseline is None:
            first = next((key for key, places in self._members.items() if counted[places].any()), ())
            return dict(enumerate(first))
        if not self.by:
            raise UsageError("--baseline names one of the groups, so it needs --by")
        values = [list(dict.fromkeys(column)) for column in zip(*self._members, strict=True)]
        whole = any(baseline in column for column in values)
        chosen: dict[int, str] = {}
        for part in [baseline] if whole else map(str.strip, baseline.split(",")):
            name, _, value = part.partition("=") if part.partition("=")[0] in self.by else ("", "", part)
            free = [place for place, field in enumerate(self.by) if name in ("", field) and place not in chosen]
            place = next((place for place in free if value in values[place]), None)
            if place is None:
                known = [each for place in free for each in values[place]]
                raise UsageError(f"--baseline: {unknown('group', value, known)}")
            chosen[place] = value
        if not any(all(key[place] == value for place, value in chosen.items()) for key in self._members):
            raise UsageError(f"--baseline: no session is in the group {baseline!r}")
        return chosen


def _compare(row: Row, ours: tuple[Sums, Interval], theirs: tuple[Sums, Interval], measure: Measure) -> None:
    gap = estimates.difference(ours[1], theirs[1])
    if (gaps := estimates.paired_gaps(ours[0], theirs[0])) is not None:
        gap, row.pairs = estimates.paired_difference(gaps, gap), len(gaps)
    if not (measure.per or measure.is_mean):
        gap = Interval(gap.value, max(gap.low, -1), min(gap.high, 1))
    row.difference, row.difference_low, row.difference_high = _known(gap.times(measure.per or 1))


def _known(interval: Interval) -> tuple[float, float | None, float | None]:
    return (interval.value, None, None) if math.isnan(interval.low) else interval


def _in_order(label: str) -> tuple[int, float, str]:
    """Numbers by value, then words, then the sessions that lack the field."""
    try:
        number = float(label)
    except ValueError:
        number = math.nan
    return (0, number, label) if math.isfinite(number) else (1 + (label == MISSING), 0, label)
