"""Confidence intervals from counts and variances. Plain Python, so that a batch summary can use it without pandas."""

import math

Z_95 = 1.959963984540054


def wilson(successes: float, total: float, critical: float = Z_95) -> tuple[float, float]:
    """The 95% score interval of a share. With nothing observed, any share is possible."""
    if total <= 0:
        return 0.0, 1.0
    share, pull = successes / total, critical**2 / total
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (centre - reach if successes > 0 else 0.0), (centre + reach if successes < total else 1.0)
