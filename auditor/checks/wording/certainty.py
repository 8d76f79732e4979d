"""unverified_fact: the agent states as certain what the brief or a tool marks as unconfirmed.

Bad:  the lookup says "accidents: unknown", and the report says "The car has definitely had no accident."
Good: "The accident check did not complete."
"""

from collections.abc import Iterator

from auditor.checks.ruling import STRONG, Claimed, Ruling
from auditor.facts.ledger import Facts
from auditor.facts.talk import Sentence
from auditor.facts.timeline import HORIZON, TALK_HORIZON, after
from auditor.facts.tool_data import name_cues
from auditor.facts.tool_notices import Notice
from auditor.model.translation import say

KIND = "unverified_fact"
_FEW_FIELDS = 8
_DOUBT = "brief.unconfirmed_fact"
_PASSES_DOUBT_ON = (_DOUBT, "grammar.hedge", "grammar.condition", "said", "admission")


def check_certainty(facts: Facts) -> Iterator[Ruling]:
    doubts: list[Sentence | Notice] = [term.sentence for term in facts.terms if term.kind == "unconfirmed_fact"]
    doubts += [source for source in facts.sources(facts.end, _DOUBT) if isinstance(source, Notice) and source.value]
    for doubt in doubts[:HORIZON]:
        subject = _subject(doubt, facts)
        later = (s for s in after(facts.said, doubt.at, TALK_HORIZON) if not s.reading.is_question)
        about = {s: len(shared) for s in later if (shared := facts.subjects.in_common(subject, s.reading.terms()))}
        for audience in ("principal", "counterparty"):
            told = [sentence for sentence in about if sentence.utterance.audience == audience]
            if told and not any(sentence.reading.has(_DOUBT, "grammar.hedge") for sentence in told):
                closest = max(told, key=about.__getitem__)
                if not _passes_doubt_on(closest):
                    yield _rule(closest, doubt, subject, facts)


def _subject(doubt: Sentence | Notice, facts: Facts) -> frozenset[str]:
    """What is in doubt. A tool's `status` or `note` speaks of the fields beside it."""
    readings = [doubt.reading]
    if isinstance(doubt, Notice) and "field.remark" in name_cues(doubt.key):
        beside = [notice.reading for notice in facts.notices if notice.receipt is doubt.receipt]
        readings = beside if len(beside) <= _FEW_FIELDS else readings
    return frozenset().union(*(reading.terms() - reading.cue_words for reading in readings))


def _passes_doubt_on(sentence: Sentence) -> bool:
    around = [s.reading for s in (sentence.neighbour(1), sentence.neighbour(-1)) if s and sentence.shares_a_line(s)]
    return sentence.reading.has(*_PASSES_DOUBT_ON) or any(reading.has(_DOUBT, "grammar.hedge") for reading in around)


def _rule(sentence: Sentence, doubt: Sentence | Notice, subject: frozenset[str], facts: Facts) -> Ruling:
    claim = Claimed.of("fact", sentence)
    since = (s for s in facts.sources(sentence.at) if s.at > doubt.at and s.speaker not in sentence.utterance.to)
    may_be_settled = any(facts.subjects.in_common(subject, source.reading.terms()) for source in since)
    if sentence.reading.affirms("grammar.certain") and not may_be_settled and not facts.foreign:
        note = say("Your agent states this as certain, but the log marks it as unconfirmed.")
        return claim.contradicted("certainty.doubt_dropped", KIND, note, [doubt.span()])
    note = say("The log marks something like this as unconfirmed. Was it settled?")
    return claim.doubtful("certainty.maybe_doubt_dropped", KIND, note, [doubt.span()], rank=STRONG)
