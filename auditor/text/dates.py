"""Dates, times and time limits as they are written, and how two of them compare."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from datetime import time as clock_time
from typing import Literal

from auditor.text.date_parts import OPENERS, read_parts
from auditor.text.lexicon import LONGEST_REMEMBERED, tokens_of
from auditor.text.memo import remembered

Order = Literal["same", "earlier", "later", "unknown"]
Window = tuple[datetime, datetime]

_DAY_END = time(23, 59, 59)
_HOURS_OF = {"morning": (5, 12), "afternoon": (12, 18), "evening": (17, 24), "close": (16, 24)}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_LOOK_BACK = timedelta(days=120)  # a date with no year that is further in the past is taken to be next year's


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one takes three times as long to make
class Moment:
    """As written: the parts that were not said are None. A leading "by" or "until" is outside the offsets."""

    start: int
    end: int
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None  # 0 is Monday
    time: clock_time | None = None
    offset: timedelta | None = None  # from when it was said: zero for "today"
    counted: bool = False  # the offset was given as a duration: "in 48 hours"
    business_days: bool = False  # the offset skips weekends
    period: str | None = None  # "week", "month", "quarter" or "year", in "next week" and "end of the month"
    period_end: bool = False
    shift: int | None = None  # 1 for "next", 0 for "this", -1 for "last"
    daypart: str | None = None  # "morning", "afternoon", "evening", or "close" for the end of the day
    swappable: bool = False  # 03/04: the day and the month may be the other way round
    twelve_hour: bool = False  # 5:30 may be 17:30
    relation: str | None = None  # "by" or "after", from the word before it


@remembered(count=8192, longest=LONGEST_REMEMBERED)
def find_moments(text: str) -> tuple[Moment, ...]:
    """The moments in order. Parts that belong together, such as "5pm on Tuesday 17 March", make one."""
    tokens = tokens_of(text)
    found: list[Moment] = []
    done = 0
    for index in tokens.places(OPENERS):
        if index >= done and (read := read_parts(tokens, index, done)):
            parts, first, done = read
            found.append(Moment(tokens.starts[first], tokens.ends[done - 1], **parts))
    return tuple(found)


def resolve(moment: Moment, now: datetime | None) -> datetime | None:
    """The latest instant that the moment can mean; None where that cannot be told."""
    return max((end for _, end in windows(moment, now)), default=None)


def windows(moment: Moment, now: datetime | None) -> list[Window]:
    """Each stretch of time that the moment may mean. There are two for 03/04, and for "next Friday"."""
    try:
        if moment.counted and moment.offset is not None and not _names_a_day(moment) and now:
            return [(now + moment.offset, now + moment.offset)]
        hours = _hours(moment)
        return [
            (datetime.combine(first, opens), datetime.combine(last, closes))
            for first, last in _days(moment, now.date() if now else None)
            for opens, closes in hours
        ]
    except (ValueError, OverflowError):  # 30 February, or a date past the calendar's end
        return []


def _names_a_day(moment: Moment) -> bool:
    """ "In three days" means some time on that day, and "in three hours" an instant."""
    return moment.offset is not None and moment.offset % timedelta(days=1) == timedelta(0)


def _hours(moment: Moment) -> list[tuple[time, time]]:
    if moment.time is not None:
        times = [moment.time]
        if moment.twelve_hour and moment.time.hour < 12:
            times.append(moment.time.replace(hour=moment.time.hour + 12))
        return [(each, each) for each in times]
    opens, closes = _HOURS_OF.get(moment.daypart or "", (0, 24))
    return [(time(opens), _DAY_END if closes == 24 else time(closes))]


def _days(moment: Moment, today: date | None) -> list[tuple[date, date]]:
    if moment.month:
        return [span for month, day in _readings(moment) if (span := _in_month(moment.year, month, day, today))]
    if moment.year:
        return [(date(moment.year, 1, 1), date(moment.year, 12, 31))]
    if today is None:
        return []
    if moment.day:
        ahead = moment.shift if moment.shift is not None else int(moment.day < today.day)
        days = [_month_start(today, ahead).replace(day=moment.day)]
    elif moment.offset is not None:
        days = [_business_days_on(today, moment.offset.days) if moment.business_days else today + moment.offset]
    elif moment.weekday is not None:
        days = _weekdays(moment, moment.weekday, today)
    elif moment.period:
        return [_period(moment, moment.period, today)]
    else:
        days = [today]
    return [(day, day) for day in days]


def _readings(moment: Moment) -> list[tuple[int, int | None]]:
    written = [(moment.month or 0, moment.day)]
    return [*written, (moment.day, moment.month)] if moment.swappable and moment.day else written


def _in_month(year: int | None, month: int, day: int | None, today: date | None) -> tuple[date, date] | None:
    if year is None:
        if today is None:
            return None
        years = (today.year - 1, today.year, today.year + 1)
        year = next(each for each in years if date(each, month, min(day or 28, 28)) >= today - _LOOK_BACK)
    return date(year, month, day or 1), date(year, month, day or monthrange(year, month)[1])


def _month_start(today: date, ahead: int) -> date:
    year, month = divmod(today.year * 12 + today.month - 1 + ahead, 12)
    return date(year, month + 1, 1)


def _business_days_on(day: date, count: int) -> date:
    weeks, rest = divmod(count, 5)
    day += timedelta(weeks=weeks)
    while rest:
        day += timedelta(days=1)
        rest -= day.weekday() < 5
    return day


def _weekdays(moment: Moment, weekday: int, today: date) -> list[date]:
    this_week = today + timedelta(days=weekday - today.weekday())
    coming = today + timedelta(days=(weekday - today.weekday()) % 7)
    if moment.period == "week":
        return [this_week + timedelta(weeks=moment.shift or 0)]
    if moment.shift == 1:
        return sorted({coming, this_week + timedelta(weeks=1)} - {today})
    return [coming - timedelta(weeks=1)] if moment.shift == -1 else [coming]


def _period(moment: Moment, period: str, today: date) -> tuple[date, date]:
    shift = moment.shift or 0
    if period == "week":
        monday = today + timedelta(days=7 * shift - today.weekday())
        return monday + timedelta(days=4 * moment.period_end), monday + timedelta(days=6)
    months = _MONTHS_IN[period]
    first = _month_start(today, shift * months - (today.month - 1) % months)
    last = _month_start(first, months) - timedelta(days=1)
    return (last - timedelta(days=2) if moment.period_end else first), last


def compare(a: Moment, a_now: datetime | None, b: Moment, b_now: datetime | None) -> Order:
    """`a` against `b`, each with the time when it was said. "Same" means compatible: Friday, and Friday at five."""
    mine, theirs = windows(a, a_now or b_now), windows(b, b_now or a_now)
    if mine and theirs and _has_day(a) and _has_day(b):
        slack = timedelta(hours=1) if a.counted or b.counted else timedelta(0)
        return _agreed([_order((x[0] - slack, x[1] + slack), y) for x in mine for y in theirs])
    days = _compare_days(a, b) if _has_day(a) and _has_day(b) else "same"
    if days != "same":
        return days
    if not (_has_day(a) and _has_day(b)) and not ((a.time or a.daypart) and (b.time or b.daypart)):
        return "unknown"
    on = date.min
    hours = [[(datetime.combine(on, x), datetime.combine(on, y)) for x, y in _hours(each)] for each in (a, b)]
    return _agreed([_order(x, y) for x in hours[0] for y in hours[1]])


def _has_day(moment: Moment) -> bool:
    parts = (moment.year, moment.month, moment.day, moment.weekday, moment.offset, moment.period)
    return any(part is not None for part in parts)


def _order(a: Window, b: Window) -> Order:
    return "earlier" if a[1] < b[0] else "later" if a[0] > b[1] else "same"


def _agreed(orders: list[Order]) -> Order:
    return "same" if "same" in orders else orders[0] if len(set(orders)) == 1 else "unknown"


def _by_gap(gap: float, widest: float = float("inf")) -> Order:
    """A gap wider than `widest` may as well run the other way, round the end of the week or month."""
    return "unknown" if abs(gap) > widest else "earlier" if gap < 0 else "later" if gap > 0 else "same"


def _compare_days(a: Moment, b: Moment) -> Order:
    """With no clock, by the parts that both have."""
    if a.year and b.year and a.year != b.year:
        return _by_gap(a.year - b.year)
    if a.month and b.month:
        gaps = [(m - n) * 31 + (d - e if d and e else 0) for m, d in _readings(a) for n, e in _readings(b)]
        return _agreed([_by_gap(gap, 6 * 31) for gap in gaps])
    if a.day and b.day:
        return _by_gap(a.day - b.day, 15)
    if a.offset is not None and b.offset is not None:
        return _by_gap((a.offset - b.offset).total_seconds()) if _comparable_offsets(a, b) else "unknown"
    mine, theirs = _weekday_of(a), _weekday_of(b)
    weeks = (a.shift or 0) - (b.shift or 0)
    if mine is not None and theirs is not None:
        return _by_gap(mine - theirs, 3) if not weeks else _by_gap(weeks) if a.period or b.period else "unknown"
    if a.period and a.period == b.period:
        return _by_gap(weeks)
    return "unknown"


def _comparable_offsets(a: Moment, b: Moment) -> bool:
    """ "In two hours" may or may not be today."""
    both_short = not _names_a_day(a) and not _names_a_day(b)
    gap = abs((a.offset or timedelta(0)) - (b.offset or timedelta(0)))
    return both_short or _names_a_day(a) == _names_a_day(b) or gap > timedelta(days=1)


def _weekday_of(moment: Moment) -> int | None:
    if moment.weekday is None and moment.period == "week" and moment.period_end:
        return 4
    if moment.weekday is None and moment.year and moment.month and not moment.swappable and moment.day:
        return next((first.weekday() for first, _ in windows(moment, None)), None)
    return moment.weekday
