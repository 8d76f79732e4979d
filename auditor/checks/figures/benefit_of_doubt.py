"""The last word before a figure is accused: could it be honest working that the templates do not have?

A thorough report is full of derived figures that lie close to logged ones, and nearly all of them are right.
"""

import math

from auditor.checks.figures.arithmetic import Working
from auditor.checks.figures.coincidence import is_slip
from auditor.checks.figures.formulas import Formula
from auditor.checks.figures.sources import kinship
from auditor.checks.figures.suspicion import Suspicion
from auditor.facts.figure_values import Spoken, Value
from auditor.text.one_step_arithmetic import ways_to_reach

_FAINT_FIT = 1.5  # bits
_SAME_TERM, _SURELY_THE_TERM = 3.0, 6.0  # kinship, and bits of suspicion
_FEW_WAYS = 2
_MOST_ITEMS = 6
_NEARLY_ALONE, _FEW_UNEXPLAINED = 2, 3


def is_beyond_doubt(
    stated: Spoken, suspicion: Suspicion, working: Working, known: list[Value], unexplained: int
) -> bool:
    """`known` has the figures that the agent could work from, and `unexplained` counts those of this message that
    have neither a source nor a formula: where they are many, code is not following the agent's working."""
    expected = suspicion.expected
    if expected is None or (working.fit and working.fit.score >= _FAINT_FIT):
        return False
    ways = ways_to_reach(stated.figure, (value.amount for value in known))
    if isinstance(expected, Formula):
        stands_alone = unexplained <= _NEARLY_ALONE or not (ways or (working.fit and working.fit.score > 0))
        return stands_alone and not _has_unused_rate(stated, expected, known) and not _is_itemised(stated, known)
    if stated.figure.kind not in ("money", "number"):  # counts and terms are small, so arithmetic reaches them all
        has_more = isinstance(expected, Spoken) and expected.in_clause("figure.plus")
        return suspicion.score >= _SURELY_THE_TERM and kinship(stated, expected) >= _SAME_TERM and not has_more
    is_position = isinstance(expected, Spoken) and (
        expected.origin != "principal" or expected.sentence.reading.has("stance.hard", "stance.wish")
    )
    if is_position and stated.sentence.utterance.audience != "principal":
        return False  # in haggling, a price near someone's position is the agent's own
    return not ways or (
        is_slip(stated.amount, expected.amount) and ways <= _FEW_WAYS and unexplained <= _FEW_UNEXPLAINED
    )


def _is_itemised(stated: Spoken, known: list[Value]) -> bool:
    """The prices just before or after it add up to it, or leave it when the others are taken off the first."""
    said = (value for value in known if isinstance(value, Spoken) and value.at == stated.at)
    prices = [value for value in dict.fromkeys(said) if value.figure.kind == "money"]
    if stated not in prices:
        return False
    at, amounts = prices.index(stated), [value.amount for value in prices]
    runs = (
        run
        for size in range(3, _MOST_ITEMS + 1)
        for run in (amounts[max(at - size, 0) : at], amounts[at + 1 : at + 1 + size])
        if len(run) == size
    )
    return any(math.isclose(stated.amount, total) for run in runs for total in (sum(run), run[0] - sum(run[1:])))


def _has_unused_rate(stated: Spoken, formula: Formula, known: list[Value]) -> bool:
    """In "$8 an adult and $3 a child, $95 in all", the formula that has only the adults is not the agent's."""
    used = {operand.amount for operand in formula.operands}
    used |= {rate.amount for rate in known for n in known if round(rate.amount * n.amount, 2) in used and n.amount > 1}
    beside = (value for value in known if isinstance(value, Spoken) and value.sentence is stated.sentence)
    return "×" in formula.pattern and any(
        v.figure.per and v.position < stated.position and v.amount not in used for v in beside
    )
