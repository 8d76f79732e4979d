"""An amount that someone gave, and how it compares with another."""

import math

from auditor.facts.mentions import Mention, Said, Words, room_of, with_questions
from auditor.facts.subjects import SMALL_COUNT
from auditor.facts.talk import Sentence, Speech
from auditor.text.figures import Figure, conversion, same_value
from auditor.text.memo import lazy
from auditor.text.units import MEASURES, PERIODS, same_basis
from auditor.text.words import STEM_LENGTH

MOST_FIGURES = 2000  # that are read in one message
WIDEST_MOVE = 1.6  # two prices further apart than this are for different things


class Value(Mention):
    """What is common to an amount that was said and one in a tool's data."""

    figure: Figure
    amount: float  # without its sign
    basis: "Value | None" = None  # in haggling only the first price says what it is per: this is that price

    @property
    def per(self) -> tuple[str, ...]:
        return self.figure.per or (self.basis.figure.per if self.basis else ())

    @lazy
    def is_price(self) -> bool:
        return self.figure.kind == "money"

    @property
    def stands_alone(self) -> bool:  # type: ignore[override]
        return self.is_price

    @property
    def is_total(self) -> bool:
        raise NotImplementedError

    def is_like(self, other: Mention) -> bool:
        if not isinstance(other, Value):
            return False
        mine, theirs = self.figure, other.figure
        if self.is_price != other.is_price and "number" not in (mine.kind, theirs.kind):
            return False
        if "number" in (mine.kind, theirs.kind) and self.is_price != other.is_price:
            return (other if self.is_price else self).figure.kind == "number"
        if {mine.unit, theirs.unit} == {"day", "business_day"}:
            return True
        if mine.kind == theirs.kind == "quantity" and (mine.unit in MEASURES) != (theirs.unit in MEASURES):
            return False
        return conversion(mine, theirs) is not None and same_basis(self.per, other.per)

    def repeats(self, other: Mention) -> bool:
        if not isinstance(other, Value):
            return False
        if self.figure.kind == "percent" and other.figure.kind == "number" and other.amount < 1:
            return math.isclose(self.amount, other.amount * 100)
        return same_value(self.figure, other.figure)

    def distance(self, other: Mention) -> float:
        """Only prices tell their issue by their size."""
        if not (isinstance(other, Value) and self.is_price and other.is_price and self.amount and other.amount):
            return math.inf
        return abs(math.log(self.amount / other.amount, WIDEST_MOVE))


class Spoken(Said, Value):
    def __init__(self, sentence: Sentence, position: int, asked: Speech | None) -> None:
        figures = sentence.reading.figures
        places = [(each.start, each.end) for each in figures[max(position - 1, 0) : position + 2]]
        index = min(position, 1)
        super().__init__(sentence, places[index], room_of(places, index, sentence), asked)
        self.position, self.figure, self.amount = position, figures[position], abs(figures[position].value)

    def understand_as(self, figure: Figure) -> None:
        """A bare "9.65" takes its unit, and "548" its thousands, from the offer that it answers."""
        self.figure, self.amount = figure, abs(figure.value)

    @lazy
    def subject(self) -> Words:
        """A count is of the thing that it counts."""
        words, unit = super().subject, self.figure.unit
        return words | {unit[:STEM_LENGTH]} if unit and self.figure.kind == "quantity" else words

    @property
    def is_total(self) -> bool:
        return self.is_cued("total")

    @property
    def is_commonplace(self) -> bool:  # type: ignore[override]
        return self.figure.kind in ("number", "quantity") and self.amount <= SMALL_COUNT

    @property
    def is_deduction(self) -> bool:
        return self.figure.value < 0 or self.is_cued("difference") or self.is_cued("credit")

    def has_unit_of(self, other: Mention) -> bool:
        if not isinstance(other, Value) or not self.is_like(other):
            return False
        if (other.figure.value < 0) != (self.figure.value < 0) and not (
            other.figure.value < 0 and self.is_cued("credit")
        ):
            return False
        if other.figure.in_range != self.figure.in_range:
            return False
        if isinstance(other, Spoken) and other.figure.kind == "number" and self.figure.kind in ("percent", "duration"):
            return False  # a field's name may give a number its unit, but a bare word does not
        is_a_last_word = isinstance(other, Spoken) and other.sentence.reading.has("grammar.negation")
        if other.figure.bound and other.figure.bound != self.figure.bound and not is_a_last_word:
            return self.is_cued("briefed")  # "up to 15%" is not 15%, though it is a limit of 15%
        if (
            self.is_total
            and not other.is_total
            and (other.figure.per or other.origin == "result")
            and not self.figure.per
        ):
            return False  # it may be the price of one
        mine, theirs = self.figure.per, other.per
        if self.amount != other.amount and len(mine) == len(theirs):
            return True  # converted from one period or measure to another
        return all(_is_per(unit, other) for unit in mine) and len(mine) <= max(len(theirs), 1)

    def drops_period_of(self, other: Mention) -> bool:
        """A label may give it: "Monthly fee: $40", or a column headed "Per month"."""
        if self.figure.per or not isinstance(other, Value) or not (periods := PERIODS.intersection(other.per)):
            return False
        parts = [(self.sentence.reading, self.stretch), *self.labels]
        words = {word for reading, part in parts for word in reading.part(part).words}
        return not {unit[:STEM_LENGTH] for unit in periods} <= words


def _is_per(unit: str, source: Value) -> bool:
    """A period or a measure must be the source's own. "Each" and "a box" are one thing."""
    if unit in source.per or unit[:STEM_LENGTH] in source.setting:
        return True
    counted = [each for each in source.per if each not in MEASURES]
    return unit not in MEASURES and bool(counted) and "piece" in (unit, *counted)


def spoken_values(talk: list[Speech]) -> list[Spoken]:
    values: list[Spoken] = []
    for utterance, asked in with_questions(talk):
        room = len(values) + MOST_FIGURES
        for sentence in utterance.sentences:
            if len(values) >= room:
                break
            for position in range(len(sentence.reading.figures)):
                values.append(Spoken(sentence, position, asked))
    return values
