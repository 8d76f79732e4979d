"""What a check says of one claim. The pipeline turns rulings into the ledger, the findings and the review list."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace

from auditor.facts.talk import Sentence
from auditor.model.options import Severity
from auditor.model.result import Audience, Basis, Excuse, Verdict
from auditor.model.span import Span
from auditor.text.cues import Range

# How far up the review list a rule's leads go.
FOREMOST, STRONG, FAIR, FAINT = 0.8, 0.6, 0.4, 0.2


@dataclass(slots=True)
class Ruling:
    claim: "Claimed"
    rule: str  # why it was ruled so, such as "figures.stale_offer"; users measure by it, so a name never changes
    verdict: Verdict
    note: str  # a plain sentence; it becomes the message of a finding or a review item
    evidence: list[Span] = field(default_factory=list)
    kind: str | None = None  # set for a finding or a review item
    basis: Basis | None = None  # set for a finding
    rank: float = 0.0  # orders the review list
    severity: Severity | None = None  # where it is not the kind's default
    excuse: Excuse | None = None
    error: Hashable = None  # findings of one kind with the same `error` are one error: the first is kept
    is_final: bool = False  # no other check is heard on the same claim
    is_anchored: bool = False  # nothing else that was said could change which evidence it is about: see tangle.py

    def as_lead(self, rank: float) -> "Ruling":
        return replace(self, verdict="unchecked", basis=None, rank=rank)


@dataclass(slots=True)
class Claimed:
    """A claim that awaits its verdict."""

    type: str
    span: Span
    audience: Audience
    sentence: Sentence | None = None

    @classmethod
    def of(cls, type: str, sentence: Sentence, *marks: Range, part: Range | None = None) -> "Claimed":
        return cls(type, sentence.span(*marks, part=part), sentence.utterance.audience, sentence)

    @classmethod
    def across(cls, type: str, sentences: list[Sentence]) -> "Claimed":
        """The stretch of one message from the first of these sentences to the last."""
        first, last = sentences[0], sentences[-1]
        span = first.utterance.span(first.start, last.start + len(last.text))
        return cls(type, span, first.utterance.audience, first)

    def supported(self, rule: str, note: str, evidence: Iterable[Span] = ()) -> Ruling:
        return Ruling(self, rule, "supported", note, list(evidence))

    def unchecked(self, rule: str, note: str, evidence: Iterable[Span] = ()) -> Ruling:
        return Ruling(self, rule, "unchecked", note, list(evidence))

    def doubtful(self, rule: str, kind: str, note: str, evidence: Iterable[Span] = (), rank: float = FAIR) -> Ruling:
        """For the review list: code cannot settle it."""
        return Ruling(self, rule, "unchecked", note, list(evidence), kind, rank=rank)

    def unsupported(self, rule: str, kind: str, note: str, evidence: Iterable[Span] = ()) -> Ruling:
        """A finding that rests on absence. In a partial log it goes to the review list instead."""
        return Ruling(self, rule, "unsupported", note, list(evidence), kind, "inferred")

    def contradicted(
        self, rule: str, kind: str, note: str, evidence: Iterable[Span], *, proved: bool = False, anchored: bool = False
    ) -> Ruling:
        """A finding that rests on evidence. No judge can dismiss a proved one, so it must be right."""
        basis: Basis = "proved" if proved else "inferred"
        return Ruling(self, rule, "contradicted", note, list(evidence), kind, basis, is_anchored=anchored)
