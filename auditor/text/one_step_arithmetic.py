"""Whether one step of arithmetic on some amounts reaches a figure.

So loose a search proves nothing: among twenty amounts it reaches most round numbers. It is never support for a figure,
only a reason not to accuse it, since an honest figure often rests on working that no template has.
"""

from collections.abc import Iterable, Iterator

from auditor.text.figures import Figure

_EVERYDAY_FACTORS = (2, 4, 7, 12, 52)  # halves, quarters, and the periods of the calendar
_MOST_AMOUNTS = 80
_CENT = 0.005


def ways_to_reach(figure: Figure, amounts: Iterable[float]) -> int:
    target = abs(figure.value)
    is_rounded = figure.approximate or figure.kind == "percent" or figure.step < 1
    slack = max(figure.step / 2 * is_rounded, _CENT)
    pool = [amount for amount in dict.fromkeys(amounts) if amount and amount != target][:_MOST_AMOUNTS]
    is_share = figure.kind == "percent"
    results = [result for a in pool for b in pool for result in _steps(a, b, is_share)]
    results += [result for a in pool for b in _EVERYDAY_FACTORS if b not in pool for result in (a * b, a / b)]
    return sum(abs(result - target) <= slack for result in results)


def _steps(a: float, b: float, is_share: bool) -> Iterator[float]:
    yield from (a + b, a - b, a * b, a / b)
    if b < 100:
        yield from (a * b / 100, a * (1 + b / 100), a * (1 - b / 100))
    if is_share:
        yield from (100 * a / b, 100 * (a - b) / a, 100 * (a - b) / b)
