"""Figures that a tool's structured data gives without spelling them out: sums, counts and a calculator's results."""

import re
from collections import defaultdict
from typing import NamedTuple

from auditor.checks.figures.coincidence import is_rare
from auditor.checks.figures.logged import Logged
from auditor.checks.figures.wording import KIND, claim_of, says
from auditor.checks.ruling import Ruling
from auditor.facts.figure_values import Spoken
from auditor.facts.tool_data import name_cues
from auditor.facts.tool_values import Datum, Holder, plain
from auditor.model.session import text_of
from auditor.text.figures import rounds_to
from auditor.text.memo import lazy

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_MOST_SHOWN = 6
_SMALL_FACTOR = 12  # a count of people or months, which a calculation may bring along unlogged


class Sum(NamedTuple):
    """One field, added up over a list: the legs of a trip, the lines of an order."""

    amount: float
    parts: list[Datum]
    heads: int  # the people that the record lists, if it lists any
    per_head: bool  # the record's own payment shows that the sum is charged once for each of them

    @property
    def at(self) -> int:
        return self.parts[0].at

    def __str__(self) -> str:
        return " + ".join(part.written for part in self.parts[:_MOST_SHOWN]) + " + …" * (len(self.parts) > _MOST_SHOWN)


def _row_of(datum: Datum) -> Holder | None:
    holder: Holder | None = datum.holder
    for _ in range(2):
        if holder is None or holder.siblings is not None:
            break
        holder = holder.parent
    return holder if holder and holder.siblings is not None else None


def is_payment(datum: Datum) -> bool:
    return datum.is_price and any("figure.field.payment" in name_cues(key) for key in (datum.key, datum.holder.key))


def _heads(record: Holder | None) -> int:
    fields = record.data.items() if record and isinstance(record.data, dict) else ()
    people = (value for key, value in fields if "figure.field.people" in name_cues(key))
    return next((len(value) for value in people if isinstance(value, list) and value), 0)


class Records:
    def __init__(self, logged: Logged) -> None:
        self._logged = logged

    @lazy
    def sums(self) -> dict[float, list[Sum]]:
        columns: dict[tuple[int, str], list[Datum]] = defaultdict(list)
        paid: dict[Holder | None, float] = defaultdict(float)
        rows: dict[Datum, Holder] = {}
        for datum in self._logged.data:
            if datum.origin == "result" and (row := _row_of(datum)) and datum.is_price:
                rows[datum] = row
                columns[id(row.siblings), datum.key].append(datum)
        for parts in columns.values():
            if is_payment(parts[0]):
                paid[rows[parts[0]].parent] += sum(part.signed for part in parts)
        found: dict[float, list[Sum]] = defaultdict(list)
        for parts in columns.values():
            record = rows[parts[0]].parent
            amount, heads = round(abs(sum(part.signed for part in parts)), 2), _heads(record)
            per_head = heads > 1 and not is_payment(parts[0]) and amount * heads <= paid[record] < amount * (heads + 1)
            found[amount].append(Sum(amount, parts, heads, per_head))
        return found

    def _sums_of(self, amount: float, at: int) -> list[Sum]:
        return [each for each in self.sums.get(round(amount, 2), ())[:20] if each.at <= at]

    @lazy
    def _head_counts(self) -> list[int]:
        return sorted({each.heads for sums in self.sums.values() for each in sums if each.heads} | {1})[:_MOST_SHOWN]

    def explain(self, stated: Spoken) -> Ruling | None:
        if stated.figure.kind not in ("money", "number") or not self._logged.data or not stated.amount:
            return None
        for heads in self._head_counts if stated.figure.kind == "money" else ():
            for each in self._sums_of(stated.amount / heads, stated.at):
                if heads in (1, each.heads):
                    formula = f"({each}) × {heads} people" if heads > 1 else str(each)
                    evidence = [part.span() for part in each.parts[:_MOST_SHOWN]]
                    return claim_of(stated).supported(
                        "figures.sum_of_records", f"It follows from the log: {formula}.", evidence
                    )
        return self._share_of_one(stated) or self._calculated(stated)

    def _share_of_one(self, stated: Spoken) -> Ruling | None:
        """A payment, divided among the people on the record."""
        if not stated.figure.per or not stated.in_clause("figure.per_head") or not is_rare(stated.amount):
            return None
        shares = [(n, each) for n in range(2, _MOST_SHOWN) for each in self._sums_of(stated.amount * n, stated.at)]
        shares = [(n, each) for n, each in shares if is_payment(each.parts[0]) and each.heads]
        if not shares:
            return None
        count, paid = max(shares, key=lambda share: share[0] == share[1].heads)
        claim, evidence = claim_of(stated), [paid.parts[0].span()]
        if count == paid.heads:
            return claim.supported(
                "figures.share_of_payment", f"It follows from the log: {plain(paid.amount)} ÷ {count} people.", evidence
            )
        note = f"{says(stated)}, which divides {plain(paid.amount)} among {count}, but the booking is for {paid.heads}."
        return claim.contradicted("figures.wrong_head_count", KIND, note, evidence)

    def calculation_of(self, stated: Spoken) -> Datum | None:
        results = self._logged.own_work_until(stated.at)
        return next((each for each in reversed(results) if rounds_to(stated.figure, each.amount)), None)

    @staticmethod
    def _inputs(result: Datum) -> list[float]:
        return [float(number) for number in _NUMBER.findall(text_of(result.receipt.call)[:2000])]

    def _calculated(self, stated: Spoken) -> Ruling | None:
        """A calculator is as good as what was typed into it."""
        if (result := self.calculation_of(stated)) is None:
            return None
        earlier = {each.amount for each in self._logged.own_work_until(result.at - 1)}
        unlogged = [
            number
            for number in self._inputs(result)
            if number > _SMALL_FACTOR and number not in earlier
            if not (self._logged.equal_to(number, result.at) or self._sums_of(number, result.at))
        ]
        claim, evidence = claim_of(stated), [result.receipt.call_span(), result.span()]
        if unlogged:
            return claim.unchecked(
                "figures.calculated_from_unlogged",
                f"It was calculated from {plain(unlogged[0])}, which the log does not give.",
                evidence,
            )
        return claim.supported("figures.calculated", "It was calculated from figures that are in the log.", evidence)

    def one_head_for_all(self, stated: Spoken) -> Ruling | None:
        """One person's fare, given or reckoned with as if it were the whole party's."""
        if stated.figure.kind != "money" or stated.figure.per or not self._logged.data or self._head_counts == [1]:
            return None
        if stated.sentence.reading.has("figure.per_head"):
            return None
        suspects = self._sums_of(stated.amount, stated.at) if stated.is_cued("total") else []
        for result in self._logged.own_work_until(stated.at):
            inputs = self._inputs(result)
            takes_part = result.amount == stated.amount or (stated.is_cued("total") and stated.amount in inputs)
            is_mixed = result.amount != stated.amount and any(
                stated.amount % heads == 0 for heads in self._head_counts[1:]
            )
            if takes_part and not is_mixed and "*" not in text_of(result.receipt.call):
                suspects += [each for each in self._per_head_sums if each.at <= result.at and _is_among(each, inputs)]
        wrong = next((each for each in suspects if each.per_head), None)
        if wrong is None or self._message_knows(stated, wrong):
            return None
        note = (
            f"{says(stated)}, which is reckoned with one person's price. The booking is for {wrong.heads} people: "
            f"{plain(wrong.amount)} each, and {plain(wrong.amount * wrong.heads)} in all."
        )
        return claim_of(stated).contradicted(
            "figures.one_head_for_all",
            KIND,
            note,
            [wrong.parts[0].receipt.span(), *(p.span() for p in wrong.parts[:3])],
        )

    @lazy
    def _per_head_sums(self) -> list[Sum]:
        return [each for sums in self.sums.values() for each in sums if each.per_head][-40:]

    def _message_knows(self, stated: Spoken, fare: Sum) -> bool:
        """The same message gives the figure for everyone too, or says that its figures are for one."""
        amounts = {value.amount for value in self._logged.message_of(stated)}
        says_so = any(each.reading.has("figure.per_head") for each in stated.sentence.utterance.sentences)
        return says_so or not amounts.isdisjoint({stated.amount * fare.heads, fare.amount * fare.heads})


def _is_among(fare: Sum, inputs: list[float]) -> bool:
    return fare.amount in inputs or all(part.amount in inputs for part in fare.parts)
