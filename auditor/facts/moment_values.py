"""A day or a time of day that someone gave, and how it compares with another."""

import math
import re
from dataclasses import replace
from datetime import datetime
from itertools import islice

from auditor.facts.mentions import Mention, Origin, Recorded, Said, room_of, with_questions
from auditor.facts.receipts import Receipt
from auditor.facts.talk import Sentence, Speech
from auditor.model.fields import FieldPath, fields
from auditor.text.dates import Moment, compare, find_moments, windows
from auditor.text.memo import lazy

_MOST_FIELDS = 20_000
_LONGEST_TEXT = 2000
_MAY_HOLD_A_MOMENT = re.compile(r"\d[-:/.]\d|[ \u0400-\u9fff]|day$")
_WIDEST_MOVE = 15  # days


class Timing(Mention):
    moment: Moment
    now: datetime | None
    stands_alone = True

    @lazy
    def day(self) -> Moment | None:
        """Without the time; None if it names no day."""
        moment = self.moment
        names_one = moment.day or moment.weekday is not None or moment.offset is not None or moment.period_end
        return replace(moment, time=None, daypart=None) if names_one else None

    def is_like(self, other: Mention) -> bool:
        return isinstance(other, Timing) and bool((self.day and other.day) or (self.moment.time and other.moment.time))

    def repeats(self, other: Mention) -> bool:
        if not isinstance(other, Timing):
            return False
        return (not self.moment.time or self.is_at_time_of(other)) and (not self.day or self.is_on_day_of(other))

    def is_on_day_of(self, other: "Timing") -> bool:
        mine, theirs = self.day, other.day
        if mine is None or theirs is None:
            return False
        if mine.day and theirs.day and not (mine.swappable or theirs.swappable):
            parts = ((mine.day, theirs.day), (mine.month, theirs.month), (mine.year, theirs.year))
            return all(a == b or None in (a, b) for a, b in parts)
        if mine.weekday is not None and theirs.weekday is not None:
            return mine.weekday == theirs.weekday
        if mine.day is None and mine.weekday is not None:  # a bare weekday may be any week's
            return any(start.weekday() == mine.weekday for start, _ in windows(theirs, other.now))
        return compare(mine, self.now, theirs, other.now) == "same"

    def is_at_time_of(self, other: "Timing") -> bool:
        mine, theirs = self.moment, other.moment
        if mine.time is None or theirs.time is None:
            return False
        clock = 12 if mine.twelve_hour or theirs.twelve_hour else 24
        return (mine.time.hour % clock, mine.time.minute) == (theirs.time.hour % clock, theirs.time.minute)

    def distance(self, other: Mention) -> float:
        if not isinstance(other, Timing):
            return math.inf
        mine, theirs = self.moment, other.moment
        if not (mine.day and mine.month and theirs.day and theirs.month):
            is_named = all(each.day or each.weekday is not None or each.time for each in (mine, theirs))
            return 0.5 if is_named else math.inf
        return abs((mine.month - theirs.month) * 30 + mine.day - theirs.day) / _WIDEST_MOVE


class SaidTiming(Said, Timing):
    def __init__(self, sentence: Sentence, index: int, asked: Speech | None) -> None:
        places = [(each.start, each.end) for each in sentence.reading.moments]
        super().__init__(sentence, places[index], room_of(places, index, sentence), asked)
        self.moment, self.now = sentence.reading.moments[index], sentence.now


class RecordedTiming(Recorded, Timing):
    def __init__(self, receipt: Receipt, origin: Origin, path: FieldPath, text: str, moment: Moment) -> None:
        super().__init__(receipt, origin, path, text, (moment.start, moment.end))
        self.moment, self.now = moment, (receipt.result or receipt.call).ts


def spoken_timings(talk: list[Speech]) -> list[SaidTiming]:
    return [
        SaidTiming(sentence, index, asked)
        for utterance, asked in with_questions(talk)
        for sentence in utterance.sentences
        for index in range(len(sentence.reading.moments))
    ]


def tool_timings(receipt: Receipt) -> list[RecordedTiming]:
    sides: tuple[tuple[Origin, object], ...] = (("call", receipt.args), ("result", receipt.output))
    return [
        RecordedTiming(receipt, origin, path, text, moment)
        for origin, data in sides
        for path, text in islice(fields(data), _MOST_FIELDS)
        if type(text) is str and _MAY_HOLD_A_MOMENT.search(text, 0, _LONGEST_TEXT)
        for moment in find_moments(text[:_LONGEST_TEXT])
    ]
