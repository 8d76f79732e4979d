"""Weighs the formulas for one figure: the best that gives it, and the best that gives something else."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from auditor.checks.figures import sums
from auditor.checks.figures.coincidence import REACH, is_rare, surprise_of_fit, surprise_of_miss
from auditor.checks.figures.formulas import Formula, Sheet
from auditor.checks.figures.operands import BESIDE, IN_MESSAGE, Operands
from auditor.checks.figures.products import Products
from auditor.checks.figures.sources import fits
from auditor.facts.figure_values import Spoken, Value
from auditor.text.memo import lazy

CONVINCING = 4.0  # bits: a fit this good is no accident
_LEAST_LINK_TO_ACCUSE = 1.5
_OBVIOUS_LINK = 3.0
_WIDEST_ROUNDING = 0.16
_MOST_MISSES = 3
_CENT = 0.0051


class Weighed(NamedTuple):
    formula: Formula
    score: float


def _is_known(value: Value) -> bool:
    if not isinstance(value, Spoken) or value.figure.kind != "number":
        return value.figure.bound != "at_least"
    return value.amount >= 100 or value.column is not None or "topic.exchange_rate" in value.words


def _is_typed(formula: Formula) -> bool:
    """An accusation needs every operand to be known for what it is."""
    return not formula.excuses_only and all(_is_known(operand.value) for operand in formula.operands)


def _best(weighed: list[Weighed]) -> Weighed | None:
    return max(weighed, key=lambda each: each.score, default=None)


class Working:
    def __init__(self, operands: Operands) -> None:
        self._stated, self._figure = operands.stated, operands.stated.figure
        self._sheet = Sheet(operands)
        self._products = None if self._figure.kind in ("percent", "duration") else Products(self._sheet)

    def _simple(self, low: float, high: float) -> None:
        sheet = self._sheet
        if self._figure.kind in ("number", "quantity") and self._stated.amount <= 6 and not sheet.is_difference:
            return  # any handful of figures gives so small a count
        sheet.low, sheet.high = low, high
        for template in (sums.differences, sums.sums, sums.runs):
            template(sheet)
        if self._products:
            self._products.simple()
        elif self._figure.kind == "percent":
            sums.percentages(sheet)

    def _compound(self, low: float, high: float, least_nearness: float = -math.inf) -> None:
        sheet = self._sheet
        sheet.low, sheet.high, sheet.least_nearness = low, high, least_nearness
        if self._products and (self._figure.kind == "money" or self._sheet.is_total or self._stated.amount >= 100):
            self._products.compound()
            if least_nearness < 0:
                sums.triples(sheet)

    def obvious(self) -> Formula | None:
        """Most computed figures come exactly from the formula that their words call for. That is quick to see."""
        amount, figure = self._stated.amount, self._figure
        slack = max(
            figure.step / 2 if figure.kind == "percent" or figure.step > 1 else _CENT,
            amount * 0.03 * figure.approximate,
        )
        is_column_total = self._sheet.is_total and self._stated.column is not None
        least = _OBVIOUS_LINK - (1.5 - is_column_total) * is_rare(amount)
        for fill in (self._simple, self._compound):
            fill(amount - slack, amount + slack)
            best = max(self._sheet.formulas.values(), key=lambda formula: formula.link, default=None)
            is_beside = best is not None and all(each.nearness >= BESIDE for each in best.operands)
            if best and best.link >= least - (is_beside and not is_column_total) and fits(figure, best.amount):
                return best
        return None

    @lazy
    def _links(self) -> list[float]:
        """Of the formulas that come out anywhere near. Compound ones on distant prices are too many to list."""
        low, high = self._stated.amount / REACH, self._stated.amount * REACH
        self._simple(low, high)
        self._compound(low, high, IN_MESSAGE)
        return sorted(formula.link for formula in self._sheet.formulas.values())

    def _rivals(self, formula: Formula) -> int:
        is_unlisted = len(formula.operands) > 2 and any(each.nearness < IN_MESSAGE for each in formula.operands)
        return (len(self._links) - bisect_left(self._links, formula.link - 0.26)) * (1 + 2 * is_unlisted)

    @lazy
    def fit(self) -> Weighed | None:
        amount, figure = self._stated.amount, self._figure
        formulas = self._sheet.formulas.values() if self._links else ()
        close = (each for each in formulas if abs(each.amount - amount) <= amount * _WIDEST_ROUNDING)
        return _best(
            [
                Weighed(each, each.link + surprise_of_fit(figure, each.amount, self._rivals(each)) - self._rough(each))
                for each in close
                if fits(figure, each.amount)
            ]
        )

    def _rough(self, formula: Formula) -> float:
        """A figure that does not say that it is rounded is seldom so."""
        figure = self._figure
        says_so = figure.approximate or figure.bound or figure.kind == "percent" or figure.step > 1
        return 0.0 if says_so or abs(formula.amount - self._stated.amount) < _CENT else 1.5

    @lazy
    def defence(self) -> float:
        """Formulas crowd each other out, and most figures are honest: so any that fits is given a floor."""
        if self.fit is None:
            return 0.0
        formula = self.fit.formula
        is_plain = len(formula.operands) <= 2 and _is_typed(formula)
        floor = 3.0 + min(formula.link, 1.5) if is_plain else 2.5 + min(formula.link, 1.5) / 2
        floor += is_rare(self._stated.amount) - 2 * self._rough(formula) - (self._figure.kind != "money")
        return max(self.fit.score + formula.link / 2, floor)

    def misses(self, told: set[float], is_unconfirmed: Callable[[Value], bool]) -> list[Weighed]:
        """What the figure may have been meant to be. An amount that the message gives elsewhere is another figure."""
        figure = self._figure
        if not self._links or (figure.kind == "number" and self._stated.amount < 50 and not self._sheet.is_total):
            return []
        weighed = [
            Weighed(each, each.link + surprise_of_miss(figure, each.amount, self._rivals(each)))
            for key, each in self._sheet.formulas.items()
            if each.link >= _LEAST_LINK_TO_ACCUSE and key not in told and _is_typed(each)
            if not fits(figure, each.amount) and not any(is_unconfirmed(o.value) for o in each.operands)
        ]
        return sorted(weighed, key=lambda each: -each.score)[:_MOST_MISSES]
