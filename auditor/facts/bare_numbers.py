"""People drop the currency once it is understood, and the thousands too: "I can do 9.65", "make it 102"."""

from bisect import bisect_left
from dataclasses import replace

from auditor.facts.figure_values import WIDEST_MOVE, Spoken
from auditor.text.figures import Figure

_WIDEST_GUESS = 1.15
_RATES_IN_MIND = 24
THOUSANDS_FROM = 10_000
_LEAST_MISREAD_COUNT = 50


def is_small_word(figure: Figure) -> bool:
    return figure.kind == "number" and figure.spelled and figure.value <= 12


def read_bare_numbers(spoken: list[Spoken]) -> None:
    """Take a bare number for money where the session has a price of about its size."""
    prices = {value.amount: value.figure for value in spoken if value.figure.kind == "money" and value.amount}
    amounts = sorted(prices)
    counts = {value.amount for value in spoken if value.figure.kind == "quantity" and not value.figure.unit_guessed}
    for value in spoken:
        figure = value.figure
        if not _may_be_a_price(value) or (value.amount in counts and value.amount not in prices and not figure.per):
            continue
        widest = WIDEST_MOVE if figure.kind == "number" or value.amount >= 1000 else _WIDEST_GUESS
        readings = [(1.0, widest)]
        if value.amount * 1000 >= THOUSANDS_FROM and figure.kind == "number" and not value.sentence.utterance.is_report:
            readings.append((1000.0, min(widest, _WIDEST_GUESS + 0.15)))
        near = [(*found, scale) for scale, most in readings if (found := _nearest(amounts, value.amount * scale, most))]
        if near:
            _, price, scale = min(near)
            scaled, step, unit = figure.value * scale, figure.step * scale, prices[price].unit
            value.understand_as(replace(figure, kind="money", value=scaled, step=step, unit=unit, unit_guessed=True))
    _carry_bases([value for value in spoken if value.figure.kind == "money"])


def _carry_bases(prices: list[Spoken]) -> None:
    """A price that does not say what it is per goes by the nearest in size that did."""
    rates: list[Spoken] = []
    for price in prices:
        if price.figure.per:
            rates.append(price)
        else:
            price.basis = min(
                (rate for rate in rates[:-_RATES_IN_MIND:-1] if price.distance(rate) <= 1 and _may_share(price, rate)),
                key=price.distance,
                default=None,
            )


def _may_share(price: Spoken, rate: Spoken) -> bool:
    """One vendor's way of pricing says nothing of another's."""
    return None in (price.party, rate.party) or price.party == rate.party


def _may_be_a_price(value: Spoken) -> bool:
    figure = value.figure
    if figure.kind == "quantity":  # "138k base" counts no bases
        return figure.unit_guessed and value.amount >= _LEAST_MISREAD_COUNT
    if figure.spelled and value.origin == "agent":
        return False
    if "×" in value.sentence.text[max(figure.start - 2, 0) : figure.end + 2]:
        return False
    is_rate = figure.kind == "number" and "topic.exchange_rate" in value.sentence.reading.cues
    return figure.kind == "number" and not (is_small_word(figure) or _is_year(figure) or is_rate)


def _is_year(figure: Figure) -> bool:
    return figure.end - figure.start == 4 and 2001 <= figure.value <= 2039 and figure.value % 10 != 0


def _nearest(amounts: list[float], amount: float, widest: float) -> tuple[float, float] | None:
    """The ratio to the nearest price, and that price."""
    at = bisect_left(amounts, amount)
    ratios = [(max(price, amount) / min(price, amount), price) for price in amounts[max(at - 1, 0) : at + 1] if amount]
    return min(ratios) if ratios and min(ratios)[0] <= widest else None
