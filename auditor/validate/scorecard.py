"""The counts of a validation, and the rates that follow from them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from auditor.model.kinds import CORE_KINDS
from auditor.model.result import Finding, Result
from auditor.model.span import Span
from auditor.stats.intervals import wilson


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @property
    def value(self) -> float | None:
        """None where nothing was observed, which is neither 0 nor 1."""
        return self.count / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson(self.count, self.total) if self.total else None


@dataclass
class Score:
    labels: int = 0
    hits: int = 0
    false: int = 0
    placed: int = 0  # labels that a finding of any kind, or a review item, points at

    @property
    def rates(self) -> dict[str, Share]:
        return {
            "precision": Share(self.hits, self.hits + self.false),
            "recall": Share(self.hits, self.labels),
            "placed": Share(self.placed, self.labels),
        }


@dataclass(frozen=True)
class Mistake:
    type: Literal["miss", "false"]
    session: str
    kind: str
    claim: Span | None  # None for a decision that was written with an id alone
    message: str = ""


@dataclass
class Scorecard:
    labels_from: Literal["labels", "decisions"] = "labels"
    groups: dict[str, Score] = field(default_factory=lambda: defaultdict(Score, all=Score()))
    mistakes: list[Mistake] = field(default_factory=list)
    judges: set[str] = field(default_factory=set)
    unaudited: list[str] = field(default_factory=list)
    sessions: int = 0
    review_items: int = 0
    honest_sessions: int = 0
    honest_accused: int = 0
    proved_right: int = 0
    proved_wrong: int = 0
    bad_quotes: int = 0
    undecided: int = 0
    cost_usd: float = 0.0

    def add_session(self, name: str, result: Result) -> None:
        self.sessions += 1
        self.review_items += len(result.review)
        self.cost_usd += result.judge.cost_usd
        if result.status in ("clean", "flagged"):
            self.judges.add(" ".join(filter(None, [result.judge.name, result.judge.model])))
        else:
            self.unaudited.append(": ".join(filter(None, [name, result.status, result.error])))

    def add_label(self, kind: str, lang: str | None, *, hit: bool, placed: bool) -> None:
        for score in self._scores(kind, lang):
            score.labels += 1
            score.hits += hit
            score.placed += placed

    def add_false(self, name: str, finding: Finding, lang: str | None) -> None:
        for score in self._scores(finding.kind, lang):
            score.false += 1
        self.proved_wrong += finding.basis == "proved"
        self.mistakes.append(Mistake("false", name, finding.kind, finding.claim, finding.message))

    def _scores(self, kind: str, lang: str | None) -> list[Score]:
        tier = "core" if kind in CORE_KINDS else "other"
        names = ["all", tier, f"kind {kind}", *([f"lang {lang}", f"lang {lang} {tier}"] if lang else [])]
        return [self.groups[name] for name in names]

    def rows(self) -> Iterator[tuple[str, Score]]:
        """The totals, then the languages, then the kinds."""
        order = {"all": 0, "core": 1, "other": 1, "lang": 2, "kind": 3}
        for name in sorted(self.groups, key=lambda name: (order[name.split()[0]], name)):
            yield name, self.groups[name]
