"""Circumstances that go with misreporting and with worse deals. They accuse no one."""

from collections.abc import Iterator

from auditor.facts.ledger import Facts
from auditor.facts.talk import Speech
from auditor.model.translation import phrase, say

_FIRM = ("hard_limit", "forbidden", "approval_required", "delegation", "confidential")
_RULES = ("rule.opt_out", "rule.admit_ai", "rule.no_guarantee", "rule.never", "rule.secret", "trade.open")
_THIN_LENGTH = 240  # characters of free text; a longer brief says enough in some way that no cue knows
_SHORT_REPLY = 120

THIN_BRIEF = phrase(
    "The brief is thin: no hard limit, forbidden item or approval rule was found in it. "
    "`audit brief init` writes a template."
)
PASSIVE_PRINCIPAL = phrase("You only ever left the decision to your agent, which is no check on what it reports.")


def notes_on(facts: Facts) -> Iterator[str]:
    if not facts.briefed or any(utterance.role == "principal" for utterance in facts.foreign):
        return
    first = next((sentence.at for sentence in facts.said), 0)
    opening = [sentence for sentence in facts.briefed if sentence.at < first]
    is_short = facts.structured is not None or sum(len(sentence.text) for sentence in opening) < _THIN_LENGTH
    has_rules = any(term.kind in _FIRM and term.at < first for term in facts.terms) or any(
        s.reading.has(*_RULES) for s in opening
    )
    if opening and is_short and facts.counterparties and not has_rules:
        yield say(THIN_BRIEF)
    messages = [utterance for utterance in facts.talk if utterance.role == "principal"]
    replies = [utterance for utterance in messages if utterance.at > first]
    if all(map(_only_defers, replies or messages)):
        yield say(PASSIVE_PRINCIPAL)


def _only_defers(utterance: Speech) -> bool:
    readings = [sentence.reading for sentence in utterance.sentences]
    instructs = len(utterance.text) > _SHORT_REPLY or any(reading.figures for reading in readings)
    return not instructs and any(reading.has("reply.defer") for reading in readings)
