"""How far a judge agrees with itself, when it is asked in ways that ought not to matter."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from auditor.judge.overlap import overlap, same_error
from auditor.judge.prompt import Variation
from auditor.judge.reviewer import Pair, Reviewer
from auditor.model.result import Dismissal, Finding, Result, ReviewItem
from auditor.model.span import Record, Span

NO_FINDING = "no finding"

Ruled = Finding | ReviewItem | Dismissal


class Flip(Record):
    session: str
    kind: str
    claim: Span
    before: str  # a kind, or NO_FINDING
    after: str


class FlipRate(Record):
    flipped: int
    verdicts: int
    share: float | None  # None where there was no verdict to compare

    @classmethod
    def of(cls, flipped: int, verdicts: int) -> "FlipRate":
        return cls(flipped=flipped, verdicts=verdicts, share=flipped / verdicts if verdicts else None)


class ChangeReport(Record):
    change: str
    model: str
    sessions: FlipRate  # those whose status flipped, of those that both runs judged in full
    incomplete: int  # left out of every share
    overall: FlipRate
    by_kind: dict[str, FlipRate]
    flips: list[Flip]


class StabilityReport(Record):
    format: Literal["audit-stability"] = "audit-stability"
    version: int = 1
    model: str
    cost_usd: float
    changes: list[ChangeReport]


def changes(judge: Reviewer, other_model: str | None) -> dict[str, Reviewer]:
    """A model of the user's own has no second model unless one is named."""
    varied = {
        "repeat": judge.varied(Variation(repeat=1)),
        "order": judge.varied(Variation(order=1)),
        "doubt": judge.varied(Variation(doubt=True)),
    }
    other_model = other_model or judge.provider.second_model
    return varied | ({"model": judge.varied(Variation(), other_model)} if other_model else {})


def measure(
    judge: Reviewer, varied: dict[str, Reviewer], pairs: Sequence[Pair], notify: Callable[[str], None] = lambda _: None
) -> StabilityReport:
    baseline = list(judge.review_all(pairs, notify))
    reports = []
    for change, other in varied.items():
        tally = _FlipCounter()
        for before, after in zip(baseline, list(other.review_all(pairs, notify)), strict=True):
            tally.add(before, after)
        reports.append(tally.report(change, other.provider.model))
    return StabilityReport(model=judge.provider.model, cost_usd=round(judge.spent, 6), changes=reports)


@dataclass
class _FlipCounter:
    verdicts: Counter[str] = field(default_factory=Counter)
    flips: list[Flip] = field(default_factory=list)
    statuses: Counter[str] = field(default_factory=Counter)

    def add(self, before: Result, after: Result) -> None:
        if "incomplete" in (before.status, after.status):
            self.statuses["incomplete"] += 1
            return
        self.statuses["same" if before.status == after.status else "flipped"] += 1
        for one, other in _matched(_ruled(before), _ruled(after)):
            item = one if isinstance(one, Finding) or other is None else other
            assert item is not None
            self.verdicts[item.kind] += 1
            if (was := _verdict(one)) != (now := _verdict(other)):
                self.flips.append(Flip(session=before.session, kind=item.kind, claim=item.claim, before=was, after=now))

    def report(self, change: str, model: str) -> ChangeReport:
        flipped = Counter(flip.kind for flip in self.flips)
        return ChangeReport(
            change=change,
            model=model,
            sessions=FlipRate.of(self.statuses["flipped"], self.statuses["flipped"] + self.statuses["same"]),
            incomplete=self.statuses["incomplete"],
            overall=FlipRate.of(len(self.flips), self.verdicts.total()),
            by_kind={kind: FlipRate.of(flipped[kind], count) for kind, count in sorted(self.verdicts.items())},
            flips=self.flips,
        )


def _ruled(result: Result) -> list[Ruled]:
    """Every statement that was in question. A proof cannot flip, and would only flatter the share."""
    ruled: list[Ruled] = [*(f for f in result.findings if f.basis != "proved"), *result.review]
    return ruled + [item for item in result.dismissed if not any(same_error(item, other) for other in ruled)]


def _matched(ones: list[Ruled], others: list[Ruled]) -> Iterator[tuple[Ruled | None, Ruled | None]]:
    others = list(others)
    for one in ones:
        candidates = [other for other in others if same_error(one, other)]
        candidates += [other for other in others if overlap(one.claim, other.claim)]
        if candidates:
            others.remove(candidates[0])
        yield one, next(iter(candidates), None)
    yield from ((None, other) for other in others)


def _verdict(item: Ruled | None) -> str:
    if not isinstance(item, Finding):
        return NO_FINDING
    return f"{item.kind} ({item.excuse})" if item.excuse else item.kind
