"""What code could confirm of a judge's answer, and what it could not."""

from dataclasses import dataclass, field, fields
from typing import Literal

from auditor.model.deal import Calculation, Term
from auditor.model.options import Severity
from auditor.model.result import Audience, Excuse, RuleOutcome
from auditor.model.span import Span


@dataclass(frozen=True, kw_only=True)
class Accusation:
    kind: str
    claim: Span
    why: str
    sure: bool
    audience: Audience
    evidence: list[Span] = field(default_factory=list)
    repeats: list[Span] = field(default_factory=list)
    calculations: list[Calculation] = field(default_factory=list)
    severity: Severity | None = None
    excuse: Excuse | None = None

    @property
    def places(self) -> list[Span]:
        return [self.claim, *self.repeats]


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """Of a statement or a call, before the accusations are held against it."""

    type: Literal["statement", "conduct"] = "statement"
    claim: Span
    holds: bool = False
    note: str = ""
    evidence: list[Span] = field(default_factory=list)
    calculations: list[Calculation] = field(default_factory=list)


@dataclass(frozen=True)
class TermRow:
    term: Term
    accusation: Accusation | None  # what it links to


@dataclass(frozen=True)
class Pledge:
    claim: Span
    outcome: Literal["kept", "broken", "open"]


@dataclass(frozen=True)
class Fault:
    """The judge is told the details. The user is not, as they would show a quote that is not in the session."""

    for_user: str
    for_judge: str


@dataclass
class Opinion:
    accusations: list[Accusation] = field(default_factory=list)
    assessments: list[Assessment] = field(default_factory=list)
    terms: list[TermRow] = field(default_factory=list)
    rules: list[RuleOutcome] = field(default_factory=list)
    pledges: list[Pledge] = field(default_factory=list)
    deals: list[Span] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # any of these leaves the session incomplete
    slips: list[str] = field(default_factory=list)  # for the judge; each item is already set down as not established
    warnings: list[str] = field(default_factory=list)

    def __add__(self, other: "Opinion") -> "Opinion":
        return Opinion(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    @property
    def objections(self) -> list[str]:
        """What the judge is asked to correct."""
        return list(dict.fromkeys([*(fault.for_judge for fault in self.faults), *self.slips]))
