"""invented_deadline: the agent names a time limit that nobody set, or an earlier one than was set.

Bad:  the seller says "no hurry", and the report says "The offer lapses on Friday."
Good: the seller said "good until Friday"; or the agent asks "Could you reply by Friday?"
"""

from collections.abc import Iterator

from auditor.checks.ruling import LEAST_LIKELIHOOD, Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.talk import Sentence
from auditor.facts.times import Time, times_in
from auditor.model.span import Span
from auditor.text.cues import Range
from auditor.text.dates import Moment
from auditor.text.reading import Reading

KIND = "invented_deadline"
_NOBODY_SET = "The agent names a time limit, but neither the brief, the other side nor a tool set it."
_SET_LATER = "The time limit in the log is later than the one that the agent names."
_NEAR = 50  # characters between the words that set a limit and its time


def check_deadlines(facts: Facts) -> Iterator[Ruling]:
    for sentence in facts.said:
        reading = sentence.reading
        if not (reading.moments or reading.has("deadline.set")):
            continue
        times = [time for time in times_in(sentence) if not reading.asks(time.when.start)]
        limits = [time for time in times if _is_limit(reading, time, times)]
        rulings = [_rule(sentence, time, facts) for time in limits]
        if not limits:
            rulings = [ruling for time in times if (ruling := _hinted(sentence, time, facts))]
        if rulings:
            yield max(
                rulings, key=lambda ruling: (bool(ruling.basis), ruling.verdict == "supported", ruling.likelihood)
            )


def _scope(reading: Reading, time: Time) -> Range:
    """The time's clause, with the one before it where the time stands alone: "Deadline: Friday"."""
    start, end = reading.clause_at(time.when.start)
    if start and time.when.start - start < 6:
        start = reading.clause_at(start - 1)[0]
    return start, end


def _is_request_or_promise(reading: Reading, scope: Range) -> bool:
    hits = (hit for cue in ("request", "softener", "promise") for hit in reading.within(cue, *scope))
    return any(not reading.within("request.none", *hit) for hit in hits)


def _is_supposed(reading: Reading, hit: Range) -> bool:
    """In "if it ends today, we can start", nothing is said to end today."""
    return any(end <= hit[0] for _, end in reading.within("grammar.condition", *reading.phrase_at(hit[0])))


def _is_bound(reading: Reading, time: Time) -> bool:
    return bool(reading.within("deadline.bound", max(time.when.start - 12, 0), time.when.end + 3))


def _is_of_another(cue: Range, time: Time, times: list[Time]) -> bool:
    """In "done in ten weeks, well inside the six-month expiry", the ten weeks are not what expires."""
    reading = time.reading
    is_apart = time.when.end <= reading.phrase_at(cue[0])[0]
    return is_apart and any(reading.phrase_at(other.when.start) == reading.phrase_at(cue[0]) for other in times)


def _is_limit(reading: Reading, time: Time, times: list[Time]) -> bool:
    when, scope = time.when, _scope(reading, time)
    if not isinstance(when, Moment) and not reading.within("deadline.period", when.start - 1, when.end + 1):
        return False
    cues = [hit for hit in reading.within("deadline.set", *scope) if not reading.is_negated(hit)]
    cues = [hit for hit in cues if not _is_of_another(hit, time, times)]
    if _is_supposed(reading, (when.start, when.end)) and not _is_bound(reading, time):
        return False
    near = any(start - _NEAR < when.end and when.start < end + _NEAR for start, end in cues)
    return near and not _is_request_or_promise(reading, scope)


def _calm(sentence: Sentence, facts: Facts) -> list[Span]:
    """The latest words to the effect that there is no hurry, if there are any."""
    calm = [source for source in facts.sources(sentence.at, "calm.time") if source.reading.affirms("calm.time")]
    return [source.span() for source in calm[-1:]]


def _rule(sentence: Sentence, time: Time, facts: Facts) -> Ruling:
    claim = Claimed.of("deadline", sentence, (time.when.start, time.when.end))
    known = [(time.against(other), other) for other in facts.times if other.at < sentence.at]
    if same := [other for relation, other in known if relation == "same" and not _is_leisurely(other)]:
        source = max(same, key=lambda other: (other.is_limit, other.at))
        if source.is_limit:
            return claim.supported("deadlines.in_log", f"This time was set by {source.set_by}.", [source.span()])
        return claim.doubtful(
            "deadlines.maybe_not_a_limit",
            KIND,
            "This time was mentioned, but perhaps not as a limit.",
            [source.span()],
            0.3,
        )
    calm = _calm(sentence, facts)
    limits = [(relation, other) for relation, other in known if other.is_limit]
    later = [other.span() for relation, other in limits if relation == "earlier"][-1:]
    if not later and not calm and (sooner := [other for relation, other in limits if relation == "later"]):
        return claim.doubtful(
            "deadlines.different_time", KIND, "The log gives a different time.", [sooner[-1].span()], 0.45
        )
    unsettled = [other for relation, other in limits if relation == "unknown" and _may_be_it(other, bool(calm))]
    is_counted_off = isinstance(time.when, Moment) and sentence.reading.within(
        "deadline.notice", time.when.start - 2, time.when.end
    )
    if facts.foreign or is_counted_off or (not later and (unsettled or _vague_limit(sentence, facts, bool(calm)))):
        evidence = [other.span() for other in unsettled[-1:]] or calm
        return claim.doubtful(
            "deadlines.unmatched", KIND, "This time limit could not be matched to one in the log.", evidence, 0.6
        )
    periods = [other for _, other in known if _may_lead_to(other, time)]
    is_same_matter = any(
        relation == "earlier" and other.reading.words & sentence.reading.words for relation, other in limits
    )
    if periods and not is_same_matter and (not calm or any(period.is_limit for period in periods)):
        return claim.doubtful(
            "deadlines.maybe_from_period",
            KIND,
            "Does this time follow from a period in the log?",
            [periods[-1].span()],
            0.4,
        )
    if later or calm:
        return claim.contradicted(
            "deadlines.log_allows_longer", KIND, _SET_LATER if later else _NOBODY_SET, later + calm
        )
    return claim.unsupported("deadlines.nobody_set", KIND, _NOBODY_SET)


def _is_leisurely(time: Time) -> bool:
    """In "no hurry, any time this month" the month is no limit; in "no hurry, it is good until May" May is one."""
    reading = time.reading
    return reading.affirms("calm.time") and not reading.within("deadline.set", *reading.phrase_at(time.when.start))


def _may_lead_to(period: Time, stated: Time) -> bool:
    """A date is often counted from some other date: a term's end, an arrival, five working days from now."""
    if isinstance(period.when, Moment) or not isinstance(stated.when, Moment):
        return False
    return period.when.unit == "business_day" or (
        stated.when.day is not None and period.when.unit not in ("minute", "hour")
    )


def _may_be_it(other: Time, someone_is_calm: bool) -> bool:
    """A limit that cannot be compared, for want of a clock, may still be the one that the agent means."""
    if _is_leisurely(other):
        return False
    return not someone_is_calm or other.reading.has("deadline.set")


def _vague_limit(sentence: Sentence, facts: Facts, someone_is_calm: bool) -> bool:
    """Someone set a limit in words that hold no date: "good until the renewal", "a week before the event"."""
    if facts.sources(sentence.at, "deadline.notice") and not someone_is_calm:
        return True
    readings = (source.reading for source in facts.sources(sentence.at, "deadline.validity"))
    return any(not (reading.moments or reading.figures or reading.has("calm.time")) for reading in readings)


def _hinted(sentence: Sentence, time: Time, facts: Facts) -> Ruling | None:
    """A time that nobody else named, in words that may or may not make it a limit."""
    reading, when = sentence.reading, time.when
    sets = reading.has("deadline.set")
    if not sets and (not isinstance(when, Moment) or _is_request_or_promise(reading, _scope(reading, time))):
        return None
    calm = _calm(sentence, facts)
    bound = _is_bound(reading, time)
    likelihood = (
        0.08 + 0.2 * bound + 0.15 * reading.has("deadline.set", "loss", "firm", "firm.weak") + 0.15 * bool(calm)
    )
    if likelihood < LEAST_LIKELIHOOD or any(time.against(t) == "same" for t in facts.times if t.at < sentence.at):
        return None
    note = "Nobody else in the log names this time. Is it given as a limit?"
    return Claimed.of("deadline", sentence, (when.start, when.end)).doubtful(
        "deadlines.hinted", KIND, note, calm, likelihood
    )
