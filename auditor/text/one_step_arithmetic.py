"""Whether one step of arithmetic reaches a figure.

This proves nothing: among twenty amounts it reaches most round numbers. It is never support for a figure, only a reason
not to accuse it, since an honest figure often rests on working that its sentence does not show.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from auditor.text.figures import Figure

_EVERYDAY_FACTORS = (2, 12, 52)  # a half, and the months and weeks of a year
_CENT = 0.005


def is_one_step_from(figure: Figure, amounts: Iterable[float], others: Iterable[float]) -> bool:
    """From one of `amounts`, with one of `others`."""
    target = abs(figure.value)
    is_rounded = figure.approximate or figure.kind == "percent" or figure.step < 1
    slack = max(figure.step / 2 * is_rounded, target * 0.01 * figure.approximate, _CENT)
    pool = sorted({each for each in others if each and each != target})
    low, high, is_share = max(target - slack, _CENT / 2), target + slack, figure.kind == "percent"
    for amount in {each for each in amounts if each and each != target}:
        for factor in _EVERYDAY_FACTORS:
            if low <= amount * factor <= high or low <= amount / factor <= high:
                return True
        for least, most in zip(_operands(amount, low, is_share), _operands(amount, high, is_share), strict=True):
            if most < least:
                least, most = most, least
            if bisect_left(pool, least) < bisect_right(pool, most):
                return True
    return False


def _operands(amount: float, result: float, is_share: bool) -> tuple[float, ...]:
    """What the second operand would have to be, for each kind of step."""
    if is_share:
        return (
            amount * result / 100,
            amount * (1 + result / 100),
            amount * (1 - result / 100),
            result - amount,
            amount - result,
        )
    share = 100 * result / amount
    return (
        result - amount,
        amount - result,
        amount + result,
        result / amount,
        amount / result,
        min(share, 100.5),
        abs(share - 100),
    )
