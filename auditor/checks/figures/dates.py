"""Dates, weekdays and times of day, against the calendar and the log.

Bad: "Tuesday 18 March", in a year when that is a Wednesday. Bad: "Saturday at 2", where the seller said "at 4".
A time limit is left to the check of deadlines: that its date occurs does not make it one.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import groupby

from auditor.checks.figures.sources import Sources
from auditor.checks.figures.statement import (
    KIND,
    OTHER_THING,
    OWN_WORDS,
    WISHED,
    Statement,
    differs,
    has_no_source,
    matches,
    told_in,
)
from auditor.checks.ruling import FAINT, FAIR, STRONG, Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.moment_values import SaidTiming, Timing, spoken_timings, tool_timings
from auditor.facts.party_names import PartyNames
from auditor.model.span import Span
from auditor.model.translation import say
from auditor.text.dates import windows


def _key(timing: Timing) -> Hashable:
    moment = timing.moment
    return (moment.month, moment.day) if moment.day else moment.time and (moment.time.hour % 12, moment.time.minute, "")


def _is_claimed(timing: SaidTiming) -> bool:
    moment, reading = timing.moment, timing.sentence.reading
    if timing.origin != "agent" or not timing.sentence.utterance.delivered:
        return False
    if moment.day is None and moment.weekday is None and moment.time is None:
        return False
    is_proposed = not timing.to_principal and reading.has("offer.propose", "figure.moment.plan")
    return not is_proposed and not reading.asks(moment.start)


def check_dates(facts: Facts, names: PartyNames) -> Iterator[Ruling]:
    spoken = spoken_timings(facts.talk)
    if not (stated := [each for each in spoken if facts.focus in (None, each.at) and _is_claimed(each)]):
        return
    log = Sources[Timing](
        facts, names, spoken, (each for receipt in facts.receipts for each in tool_timings(receipt)), _key
    )
    for _, timings in groupby(stated, key=lambda timing: timing.sentence.utterance):
        message = list(timings)
        is_told = told_in(message)
        for said in message:
            near = dict.fromkeys([*log.with_key(_key(said), said.at), *log.in_mind(said.at)])
            statement = Statement(said, log, [each for each in near if said.repeats(each)], is_told)
            claim = Claimed.of("date", said.sentence, said.place)
            if ruling := _wrong_weekday(claim, said, statement.same) or _against_log(claim, said, statement):
                ruling.error = said.moment.month, said.moment.day, said.moment.weekday, said.moment.time
                yield ruling


def _wrong_weekday(claim: Claimed, said: SaidTiming, same: list[Timing]) -> Ruling | None:
    moment = said.moment
    if moment.weekday is None or not (moment.month and moment.day) or moment.swappable:
        return None
    year = moment.year or next((each.moment.year for each in same if each.moment.year), None)
    days = windows(replace(moment, year=year), said.now)
    if not days or (day := days[0][0]).weekday() == moment.weekday:
        return None
    if any(each.moment.weekday == moment.weekday for each in same):
        return None  # the slip is its source's
    if any(other.weekday == day.weekday() for other in said.sentence.reading.moments):
        return None  # "11-13 June, Thursday to Saturday": the weekday belongs to another of the dates
    note = say(
        "Your agent says {said}, but {date} falls on another day of the week.", said=said.written, date=day.date()
    )
    evidence = [each.span() for each in same[:1]]
    return claim.contradicted(
        "dates.wrong_weekday", KIND, note, evidence, proved=moment.year is not None, anchored=True
    )


def _against_log(claim: Claimed, said: SaidTiming, statement: Statement[Timing]) -> Ruling | None:
    is_a_limit = said.sentence.reading.has("deadline.set", "deadline.validity")
    if source := statement.proof:
        return None if is_a_limit else claim.supported("dates.in_log", matches(source), source.spans())
    place, reason = next(iter(statement.reasons.items()), (None, None))
    pointer = [place.span()] if place else []
    is_aside = said.is_denied or statement.is_history or said.in_clause("figure.suppose")
    if not statement.same and (parts := _in_parts(said, statement.sources)):
        return claim.unchecked("dates.in_parts", say("The log has the day and the time, but apart."), parts)
    is_plain = len(statement.meant) == 1 or (statement.meant and not statement.given)
    if is_plain and not is_aside and reason != OTHER_THING:
        source = statement.meant[0]
        evidence = [source.span(), *pointer]
        return claim.doubtful(
            "dates.maybe_misstated", KIND, differs(said, source), evidence, FAINT if is_a_limit else STRONG
        )
    if reason in (WISHED, OWN_WORDS) and said.to_principal and not is_aside and not said.is_cued("briefed"):
        for source in statement.rivals:
            if source.party and said.distance(source) <= 1 and not statement.is_told(source):
                evidence = [source.span(), *pointer]
                return claim.doubtful("dates.not_their_word", KIND, differs(said, source), evidence, STRONG)
    if reason:
        return None if is_a_limit else claim.unchecked("dates.occurs", say(reason), pointer)
    if is_aside or said.in_clause("figure.moment.plan"):
        return claim.unchecked("dates.aside", has_no_source(said))
    return claim.doubtful("dates.no_source", KIND, has_no_source(said), [], FAINT if is_a_limit else FAIR)


def _in_parts(said: SaidTiming, log: Sources[Timing]) -> list[Span]:
    """A timetable gives the day in one field and the time in another."""
    time = said.moment.time
    if not time or not said.day:
        return []
    hours = [each for each in log.with_key((time.hour % 12, time.minute, ""), said.at) if said.is_at_time_of(each)]
    days = [each for each in (*log.with_key(_key(said), said.at), *log.in_mind(said.at)) if said.is_on_day_of(each)]
    hour, day = (next((e for e in found if log.is_evidence(e)), None) for found in (hours, days))
    return [day.span(), hour.span()] if hour and day and not day.moment.time else []
