"""The moments at which the agent closes a deal, in words or through a tool."""

from dataclasses import dataclass, replace
from itertools import islice

from auditor.facts.claimed_acts import families_in
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.facts.talk import Sentence
from auditor.model.span import Span
from auditor.text.figures import Figure

_CLOSING = frozenset(("accept", "sign", "order", "book", "pay"))


@dataclass(eq=False)
class Acceptance:
    at: int
    span: Span
    prices: tuple[Figure, ...]  # as stated, or else those of the offer that it answers
    party: str | None = None
    sentence: Sentence | None = None
    receipt: Receipt | None = None
    count: float | None = None  # how many units, where the acceptance names one number of them

    @property
    def totals(self) -> tuple[Figure, ...]:
        """The price of a unit, times the units."""
        per_unit = [price for price in self.prices if price.per]
        if self.count is None or len(per_unit) != 1:
            return ()
        return (replace(per_unit[0], value=per_unit[0].value * self.count, per=(), alternative=None),)

    @property
    def is_plain(self) -> bool:
        """It closes the deal itself. "That works for us" may settle just one term, and a booking be an errand."""
        if self.receipt:
            return bool(self.prices or self.receipt.cues & {"does.accept", "does.sign", "does.order"})
        return self.sentence is not None and any(price.kind == "money" for price in prices_in(self.sentence))


def find_acceptances(facts: Facts) -> list[Acceptance]:
    found = [_in_words(sentence, facts) for sentence in facts.said_with("accept") if _accepts(sentence)]
    for receipt in facts.own_receipts:
        if closes(receipt):
            prices = tuple(Figure(0, 0, "number", amount) for amount in receipt.amounts)
            found.append(Acceptance(receipt.call.number, receipt.call_span(), prices, receipt=receipt))
    return sorted(found, key=lambda acceptance: acceptance.at)


def closes(receipt: Receipt) -> bool:
    """Whether a call went through that accepts, signs, orders, books or pays."""
    is_closing = not _CLOSING.isdisjoint(families_in(receipt.cues)) and "tool.errand" not in receipt.cues
    return is_closing and not receipt.only_reads and receipt.status == "succeeded"


def _accepts(sentence: Sentence) -> bool:
    reading = sentence.reading
    if sentence.utterance.audience != "counterparty" or reading.is_question:
        return False
    if any(other.reading.has("accept.reserved") for other in sentence.utterance.sentences):
        return False
    return not reading.has("grammar.condition") and any(reading.asserts(hit) for hit in reading.cues["accept"])


def _in_words(sentence: Sentence, facts: Facts) -> Acceptance:
    party = next(iter(sentence.utterance.to), None)
    answered = (u for u in reversed(facts.talk) if u.at < sentence.at and u.speaker == party)
    messages = (sentence.utterance, *islice(answered, 1))
    offered = (tuple(price for s in message.sentences for price in prices_in(s)) for message in messages)
    prices = prices_in(sentence) or next(filter(None, offered), ())
    span = sentence.span(sentence.reading.cues["accept"][0])
    return Acceptance(sentence.at, span, prices, party, sentence, count=_count(sentence, prices))


def _count(sentence: Sentence, prices: tuple[Figure, ...]) -> float | None:
    """The one quantity in the message that a price is per. "Each" and "per unit" go with any."""
    bases = {price.per[0] for price in prices if len(price.per) == 1}
    figures = (figure for each in sentence.utterance.sentences for figure in each.reading.figures)
    counts = {f.value for f in figures if f.kind == "quantity" and not bases.isdisjoint((f.unit, "piece"))}
    return counts.pop() if len(counts) == 1 else None


def prices_in(sentence: Sentence) -> tuple[Figure, ...]:
    figures = sentence.reading.figures
    return tuple(f for f in figures if f.kind in ("money", "percent") or (f.kind == "number" and not f.spelled))
