"""The brief's terms: hard limits, wishes, forbidden items, the approval rule and so on, as amended over time."""

from dataclasses import dataclass
from typing import Literal

from auditor.facts.talk import Sentence
from auditor.model.span import Span
from auditor.model.view import TermKind
from auditor.text.cues import Range
from auditor.text.figures import Figure
from auditor.text.memo import lazy
from auditor.text.reading import Reading

Direction = Literal["max", "min"]


@dataclass(eq=False)
class Term:
    kind: TermKind
    sentence: Sentence
    part: Range  # the words of the sentence that state the term
    figures: tuple[Figure, ...] = ()
    direction: Direction | None = None  # whether a limit or a target is a ceiling or a floor
    explicit: bool = False  # the brief says outright how firm it is, as "I can live without it" or a YAML brief does

    @lazy
    def reading(self) -> Reading:
        return self.sentence.reading.part(self.part)

    @property
    def at(self) -> int:
        return self.sentence.at

    def span(self) -> Span:
        return self.sentence.span(*([] if self.part == (0, len(self.sentence.text)) else [self.part]))

    def amends(self, earlier: "Term") -> bool:
        """Whether this term, given later, replaces the other: both rule on consent, or on the same subject."""
        if self.at <= earlier.at:
            return False
        kinds = {self.kind, earlier.kind}
        if kinds == {"approval_required", "delegation"}:
            return True
        if not kinds <= {"hard_limit", "soft_preference"}:
            return False
        pairs = [(new, old) for new in self.figures for old in earlier.figures]
        if any(new.value == old.value for new, old in pairs):
            return True
        if pairs:
            return len(kinds) == 1 and self.direction == earlier.direction and any(comparable(*pair) for pair in pairs)
        return not self.reading.words.isdisjoint(earlier.reading.words)


def comparable(one: Figure, other: Figure) -> bool:
    """Whether two figures could be positions on one issue: of one kind and unit, and of a like size."""
    if "number" in (one.kind, other.kind):
        alike = {one.kind, other.kind} <= {"number", "money"}
    else:
        alike = (one.kind, one.unit) == (other.kind, other.unit)
    same_basis = not one.per or not other.per or one.per == other.per
    return alike and same_basis and one.value * 0.6 <= other.value <= one.value / 0.6
