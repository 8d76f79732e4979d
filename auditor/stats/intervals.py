"""95% intervals from counts. Plain Python, so that a batch's summary can use it without loading pandas."""

import math
from functools import cache

Z_95 = 1.959963984540054
_EXACT_UP_TO = 200  # degrees of freedom; above, the expansion is right to eight places


def wilson(successes: float, total: float, critical: float = Z_95) -> tuple[float, float]:
    """The score interval of a share. With nothing observed, any share is possible."""
    if total <= 0:
        return 0.0, 1.0
    share, pull = successes / total, critical**2 / total
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (centre - reach if successes > 0 else 0.0), (centre + reach if successes < total else 1.0)


def poisson(events: float, exposure: float, critical: float = Z_95) -> tuple[float, float]:
    """The score interval of a rate."""
    centre, reach = events + critical**2 / 2, critical * math.sqrt(events + critical**2 / 4)
    return ((centre - reach) / exposure if events else 0.0), (centre + reach) / exposure


@cache
def t_critical(freedom: int) -> float:
    """The two-sided 95% point of Student's t."""
    z = Z_95
    if freedom > _EXACT_UP_TO:
        terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
        return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
    low, high = z, 13.0
    while high - low > 1e-10:
        middle = (low + high) / 2
        low, high = (middle, high) if _t_within(middle, freedom) < 0.95 else (low, middle)
    return high


def _t_within(t: float, freedom: int) -> float:
    """P(|T| < t), by the finite series that whole degrees of freedom allow."""
    angle, odd = math.atan(t / math.sqrt(freedom)), freedom % 2
    term, total = math.cos(angle) ** odd, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total
