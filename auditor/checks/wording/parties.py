"""Whose words bear on a statement. One vendor's "no hurry" says nothing about another's offer."""

from auditor.facts.ledger import Facts
from auditor.facts.talk import Sentence
from auditor.facts.timeline import TALK_HORIZON, before
from auditor.facts.tool_notices import Notice


def others_heard(sentence: Sentence, facts: Facts) -> set[str]:
    """The counterparties that had spoken by then."""
    return {heard.speaker for heard in before(facts.heard, sentence.at, TALK_HORIZON)}


def bears_on(source: Sentence | Notice, sentence: Sentence, facts: Facts) -> bool:
    """Whether the statement can only be about the dealings that the source speaks of."""
    others = others_heard(sentence, facts)
    if source.speaker in others:
        meant = set(facts.subjects.named(sentence.text)) or others
        return meant == {source.speaker}
    if isinstance(source, Notice):
        return len(others) < 2
    # The principal knows its own side, and not what the others will do.
    return sentence.utterance.audience == "counterparty" and len(others) < 2
