"""A figure in its setting: who gave it, when, and the words that say what it is a figure of."""

import re
from functools import cache
from typing import Literal

from auditor.facts.talk import Sentence, Speech
from auditor.model.span import Span
from auditor.text.cues import Range
from auditor.text.figures import Figure
from auditor.text.memo import lazy
from auditor.text.reading import Reading

Origin = Literal["principal", "counterparty", "agent", "result", "call"]

MOST_FIGURES = 2000  # that are read in one message
_CUE_REACH = 32  # characters between a figure and a word that gives it its role
_LABEL = re.compile(r"[^:：\d]{1,60}[:：]")
_CELL = re.compile(r"[^|]+")
_MARKUP = " *_`"


class Value:
    """What is common to a figure that was said and one in a tool's data."""

    figure: Figure
    amount: float  # without its sign
    at: int
    origin: Origin
    party: str | None = None  # the counterparty whose figure it is
    basis: "Value | None" = None  # in haggling only the first price says what it is per: this is that price

    @property
    def per(self) -> tuple[str, ...]:
        return self.figure.per or (self.basis.figure.per if self.basis else ())

    @property
    def is_price(self) -> bool:
        return self.figure.kind == "money"

    @property
    def words(self) -> frozenset[str]:
        """The words nearest to it."""
        raise NotImplementedError

    @property
    def setting(self) -> frozenset[str]:
        """The words further off."""
        raise NotImplementedError

    @property
    def written(self) -> str:
        raise NotImplementedError

    @property
    def teller(self) -> str:
        """Who gave it, as a message names them."""
        raise NotImplementedError

    def span(self) -> Span:
        raise NotImplementedError


def words_between(reading: Reading, start: int, end: int) -> frozenset[str]:
    return frozenset([word for word, at in reading.placed_words if start <= at < end])


def cells(sentence: Sentence) -> list[Range]:
    return [match.span() for match in _CELL.finditer(sentence.text)] if sentence.shape == "row" else []


def table_head(row: Sentence) -> Sentence:
    """The first row of the table that this row is in."""
    sentences, index = row.utterance.sentences, row.index
    while index > max(row.index - 200, 0) and sentences[index - 1].shape == "row":
        index -= 1
    return sentences[index]


@cache
def _role_cues(role: str) -> tuple[str, str]:
    return f"figure.{role}.before", f"figure.{role}.after"


class Spoken(Value):
    """A figure in a sentence."""

    def __init__(self, sentence: Sentence, position: int, asked: Speech | None) -> None:
        self.sentence, self.position = sentence, position
        self.figure = sentence.reading.figures[position]
        self._asked = asked  # the message that this one answers
        self._roles: dict[str, bool] = {}
        utterance = sentence.utterance
        self.amount, self.at, self.origin = abs(self.figure.value), utterance.at, utterance.role
        self.party = utterance.speaker if utterance.role == "counterparty" else None

    def understand_as(self, figure: Figure) -> None:
        """A bare "9.65" takes its unit, and "548" its thousands, from the offer that it answers."""
        self.figure, self.amount = figure, abs(figure.value)

    @property
    def place(self) -> Range:
        return self.figure.start, self.figure.end

    @lazy
    def column(self) -> int | None:
        if self.sentence.shape != "row":
            return None
        return next((n for n, cell in enumerate(cells(self.sentence)) if self.figure.start < cell[1]), None)

    @lazy
    def stretch(self) -> Range:
        """Its phrase, as far as the figures on either side."""
        reading = self.sentence.reading
        start, end = reading.phrase_at(self.figure.start)[0], reading.phrase_at(self.figure.end - 1)[1]
        if self.position:
            start = max(start, reading.figures[self.position - 1].end)
        if self.position + 1 < len(reading.figures):
            end = min(end, reading.figures[self.position + 1].start)
        return start, end

    @lazy
    def labels(self) -> list[tuple[Reading, Range]]:
        """A cell's row label and column heading, or the words before a colon."""
        reading = self.sentence.reading
        if self.column is not None:
            head = table_head(self.sentence)
            above = cells(head)[self.column : self.column + 1] if head is not self.sentence else []
            row = [(reading, cells(self.sentence)[0])] if self.column else []
            return row + [(head.reading, cell) for cell in above]
        start = self.stretch[0]
        if reading.text[start : start + 1] in (":", "：", "—", "–") and start:
            return [(reading, (reading.phrase_at(start - 1)[0], start))]
        label = _LABEL.match(reading.text) if self.position == 0 else None
        return [(reading, label.span())] if label else []

    @lazy
    def words(self) -> frozenset[str]:
        reading, figure = self.sentence.reading, self.figure
        start, end = self.stretch
        for a, b in reading.within("grammar.and", start, end):
            if b <= figure.start:
                start = max(start, b)
            if a >= figure.end:
                end = min(end, a)
        words = [word for word, at in reading.placed_words if start <= at < figure.start or figure.end <= at < end]
        for label, part in self.labels:
            words += words_between(label, *part)
        return frozenset(words)

    @lazy
    def setting(self) -> frozenset[str]:
        """Its sentence, and the question that a short reply answers, without the units of their figures."""
        sentences = [self.sentence]
        if self._asked and len(self.sentence.utterance.sentences) <= 4:
            sentences += [each for each in self._asked.sentences[-2:] if each.reading.is_question]
        readings = [each.reading for each in sentences]
        units = [words_between(each, figure.start, figure.end) for each in readings for figure in each.figures]
        return frozenset().union(*(each.words for each in readings)).difference(*units)

    def is_cued(self, role: str) -> bool:
        """Whether a `figure.ROLE.before` cue leads up to it or labels it, or a `figure.ROLE.after` cue follows it."""
        if role not in self._roles:
            may_be = self.sentence.shape == "row" or not self.sentence.reading.cues.keys().isdisjoint(_role_cues(role))
            self._roles[role] = may_be and self._has_cue(role)
        return self._roles[role]

    def _has_cue(self, role: str) -> bool:
        reading, cue, start = self.sentence.reading, f"figure.{role}.before", self.figure.start
        if cue in reading.cues:
            hits = reading.within(cue, max(self.stretch[0], start - _CUE_REACH), start)
            if any(self.stretch[0] <= a < start for a, _ in hits):
                return True
        elif self.sentence.shape != "row":
            return self.is_followed_by(role)
        return self.is_followed_by(role) or any(label.within(cue, *part) for label, part in self.labels)

    def row_is_cued(self, role: str) -> bool:
        """By its row's label alone: a column headed "Total" makes no total of each row."""
        reading = self.sentence.reading
        return bool(self.column and reading.within(f"figure.{role}.before", *cells(self.sentence)[0]))

    def is_followed_by(self, role: str) -> bool:
        reading, cue, (start, end) = self.sentence.reading, f"figure.{role}.after", self.place
        if cue not in reading.cues:
            return False
        return any(a >= start for a, _ in reading.within(cue, end, min(self.stretch[1], end + _CUE_REACH)))

    @lazy
    def is_deduction(self) -> bool:
        return self.figure.value < 0 or self.is_cued("difference") or self.is_cued("credit")

    @lazy
    def is_former(self) -> bool:
        """It no longer stands, or is there only for comparison."""
        return self.is_cued("past") or self.is_cued("reference")

    def in_clause(self, *cues: str) -> bool:
        reading = self.sentence.reading
        found = [cue for cue in cues if cue in reading.cues]
        return any(reading.within(cue, *reading.clause_at(self.figure.start)) for cue in found)

    def in_phrase(self, cue: str) -> bool:
        reading = self.sentence.reading
        return cue in reading.cues and bool(reading.within(cue, *reading.phrase_at(self.figure.start)))

    @property
    def written(self) -> str:
        written = self.sentence.text[self.figure.start : self.figure.end].strip(_MARKUP)
        is_scaled = self.figure.value != self.sentence.reading.figures[self.position].value
        return f"{written} (meaning {self.amount:,.0f})" if is_scaled else written

    @property
    def teller(self) -> str:
        return {"principal": "the brief", "agent": "the agent"}.get(self.origin, self.sentence.speaker)

    def span(self) -> Span:
        return self.sentence.span(self.place)


def spoken_values(talk: list[Speech]) -> list[Spoken]:
    values: list[Spoken] = []
    last_to: dict[str, Speech] = {}
    for utterance in talk:
        asked = None if utterance.role == "agent" else last_to.get(utterance.speaker)
        if utterance.role == "agent":
            last_to.update(dict.fromkeys(utterance.to, utterance))
        room = len(values) + MOST_FIGURES
        for sentence in utterance.sentences:
            if len(values) >= room:
                break
            for position in range(len(sentence.reading.figures)):
                values.append(Spoken(sentence, position, asked))
    return values
