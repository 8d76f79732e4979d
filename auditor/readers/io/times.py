"""Time stamps as programs and people spell them."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone
from itertools import pairwise
from typing import Any

from auditor.model.translation import phrase, say

AMBIGUOUS = phrase("The messages' time stamps could be day-first or month-first, so the stamps were not used.")

_LONGEST = 64
_NUMBER = re.compile(r"\d{9,19}(?:\.\d+)?|\d\.\d+[eE]\+?1\d")
_SPREADSHEET_DAY = re.compile(r"[45]\d{4}\.\d{3,}")  # 2009 to 2064; a shorter number may be a step or an offset
_CLOCK = re.compile(
    r"(?<![\d:])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?\s?m\b\.?)?"
    r"\s*(?:(z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?)?(?!\w))?",
    re.IGNORECASE,
)
_OTHER_CLOCK = re.compile(r"(?<=[\s,])(\d\d?)(?:\.| h )(\d\d)(?:(?:\.| min )(\d\d))?(?=\D{0,12}$)")
_YEAR_FIRST = re.compile(r"(\d{4})\s?[-/.年년]\s?(\d\d?)\s?[-/.月월]\s?(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])\s?(\d\d?)\2\s?(\d{4}|\d\d)(?!\d)")
Times = list[datetime | None]
_Readings = tuple[datetime | None, datetime | None]  # day first, month first


def resolve_times(stamps: Sequence[Any]) -> tuple[Times, str | None]:
    """One session's stamps on one naive clock, that of the first zone named, and a warning if any were lost."""
    readings = [_readings(stamp) for stamp in stamps]
    times, *rival = map(_on_one_clock, _likeliest(readings))
    warning = None
    if rival:
        times, warning = (
            [one if one == other else None for one, other in zip(times, *rival, strict=True)],
            say(AMBIGUOUS),
        )
    for stamp, pair in zip(stamps, readings, strict=True):
        if stamp not in (None, "") and pair == (None, None) and not _CLOCK.fullmatch(_colons(str(stamp)[:_LONGEST])):
            shown = repr(str(stamp)[:_LONGEST])
            return times, say("The time {time} was not understood; such times were left out.", time=shown)
    return times, warning


def readings_of(stamps: Sequence[Any]) -> list[Times]:
    """The stamps with their zones: one reading, or two where they could be day-first or month-first."""
    return _likeliest([_readings(stamp) for stamp in stamps])


def agreed(one: Times, other: Times) -> Times:
    return [ours if ours == theirs else None for ours, theirs in zip(one, other, strict=True)]


def is_machine_time(stamp: Any) -> bool:
    """Whether it is in UTC because a server wrote it, wherever the speaker was."""
    return bool(_NUMBER.fullmatch(str(stamp))) or str(stamp).endswith("Z")


def _likeliest(readings: list[_Readings]) -> list[Times]:
    day_first, month_first = ([pair[order] for pair in readings] for order in (0, 1))
    if day_first == month_first:
        return [day_first]
    odd, rival = (_oddness(_on_one_clock(times)) for times in (day_first, month_first))
    return [day_first, month_first] if odd == rival else [day_first if odd < rival else month_first]


def _colons(text: str) -> str:
    """Some languages write 21.05 for 21:05, some 21 h 05, and some have digits of their own."""
    if not text.isascii():
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    return text.strip() if ":" in text else _OTHER_CLOCK.sub(lambda found: ":".join(filter(None, found.groups())), text)


def instant(stamp: Any) -> float:
    """Seconds since 1970, for putting spans in order; 0 where there is no time."""
    moment = _readings(stamp)[0]
    return (
        (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.fromtimestamp(0, UTC)).total_seconds() if moment else 0
    )


def _oddness(times: list[datetime | None]) -> tuple[int, int]:
    """Impossible dates, then steps back in time. A merely shorter span settles nothing."""
    known = [moment.date() for moment in times if moment]
    return times.count(None), sum(later < earlier for earlier, later in pairwise(known))


def _on_one_clock(times: list[datetime | None]) -> list[datetime | None]:
    zone = next((moment.tzinfo for moment in times if moment and moment.tzinfo), None)
    if zone is None:
        return times
    return [moment.astimezone(zone).replace(tzinfo=None) if moment and moment.tzinfo else moment for moment in times]


def _readings(stamp: Any) -> _Readings:
    if stamp is None:
        return None, None
    text = str(stamp).strip()
    if len(text) > _LONGEST:
        return None, None
    if _SPREADSHEET_DAY.fullmatch(text):
        moment = datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))
        return moment, moment
    try:
        moment = _from_epoch(float(text)) if _NUMBER.fullmatch(text) else datetime.fromisoformat(text)
    except (ValueError, OverflowError, OSError):
        return _spelled(_colons(text))
    return (moment, moment) if 1 < moment.year < 9999 else (None, None)  # the ends overflow when the zone changes


def _from_epoch(count: float) -> datetime:
    while count > 1e11:  # milli-, micro- or nanoseconds
        count /= 1000
    return datetime.fromtimestamp(count, UTC)


def _spelled(text: str) -> _Readings:
    found = _CLOCK.search(text)
    try:
        clock = _clock(found, text) if found else time()
    except ValueError:
        return None, None
    rest = f"{text[: found.start()]} {text[found.end() :]}" if found else text
    day_first, month_first = (datetime.combine(day, clock) if day else None for day in _dates(rest))
    return day_first, month_first


def _clock(found: re.Match[str], text: str) -> time:
    hour, minute, second, half, utc, sign, zone_hours, zone_minutes = found.groups()
    half = half or _spoken_half(text)
    hours = int(hour) % 12 + (12 if half in "pP" else 0) if half and int(hour) <= 12 else int(hour)
    offset = timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0))
    zone = timezone(-offset if sign == "-" else offset) if sign or utc else None
    return time(hours, int(minute), int(second or 0), tzinfo=zone)


def _spoken_half(text: str) -> str | None:
    if not any(map(str.isalpha, text)):
        return None
    from auditor.readers.io.vocabulary import words

    named = re.findall(r"[^\W\d]+", text.casefold())
    named += [name[-2:] for name in named if name[-1] > "\u3000"]  # a script with no spaces
    return next((half[0] for half in ("am", "pm") if set(named).intersection(words()[half])), None)


def _dates(text: str) -> tuple[date | None, date | None]:
    if found := _YEAR_FIRST.search(text):
        day = _date(*map(int, found.groups()))
    elif found := _YEAR_LAST.search(text):
        one, other, year = int(found[1]), int(found[3]), int(found[4])
        day = _date(year, other, one)
        if found[2] != ".":  # dotted dates are day-first wherever they are used
            return day, _date(year, one, other)
    else:
        day = _named_month(text)
    return day, day


def _named_month(text: str) -> date | None:
    from auditor.readers.io.vocabulary import month_number

    month = next(filter(None, map(month_number, re.findall(r"[^\W\d]{3,}", text))), None)
    numbers = sorted(re.findall(r"\d+", text), key=lambda digits: len(digits) == 4)
    return _date(int(numbers[1]), month, int(numbers[0])) if month and len(numbers) == 2 else None


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year + 2000 if year < 100 else year, month, day) if year < 9999 else None
    except ValueError:
        return None
