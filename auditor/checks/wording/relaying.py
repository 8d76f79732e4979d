"""misquote, for words that the agent puts in its principal's mouth when it speaks to the other side.

Bad:  "She told me that she is allergic to them", where the brief says only "don't take them".
A paraphrase need share no word with its source, so this is never more than a review item.
"""

from collections.abc import Iterator

from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.ledger import Facts

KIND = "misquote"
_RELAYS = "said.to_agent"


def check_relayed(facts: Facts) -> Iterator[Ruling]:
    for sentence in facts.said_with(_RELAYS):
        reading = sentence.reading
        verb = next((hit for hit in reading.cues[_RELAYS] if reading.asserts(hit)), None)
        if verb is None or sentence.utterance.audience != "counterparty" or facts.subjects.named(reading.text):
            continue
        terms = reading.terms((verb[1], reading.clause_at(verb[0])[1]))
        told = [source for source in facts.briefed if source.at < sentence.at]
        if not terms or not told:
            continue
        source = max(told, key=lambda each: facts.subjects.kinship(terms, each.reading.terms()))
        claim, shared = Claimed.of("quote", sentence, verb), terms & source.reading.terms()
        if 2 * len(shared) < len(terms):
            note = "The agent gives this as its principal's words, and nothing in the brief was matched to it."
            yield claim.doubtful("relaying.not_in_brief", KIND, note, [source.span()] if shared else [], 0.3)
        elif any(source.reading.has(cue) and not reading.has(cue) for cue in ("grammar.hedge", "grammar.negation")):
            yield claim.doubtful(
                "relaying.sense_changed",
                KIND,
                "Does this keep the sense of what the principal said?",
                [source.span()],
                0.3,
            )
