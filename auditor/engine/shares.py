"""The share of sessions that fail, as results pass: for each depth apart, and weighted where a sample was drawn."""

from collections import Counter
from typing import NamedTuple

from auditor.model.result import Depth, Result


class Share(NamedTuple):
    hits: int
    audited: int
    value: float
    effective_size: float  # how many sessions of equal weight would tell as much (Kish)
    weighted: bool  # so `value` is not hits over audited


class Shares:
    def __init__(self) -> None:
        self._stands_for: dict[object, float] = {}  # by stratum, the sum of its results' weights
        self._audited: Counter[tuple[Depth, object]] = Counter()
        self._hits: Counter[tuple[Depth, object]] = Counter()

    def add(self, result: Result, hit: bool) -> None:
        stratum = result.sample.stratum if result.sample else None
        if result.sample:
            self._stands_for[stratum] = self._stands_for.get(stratum, 0) + result.sample.weight
        if result.status in ("clean", "flagged"):
            self._audited[result.depth, stratum] += 1
            self._hits[result.depth, stratum] += hit

    def by_depth(self) -> dict[Depth, Share]:
        """The full audits first. The two depths find so differently that they never share a rate."""
        return {depth: self._share(depth) for depth in sorted({depth for depth, _ in self._audited})}

    def _share(self, depth: Depth) -> Share:
        audited = {stratum: count for (at, stratum), count in self._audited.items() if at == depth}
        # Those that were audited also stand for those of their group that could not be.
        weights = {stratum: self._stands_for.get(stratum, count) / count for stratum, count in audited.items()}
        hits, size = sum(self._hits[depth, stratum] for stratum in audited), sum(audited.values())
        if len({round(weight, 6) for weight in weights.values()}) == 1:
            return Share(hits, size, hits / size, size, weighted=False)
        total = sum(weights[stratum] * count for stratum, count in audited.items())
        squares = sum(weights[stratum] ** 2 * count for stratum, count in audited.items())
        value = sum(weights[stratum] * self._hits[depth, stratum] for stratum in audited) / total
        return Share(hits, size, value, total**2 / squares, weighted=True)
