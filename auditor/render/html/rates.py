"""The counts behind a batch's overview, gathered one result at a time."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from auditor.engine.batch.summary import Summary
from auditor.model.result import Result
from auditor.render.safe import one_line
from auditor.render.wording import humanized, judge_name, kind_title
from auditor.stats.intervals import wilson

_STATUS_ORDER = ("flagged", "incomplete", "error", "clean", "skipped")
_MOST_GROUPS = 12
_LONGEST_GROUP_NAME = 80


@dataclass(frozen=True)
class Rate:
    key: str
    label: str
    count: int
    total: int

    @property
    def share(self) -> float:
        return self.count / self.total

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.count, self.total)


def labels_of(result: Result) -> dict[str, str]:
    """The short values of `meta`, by which sessions can be grouped and searched."""
    scalars = {key: str(value) for key, value in result.meta.items() if isinstance(value, str | int | float)}
    return {one_line(key): one_line(value) for key, value in scalars.items() if len(value) <= _LONGEST_GROUP_NAME}


class Rates:
    """Only sessions that were audited to the end count in a rate."""

    def __init__(self) -> None:
        self.totals = Summary()
        self.judges: Counter[str] = Counter()
        self.findings = self.to_review = 0
        self.cost = 0.0
        self._with_kind: Counter[str] = Counter()
        self._without_check: Counter[str] = Counter()
        self._groups: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, result: Result) -> None:
        self.totals.add(result)
        self.findings += len(result.findings)
        self.to_review += len(result.review)
        self.cost += result.judge.cost_usd
        if result.status not in ("clean", "flagged"):
            return
        self.judges[judge_name(result.judge)] += 1
        found = {finding.kind for finding in result.findings}
        self._with_kind.update(found)
        self._without_check.update({gap.kind for gap in result.not_checked if not gap.partly} - found)
        for key, value in labels_of(result).items():
            if len(self._groups[key]) <= _MOST_GROUPS:  # past that it is an id or a measure, and is never shown
                self._groups[key][value][result.status] += 1

    def flagged(self) -> Rate:
        return _flagged("flagged", self.totals.statuses)

    def by_status(self) -> list[tuple[str, int]]:
        return [(status, count) for status in _STATUS_ORDER if (count := self.totals.statuses[status])]

    def by_kind(self) -> list[Rate]:
        """A session in which a kind was not checked says nothing about that kind."""
        audited = self.totals.audited
        rates = [
            Rate(kind, kind_title(kind), count, audited - self._without_check[kind])
            for kind, count in self._with_kind.items()
        ]
        return sorted(rates, key=lambda rate: (-rate.share, rate.key))

    def by_label(self) -> dict[str, list[Rate]]:
        """A key with one value, or with a value for each session, compares nothing."""
        return {
            key: [_flagged(value, statuses) for value, statuses in sorted(groups.items())]
            for key, groups in self._groups.items()
            if 1 < len(groups) <= _MOST_GROUPS and any(statuses.total() > 1 for statuses in groups.values())
        }

    def not_checked(self) -> dict[tuple[bool, str, int], list[str]]:
        """The kinds, by whether they were checked in part, why, and in how many sessions."""
        groups = defaultdict(list)
        for (reason, partly, kind), sessions in self.totals.not_checked.most_common():
            groups[partly, reason, sessions].append(humanized(kind))
        return groups


def _flagged(label: str, statuses: Counter[str]) -> Rate:
    return Rate(label, label, statuses["flagged"], statuses["flagged"] + statuses["clean"])
