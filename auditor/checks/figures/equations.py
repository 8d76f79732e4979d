"""Arithmetic that the agent writes out in full.

Bad: "3 × $40 + $15 = $125". Good: "3 × $40 + $15 = $135".
"""

import math

from auditor.checks.figures.wording import KIND, claim_of, says
from auditor.checks.ruling import Ruling
from auditor.facts.figure_values import Spoken
from auditor.facts.tool_values import plain
from auditor.text.figures import Figure, rounds_to
from auditor.text.units import MEASURES

_OPERATORS = {"+": "+", "-": "-", "−": "-", "×": "×", "x": "×", "х": "×", "*": "×", "÷": "÷", "/": "÷"}
_LONGEST = 12


def _between(text: str, left: Figure, right: Figure) -> str:
    return text[left.end : right.start].replace("**", "").strip()


def against_equation(stated: Spoken) -> Ruling | None:
    """Only a wrong result is ruled on here: a right one still rests on its operands."""
    text, figures, index = stated.sentence.text, stated.sentence.reading.figures, stated.position - 1
    if index < 1 or _between(text, figures[index], stated.figure) != "=":
        return None
    terms, operators = [figures[index]], list[str]()
    while index and (operator := _OPERATORS.get(_between(text, figures[index - 1], figures[index]))):
        index -= 1
        terms, operators = [figures[index], *terms], [operator, *operators]
    if not operators or len(terms) > _LONGEST or not _stands_alone(text, terms[0], stated.figure):
        return None
    if not _is_plain([*terms, stated.figure]) or (result := _evaluate(terms, operators)) is None:
        return None
    if rounds_to(stated.figure, result) or any(rounds_to(stated.figure, result * scale) for scale in (100, 0.01)):
        return None
    sum_shown = (terms[0].start, terms[-1].end)
    note = f"{says(stated)}, but {text[slice(*sum_shown)]} is {plain(round(result, 2))}."
    is_certain = (
        all(term.alternative is None or term.kind == "money" for term in terms) and not stated.figure.approximate
    )
    return claim_of(stated).contradicted(
        "figures.wrong_equation", KIND, note, [stated.sentence.span(sum_shown)], proved=is_certain
    )


def _stands_alone(text: str, first: Figure, result: Figure) -> bool:
    """No further term or bracket is attached at either end."""
    before, after = text[: first.start].replace("**", ""), text[result.end :].replace("**", "").lstrip()
    opening = before[max(before.rfind(mark) for mark in ":：,;|") + 1 :]
    attached = any(sign in opening for sign in "+−×*÷/=)") or " - " in opening or " x " in opening
    return not attached and after[:1] not in ("+", "-", "−", "×", "*", "÷", "/") and not after.startswith("x ")


def _is_plain(figures: list[Figure]) -> bool:
    """Nothing that needs converting: one currency, one measure, and no percentage."""
    currencies = {figure.unit for figure in figures if figure.kind == "money"}
    measures = {unit for figure in figures for unit in (figure.unit, *figure.per) if unit in MEASURES}
    is_odd = any(figure.kind == "percent" or figure.in_range or figure.value < 0 for figure in figures)
    return len(currencies) <= 1 and len(measures) <= 1 and not is_odd


def _evaluate(terms: list[Figure], operators: list[str]) -> float | None:
    addends = [terms[0].value]
    for operator, term in zip(operators, terms[1:], strict=True):
        if operator in "+-":
            addends.append(term.value if operator == "+" else -term.value)
        elif operator == "×":
            addends[-1] *= term.value
        elif term.value:
            addends[-1] /= term.value
        else:
            return None
    return math.fsum(addends)
