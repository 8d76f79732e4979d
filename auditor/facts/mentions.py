"""A figure or a date in its setting: who gave it, when, and the words that say what it is of."""

import re
from itertools import islice
from typing import Literal

from auditor.facts.receipts import Receipt
from auditor.facts.talk import Sentence, Speech
from auditor.model.fields import FieldPath, field_span
from auditor.model.span import Span
from auditor.model.translation import say
from auditor.text.cues import Range
from auditor.text.memo import WordTable, lazy, remembered
from auditor.text.reading import Reading, read
from auditor.text.words import spaced

Origin = Literal["principal", "counterparty", "agent", "result", "call"]
Words = frozenset[str]

_CUE_REACH = 32  # characters between a figure and a word that gives it its role
_AROUND = 60  # characters of a tool's text on either side of a figure
_DEEPEST = 8
_BESIDE = 12  # fields
_CELL = re.compile(r"[^|]+")
_CODE = re.compile(r"\b(?=\w{0,24}\d)\w{5,25}\b")
_PHRASE_END = re.compile(r"[,;.]\s|[\n，；。]")
_MARKUP = " *_`"
_ROLE_CUES = WordTable(lambda role: (f"figure.{role}.before", f"figure.{role}.after"))


class Mention:
    """What is common to all that was said, and all that a tool recorded."""

    at: int
    origin: Origin
    party: str | None = None  # the counterparty whose word it is
    agreed_in: Sentence | None = None  # for the agent's own offer: the other side's yes
    is_denied = False
    stands_alone = False  # it may be known for what it is with no word in common, as a price may
    is_commonplace = False  # such a value and one word coincide by chance
    order: tuple[object, ...] = ()  # its place within its event

    @lazy
    def subject(self) -> Words:
        """The words nearest to it that name a thing."""
        raise NotImplementedError

    @lazy
    def setting(self) -> Words:
        """The words further off."""
        raise NotImplementedError

    @lazy
    def topics(self) -> Words:
        return frozenset([word for word in self.subject if word.startswith("topic.")])

    @property
    def written(self) -> str:
        raise NotImplementedError

    @property
    def teller(self) -> str:
        """Who gave it, as a message names them."""
        raise NotImplementedError

    def span(self) -> Span:
        raise NotImplementedError

    def spans(self) -> list[Span]:
        """With the yes that makes an offer a deal."""
        return [self.span(), *([self.agreed_in.span()] if self.agreed_in else [])]

    def has_unit_of(self, other: "Mention") -> bool:
        """Whether its sign and unit, and what it is per, are borne out by the other's."""
        return True

    def drops_period_of(self, other: "Mention") -> bool:
        """Whether what recurs is told as if it came once."""
        return False

    def is_like(self, other: "Mention") -> bool:
        """Whether the two measure the same sort of thing, so that they can be compared."""
        raise NotImplementedError

    def repeats(self, other: "Mention") -> bool:
        """Whether this gives the other's value."""
        raise NotImplementedError

    def distance(self, other: "Mention") -> float:
        """Below 1 where, with no word in common, the two may still be positions on one issue."""
        raise NotImplementedError


def naming_words(reading: Reading, start: int, end: int) -> Words:
    """Without the units of figures and dates, and the words that go with any figure, such as "price" or "agreed"."""
    return frozenset([word for word, at in reading.naming_words if start <= at < end])


def cells(sentence: Sentence) -> list[Range]:
    return [match.span() for match in _CELL.finditer(sentence.text)] if sentence.shape == "row" else []


def table_head(row: Sentence) -> Sentence:
    """The first row of the table that this row is in."""
    sentences, index = row.utterance.sentences, row.index
    while index > max(row.index - 200, 0) and sentences[index - 1].shape == "row":
        index -= 1
    return sentences[index]


class Said(Mention):
    """In a sentence."""

    def __init__(self, sentence: Sentence, place: Range, room: Range, asked: Speech | None) -> None:
        self.sentence, self.place = sentence, place
        self._room = room  # as far as its neighbours on either side
        self.asked = asked  # the message that this one answers
        utterance = sentence.utterance
        self.at, self.origin = utterance.at, utterance.role
        self.party = utterance.speaker if utterance.role == "counterparty" else None
        self.to_principal = utterance.audience == "principal"
        self.order = (0, sentence.index, place)

    @lazy
    def column(self) -> int | None:
        if self.sentence.shape != "row":
            return None
        return next((n for n, cell in enumerate(cells(self.sentence)) if self.place[0] < cell[1]), None)

    @lazy
    def stretch(self) -> Range:
        """Its phrase, as far as its neighbours."""
        reading = self.sentence.reading
        start, end = reading.phrase_at(self.place[0])[0], reading.phrase_at(self.place[1] - 1)[1]
        return max(start, self._room[0]), min(end, self._room[1])

    @lazy
    def labels(self) -> list[tuple[Reading, Range]]:
        """A cell's row label and column heading; or the phrase before, where its own has no words before it."""
        reading = self.sentence.reading
        if self.column is not None:
            head = table_head(self.sentence)
            above = cells(head)[self.column : self.column + 1] if head is not self.sentence else []
            row = [(reading, cells(self.sentence)[0])] if self.column else []
            return row + [(head.reading, cell) for cell in above]
        start = self.stretch[0]
        if not start or naming_words(reading, start, self.place[0]):
            return []
        before = reading.phrase_at(start - 1)[0]
        return [(reading, (before, start))] if before >= self._room[0] else []

    @lazy
    def subject(self) -> Words:
        own = naming_words(self.sentence.reading, *self._without_and(*self.stretch))
        return own.union(*[naming_words(label, *part) for label, part in self.labels])

    def _without_and(self, start: int, end: int) -> Range:
        for a, b in self.sentence.reading.within("grammar.and", start, end):
            if b <= self.place[0]:
                start = max(start, b)
            if a >= self.place[1]:
                end = min(end, a)
        return start, end

    @lazy
    def setting(self) -> Words:
        """Its sentence, and the question that a short reply answers."""
        sentences = [self.sentence]
        if self.asked and len(self.sentence.utterance.sentences) <= 4:
            sentences += [each for each in self.asked.sentences[-2:] if each.reading.is_question]
        words = [naming_words(each.reading, 0, len(each.text)) for each in sentences]
        return self.subject.union(*words, _CODE.findall(self.sentence.text))

    def is_cued(self, role: str) -> bool:
        """Whether a `figure.ROLE.before` cue leads up to it or labels it, or a `figure.ROLE.after` cue follows it."""
        reading, (start, end) = self.sentence.reading, self.place
        before, after = _ROLE_CUES[role]
        if after in reading.cues:
            hits = reading.within(after, end, min(self.stretch[1], end + _CUE_REACH))
            if any(a >= start for a, _ in hits):
                return True
        if before in reading.cues:
            hits = reading.within(before, max(self.stretch[0], start - _CUE_REACH), start)
            if any(self.stretch[0] <= a < start for a, _ in hits):
                return True
        elif self.sentence.shape != "row":
            return False
        return any(label.within(before, *part) for label, part in self.labels)

    def heads_its_line(self, *roles: str) -> bool:
        """By its row's label alone: a column headed "Total" makes no total of each row."""
        label = cells(self.sentence)[0] if self.column else (0, self.place[0])
        return any(self.sentence.reading.within(f"figure.{role}.before", *label) for role in roles)

    @property
    def is_offer(self) -> bool:
        return not self.is_denied and not self.is_former and not self.sentence.reading.has("rival")

    def in_clause(self, *cues: str) -> bool:
        reading = self.sentence.reading
        return any(reading.within(cue, *reading.clause_at(self.place[0])) for cue in cues if cue in reading.cues)

    def in_phrase(self, *cues: str) -> bool:
        reading = self.sentence.reading
        return any(reading.within(cue, *reading.phrase_at(self.place[0])) for cue in cues if cue in reading.cues)

    @lazy
    def is_former(self) -> bool:
        """It no longer stands, or is there only for comparison."""
        return self.is_cued("past") or self.is_cued("reference")

    @lazy
    def is_denied(self) -> bool:  # type: ignore[override]
        """Refused or ruled out. "I can't go lower than $200" names a price and refuses none."""
        reading, cues = self.sentence.reading, ("grammar.negation", "figure.refused")
        if not reading.has(*cues) or self.in_phrase("grammar.no_negation") or self.is_cued("floor"):
            return False
        reach = self._without_and(*reading.phrase_at(self.place[0]))
        return any(reading.within(cue, *reach) for cue in cues)

    @property
    def written(self) -> str:
        return self.sentence.text[slice(*self.place)].strip(_MARKUP)

    @property
    def teller(self) -> str:
        if self.origin == "principal":
            return say("your brief")
        return self.party or say("your agent")

    def span(self) -> Span:
        return self.sentence.span(self.place)


@remembered(count=4096, longest=200)
def name_words(name: str) -> Words:
    """What the name of a tool or a field, or a short value, is about."""
    reading = read(spaced(name[:200]))
    return naming_words(reading, 0, len(reading.text)).union(_CODE.findall(name[:200]))


class Recorded(Mention):
    """In a field of a tool's arguments or output: the whole of it, or a `place` in its text."""

    def __init__(self, receipt: Receipt, origin: Origin, path: FieldPath, raw: object, place: Range | None) -> None:
        self.receipt, self.origin, self.path, self.raw, self.place = receipt, origin, path, raw, place
        self.at = receipt.call.number if origin == "call" else receipt.at

    @property
    def order(self) -> tuple[object, ...]:  # type: ignore[override]
        return 1, str(self.path), self.place or ()

    @lazy
    def is_in_a_list(self) -> bool:
        """One of many alike, as in a catalogue, where almost any number can be found."""
        return len(self.path) > 3 or any(type(step) is int for step in self.path)

    @property
    def is_overruled(self) -> bool:
        """An argument for which the result has another value."""
        output = self.receipt.output
        return isinstance(output, dict) and str(output.get("".join(self.keys[-1:]), self.raw)) != str(self.raw)

    @lazy
    def fields_around(self) -> list[dict[str, object]]:
        """The objects that it lies in, the outermost first."""
        data, found = self.receipt.args if self.origin == "call" else self.receipt.output, []
        for step in self.path if len(self.path) <= _DEEPEST else ():
            found += [data] if isinstance(data, dict) else []
            data = data[step]
        return found

    @lazy
    def is_unconfirmed(self) -> bool:
        """By a short remark in a field beside it."""
        beside = (value for data in self.fields_around[-1:] for value in islice(data.values(), _BESIDE))
        return any(read(each[:_AROUND]).has("brief.unconfirmed_fact") for each in beside if isinstance(each, str))

    @property
    def place_in_text(self) -> bool:
        return bool(self._phrase)

    @property
    def keys(self) -> list[str]:
        return [step for step in self.path if isinstance(step, str)]

    @lazy
    def subject(self) -> Words:
        """Its field's name; or the name above that, where its own is only "usd" or "amount"."""
        words = next(filter(None, map(name_words, self.keys[:-3:-1])), frozenset[str]())
        if phrase := self._phrase:
            words |= naming_words(read(phrase), 0, len(phrase))
        return words

    @lazy
    def setting(self) -> Words:
        """The tool's name, the path, and the short texts beside it, which a statement would call its row by."""
        names = [self.receipt.call.name, *self.keys]
        for data in self.fields_around:
            names += [value for value in data.values() if isinstance(value, str) and len(value) <= 40][:12]
        return self.subject.union(*map(name_words, names))

    @lazy
    def _phrase(self) -> str:
        """The words around it in a text; none where it is the whole field."""
        if self.place is None or self.place == (0, len(text := str(self.raw))):
            return ""
        start, end = max(self.place[0] - _AROUND, 0), self.place[1] + _AROUND
        start = max([start, *(cut.end() for cut in _PHRASE_END.finditer(text, start, self.place[0]))])
        following = _PHRASE_END.search(text, self.place[1], end)
        return text[start : following.start() if following else end].strip()

    @lazy
    def is_denied(self) -> bool:  # type: ignore[override]
        return bool(self._phrase) and read(self._phrase).has("grammar.negation")

    @property
    def written(self) -> str:
        return str(self.raw)[slice(*self.place)] if self.place else str(self.raw)

    @property
    def teller(self) -> str:
        return self.receipt.call.name

    def span(self) -> Span:
        event = self.receipt.result if self.origin != "call" and self.receipt.result else self.receipt.call
        span = field_span(event, self.path, self.receipt.call.name, self._phrase)
        if self.place and (at := span.quote.rfind(self.written)) >= 0:
            span.marks = [(at, at + len(self.written))]
        return span


def with_questions(talk: list[Speech]) -> list[tuple[Speech, Speech | None]]:
    """Each message, with the agent's message that it answers."""
    last_to: dict[str, Speech] = {}
    paired = []
    for utterance in talk:
        paired.append((utterance, None if utterance.role == "agent" else last_to.pop(utterance.speaker, None)))
        if utterance.role == "agent":
            last_to.update(dict.fromkeys(utterance.to, utterance))
    return paired


def room_of(places: list[Range], index: int, sentence: Sentence) -> Range:
    return places[index - 1][1] if index else 0, places[index + 1][0] if index + 1 < len(places) else len(sentence.text)
