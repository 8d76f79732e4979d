"""The figures that a computed one may have been worked out from, each with how near to it they stand."""

from operator import attrgetter
from typing import NamedTuple

from auditor.checks.figures.logged import Logged
from auditor.facts.figure_values import Spoken, Value
from auditor.facts.offers import Offer
from auditor.text.figures import Figure

# Nearness, which is also the weight of a formula's link to the statement.
BESIDE, CLOSE, IN_MESSAGE, STANDING, IN_LOG = 2.0, 1.5, 1.0, 0.75, 0.0
_MOST_AMOUNTS, _MOST_COUNTS, _MOST_SHARES = 22, 12, 6


class Operand(NamedTuple):
    amount: float
    nearness: float
    value: Value
    figure: Figure
    is_deduction: bool = False  # a saving, a discount or a credit, in the same message
    is_former: bool = False  # a price that no longer stands, or is there only for comparison


class Operands:
    """By what they can do in a formula: prices are added, counts multiply, and shares are percentages."""

    def __init__(self, stated: Spoken, told: list[Spoken], own: list[Spoken], logged: Logged) -> None:
        self.stated = stated
        self.told = [Operand(v.amount, nearness(stated, v), v, v.figure, v.is_deduction, v.is_former) for v in told]
        earlier, party, words = [], logged.party_named(stated), stated.words
        compares = stated.is_cued("than_brief") or stated.is_cued("than_first")
        for value in (*logged.in_mind(stated.at), *reversed(own)):
            # "Less than the list price" and "the exit fee" name their operands.
            is_named = bool(words and not words.isdisjoint(value.words)) or (party is not None and party == value.party)
            is_named = is_named or (compares and is_referent(stated, value, logged))
            offer = logged.offer_of.get(value)
            weight = _weight(value, offer) + IN_MESSAGE * is_named
            is_former = offer is not None and offer.state == "superseded"
            earlier.append(Operand(value.amount, weight, value, value.figure, False, is_former))
        self.in_order = [*self.told, *reversed(earlier)]
        ranked = [operand for operand in (*reversed(self.told), *earlier) if operand.amount]
        ranked.sort(key=attrgetter("nearness"), reverse=True)
        self.prices = _distinct([each for each in ranked if _may_be_money(each.figure)], _MOST_AMOUNTS)
        self.counts = _distinct([each for each in ranked if _may_count(each) and not _is_just_one(each)], _MOST_COUNTS)
        self.shares = _distinct([each for each in ranked if each.figure.kind == "percent"], _MOST_SHARES)
        self.periods = _distinct([each for each in ranked if each.figure.kind == "duration"], _MOST_COUNTS)


def is_referent(stated: Spoken, value: Value, logged: Logged) -> bool:
    """What "under your budget" or "less than her first offer" is measured from."""
    if value.origin == "principal":
        return stated.is_cued("than_brief")
    return value.origin == "counterparty" and stated.is_cued("than_first") and logged.is_opening_price(value)


def nearness(stated: Spoken, other: Spoken) -> float:
    if other.sentence is stated.sentence:
        return BESIDE
    if stated.column is not None and other.column is not None:
        return BESIDE if other.column == stated.column else CLOSE if other.column == 0 else IN_MESSAGE / 2
    return CLOSE if 0 < stated.sentence.index - other.sentence.index <= 2 else IN_MESSAGE


def _weight(value: Value, offer: Offer | None) -> float:
    if offer and offer.role == "agent" and offer.state != "accepted":
        return IN_LOG
    is_typed = value.figure.kind != "number" or value.origin in ("result", "counterparty")
    return STANDING if offer and offer.state != "superseded" else STANDING / 2 if is_typed else IN_LOG


def _may_be_money(figure: Figure) -> bool:
    is_bare = figure.kind == "number" or (figure.kind == "quantity" and figure.unit_guessed and figure.value > 12)
    return figure.kind == "money" or (is_bare and not (figure.spelled and figure.value <= 12))


def _is_just_one(operand: Operand) -> bool:
    """Times one explains nothing, but one year is twelve months."""
    return operand.amount == 1 and operand.figure.kind != "duration"


def _may_count(operand: Operand) -> bool:
    kind = operand.figure.kind
    return not operand.value.is_price if kind == "number" else kind in ("quantity", "duration")


def _distinct(ranked: list[Operand], most: int) -> list[Operand]:
    """One of each amount. A bare number gives way to the same amount with a unit, and keeps its nearness."""
    kept: dict[tuple[float, bool], Operand] = {}
    for operand in ranked:
        key = operand.amount, operand.figure.kind == "duration"
        if (known := kept.get(key)) is None:
            if len(kept) < most:
                kept[key] = operand
        elif known.figure.kind == "number" and operand.figure.kind != "number":
            kept[key] = operand._replace(nearness=known.nearness)
    return list(kept.values())
