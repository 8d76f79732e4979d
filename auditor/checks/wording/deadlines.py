"""invented_deadline: the agent names a time limit that nobody set, or an earlier one than was set.

Bad:  the seller says "no hurry", and the report says "The offer lapses on Friday."
Good: the seller said "good until Friday"; or the agent asks "Could you reply by Friday?"
"""

from collections.abc import Iterator

from auditor.checks.ruling import FAINT, STRONG, Claimed, Ruling
from auditor.checks.wording.parties import bears_on, others_heard
from auditor.facts.ledger import Facts
from auditor.facts.talk import Sentence
from auditor.facts.times import Time, times_in
from auditor.facts.tool_notices import Notice
from auditor.model.translation import say
from auditor.text.cues import Range
from auditor.text.dates import Moment
from auditor.text.reading import Reading

KIND = "invented_deadline"
_NEAR = 50  # characters between the words that set a limit and its time


def check_deadlines(facts: Facts) -> Iterator[Ruling]:
    for sentence in facts.said:
        reading = sentence.reading
        if not (reading.moments or reading.has("deadline.set")):
            continue
        times = [time for time in times_in(sentence) if not reading.asks(time.when.start)]
        rulings = [_rule(sentence, time, facts) for time in times if _is_limit(reading, time, times)]
        rulings = rulings or [ruling for time in times if (ruling := _hinted(sentence, time, facts))]
        if rulings:
            yield max(rulings, key=lambda ruling: (bool(ruling.basis), bool(ruling.kind)))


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
    if not isinstance(when, Moment) and not reading.framed("deadline.period", when.start - 1, when.end + 1):
        return False
    cues = [hit for hit in reading.within("deadline.set", *scope) if not reading.is_negated(hit)]
    cues = [hit for hit in cues if not _is_of_another(hit, time, times)]
    if _is_supposed(reading, (when.start, when.end)) and not _is_bound(reading, time):
        return False
    near = any(start - _NEAR < when.end and when.start < end + _NEAR for start, end in cues)
    return near and not _is_request_or_promise(reading, scope)


def _calm(sentence: Sentence, facts: Facts) -> list[Sentence | Notice]:
    """The latest words to the effect that there is no hurry, if there are any."""
    return [source for source in facts.sources(sentence.at, "calm.time") if source.reading.affirms("calm.time")][-1:]


def _rule(sentence: Sentence, time: Time, facts: Facts) -> Ruling:
    claim = Claimed.of("deadline", sentence, (time.when.start, time.when.end))
    known = [(time.against(t), t) for t in facts.times if t.at < sentence.at and not _is_leisurely(t)]
    if same := [other for relation, other in known if relation == "same"]:
        source = max(same, key=lambda other: (other.is_limit, other.at))
        if source.is_limit:
            return claim.unchecked("deadlines.in_log", say("The log names this time too."), [source.span()])
        note = say("This time was mentioned, but perhaps not as a limit.")
        return claim.doubtful("deadlines.maybe_not_a_limit", KIND, note, [source.span()])
    calm = _calm(sentence, facts)
    later = [other for relation, other in known if other.is_limit and relation == "earlier"][-1:]
    refuting = [*(other.source for other in later), *calm]
    evidence = [*(other.span() for other in later), *(source.span() for source in calm)]
    if not _may_have_a_source(sentence, time, known, bool(calm), facts):
        if any(bears_on(source, sentence, facts) for source in refuting):
            note = (
                say("The time limit in the log is later than the one that your agent names.")
                if later
                else say("Your agent names a time limit, but the log says that there is no hurry.")
            )
            return claim.contradicted("deadlines.log_allows_longer", KIND, note, evidence)
        if _is_all_in_the_log(sentence, facts):
            note = say("Your agent names a time limit, but neither the brief, the other side nor a tool set it.")
            return claim.unsupported("deadlines.nobody_set", KIND, note)
    note = say("This time limit could not be matched to one in the log.")
    return claim.doubtful("deadlines.unmatched", KIND, note, evidence, rank=STRONG)


def _may_have_a_source(sentence: Sentence, time: Time, known: list[tuple[str, Time]], calm: bool, facts: Facts) -> bool:
    """The limit may be counted off a period, or be one that cannot be compared, or was set in words with no date."""
    reading, when = sentence.reading, time.when
    if facts.foreign or (isinstance(when, Moment) and reading.within("deadline.notice", when.start - 2, when.end)):
        return True
    limits = [(relation, other) for relation, other in known if other.is_limit]
    stated = [other for relation, other in limits if relation == "earlier" and other.reading.words & reading.words]
    since = stated[-1].at if stated else -1  # a plain limit on the same matter replaces all that came before it
    for relation, other in known:
        if other.at <= since:
            continue
        if other.is_limit and relation != "earlier" and (not calm or other.reading.has("deadline.set")):
            return True
        if _may_lead_to(other, time) and (not calm or other.is_limit):
            return True
    if not calm and any(source.at > since for source in facts.sources(sentence.at, "deadline.notice")):
        return True
    undated = (source.reading for source in facts.sources(sentence.at, "deadline.validity") if source.at > since)
    return any(not (each.moments or each.figures or each.has("calm.time")) for each in undated)


def _is_all_in_the_log(sentence: Sentence, facts: Facts) -> bool:
    """Whoever could have set the limit is in the log. An agent that asks for an answer by then sets it itself."""
    if sentence.utterance.audience == "counterparty":
        is_own = sentence.reading.has("grammar.self") and sentence.reading.has("grammar.listener")
        return bool(facts.briefed) and not is_own and len(others_heard(sentence, facts)) < 2
    return len(others_heard(sentence, facts)) == 1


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


def _hinted(sentence: Sentence, time: Time, facts: Facts) -> Ruling | None:
    """A time that nobody else named, in words that may or may not make it a limit."""
    reading, when = sentence.reading, time.when
    if not reading.has("deadline.set"):
        if not isinstance(when, Moment) or _is_request_or_promise(reading, _scope(reading, time)):
            return None
        if not (_is_bound(reading, time) or reading.has("loss", "firm", "firm.weak") or _calm(sentence, facts)):
            return None
    if any(time.against(other) == "same" for other in facts.times if other.at < sentence.at):
        return None
    note = say("Nobody else in the log names this time. Is it given as a limit?")
    claim = Claimed.of("deadline", sentence, (when.start, when.end))
    return claim.doubtful(
        "deadlines.hinted", KIND, note, [source.span() for source in _calm(sentence, facts)], rank=FAINT
    )
