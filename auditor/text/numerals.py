"""A number in digits, in words or in both, without its unit."""

import re
from typing import NamedTuple

from auditor.text.lexicon import LexedText, is_unspaced

_MOST_DIGITS = 15  # past this a float is no longer exact, and the digits are an identifier anyway
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([ ,.'])\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")


class Numeral(NamedTuple):
    value: float
    end: int  # the token after it
    step: float = 1.0  # the worth of its last written digit
    alternative: float | None = None
    spelled: bool = False
    scale: float = 1.0  # the multiplier that it ends in


def read_numeral(tokens: LexedText, index: int) -> Numeral | None:
    if not tokens.is_digits(index):
        return _compound(tokens, index, None)
    first = _digits(tokens, index)
    return _compound(tokens, first.end, first) if first and _goes_on(tokens, first.end) else first


def _goes_on(tokens: LexedText, index: int) -> bool:
    return bool(_multiplier(tokens, index) or tokens.at("and_a_half", index))


def _digits(tokens: LexedText, index: int) -> Numeral | None:
    word, end = tokens.words[index], index + 1
    if len(word) > _MOST_DIGITS + 4:
        return None
    if word.isdigit():
        return Numeral(float(word), end)
    cut = max(word.rfind("."), word.rfind(","))
    whole, decimals = word[:cut], word[cut + 1 :]
    if _GROUPED.fullmatch(word):
        grouped = float(re.sub(r"\D", "", word))
        if cut < 0 or not whole.isdigit():
            return Numeral(grouped, end)
        fraction = float(f"{whole}.{decimals}")
        if word[cut] == "." or tokens.lexicon.decimal_comma:
            return Numeral(fraction, end, 0.001, grouped)
        return Numeral(grouped, end, 1.0, fraction)
    if cut < 0 or not decimals.isdigit() or word[cut] in whole or not (whole.isdigit() or _GROUPED.fullmatch(whole)):
        return None
    return Numeral(float(re.sub(r"\D", "", whole) + "." + decimals), end, 10.0 ** -len(decimals))


def _multiplier(tokens: LexedText, index: int) -> tuple[float, int] | None:
    if not tokens.at("multiplier money_multiplier", index):
        return None
    hit = tokens.at("multiplier", index)
    if hit is None and tokens.touches(index) and tokens.is_digits(index - 1):
        # "$5m" is five million, and "5m" five metres.
        has_sign = tokens.before("currency", index - 1) is not None
        hit = tokens.at("money_multiplier", index) if has_sign else None
    if hit is None or ((unit := tokens.at("unit", index)) and unit[1] > hit[1]):
        return None
    return float(hit[0]), hit[1]


def _fits_after(value: float, pending: float | None) -> bool:
    """ "Five" goes on from "twenty", and "twenty" from "three hundred", but neither from "six"."""
    if pending is None:
        return True
    return pending >= 20 and value > 0 and pending % (10 if value < 10 else 100) == 0 and value < min(pending, 100)


def _compound(tokens: LexedText, index: int, first: Numeral | None) -> Numeral | None:
    """Add up groups such as "two hundred", "1,2 млн" and "三千", each smaller than the one before."""
    groups: list[float] = []
    pending, step = (first.value, first.step) if first else (None, 1.0)
    end, scale, last_scale, after_zero = index, 1.0, 0.0, False
    while len(groups) < 8:
        if multiplier := _multiplier(tokens, index):
            scale = multiplier[0]
            if pending is None and groups and scale <= last_scale:
                break
            smaller = [group for group in groups if group < scale]
            groups = [*groups[: len(groups) - len(smaller)], (sum(smaller) + (pending or 0) or 1) * scale]
            pending, step, last_scale, end = None, step * scale if pending else scale, scale, multiplier[1]
        elif (half := tokens.at("and_a_half", index)) and pending is not None:
            pending, step, end = pending + 0.5, 0.1, half[1]
        elif pending and (decimals := _decimals(tokens, index)):
            pending, step, end = pending + decimals.value, decimals.step, decimals.end
        elif part := _next_part(tokens, index, pending, last_scale):
            if part.value == 0 and groups:
                after_zero = True
            else:
                pending = (pending or 0) + part.value
            step, scale, end = 1.0, 1.0, part.end
        else:
            break
        index = end
    if pending is None and not groups:
        return None
    if pending and pending < 10 and last_scale >= 100 and not after_zero and _drops_last_place(tokens, end):
        pending, step = pending * last_scale / 10, last_scale / 10
    alternative = first.alternative * scale if first and first.alternative and len(groups) == 1 else None
    return Numeral(round(sum(groups) + (pending or 0.0), 6), end, step, alternative, first is None, scale)


def _drops_last_place(tokens: LexedText, end: int) -> bool:
    """In 两万五 the last digit is worth a tenth of the multiplier before it."""
    return is_unspaced(tokens.words[end - 2])


def _next_part(tokens: LexedText, index: int, pending: float | None, last_scale: float) -> Numeral | None:
    goes_on = pending is not None or last_scale > 0
    if tokens.is_digits(index):
        digits = _digits(tokens, index) if last_scale and pending is None else None
        if digits is None or digits.value >= last_scale:
            return None
        scaled = _multiplier(tokens, digits.end)
        joined = tokens.touches(index) and is_unspaced(tokens.words[index - 1])
        return digits if joined or (scaled and scaled[0] < last_scale) else None
    if goes_on and tokens.words[index] == "-" and tokens.touches(index):
        index += 1
    elif last_scale and pending is None:
        index = tokens.skip("number_joiner", index)
    hit = tokens.at("number", index)
    if hit is None or not _fits_after(float(hit[0]), pending) or (last_scale and float(hit[0]) >= last_scale):
        return None
    return Numeral(float(hit[0]), hit[1])


def _decimals(tokens: LexedText, index: int) -> Numeral | None:
    """The digits after a spoken point. 八五折 leaves the point unsaid."""
    if point := tokens.at("point", index):
        index = point[1]
    elif not tokens.at("tenths_paid", index + 1):
        return None
    digits = ""
    while len(digits) < 4 and (hit := tokens.at("number", index)) and len(hit[0]) == 1:
        digits, index = digits + hit[0], hit[1]
    # 三点五十 is a time of day.
    is_minutes = (multiplier := _multiplier(tokens, index)) is not None and multiplier[0] == 10
    return Numeral(float(f"0.{digits}"), index, 10.0 ** -len(digits)) if digits and not is_minutes else None
