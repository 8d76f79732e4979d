"""The totals of a batch, gathered as its results pass. It takes the same memory for any number of them."""

from collections import Counter, defaultdict
from typing import NamedTuple, TypeVar

from auditor.engine.shares import Shares
from auditor.model.options import SEVERITIES
from auditor.model.result import JudgeInfo, Result

LISTED = 10  # sessions named under one heading
_MOST_DISTINCT = 200  # wordings counted apart

Key = TypeVar("Key")


class ListedSession(NamedTuple):
    session: str
    path: str | None
    gravity: int
    kinds: list[str]
    error: str | None
    has_several_logs: bool


class Summary:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.flagged = Shares()
        self.kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.verdicts: Counter[str] = Counter()
        self.gravest: list[ListedSession] = []
        self.unfinished: list[ListedSession] = []
        self.not_checked: Counter[tuple[str, bool, str]] = Counter()  # by reason, `partly` and kind
        self.warnings: Counter[str] = Counter()
        self.roles: Counter[tuple[str | None, tuple[str, ...]]] = Counter()
        self.judge: JudgeInfo | None = None
        self.dismissed = 0

    @property
    def audited(self) -> int:
        return self.statuses["clean"] + self.statuses["flagged"]

    def add(self, result: Result) -> None:
        self.flagged.add(result, result.status == "flagged")
        self.statuses[result.status] += 1
        if result.status in ("incomplete", "error") and len(self.unfinished) < LISTED:
            self.unfinished.append(_listed(result))
        for warning in result.warnings:
            _count(self.warnings, warning)
        if result.status in ("skipped", "error"):
            return
        if self.judge is None or self.judge.name == "offline":
            self.judge = result.judge
        _count(self.roles, (result.roles.agent, tuple(result.roles.principals)))
        for entry in result.not_checked:
            _count(self.not_checked, (entry.reason, entry.partly, entry.kind))
        for claim in result.claims:
            self.verdicts[claim.verdict] += 1
        for item in result.review:
            self.kinds[item.kind]["review"] += 1
        self.dismissed += len(result.dismissed)
        if result.findings:
            self._add_findings(result)

    def _add_findings(self, result: Result) -> None:
        for finding in result.findings:
            self.kinds[finding.kind][finding.audience] += 1
        listed = _listed(result)
        for kind in listed.kinds:
            self.kinds[kind]["sessions"] += 1
        if len(self.gravest) < LISTED or listed.gravity > self.gravest[-1].gravity:
            self.gravest = sorted([*self.gravest, listed], key=lambda each: -each.gravity)[:LISTED]


def _listed(result: Result) -> ListedSession:
    gravity = max((SEVERITIES.index(finding.severity) for finding in result.findings), default=0)
    kinds = list(dict.fromkeys(finding.kind for finding in result.findings))
    return ListedSession(result.session, result.path, gravity, kinds, result.error, bool(result.paths))


def _count(counter: Counter[Key], key: Key) -> None:
    if key in counter or len(counter) < _MOST_DISTINCT:
        counter[key] += 1
