"""Arithmetic whose operands the agent's own sentence or table gives. Its shape says which sum is meant.

Bad: "3 × $40 + $15 = $125"; rows of $290, $90 and $30 over a total of $380. Good: "400 at $2.30 each come to $920".
"""

import math
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from auditor.facts.figure_values import Spoken
from auditor.facts.mentions import table_head
from auditor.model.span import Span
from auditor.text.figures import conversion, rounds_to
from auditor.text.units import MEASURES, PERIODS, factor

_OPERATORS = {"+": "+", "-": "-", "−": "-", "×": "×", "x": "×", "х": "×", "*": "×", "÷": "÷", "/": "÷"}
_LONGEST = 12


class Sum(NamedTuple):
    shape: Literal["equation", "column", "product", "total", "difference", "share"]
    operands: list[Spoken]
    operators: list[str]
    amount: float

    @property
    def written(self) -> str:
        rest = (f" {operator} {each.written}" for operator, each in zip(self.operators, self.operands[1:], strict=True))
        return self.operands[0].written + "".join(rest)

    def spans(self) -> list[Span]:
        """The operands, with those of one sentence marked in one quote."""
        sentences = dict.fromkeys(each.sentence for each in self.operands[:_LONGEST])
        return [one.span(*(each.place for each in self.operands if each.sentence is one)) for one in sentences]


def sums_for(stated: Spoken, message: list[Spoken]) -> list[Sum]:
    """`message` has the figures around it, in order."""
    beside = [each for each in message if each.sentence is stated.sentence and each is not stated]
    if equation := _equation(stated, [each for each in beside if each.position < stated.position]):
        return [equation]
    if column := _column(stated, message):
        return [column]
    return list(_in_words(stated, beside)) if len(beside) <= _LONGEST else []


def _sum(shape: Literal["equation", "column", "product", "total"], terms: list[Spoken], operators: list[str]) -> Sum:
    addends = [terms[0].amount]
    for operator, term in zip(operators, terms[1:], strict=True):
        if operator in "+-":
            addends.append(term.amount if operator == "+" else -term.amount)
        else:
            addends[-1] *= term.amount if operator == "×" else 1 / term.amount
    return Sum(shape, terms, operators, math.fsum(addends))


def _between(left: Spoken, right: Spoken) -> str:
    return left.sentence.text[left.place[1] : right.place[0]].replace("**", "").strip()


def _equation(stated: Spoken, earlier: list[Spoken]) -> Sum | None:
    if len(earlier) < 2 or _between(earlier[-1], stated) != "=":
        return None
    terms, operators = [earlier[-1]], list[str]()
    for term in reversed(earlier[:-1]):
        if not (operator := _OPERATORS.get(_between(term, terms[0]))):
            break
        terms, operators = [term, *terms], [operator, *operators]
    if not operators or not _stands_alone(terms[0], stated) or not _needs_no_converting([*terms, stated]):
        return None
    return _sum("equation", terms, operators)


def _stands_alone(first: Spoken, result: Spoken) -> bool:
    """No further term or bracket is attached at either end."""
    text = first.sentence.text
    before, after = text[: first.place[0]].replace("**", ""), text[result.place[1] :].replace("**", "").lstrip()
    opening = before[max(before.rfind(mark) for mark in ":：,;|") + 1 :]
    attached = any(sign in opening for sign in "+−×*÷/=)") or " - " in opening or " x " in opening
    return not attached and after[:1] not in ("+", "-", "−", "×", "*", "÷", "/") and not after.startswith("x ")


def _needs_no_converting(values: list[Spoken]) -> bool:
    figures = [each.figure for each in values]
    currencies = {figure.unit for figure in figures if figure.kind == "money"}
    measures = {unit for figure in figures for unit in (figure.unit, *figure.per) if unit in MEASURES}
    is_odd = any(figure.kind == "percent" or figure.in_range or figure.value <= 0 for figure in figures)
    return len(currencies) <= 1 and len(measures) <= 1 and not is_odd


def _column(stated: Spoken, message: list[Spoken]) -> Sum | None:
    """A total under the rows of a table or the items of a list, each with one price."""
    sentence = stated.sentence
    if not stated.is_price or sentence.shape not in ("row", "item") or not stated.heads_its_line("total"):
        return None
    rows: list[Spoken] = []
    line = sentence.neighbour(-1)
    while line and line.shape == sentence.shape:
        cell = [each for each in message if each.sentence is line and each.column == stated.column and each.is_price]
        if len(cell) != 1:
            break
        rows, line = [cell[0], *rows], line.neighbour(-1)
    if len(rows) < 2 or not _needs_no_converting([*rows, stated]):
        return None
    return _sum("column", rows, ["+"] * (len(rows) - 1))


def is_plain_column(stated: Spoken, column: Sum) -> bool:
    """Whether the total can mean nothing but all the rows above it, added up."""
    rows, top = column.operands, column.operands[0].sentence.neighbour(-1)
    is_in_the_list = top is not None and top.shape == stated.sentence.shape
    if top and is_in_the_list and (top.shape == "item" or table_head(top) is not top):
        return False  # a line above has no price, or several
    if any(
        each.figure.per or each.is_deduction or each.heads_its_line("aside", "past", "reference", "total")
        for each in rows
    ):
        return False  # a rate, or a row that a total may rightly leave out or take off
    if PERIODS.intersection(stated.figure.per) or stated.sentence.reading.has("figure.exclusive"):
        return False
    above = list(accumulate(each.amount for each in rows))
    if any(rounds_to(row.figure, amount) for row, amount in zip(rows[2:], above[1:], strict=False)):
        return False  # a subtotal need not be called one
    return max(each.amount for each in rows) < stated.amount < 1.6 * column.amount


def _in_words(stated: Spoken, beside: list[Spoken]) -> Iterator[Sum]:
    prices = [each for each in beside if each.is_price and each.amount]
    if any(conversion(each.figure, prices[0].figure) != 1 for each in (*prices, *[stated] * stated.is_price) if prices):
        return
    if stated.is_cued("difference") or stated.figure.kind == "percent":
        yield from _differences(stated, prices)
    if not stated.is_price or stated.is_cued("difference"):
        return
    counts = [each for each in beside if each.figure.kind in ("quantity", "duration", "number") and each.amount > 1]
    rates = [each for each in prices if each.figure.per] or (prices if len(prices) == 1 else [])
    if len(rates) == 1 and len(counts := [each for each in counts if _counts_it(each, rates[0])]) == 1:
        extras = [each for each in prices if each is not rates[0] and each.position < stated.position]
        yield _sum("product", [counts[0], rates[0], *extras], ["×", *"+" * len(extras)])
    elif stated.is_total:
        parts = [each for each in prices if each.position < stated.position]
        if len(parts) > 1 and all(each.figure.per == stated.figure.per for each in parts):  # a rate is no part of it
            yield _sum("total", parts, ["+"] * (len(parts) - 1))
    shares = [each for each in beside if each.figure.kind == "percent"]
    if len(shares) == len(prices) == 1:
        yield Sum("share", [*shares, *prices], ["×"], shares[0].amount * prices[0].amount / 100)


def _counts_it(count: Spoken, rate: Spoken) -> bool:
    """A rate per kilo goes with kilos, and one per anything countable with any count."""
    unit, per = count.figure.unit, rate.figure.per
    if unit in MEASURES or MEASURES.intersection(per):
        return len(per) == 1 and factor(unit, per[0]) == 1
    return len(per) <= 1


def _differences(stated: Spoken, prices: list[Spoken]) -> Iterator[Sum]:
    if len(prices) != 2:
        return
    high, low = sorted(prices, key=lambda each: -each.amount)
    gap = high.amount - low.amount
    if stated.is_price and (stated.figure.per or rounds_to(stated.figure, gap) or not (high.per or low.per)):
        yield Sum("difference", [high, low], ["−"], gap)
    elif stated.figure.kind == "percent":
        yield from (
            Sum("difference", [base, other], ["→"], 100 * gap / base.amount) for base, other in (prices, prices[::-1])
        )
