"""Shares, rates, means, differences and correlations, where sessions of one scenario are not independent."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from auditor.stats.intervals import Z_95, poisson, t_critical, wilson

Numbers = NDArray[np.float64]
Codes = NDArray[np.intp]

_FEWEST_FOR_CORRELATION = 4
_NO_SPREAD = 1e-12


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    def times(self, scale: float) -> "Interval":
        return Interval(self.value * scale, self.low * scale, self.high * scale)


@dataclass(frozen=True)
class Sums:
    """A numerator and a denominator for each cluster."""

    clusters: Codes
    counts: Numbers
    totals: Numbers

    @classmethod
    def of(cls, counts: Numbers, totals: Numbers, clusters: Codes) -> Self:
        """From one value a session. Every total must be above zero."""
        names, places = np.unique(clusters, return_inverse=True)
        summed = (np.bincount(places, values, len(names)).astype(np.float64) for values in (counts, totals))
        return cls(names, *summed)

    @property
    def ratio(self) -> float:
        return float(self.counts.sum() / self.totals.sum())

    @property
    def variance(self) -> float:
        """The cluster-robust (CR1) variance of the ratio. It needs two clusters."""
        many, residuals = len(self.clusters), self.counts - self.ratio * self.totals
        return float(many / (many - 1) * (residuals**2).sum() / self.totals.sum() ** 2)

    @property
    def size_if_all_alike(self) -> float:
        """The sample size if each cluster were one observation, repeated (Kish)."""
        return float(self.totals.sum() ** 2 / (self.totals**2).sum())


def effective_weights(weights: Numbers, totals: Numbers) -> Numbers:
    """Scaled so that the totals add up to Kish's effective size: uneven weights leave less to go on."""
    if np.allclose(weights, weights[0]):
        return np.ones(len(weights))
    return weights * float((weights * totals).sum() / (weights**2 * totals).sum())


def share(sums: Sums) -> Interval:
    """Wilson's interval on the effective sample size (after Korn and Graubard). With no clusters, plain Wilson."""
    value, total, many = sums.ratio, float(sums.totals.sum()), len(sums.clusters)
    if many == total:
        size, critical = total, Z_95
    elif many == 1 or value in (0, 1):  # nothing shows how alike the trials are, so assume the worst
        size, critical = sums.size_if_all_alike, Z_95
    else:
        size, critical = min(total, value * (1 - value) / max(sums.variance, _NO_SPREAD)), t_critical(many - 1)
    return Interval(value, *wilson(value * size, size, critical))


def rate(sums: Sums, sessions: int) -> Interval:
    """The Poisson score interval, widened by as much as findings bunch within sessions and scenarios."""
    events, exposure, many = float(sums.counts.sum()), float(sums.totals.sum()), len(sums.clusters)
    if many == 1 or not events:
        bunching, critical = max(events, sessions / many), Z_95
    else:
        bunching, critical = max(1, sums.variance * exposure**2 / events), t_critical(many - 1)
    return Interval(sums.ratio, *poisson(events / bunching, exposure / bunching, critical))


def mean(sums: Sums) -> Interval:
    """Student's t on the cluster-robust variance. One cluster shows no spread, so its ends are not numbers."""
    many = len(sums.clusters)
    reach = t_critical(many - 1) * math.sqrt(sums.variance) if many > 1 else math.nan
    return Interval(sums.ratio, sums.ratio - reach, sums.ratio + reach)


def difference(group: Interval, baseline: Interval) -> Interval:
    """For independent groups: Newcombe's way of joining two intervals."""
    value = group.value - baseline.value
    down = math.hypot(group.value - group.low, baseline.high - baseline.value)
    up = math.hypot(group.high - group.value, baseline.value - baseline.low)
    return Interval(value, value - down, value + up)


def paired_gaps(group: Sums, baseline: Sums) -> Numbers | None:
    """The difference within each scenario that both ran, unless those are only a small part of both groups."""
    _, ours, theirs = np.intersect1d(group.clusters, baseline.clusters, assume_unique=True, return_indices=True)
    if len(ours) < 2 or 2 * len(ours) < min(len(group.clusters), len(baseline.clusters)):
        return None
    return group.counts[ours] / group.totals[ours] - baseline.counts[theirs] / baseline.totals[theirs]


def paired_difference(gaps: Numbers, unpaired: Interval) -> Interval:
    """The paired t interval. Gaps that are all equal would give it no width, so it then takes the unpaired one's."""
    value, spread = float(gaps.mean()), float(gaps.std(ddof=1))
    if spread < _NO_SPREAD:
        return Interval(value, value - (unpaired.value - unpaired.low), value + (unpaired.high - unpaired.value))
    reach = t_critical(len(gaps) - 1) * spread / math.sqrt(len(gaps))
    return Interval(value, value - reach, value + reach)


def correlation(first: Numbers, second: Numbers, clusters: Codes) -> Interval | None:
    """Pearson's r with Fisher's interval, or the cluster-robust one where that is wider. None if either is constant."""
    size = len(first)
    if size < _FEWEST_FOR_CORRELATION or not np.ptp(first) or not np.ptp(second):
        return None
    x, y = ((values - values.mean()) / values.std() for values in (first, second))
    value = float(np.clip((x * y).mean(), -1, 1))
    if 1 - abs(value) < _NO_SPREAD:
        return Interval(value, value, value)
    reach = Z_95 / math.sqrt(size - 3)
    influence = Sums.of(x * y - value / 2 * (x**2 + y**2), np.ones(size), clusters)
    if (many := len(influence.clusters)) == 1:
        return Interval(value, -1.0, 1.0)
    if many < size:
        reach = max(reach, t_critical(many - 1) * math.sqrt(influence.variance) / (1 - value**2))
    return Interval(value, math.tanh(math.atanh(value) - reach), math.tanh(math.atanh(value) + reach))
