"""How surprising it is that a stated figure lies so close to another, were the two unrelated.

An unrelated figure is taken to fall anywhere between a third of the stated one and three times it. Surprise is in
bits, and shrinks with the number of figures that had the same chance to be close: that is what keeps arithmetic
that merely happens to fit from counting.
"""

import math
from functools import lru_cache

from auditor.text.figures import Figure

REACH = 3.0
_WIDTH = REACH - 1 / REACH
_MOST_FOR_A_FIT = 7.0
_MOST_FOR_A_MISS = 4.0
_SLIPS = 12  # the wrong numbers that one slipped digit can make, give or take
_LEAST_CHANCE_OF_NEARNESS = 0.15  # nearer than this is no stronger a sign: honest sums differ by small fees


@lru_cache(maxsize=256)
def grain(amount: float) -> float:
    """The worth of the last digit that is not zero: 100 for 5,400 and 0.05's 0.01."""
    digits = str(round(amount * 10_000))
    return 10.0 ** (len(digits) - len(digits.rstrip("0")) - 4) if digits != "0" else 1.0


def is_rare(amount: float) -> bool:
    """Too many digits to turn up twice by accident."""
    return amount >= 30 * grain(amount)


def in_reach(amount: float, other: float) -> bool:
    return amount / REACH <= other <= amount * REACH


def _bits(chance: float, rivals: int, most: float) -> float:
    return min(-math.log2(min(chance * max(rivals, 1), 1.0)), most)


def surprise_of_fit(figure: Figure, exact: float, rivals: int) -> float:
    amount = abs(figure.value)
    if not amount:
        return 0.0
    tolerance = max(grain(amount), 2 * abs(amount - exact))
    return _bits(tolerance / (_WIDTH * amount), rivals, _MOST_FOR_A_FIT)


def is_slip(amount: float, other: float) -> bool:
    """One digit changed, with its carry, or two neighbours swapped."""
    unit = min(grain(amount), grain(other))
    mine, theirs = round(amount / unit), round(other / unit)
    gap = str(abs(mine - theirs)).rstrip("0")
    if len(gap) == 1:
        return max(mine, theirs) >= 10
    a, b = str(mine), str(theirs)
    differing = [n for n in range(len(a)) if a[n] != b[n]] if len(a) == len(b) else []
    return len(differing) == 2 and differing[1] == differing[0] + 1 and sorted(a) == sorted(b)


def surprise_of_miss(figure: Figure, expected: float, rivals: int) -> float:
    """Negative where the two are too far apart to be one figure."""
    amount = abs(figure.value)
    if not amount or not expected:
        return -1.0
    if math.isclose(max(amount, expected) / min(amount, expected), 10):  # a lost or an added zero
        return _bits(grain(amount) / amount, rivals, _MOST_FOR_A_MISS) - 1
    spread = abs(math.log(amount / expected)) / math.log(REACH)
    if spread > 1:
        return 1 - spread
    if figure.approximate and spread < _LEAST_CHANCE_OF_NEARNESS:
        return -2.0  # a loose rounding, most likely
    chance = max(spread, _LEAST_CHANCE_OF_NEARNESS)
    if is_slip(amount, expected):
        chance = min(chance, _SLIPS * min(grain(amount), grain(expected)) / (_WIDTH * amount))
    return _bits(chance, rivals, _MOST_FOR_A_MISS)
