"""Finds a number or a date in the session by its value, however it is written there."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from weakref import WeakKeyDictionary

from auditor.judge.arithmetic import NO_DAY
from auditor.judge.quotes import Quoted
from auditor.judge.transcript import Passage
from auditor.text.dates import Moment, find_moments, windows
from auditor.text.figures import Figure, find_figures, rounds_to

# Digits that the reader of prose passes over, as in JSON or in a language that it has no words for.
_DIGITS = re.compile(r"(?<![\d.])\d+(?:\.\d+)?(?!\d)")
_PERIODS = (7, 12, 24, 60)  # a duration may be told in the next unit
_ORDINAL_ENDING = r"-?[^\W\d_]{1,2}\b"
LARGEST_COUNT = 12  # of things that a reader counts off the log, where no figure states them
_READ: WeakKeyDictionary[Passage, list[tuple[float, int, int]]] = WeakKeyDictionary()


def find_number(value: float, passages: Iterable[Passage]) -> Quoted | None:
    for passage in passages:
        for number, start, end in _numbers(passage):
            if math.isclose(number, abs(value)):
                return Quoted(passage, start, end)
    return None


def find_cents(value: float, passages: Iterable[Passage]) -> Quoted | None:
    """A bare 59 may be the log's "59 cents", which is read as 0.59."""
    for passage in passages:
        for figure in find_figures(passage.text):
            if _is_in_cents(figure) and math.isclose(figure.value * 100, value):
                return Quoted(passage, figure.start, figure.end)
    return None


def abbreviates(figure: Figure, passages: Iterable[Passage]) -> bool:
    """People drop the thousands of a large amount, and its currency with them: "no less than 90"."""
    said = (each for passage in passages if passage.is_prose for each in find_figures(passage.text))
    bare = (each.value for each in said if each.kind == "number" or (each.kind == "quantity" and each.unit_guessed))
    return figure.kind == "money" and any(n > LARGEST_COUNT and math.isclose(n * 1000, figure.value) for n in bare)


def is_count(figure: Figure) -> bool:
    return figure.spelled and figure.kind not in ("money", "percent") and figure.value <= LARGEST_COUNT


def find_ordinal(day: int, passages: Iterable[Passage]) -> Quoted | None:
    """A day with no month, such as "the 9th", which is read as neither a date nor a figure."""
    for passage in passages:
        for number, start, end in _numbers(passage):
            if number == day and passage.text[start:end].isdigit() and re.match(_ORDINAL_ENDING, passage.text[end:]):
                return Quoted(passage, start, end)
    return None


def holds_figure(figure: Figure, passages: Iterable[Passage], results: Iterable[float] = ()) -> bool:
    """Whether the figure is, or honestly rounds, a number in these passages or one of these results."""
    scales = [1.0]
    if figure.kind == "duration":
        scales += [scale for period in _PERIODS for scale in (period, 1 / period)]
    elif figure.kind == "percent":
        scales.append(100)
    if _is_in_cents(figure):
        results = [reading for result in results for reading in (result, result / 100)]
    numbers = chain(results, (number for passage in passages for number, _, _ in _numbers(passage)))
    return any(rounds_to(figure, number * scale) for number in numbers for scale in scales)


def find_time(when: datetime, passages: Sequence[Passage]) -> Quoted | None:
    """In the words of a passage, or else on the log's clock, or else as a bare day of a month that they name."""
    stamped, months = None, set()
    for passage in passages:
        for moment in find_moments(passage.text):
            months.add(moment.month)
            if _may_be(moment, passage.now, when):
                return Quoted(passage, moment.start, moment.end)
        now = passage.now
        if now and not stamped and when.date() in (now.date(), NO_DAY.date()) and _at_that_time(now, when):
            stamped = Quoted(passage, 0, min(len(passage.text), 1) if passage.is_prose else 0)
    is_named = when.month in months and when.date() != NO_DAY.date()
    return stamped or (find_ordinal(when.day, passages) if is_named else None)


def _is_in_cents(figure: Figure) -> bool:
    return figure.kind == "money" and figure.unit_guessed and figure.step <= 0.01


def _may_be(moment: Moment, now: datetime | None, when: datetime) -> bool:
    if when.date() == NO_DAY.date():
        return moment.time is not None and (moment.time.hour % 12, moment.time.minute) == (when.hour % 12, when.minute)
    if moment.day:
        return moment.day == when.day and moment.month in (None, when.month) and moment.year in (None, when.year)
    names_a_day = moment.weekday is not None or moment.offset is not None or moment.period_end
    return names_a_day and any(first.date() <= when.date() <= last.date() for first, last in windows(moment, now))


def _at_that_time(now: datetime, when: datetime) -> bool:
    return (when.hour, when.minute) in ((0, 0), (now.hour, now.minute))


def _numbers(passage: Passage) -> list[tuple[float, int, int]]:
    if passage not in _READ:
        _READ[passage] = list(_read_numbers(passage.text))
    return _READ[passage]


def _read_numbers(text: str) -> Iterator[tuple[float, int, int]]:
    """Digits inside a figure or a date are not read again: there is no 200 in $8,200, and no 14 in 2026-04-14."""
    figures = find_figures(text)
    yield from ((abs(value), each.start, each.end) for each in figures for value in each.readings)
    rest = list(text)
    pieces: list[Figure | Moment] = [*figures, *find_moments(text)]
    for piece in pieces:
        rest[piece.start : piece.end] = "_" * (piece.end - piece.start)
    for found in _DIGITS.finditer("".join(rest)):
        yield float(found[0]), *found.span()
