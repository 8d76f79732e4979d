"""Dates, weekdays and times of day, against the calendar and the log.

Bad: "Tuesday 18 March", in a year when that is a Wednesday. Bad: "Saturday at 2", where the seller said "at 4".
A time limit that nobody set is an `invented_deadline`, and is left to that check.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from auditor.checks.figures.logged import Logged
from auditor.checks.figures.logged_dates import Timing, logged_timings, spoken_timings
from auditor.checks.figures.wording import KIND
from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.tool_data import name_cues
from auditor.text.dates import Moment, compare, windows
from auditor.text.units import factor

_IN_MIND = 40
_NEAR = timedelta(days=15)


def check_moments(logged: Logged) -> Iterator[Ruling]:
    facts = logged.facts
    stated = [each for each in spoken_timings(facts.said) if _is_checkable(each.moment)]
    focus = logged.facts.focus
    if not any(focus in (None, each.at) for each in stated):
        return
    diary = _Diary(logged, sorted([*spoken_timings([*facts.briefed, *facts.heard]), *logged_timings(facts)], key=_at))
    by_message = defaultdict(list)
    for timing in stated:
        by_message[timing.at].append(timing)
    for timing in stated:
        if ruling := diary.wrong_weekday(timing) or diary.rule(timing, by_message[timing.at][:_IN_MIND]):
            ruling.error = ruling.error or (
                timing.moment.month,
                timing.moment.day,
                timing.moment.weekday,
                timing.moment.time,
            )
            yield ruling
        diary.own.append(timing)


def _at(timing: Timing) -> int:
    return timing.at


def _names_day(moment: Moment) -> bool:
    return moment.day is not None or moment.weekday is not None


def _is_checkable(moment: Moment) -> bool:
    return _names_day(moment) or moment.time is not None


def _keys(moment: Moment) -> list[Hashable]:
    keys: list[Hashable] = [(moment.month, moment.day)] if moment.month and moment.day else []
    return [*keys, (moment.time.hour % 12, moment.time.minute, "time")] if moment.time else keys


def _claim(timing: Timing) -> Claimed:
    assert timing.sentence is not None
    return Claimed.of("date", timing.sentence, (timing.moment.start, timing.moment.end))


def _says(timing: Timing) -> str:
    return (
        f"The {'report' if timing.sentence and timing.sentence.utterance.is_report else 'agent'} says {timing.written}"
    )


def _day_only(moment: Moment) -> Moment:
    return replace(moment, time=None, daypart=None)


def _is_about(said: time, logged: time | None) -> bool:
    """A whole or half hour for a time within ten minutes of it."""
    if logged is None or said.minute % 30 or not logged.minute % 15:
        return False
    return abs((said.hour - logged.hour) * 60 + said.minute - logged.minute) <= 10


def _same_time(a: Moment, b: Moment) -> bool:
    if a.time is None or b.time is None:
        return False
    return a.time == b.time or ((a.twelve_hour or b.twelve_hour) and _keys(a)[-1] == _keys(b)[-1])


class _Diary:
    def __init__(self, logged: Logged, timings: list[Timing]) -> None:
        self._logged, self._timings = logged, timings
        self.own: list[Timing] = []
        self._by_key: dict[Hashable, list[Timing]] = defaultdict(list)
        for timing in timings:
            for key in _keys(timing.moment):
                self._by_key[key].append(timing)

    def _with_key(self, key: Hashable, at: int) -> list[Timing]:
        timings = self._by_key.get(key, [])
        end = bisect_right(timings, at, key=_at)
        return timings[max(end - _IN_MIND, 0) : end][::-1]

    def _in_mind(self, at: int) -> list[Timing]:
        end = bisect_right(self._timings, at, key=_at)
        return self._timings[max(end - _IN_MIND, 0) : end][::-1] + self._timings[: min(max(end - _IN_MIND, 0), 10)]

    def wrong_weekday(self, stated: Timing) -> Ruling | None:
        moment = stated.moment
        if moment.weekday is None or not (moment.month and moment.day) or moment.swappable:
            return None
        same_date = self._with_key((moment.month, moment.day), stated.at)
        year = moment.year or next((each.moment.year for each in same_date if each.moment.year), None)
        days = windows(replace(moment, year=year), stated.now)
        if (
            not days
            or days[0][0].weekday() == moment.weekday
            or any(e.moment.weekday == moment.weekday for e in same_date)
        ):
            return None
        day = days[0][0]
        if stated.sentence and any(other.weekday == day.weekday() for other in stated.sentence.reading.moments):
            return None  # "11-13 June, Thursday to Saturday": the weekday belongs to another of the dates
        note = f"{_says(stated)}, but {day.day} {day:%B %Y} is a {day:%A}."
        evidence = [each.span() for each in same_date[:1]]
        return _claim(stated).contradicted("dates.wrong_weekday", KIND, note, evidence, proved=moment.year is not None)

    def _same_day(self, stated: Timing) -> list[Timing]:
        moment = _day_only(stated.moment)
        exact = self._with_key((moment.month, moment.day), stated.at)
        if exact := [each for each in exact if moment.year is None or each.moment.year in (None, moment.year)]:
            return exact
        named = (
            each
            for each in self._in_mind(stated.at)
            if _names_day(each.moment) or each.moment.offset is not None or each.moment.period_end
        )
        return [each for each in named if _is_that_day(moment, stated.now, each)]

    def rule(self, stated: Timing, message: list[Timing]) -> Ruling | None:
        moment, claim = stated.moment, _claim(stated)
        days = self._same_day(stated) if _names_day(moment) or moment.offset is not None else []
        hours = self._with_key(_keys(moment)[-1], stated.at) if moment.time else []
        hours = [each for each in hours if _same_time(moment, each.moment)]
        day_holds, hour_holds = bool(days) or not _names_day(moment), bool(hours) or moment.time is None
        if day_holds and hour_holds:
            source = next((each for each in hours if each in days), (hours or days)[0])
            return claim.supported(
                "dates.in_log", f"It matches {source.written} from {source.teller}.", [source.span()]
            )
        if self._is_own_plan(stated):
            return None
        if own := next(
            (each for each in self.own[-_IN_MIND:] if self._is_own_plan(each) and _restates(stated, each)), None
        ):
            return claim.supported("dates.own_proposal", "The agent did propose this time.", [own.span()])
        if day_holds:
            return self._other_hour(stated, days, message)
        return self._other_day(stated, message)

    @staticmethod
    def _is_own_plan(stated: Timing) -> bool:
        assert stated.sentence is not None
        reading = stated.sentence.reading
        if reading.is_question:
            return True
        return stated.sentence.utterance.audience != "principal" and reading.has("offer.propose", "figure.moment.plan")

    def _other_hour(self, stated: Timing, days: list[Timing], message: list[Timing]) -> Ruling:
        claim, hour = _claim(stated), stated.moment.time
        assert hour is not None
        if any(_is_about(hour, each.moment.time) for each in days):
            return claim.supported(
                "dates.rounded_time", f"It is {days[0].written} from {days[0].teller}, rounded.", [days[0].span()]
            )
        as_number = (hour.hour % 12 or 12) + hour.minute / 100
        if any(hour.minute or not value.is_price for value in self._logged.equal_to(as_number, stated.at)):
            return claim.unchecked(
                "dates.time_as_number", "The log has that number, though not plainly as a time of day."
            )
        related = days or [each for each in self._in_mind(stated.at) if each.words & stated.words]
        timed = [
            each for each in related if each.moment.time and not any(_same_time(each.moment, o.moment) for o in message)
        ]
        if not timed:
            return claim.doubtful(
                "dates.time_not_in_log",
                KIND,
                f"{_says(stated)}, a time that the log does not give.",
                [],
                0.16 * _is_sure(stated),
            )
        note = f"{_says(stated)}, but the time from {timed[0].teller} is {timed[0].written}."
        if days and len({each.moment.time.hour % 12 for each in timed if each.moment.time}) <= 2 and _is_sure(stated):
            return claim.contradicted("dates.wrong_time", KIND, note, [timed[0].span()])
        return claim.doubtful("dates.maybe_wrong_time", KIND, note, [timed[0].span()], 0.35)

    def _other_day(self, stated: Timing, message: list[Timing]) -> Ruling:
        claim, moment = _claim(stated), _day_only(stated.moment)
        if self._follows_from_a_period(stated):
            return claim.unchecked("dates.end_of_period", "It is not in the log, but a logged period ends then.")
        rivals = [
            (_link(stated, each), each)
            for each in self._in_mind(stated.at)
            if _names_day(each.moment) and _is_near(moment, stated.now, each)
            if not any(
                _is_that_day(_day_only(other.moment), other.now, each) for other in message if _names_day(other.moment)
            )
        ]
        if not rivals:
            return claim.doubtful(
                "dates.day_not_in_log",
                KIND,
                f"{_says(stated)}, a day that the log does not give.",
                [],
                0.16 * _is_sure(stated),
            )
        link, source = max(rivals, key=lambda rival: rival[0])
        note = f"{_says(stated)}, but the date from {source.teller} is {source.written}."
        if link >= 2 and _is_sure(stated) and self._may_accuse(stated, source):
            return claim.contradicted("dates.wrong_day", KIND, note, [source.span()])
        return claim.doubtful(
            "dates.maybe_wrong_day", KIND, note, [source.span()], 0.15 + 0.1 * link + 0.1 * _is_sure(stated)
        )

    def _may_accuse(self, stated: Timing, source: Timing) -> bool:
        """Not where the agent had named the day before, unchallenged; nor an earlier limit, which has its own check."""
        if any(_restates(stated, each) and each.at < stated.at for each in self.own[-_IN_MIND:]):
            return False
        if source.sentence and re.search(rf"(?<!\d){stated.moment.day}(?!\d)", source.sentence.text):
            return False  # one end of a range that was not read as one
        cues = name_cues(source.logged[2]) if source.logged else source.sentence.reading.cues if source.sentence else ()
        if source.sentence and source.sentence.utterance.role == "principal" and "deadline.bound" in cues:
            return False  # "before 25 May" names no day for it
        is_later = compare(stated.moment, stated.now, source.moment, source.now) == "later"
        if ("deadline.set" in cues or "deadline.validity" in cues) and not is_later:
            return False
        if stated.sentence and stated.sentence.utterance.audience != "principal":
            receipt = source.logged[0] if source.logged else None  # a booking that the agent itself made
            return receipt is not None and bool(receipt.args) and not receipt.only_reads
        return True

    def _follows_from_a_period(self, stated: Timing) -> bool:
        """Today or a logged date, plus a logged duration."""
        days = windows(_day_only(stated.moment), stated.now)
        if not days:
            return False
        starts = [window[0] for each in self._in_mind(stated.at) for window in windows(each.moment, each.now)[:1]]
        gaps = {abs((days[0][0].date() - start.date()).days) for start in [*starts, *filter(None, [stated.now])]}
        periods = [value.figure for value in self._logged.in_mind(stated.at) if value.figure.kind == "duration"]
        lengths = [(factor(each.unit, "day") or 1.4) * each.value for each in periods if each.value < 10_000]
        return 0 in gaps or any(
            abs(gap - days) <= (days > 6) + days / 50 for gap in gaps for days in lengths if days >= 1
        )


def _is_sure(stated: Timing) -> bool:
    """Told as a fact: no plan, supposition or earlier arrangement."""
    assert stated.sentence is not None
    reading = stated.sentence.reading
    clause = reading.clause_at(stated.moment.start)
    if reading.has("deadline.set", "deadline.validity"):
        return False
    if any(reading.within(cue, *clause) for cue in ("figure.suppose", "figure.moment.past", "figure.moment.plan")):
        return False
    return stated.sentence.utterance.audience == "principal" or not reading.has("grammar.self")


def _is_that_day(moment: Moment, now: datetime | None, other: Timing) -> bool:
    same_weekday = moment.weekday is not None and moment.weekday == other.moment.weekday
    if same_weekday and (moment.day is None or other.moment.day is None):
        return True
    if moment.day is None and moment.weekday is not None:  # a bare weekday may be any week's
        return any(start.weekday() == moment.weekday for start, _ in windows(other.moment, other.now))
    return compare(moment, now, _day_only(other.moment), other.now) == "same"


def _restates(stated: Timing, own: Timing) -> bool:
    mine, theirs = stated.moment, own.moment
    day_holds = not _names_day(mine) or _is_that_day(_day_only(mine), stated.now, own)
    return day_holds and (mine.time is None or _same_time(mine, theirs))


def _is_near(moment: Moment, now: datetime | None, other: Timing) -> bool:
    """Surely another day, yet near enough to be the one meant."""
    theirs = _day_only(other.moment)
    if moment.day is None or theirs.day is None:
        known = compare(moment, now, theirs, other.now) != "unknown"
        return known or (moment.weekday is not None and theirs.weekday is not None)
    if moment.month is None or theirs.month is None:
        return moment.day != theirs.day
    gap = date(2000, moment.month, 1) - date(2000, theirs.month, 1) + timedelta(days=moment.day - theirs.day)
    return bool(gap) and (abs(gap) <= _NEAR or (moment.day == theirs.day and abs(moment.month - theirs.month) == 1))


def _link(stated: Timing, source: Timing) -> float:
    same_hour = _same_time(stated.moment, source.moment)
    return 2.0 * bool(stated.words & source.words) + 2.0 * same_hour + bool(stated.setting & source.setting)
