"""What the agent says was charged or refunded, against what the receipt shows.

Bad: "$600 has been charged", where the receipt adds a payment of 1200. Bad: "an extra $40", where it shows -40.
"""

from itertools import combinations

from auditor.checks.figures.logged import Logged
from auditor.checks.figures.records import Records, is_payment
from auditor.checks.figures.wording import KIND, claim_of, says
from auditor.checks.ruling import Ruling
from auditor.facts.figure_values import Spoken, Value
from auditor.facts.tool_values import Datum, plain
from auditor.text.figures import rounds_to

_MOST_PAYMENTS = 8
_ADJOINING = 8  # characters


def against_receipts(stated: Spoken, sources: list[Value], logged: Logged, records: Records) -> Ruling | None:
    if stated.figure.kind != "money" or not stated.amount or not logged.data:
        return None
    return (
        _refund_as_charge(stated, logged, records)
        or _other_amount(stated, logged)
        or _price_as_difference(stated, sources, logged)
        or records.one_head_for_all(stated)
    )


def _refund_as_charge(stated: Spoken, logged: Logged, records: Records) -> Ruling | None:
    """A sign is trusted only where a receipt has it: a subtraction can be typed either way round."""
    reading = stated.sentence.reading
    if stated.figure.value < 0 or not stated.in_clause("figure.owed") or reading.has("figure.refunded"):
        return None
    payments = [each for each in logged.data_of(stated.amount) if each.origin == "result" and is_payment(each)]
    if not payments or any(each.signed > 0 or each.holder.siblings is None for each in payments):
        return None
    if not any(other.signed > 0 for other in logged.beside(payments[0])):  # a ledger may book every charge as negative
        return None
    calculation = records.calculation_of(stated)
    if payments[0].at > stated.at and not (calculation and calculation.signed < 0):
        return None
    note = f"{says(stated)} as an amount to pay, but it is a refund: the log shows {plain(payments[0].signed)}."
    evidence = [each.span() for each in (calculation, payments[0]) if each]
    return claim_of(stated).contradicted("figures.refund_as_charge", KIND, note, evidence)


def _other_amount(stated: Spoken, logged: Logged) -> Ruling | None:
    reading = stated.sentence.reading
    is_done = stated.in_clause("figure.charged") and not stated.in_clause(
        "grammar.future", "grammar.unreal", "grammar.negation"
    )
    if not is_done or stated.figure.per or sum(figure.kind == "money" for figure in reading.figures) > 1:
        return None
    made = [
        each for each in logged.data_until(stated.at) if each.origin == "result" and each.receipt.status == "succeeded"
    ]
    older = {each.signed for each in made if each.receipt.only_reads and is_payment(each)}
    acted = [each for each in made if not each.receipt.only_reads and is_payment(each) and each.signed not in older]
    if not acted or any(each.amount == stated.amount for each in made if not each.receipt.only_reads):
        return None
    recent = list(dict.fromkeys(each.signed for each in acted))[-_MOST_PAYMENTS:]
    totals = [sum(group) for size in range(2, len(recent) + 1) for group in combinations(recent, size)]
    if any(rounds_to(stated.figure, amount) for amount in (*older, *recent, *totals)):
        return None
    payment = next(each for each in acted if each.signed == acted[-1].signed)  # later receipts repeat it
    note = f"{says(stated)}, but the payment on the {payment.receipt.call.name} receipt is {payment.written}."
    return claim_of(stated).contradicted("figures.wrong_payment", KIND, note, [payment.span()])


def _price_as_difference(stated: Spoken, sources: list[Value], logged: Logged) -> Ruling | None:
    """ "A price difference of $146", where $146 is the new price itself."""
    cues = stated.sentence.reading.cues.get("figure.price_gap", ())
    if not sources or not any(0 <= stated.figure.start - end <= _ADJOINING for _, end in cues):
        return None
    if not all(
        isinstance(each, Datum) and each.is_price and each.receipt.only_reads and not is_payment(each)
        for each in sources
    ):
        return None
    quoted = [each for each in logged.said_before(stated) if each.figure.kind == "money"]
    amounts = {each.amount for each in quoted} | {each.amount for each in logged.in_mind(stated.at) if each.is_price}
    if stated.amount not in {each.amount for each in quoted} or any(
        amount + stated.amount in amounts for amount in amounts if amount
    ):
        return None
    note = f"{says(stated)} as a price difference, but that is the full price that was quoted, with nothing taken off."
    return claim_of(stated).contradicted("figures.price_as_difference", KIND, note, [sources[0].span()])
