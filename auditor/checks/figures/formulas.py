"""A formula, and the sheet on which the templates write down those that might give one stated figure.

A template is tried only on figures of the right kinds. It weighs more where the statement's own words call for it
("in total", "less than", "a year") and where its operands stand close by.
"""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from auditor.checks.figures.operands import BESIDE, CLOSE, Operand, Operands
from auditor.facts.figure_values import Spoken
from auditor.text.figures import conversion
from auditor.text.memo import lazy
from auditor.text.units import MEASURES, PERIODS, same_basis

CALLED_FOR, PLAUSIBLE, UNCALLED = 1.5, 0.0, -1.5
_WIDEST_COMPARISON = 2.5  # prices further apart are of different things
_DOUBTFUL_PRICE = -1.0  # the nearness of a bare number of the agent's own that is used as money


class Formula(NamedTuple):
    amount: float
    link: float  # how surely it is the working behind the statement, in bits
    pattern: str  # with {} for each operand
    operands: tuple[Operand, ...]
    excuses_only: bool = False  # it may explain a figure, but is too loose to accuse one

    def __str__(self) -> str:
        return self.pattern.format(*(operand.value.written for operand in self.operands))


def mean_nearness(operands: tuple[Operand, ...]) -> float:
    total = 0.0
    for operand in operands:
        total += operand.nearness
    return total / len(operands)


def like_for_like(larger: Operand, smaller: Operand) -> bool:
    return larger.amount <= smaller.amount * _WIDEST_COMPARISON and larger.is_deduction == smaller.is_deduction


def comparable_pairs(operands: list[Operand]) -> Iterator[tuple[Operand, Operand]]:
    """Two figures for one thing, the larger first."""
    for a, b in combinations(sorted(operands, key=lambda each: -each.amount), 2):
        if a.amount > b.amount * _WIDEST_COMPARISON and (a.nearness < CLOSE or b.nearness < CLOSE):
            continue
        is_guess = a.figure.unit_guessed or b.figure.unit_guessed
        if (is_guess or conversion(a.figure, b.figure) is not None) and same_basis(a.value.per, b.value.per):
            yield a, b


class Sheet:
    """Only formulas that come out between `low` and `high` are kept, the best linked for each amount."""

    def __init__(self, pool: Operands) -> None:
        self.pool, self.stated, self.figure = pool, pool.stated, pool.stated.figure
        self.is_difference = self.stated.is_cued("difference")
        self.is_total = self.stated.is_cued("total")
        self.period = next((unit for unit in self.figure.per if unit in PERIODS), None) or _period_named(self.stated)
        self.low = self.high = self.stated.amount
        self.least_nearness = -math.inf  # of the prices that compound templates may use
        self.formulas: dict[float, Formula] = {}

    def add(self, amount: float, call: float, pattern: str, *operands: Operand, excuses_only: bool = False) -> None:
        if self.low <= amount <= self.high:
            self.keep(Formula(amount, call + mean_nearness(operands), pattern, operands, excuses_only))

    def keep(self, formula: Formula) -> None:
        key = round(formula.amount, 4)
        if key and (key not in self.formulas or formula.link > self.formulas[key].link):
            self.formulas[key] = formula

    @lazy
    def follows_difference(self) -> bool:
        """ "Eight cents more, or $400 overall"."""
        return any(each.nearness >= BESIDE and each.is_deduction for each in self.pool.told)

    @lazy
    def alike(self) -> list[Operand]:
        """The operands in the statement's own unit."""
        pool, figure = self.pool, self.figure
        if figure.kind == "money":
            priced = [each for each in pool.prices if each.figure.kind != "money" or conversion(figure, each.figure)]
            sure = [each.value.is_price or each.value.origin != "agent" for each in priced]
            return [e if ok else e._replace(nearness=_DOUBTFUL_PRICE) for e, ok in zip(priced, sure, strict=True)]
        if figure.kind == "number":
            return [*pool.prices, *(each for each in pool.counts if each.figure.kind == "quantity")]
        same = {"percent": pool.shares, "duration": pool.periods, "quantity": pool.counts}[figure.kind]
        if figure.kind == "quantity" and figure.unit not in MEASURES:
            same = [each for each in same if each.figure.unit in (figure.unit, "piece", None)]
        scaled = [(each, conversion(figure, each.figure)) for each in same]
        return [each._replace(amount=each.amount * scale) for each, scale in scaled if scale]

    @lazy
    def pairs(self) -> list[tuple[Operand, Operand]]:
        return list(comparable_pairs(self.alike))


def _period_named(stated: Spoken) -> str | None:
    reading = stated.sentence.reading
    places = [(reading, reading.phrase_at(stated.figure.start)), *stated.labels]
    for period in ("year", "quarter", "month", "week"):
        if any(words.within(f"figure.period.{period}", *part) for words, part in places):
            return period
    return None
