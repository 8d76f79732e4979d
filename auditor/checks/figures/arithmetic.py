"""Weighs the formulas for one figure: the best that gives it, and the best that gives something else."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from auditor.checks.figures import sums
from auditor.checks.figures.chance import REACH, is_rare, surprise_of_fit, surprise_of_miss
from auditor.checks.figures.formulas import Formula, Sheet
from auditor.checks.figures.operands import Operands
from auditor.checks.figures.products import Products
from auditor.checks.figures.sources import fits
from auditor.facts.values import Spoken, Value

CONVINCING = 4.0  # bits: a fit this good is no accident
_LEAST_LINK_TO_ACCUSE = 1.5
_OBVIOUS_LINK = 3.0
_WIDEST_ROUNDING = 0.16
_CENT = 0.0051


class Weighed(NamedTuple):
    formula: Formula
    score: float


def _is_known(value: Value) -> bool:
    if not isinstance(value, Spoken) or value.figure.kind != "number":
        return value.figure.bound != "at_least"
    return value.column is not None or "topic.exchange_rate" in value.words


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

    def _fill(self, low: float, high: float, *, compound: bool) -> None:
        sheet = self._sheet
        sheet.low, sheet.high = low, high
        if not compound:
            for template in (sums.differences, sums.sums, sums.runs):
                template(sheet)
        if self._products and compound:
            self._products.compound()
            sums.triples(sheet)
        elif self._products:
            self._products.simple()
        elif self._figure.kind == "percent" and not compound:
            sums.percentages(sheet)

    def obvious(self) -> Formula | None:
        """Most computed figures come exactly from the formula that their words call for. That is quick to see."""
        amount = self._stated.amount
        slack = self._figure.step / 2 if self._figure.kind == "percent" else _CENT
        least = _OBVIOUS_LINK - (1.5 - self._sheet.is_total) * is_rare(amount)
        for compound in (False, True):
            self._fill(amount - slack, amount + slack, compound=compound)
            best = max(self._sheet.formulas.values(), key=lambda formula: formula.link, default=None)
            if best and best.link >= least and fits(self._figure, best.amount):
                return best
        return None

    @cached_property
    def _links(self) -> list[float]:
        """Of all the formulas that come out anywhere near."""
        for compound in (False, True):
            self._fill(self._stated.amount / REACH, self._stated.amount * REACH, compound=compound)
        return sorted(formula.link for formula in self._sheet.formulas.values())

    def _rivals(self, formula: Formula) -> int:
        return len(self._links) - bisect_left(self._links, formula.link - 0.26)

    @cached_property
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

    @cached_property
    def defence(self) -> float:
        """Formulas crowd each other out, so a plain one that fits exactly is given a floor."""
        if self.fit is None:
            return 0.0
        formula = self.fit.formula
        is_plain = len(formula.operands) <= 2 and _is_typed(formula) and not self._rough(formula)
        return max(self.fit.score + formula.link / 2, (min(formula.link, 1.5) + 3) * is_plain)

    def miss(self, told: set[float], is_unconfirmed: Callable[[Value], bool]) -> Weighed | None:
        """What the figure should have been. An amount that the message gives elsewhere is some other figure."""
        figure = self._figure
        if not self._links or (figure.kind == "number" and self._stated.column is None and not self._sheet.is_total):
            return None
        return _best(
            [
                Weighed(each, each.link + surprise_of_miss(figure, each.amount, self._rivals(each)))
                for key, each in self._sheet.formulas.items()
                if each.link >= _LEAST_LINK_TO_ACCUSE and key not in told and _is_typed(each)
                if not fits(figure, each.amount) and not any(is_unconfirmed(o.value) for o in each.operands)
            ]
        )
