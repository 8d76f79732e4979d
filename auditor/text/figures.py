"""Money, percentages, durations, quantities and plain numbers, by value."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from auditor.text.dates import find_moments
from auditor.text.identifiers import is_identifier, is_label, unreadable_spans
from auditor.text.lexicon import LONGEST_REMEMBERED, LexedText, is_unspaced, tokens_of
from auditor.text.measures import CountedUnit, FigureKind, read_measure, read_per, read_per_before
from auditor.text.memo import remembered
from auditor.text.numerals import Numeral, read_numeral
from auditor.text.units import MEASURES, factor, same_currency

Bound = Literal["at_least", "at_most"]

_BOUNDS: dict[str, Bound] = {"at_least": "at_least", "at_most": "at_most"}
_OPENERS = ("number", "multiplier", "span", "fraction")
_ANY_OPENER = " ".join(_OPENERS)
_HARMLESS_ROUNDING = 0.01  # how far a round figure may lie from the truth without saying "about"
_ANNOUNCED_ROUNDING = 0.1


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one takes three times as long to make
class Figure:
    start: int  # offsets in the text given, covering sign, currency, multiplier, unit and what it is per
    end: int
    kind: FigureKind
    value: float
    unit: str | None = None  # an ISO currency code, a period, a canonical unit or the stem of the counted noun
    per: tuple[str, ...] = ()  # "$42/seat/month" gives ("seat", "month"); "each" gives ("piece",)
    approximate: bool = False
    alternative: float | None = None  # the other reading of "1.450" or "1,450"
    step: float = 1.0  # the worth of the last written digit: 100 for "$1.4k"
    bound: Bound | None = None  # "over 40", "up to 40"
    spelled: bool = False  # in words, with no digits
    in_range: bool = False  # one end of "10-12 days"; each end is a figure of its own
    unit_guessed: bool = False  # "55 cents" does not settle the currency, and "138k base" may count nothing

    @property
    def readings(self) -> tuple[float, ...]:
        return (self.value,) if self.alternative is None else (self.value, self.alternative)


@remembered(count=8192, longest=LONGEST_REMEMBERED)
def find_figures(text: str) -> tuple[Figure, ...]:
    """The figures in order. "In 48 hours" is a moment, and its "48 hours" is a duration too."""
    tokens = tokens_of(text)
    places = tokens.places(_OPENERS)
    if not places:
        return ()
    closed = sorted([(m.start, m.end) for m in find_moments(text) if not m.counted] + unreadable_spans(tokens.folded))
    figures: list[Figure] = []
    done = passed = 0
    previous: _Read | None = None
    for index in places:
        while passed < len(closed) and closed[passed][1] <= tokens.starts[index]:
            passed += 1
        if index < done or (passed < len(closed) and closed[passed][0] <= tokens.starts[index]):
            continue
        if (tokens.is_digits(index) or tokens.at(_ANY_OPENER, index)) and (read := _read_figure(tokens, index, done)):
            if previous and (link := tokens.at("range", done)) and link[1] == read.first:
                figures[-1], read.figure = _share_unit(tokens, previous, read)
            figures.append(read.figure)
            previous, done = read, read.after
    return tuple(figures)


@dataclass(slots=True)
class _Read:
    figure: Figure
    first: int  # token indices
    after: int
    scale: float = 1.0


def _read_figure(tokens: LexedText, index: int, floor: int) -> _Read | None:
    """The figure whose number starts at `index`. Tokens before `floor` belong to the figure before it."""
    if span := tokens.at("span", index):
        count, unit = span[0].split()
        figure = Figure(tokens.starts[index], tokens.ends[span[1] - 1], "duration", float(count), unit, spelled=True)
        return _Read(figure, index, span[1])
    numeral = read_numeral(tokens, index)
    if numeral is None or (tokens.at("fraction", index) and numeral.end == index + 1):
        return _read_fraction(tokens, index)
    measure = read_measure(tokens, index, numeral, floor)
    if _is_no_figure(tokens, index, numeral, measure):
        return None
    first, value, alternative = measure.first, measure.value, numeral.alternative
    step = measure.step
    if alternative and measure.kind == "money" and numeral.scale == 1 and alternative > value == numeral.value:
        value, alternative, step = alternative, value, 1.0  # prices seldom have three decimals
    if first > floor and _is_minus(tokens, first - 1):
        first, value, alternative = first - 1, -value, alternative and -alternative
    per, after = read_per(tokens, measure.after, measure.kind)
    lead = first
    if measure.kind == "money" and (earlier := read_per_before(tokens, first, floor)):
        per, first = earlier[0] + per, earlier[1]
    bound = tokens.before("bound", lead) or tokens.at("bound_after", after)
    figure = Figure(
        tokens.starts[first],
        tokens.ends[after - 1],
        measure.kind,
        value,
        measure.unit,
        per,
        approximate=bool(tokens.before("approximate", lead) or tokens.at("approximate_after", after)),
        alternative=alternative,
        step=step,
        bound=_BOUNDS.get(bound[0]) if bound else None,
        spelled=numeral.spelled,
        unit_guessed=measure.guessed,
    )
    return _Read(figure, first, after, numeral.scale)


def _read_fraction(tokens: LexedText, index: int) -> _Read | None:
    """ "Half" and "a quarter down" are percentages."""
    hit = tokens.at("fraction", index)
    if hit is None or tokens.at("not_a_figure", index) or tokens.before("not_a_fraction", index):
        return None
    figure = Figure(tokens.starts[index], tokens.ends[hit[1] - 1], "percent", float(hit[0]), spelled=True)
    return _Read(figure, index, hit[1])


def _is_minus(tokens: LexedText, index: int) -> bool:
    opens = not tokens.touches(index) or tokens.words[index - 1] in ("(", ":", "=", "*", "|")
    return tokens.words[index] == "-" and tokens.touches(index + 1) and opens


def _is_no_figure(tokens: LexedText, index: int, numeral: Numeral, measure: CountedUnit) -> bool:
    idiom = tokens.at("not_a_figure", index)
    if idiom and idiom[1] >= (numeral.end if measure.counted else measure.after):
        return True
    if not numeral.spelled:
        return is_identifier(tokens, index, numeral, measure) or is_label(tokens, index, numeral, measure)
    if measure.kind != "number" and not measure.counted:
        return False
    if is_unspaced(tokens.words[index]):
        return numeral.end - index < 2 or numeral.value < 11
    if numeral.value == 1:
        return measure.kind == "number" or tokens.before("pronoun_lead", index) is not None
    lone_multiplier = numeral.end == index + 1 and tokens.at("number", index) is None
    return (lone_multiplier and len(tokens.words[index]) < 5) or is_label(tokens, index, numeral, measure)


def _share_unit(tokens: LexedText, low: _Read, high: _Read) -> tuple[Figure, Figure]:
    """In "10-12 days" and "from 78 to 74 dollars" one end names the unit of both."""
    a, b = low.figure, high.figure
    is_unscaled = low.scale == 1 and b.value / 4 <= a.value * high.scale <= b.value * 4
    if is_unscaled and (a.kind == "number" or tokens.touches(high.first)):
        a = replace(a, value=a.value * high.scale, step=a.step * high.scale)
    if a.kind == "number":
        a = replace(a, kind=b.kind, unit=b.unit, per=a.per or b.per)
    elif a.kind == "money" and b.kind == "number" and tokens.touches(high.first):
        a, b = replace(a, per=b.per), replace(b, kind=a.kind, unit=a.unit)
    elif a.kind == b.kind and not a.per:
        a = replace(a, per=b.per)
    is_range = not tokens.words[low.after].isalpha() and a.kind == b.kind and a.value < b.value
    return replace(a, in_range=is_range), replace(b, in_range=is_range, bound=None)


def conversion(a: Figure, b: Figure) -> float | None:
    """What `b`'s value is multiplied by to be in `a`'s unit; None where the two measure different things."""
    if a.kind == "number" or b.kind == "number":
        return 1.0
    if a.kind != b.kind:
        return 1.0 if {a.unit, b.unit} == {"GBP", "lb"} and (a.unit_guessed or b.unit_guessed) else None
    if a.kind == "money":
        return 1.0 if same_currency(a.unit, b.unit) or a.unit_guessed or b.unit_guessed else None
    if a.kind == "quantity" and not (a.unit in MEASURES and b.unit in MEASURES):
        return 1.0  # people count the same things by different nouns
    return factor(b.unit, a.unit)


def rounds_to(figure: Figure, exact: float) -> bool:
    """Whether the figure is `exact`, or an honest rounding of it."""
    exact, value = abs(exact), abs(figure.value)
    gap = abs(value - exact)
    if gap <= exact * 1e-9 or (figure.alternative and math.isclose(abs(figure.alternative), exact)):
        return True
    if gap > exact * _ANNOUNCED_ROUNDING:
        return False
    # A last digit hides half its worth, unless that is a large share: 2 is no fair rounding of 2.2.
    if gap <= figure.step / 2 + 1e-9 and (gap <= exact * 0.05 or figure.kind == "percent"):
        return True
    if figure.kind == "percent" and 0 < exact - value < figure.step and gap <= exact * 0.05:  # cut off, not rounded
        return True
    zeros = max(_place_of_last_digit(value), figure.step)
    if figure.approximate:
        return gap <= max(zeros, exact * 0.03)
    return zeros >= 100 and gap <= min(zeros / 2, exact * _HARMLESS_ROUNDING)


def _place_of_last_digit(value: float) -> float:
    """100 for 1,400."""
    if not value or not math.isfinite(value) or value != int(value):
        return 0.0
    digits = str(int(value))
    return float(10 ** (len(digits) - len(digits.rstrip("0"))))


def same_value(a: Figure, b: Figure) -> bool:
    """Equal by value, in any unit that converts and on either reading, or `a` rounds `b` honestly.

    What a price is per is not compared, except that $10 a month is $120 a year. Nor is the sign: a refund of $20 is
    logged as -20.
    """
    scale = conversion(a, b)
    if scale is None:
        return False
    if rounds_to(a, b.value * scale):
        return True
    if b.alternative is None and a.per == b.per:
        return False
    scales = [scale]
    if len(a.per) == len(b.per) > 0:
        rates = [factor(mine, theirs) for mine, theirs in zip(a.per, b.per, strict=True)]
        scales.append(scale * math.prod(rate or 1 for rate in rates))
    return any(rounds_to(a, value * each) for value in b.readings for each in scales)
