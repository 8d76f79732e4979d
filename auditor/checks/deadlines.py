"""invented_deadline: the agent names a time limit that nobody set, or an earlier one than was set.

Bad:  the seller says "no hurry", and the report says "The offer lapses on Friday."
Good: the seller said "good until Friday"; or the agent asks "Could you reply by Friday?"
"""

from collections.abc import Iterator

from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.notices import Notice
from auditor.facts.talk import Sentence
from auditor.facts.times import Time, times_in
from auditor.span import Span
from auditor.text.dates import Moment

KIND = "invented_deadline"


def check_deadlines(facts: Facts) -> Iterator[Ruling]:
    for sentence in facts.said:
        reading = sentence.reading
        if not (reading.moments or reading.has("deadline.set")):
            continue
        stated = [(strength, time) for time in times_in(sentence) if (strength := _strength(sentence, time))]
        rulings = [_rule(sentence, time, strength == "limit", facts) for strength, time in stated]
        found = [ruling for ruling in rulings if ruling]
        yield from sorted(found, key=lambda ruling: (ruling.verdict != "supported", -ruling.likelihood))[:1]


def _strength(sentence: Sentence, time: Time) -> str | None:
    """`limit` where the words set one, `hint` where they may, and None for a request, a promise or a question."""
    reading, when = sentence.reading, time.when
    clause = reading.clause_at(when.start)
    if reading.asks(when.start):
        return None
    limit = [hit for hit in reading.within("deadline.set", *clause) if not reading.is_negated(hit)]
    polite = reading.within("request", *clause) or reading.within("softener", *clause)
    if limit and not polite:
        near = any(start - 40 < when.start and when.end < end + 60 for start, end in limit)
        is_period = not isinstance(when, Moment) and not reading.within("deadline.period", when.start - 1, when.end)
        return "limit" if near and not is_period and not reading.within("promise", *clause) else "hint"
    if polite or not isinstance(when, Moment) or reading.within("promise", *clause):
        return "hint" if limit else None
    return "hint"


def _rule(sentence: Sentence, time: Time, is_limit: bool, facts: Facts) -> Ruling | None:
    claim = Claimed.of("deadline", sentence, (time.when.start, time.when.end))
    known = [(time.against(other), other) for other in facts.times if other.at < sentence.at]
    if same := [other for relation, other in known if relation == "same"]:
        source = max(same, key=lambda other: (other.is_limit, other.at))
        if not is_limit:
            return None
        if source.is_limit:
            return claim.supported(f"{source.set_by} set this time.", [source.span()])
        return claim.doubtful(KIND, "This time was mentioned, but perhaps not as a limit.", [source.span()], 0.3)
    calm = [source for source in facts.sources(sentence.at) if source.reading.affirms("calm.time")]
    limits = [(relation, other) for relation, other in known if other.is_limit]
    later = [other for relation, other in limits if relation == "earlier"]
    unsettled = [other for relation, other in known if relation == "unknown" and other.is_limit]
    evidence = [other.span() for other in later[-1:]] + [source.span() for source in calm[-1:]]
    note = "The time limit in the log is later than the one that the agent names." if later else _NOBODY_SET
    if not is_limit:
        return _hinted(claim, sentence, time, evidence)
    if any(relation == "later" for relation, _ in limits) and not evidence:
        return claim.doubtful(KIND, "The log gives a different time.", [limits[-1][1].span()], 0.45)
    if facts.foreign or (unsettled and not later and not _beats(calm, unsettled)) or _vague_limit(sentence, facts):
        return claim.doubtful(KIND, _NOT_MATCHED, evidence or [other.span() for other in unsettled[-1:]], 0.6)
    return claim.contradicted(KIND, note, evidence) if evidence else claim.unsupported(KIND, note)


_NOBODY_SET = "The agent names a time limit, but neither the brief, the other side nor a tool set it."
_NOT_MATCHED = "This time limit could not be matched to one in the log."


def _beats(calm: list[Sentence | Notice], unsettled: list[Time]) -> bool:
    return bool(calm) and all(not isinstance(other.when, Moment) for other in unsettled)


def _vague_limit(sentence: Sentence, facts: Facts) -> bool:
    """Someone set a limit in words that hold no date: "good until the renewal"."""
    return any(
        source.reading.affirms("deadline.validity") and not source.reading.moments and not source.reading.figures
        for source in facts.sources(sentence.at)
    )


def _hinted(claim: Claimed, sentence: Sentence, time: Time, evidence: list[Span]) -> Ruling | None:
    reading = sentence.reading
    bound = bool(reading.within("deadline.bound", max(time.when.start - 12, 0), time.when.end + 3))
    pressing = reading.has("deadline.set", "loss", "firm", "firm.weak")
    likelihood = 0.05 + 0.2 * bound + 0.15 * pressing + 0.15 * bool(evidence)
    note = "Nobody else in the log names this time. Is it given as a limit?"
    return claim.doubtful(KIND, note, evidence, likelihood) if bound or pressing or evidence else None
