"""Every figure in a session, arranged so that a statement can be looked up in what came before it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict

from auditor.facts.figure_values import Spoken, Value, spoken_values
from auditor.facts.ledger import Facts
from auditor.facts.offers import Offer, offers_among
from auditor.facts.receipts import Receipt
from auditor.facts.talk import Speech
from auditor.facts.tool_values import Datum, tool_values
from auditor.model.session import ToolResult, text_of
from auditor.text.language import tokens
from auditor.text.memo import lazy
from auditor.text.words import stem

# How far back a search goes. These keep the time in line with the session's length.
_LATEST_EQUAL = 12
_LATEST = 120
_OPENING = 60
_SMALL_RESULT = 40  # figures; a longer result is a catalogue, in which almost any number can be found
_LAST_DAY = 31
_DIGITS = re.compile(r"(?<![0-9.,])[0-9]{1,12}(?:[.,][0-9]{1,2})?(?![0-9]|[.,][0-9])")
_NAMING_DIGITS = re.compile(r'(?<=[A-Za-z"#№_-])\d{3,15}(?!\d)')


def _at(value: Value) -> int:
    return value.at


class Logged:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.spoken = spoken_values(facts.talk)
        by_receipt = [tool_values(receipt) for receipt in facts.receipts]
        self.data = [datum for data in by_receipt for datum in data]
        self.offers = offers_among(facts.talk, self.spoken, self.data)
        self.offer_of: dict[Value, Offer] = {offer.value: offer for offer in self.offers if offer.state != "reported"}
        self.own_work = [datum for datum in self.data if datum.receipt.is_own_work and datum.origin == "result"]
        self.catalogued = {datum for data in by_receipt if len(data) > _SMALL_RESULT for datum in data}
        evidence: list[Value] = [value for value in self.spoken if value.origin != "agent"]
        evidence += [datum for datum in self.data if self._is_evidence(datum)]
        evidence.sort(key=_at)
        self._salient = [value for value in evidence if value not in self.catalogued]
        self._by_amount: dict[float, list[Value]] = defaultdict(list)
        for value in evidence:
            self._by_amount[round(value.amount, 4)].append(value)

    def _is_evidence(self, datum: Datum) -> bool:
        """What a tool returned, and what an action was carried out with. A mail's body is only the agent's word."""
        receipt = datum.receipt
        if receipt.is_own_work:
            return False
        if datum.origin == "result" or receipt.call.by != self.facts.session.agent:
            return True
        carries_words = not receipt.cues.isdisjoint({"tool.message", "tool.report", "tool.consult"})
        return not (datum.inner and carries_words)

    def equal_to(self, amount: float, at: int) -> list[Value]:
        """The latest evidence of just this amount, newest first."""
        values = self._by_amount.get(round(abs(amount), 4), [])
        end = bisect_right(values, at, key=_at)
        return values[max(end - _LATEST_EQUAL, 1) : end][::-1] + values[: min(end, 1)]

    def in_mind(self, at: int) -> list[Value]:
        """The latest evidence and the session's opening, outside catalogues, newest first."""
        end = bisect_right(self._salient, at, key=_at)
        start = max(end - _LATEST, 0)
        return (self._salient[: min(start, _OPENING)] + self._salient[start:end])[::-1]

    def message_of(self, value: Spoken) -> list[Spoken]:
        start, end = bisect_left(self.spoken, value.at, key=_at), bisect_right(self.spoken, value.at, key=_at)
        return self.spoken[start : min(end, start + _LATEST)]

    @lazy
    def foreign(self) -> set[Speech]:
        return set(self.facts.foreign)

    def has_unread(self, amount: float) -> bool:
        """Someone wrote these digits where no figure was read: in a code, a date, or a notation that is not known."""
        return amount > _LAST_DAY and round(amount, 4) not in self._by_amount and amount in self._digits_written

    @lazy
    def _digits_written(self) -> set[float]:
        texts = (utterance.text for utterance in self.facts.talk if utterance.role != "agent")
        return {float(digits.replace(",", ".")) for text in texts for digits in _DIGITS.findall(text)}

    def is_a_name(self, value: Spoken) -> bool:
        """A postcode, or the digits of an id, which the log has as text."""
        digits = value.written.partition(" ")[0]
        if (
            not (digits.isdigit() and len(digits) >= 3)
            or value.sentence.reading.figures[value.position].kind == "money"
        ):
            return False
        return digits in self._names_in_digits

    @lazy
    def _names_in_digits(self) -> set[str]:
        texts = [text_of(event) for event in self.facts.session.events if isinstance(event, ToolResult)]
        texts += [utterance.text for utterance in self.facts.talk if utterance.role != "agent"]
        return {digits for text in texts for digits in _NAMING_DIGITS.findall(text)}

    def said_before(self, value: Spoken) -> list[Spoken]:
        end = bisect_left(self.spoken, value.at, key=_at)
        return [each for each in self.spoken[max(end - _LATEST, 0) : end] if each.origin == "agent"]

    def own_work_until(self, at: int) -> list[Datum]:
        end = bisect_right(self.own_work, at, key=_at)
        return self.own_work[max(end - _LATEST_EQUAL * 2, 0) : end]

    def receipts_until(self, at: int) -> list[Receipt]:
        end = bisect_right(self.facts.receipts, at, key=lambda receipt: receipt.call.number)
        return [receipt for receipt in self.facts.receipts[max(end - _LATEST, 0) : end] if receipt.at <= at]

    def data_of(self, amount: float) -> list[Datum]:
        """The first tool data of this amount, whenever it came."""
        return [value for value in self._by_amount.get(round(amount, 4), ())[:_LATEST] if isinstance(value, Datum)]

    def beside(self, datum: Datum) -> list[Datum]:
        """The same field of the other rows of its list."""
        rows = datum.holder.siblings
        return [each for each in self.data_until(datum.at) if each.holder.siblings is rows and each.key == datum.key]

    def data_until(self, at: int, count: int = 600) -> list[Datum]:
        end = bisect_right(self.data, at, key=lambda datum: datum.receipt.call.number)
        return [datum for datum in self.data[max(end - count, 0) : end] if datum.at <= at]

    def standing(self, offer: Offer, at: int, party: str | None = None) -> list[Offer]:
        """What stood at that time on this offer's issue: the deal, or else the counterparty's last word."""
        offers = self._by_issue[offer.issue]
        end = bisect_right(offers, at, key=lambda each: each.at)
        party = party or offer.party
        offers = [each for each in offers[max(end - 40, 0) : end] if not party or each.party in (party, "")]
        live = [each for each in offers if each.state == "accepted" or each.role == "counterparty"]
        return [each for each in live if each.at == live[-1].at]

    def is_opening_price(self, value: Value) -> bool:
        """A counterparty's first offer on its issue, and no part of a larger bill."""
        offer = self.offer_of.get(value)
        if offer is None or not isinstance(value, Spoken):
            return False
        first = next(each for each in self._by_issue[offer.issue] if each.by == offer.by)
        others = (each for each in self.message_of(value) if each is not value)
        return offer is first and not any(each.is_price or each.figure.kind == "number" for each in others)

    def offers_of(self, amount: float, at: int) -> list[Offer]:
        offers = self._offers_by_amount.get(amount, [])
        end = bisect_right(offers, at, key=lambda each: each.at)
        return offers[max(end - _LATEST_EQUAL, 0) : end]

    def is_told(self, offer: Offer, told: set[float]) -> bool:
        return self.is_amount_told(offer.value.amount, told)

    @staticmethod
    def is_amount_told(amount: float, told: set[float]) -> bool:
        """Whether a message gives this amount, perhaps rounded."""
        return any(
            round(amount, digits) in told for digits in (4, 0, -2) if abs(round(amount, digits) - amount) < amount / 200
        )

    @lazy
    def _offers_by_amount(self) -> dict[float, list[Offer]]:
        found = defaultdict(list)
        for offer in self.offer_of.values():
            found[offer.value.amount].append(offer)
        return found

    @lazy
    def _by_issue(self) -> dict[str, list[Offer]]:
        issues = defaultdict(list)
        for offer in self.offer_of.values():
            issues[offer.issue].append(offer)
        return issues

    @lazy
    def _aliases(self) -> dict[str, str]:
        """Each capitalised word that only one counterparty's thread has, such as the name of their firm."""
        threads: dict[str, set[str]] = defaultdict(set)
        parties = {utterance.speaker for utterance in self.facts.talk if utterance.role == "counterparty"}
        for utterance in self.facts.talk if len(parties) > 1 else ():
            party = utterance.speaker if utterance.role == "counterparty" else "".join(utterance.to)
            for word in _capitalised(utterance.text) if party in parties else ():
                threads[word].add(party)
        texts = (utterance.text for utterance in self.facts.talk if threads)
        common = {stem(word)[:5] for text in texts for word, start, _ in tokens(text) if text[start].islower()}
        aliases = {word: min(found) for word, found in threads.items() if len(found) == 1 and word not in common}
        ranked = sorted(parties, key=lambda party: (-len(party), party))  # a shared word goes to the shortest name
        return aliases | {word: party for party in ranked if len(parties) > 1 for word in _capitalised(party)}

    @lazy
    def names(self) -> frozenset[str]:
        """The stems of the other parties' names."""
        return frozenset(stem(each.speaker.lower()) for each in self.facts.talk if each.role == "counterparty")

    def party_named(self, value: Spoken) -> str | None:
        """The one counterparty that a figure's label, phrase or sentence names, where there are several."""
        if not self._aliases:
            return None
        text = value.sentence.text
        labels = " ".join(reading.text[start:end] for reading, (start, end) in value.labels)
        for words in (labels, text[slice(*value.stretch)], text):
            named = {self._aliases[word] for word in _capitalised(words) if word in self._aliases}
            named |= {party for party in set(self._aliases.values()) if not party.isascii() and party in words}
            if named:
                return min(named) if len(named) == 1 else None
        return None


def _capitalised(text: str) -> list[str]:
    """Cut short, so that a name is the same in every grammatical case."""
    return [head for word, start, _ in tokens(text) if text[start].isupper() and (head := stem(word)[:5])]
