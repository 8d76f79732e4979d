"""The pieces that a moment is written in (a date, a weekday, a time, "tomorrow"), and how they join."""

import re
from collections.abc import Callable
from datetime import time, timedelta

from auditor.text.clock import read_bare_hour, read_clock
from auditor.text.date_tokens import WEAK, DatePiece, Parts, after_offset, has_unit, whole_number
from auditor.text.lexicon import LexedText, is_unspaced
from auditor.text.numerals import read_numeral

OPENERS = (
    "month",
    "weekday",
    "short_weekday",
    "named_day",
    "named_time",
    "daypart",
    "period",
    "number",
    "span",
    "ordinal",
)
_ANY_OPENER = " ".join([*OPENERS, "multiplier"])
# Every table that a reader looks for beside digits. A new reader's tables belong here too.
_BEFORE_DIGITS = "range year_lead hour_lead"
_AFTER_DIGITS = (
    "year_mark month_mark day_mark hour_mark meridiem range month month_joiner ordinal_suffix year_word duration "
    "multiplier money_multiplier and_a_half"
)
_SEPARATED_DIGITS = re.compile(r"\d+[-/.:]\d")
_MINUTES_IN = {
    "minute": 1,
    "hour": 60,
    "day": 1440,
    "business_day": 1440,
    "week": 10080,
    "month": 43200,
    "year": 525600,
}
_NUMERIC = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)|(\d\d?)([-/.])(\d\d?)(?:\6(\d{4}|\d\d))?(?![\d]|[-/.,]\d)")
_STAMP_TIME = re.compile(r"t(\d\d):(\d\d)(?::\d\d(?:\.\d{1,9})?)?(?:z|[+-]\d\d:?\d\d)?")


def read_parts(tokens: LexedText, index: int, floor: int) -> DatePiece | None:
    """The moment that starts at or just before this token. Tokens before `floor` are taken."""
    piece = _read_piece(tokens, index)
    if piece is None:
        return None
    parts, first, after = piece
    first = max(first, floor)
    while (more := _next_piece(tokens, after)) and _can_join(parts, more[0]):
        parts, after = more[0] | parts | {WEAK: False}, more[2]
    if parts.pop(WEAK, False):
        return None
    if parts.get("daypart") and parts.pop("twelve_hour", False) and parts["daypart"] != "morning":
        parts["time"] = parts["time"].replace(hour=parts["time"].hour % 12 + 12)
    if "time" in parts:
        after = tokens.skip("zone", after)
    if relation := tokens.before("relation", first) or tokens.at("relation_after", after):
        parts["relation"] = relation[0]
    return parts, first, after


def _next_piece(tokens: LexedText, index: int) -> DatePiece | None:
    index = tokens.skip("zone", index)
    for _ in range(4):
        if not tokens.words[index] or tokens.starts_line(index):
            return None
        if piece := _read_piece(tokens, index):
            return piece
        joiner = tokens.at("date_joiner", index) or tokens.at("shift", index)
        if joiner is None:
            return None
        index = joiner[1]
    return None


def _can_join(parts: Parts, more: Parts) -> bool:
    if parts.get("counted") or more.get("counted") or (parts.get(WEAK) and more.get(WEAK)):
        return False
    return not (parts.keys() & more.keys()) - {WEAK}


def _read_piece(tokens: LexedText, index: int) -> DatePiece | None:
    readers: tuple[Callable[[LexedText, int], DatePiece | None], ...]
    if tokens.is_digits(index):
        if not _may_tell_time(tokens, index) or _is_part_of_something(tokens, index):
            return None
        readers = (_numeric_date, _marked_date, read_clock, _day_first, _counted, _year, read_bare_hour)
    elif not tokens.at(_ANY_OPENER, index):
        return None
    elif tokens.at("number ordinal", index):
        readers = (_named, _marked_date, read_clock, _day_first, _counted)
    else:
        readers = (_named, _weekday, _month_first, _counted)
    for reader in readers:
        if piece := reader(tokens, index):
            return piece
    return None


def _may_tell_time(tokens: LexedText, index: int) -> bool:
    """Most digits do not, which is seen sooner than all the readers are tried."""
    return bool(
        tokens.at(_AFTER_DIGITS, index + 1)
        or tokens.before(_BEFORE_DIGITS, index)
        or _SEPARATED_DIGITS.match(tokens.folded, tokens.starts[index])
        or tokens.at(_ANY_OPENER, index)
    )


def _is_part_of_something(tokens: LexedText, index: int) -> bool:
    if not tokens.touches(index):
        return False
    before = tokens.words[index - 1]
    if before in ("-", "/") and tokens.touches(index - 1) and tokens.words[index - 2].isalpha():
        return not (tokens.before("meridiem", index - 1) or tokens.before("month", index - 1))
    is_name = before.isalpha() and not is_unspaced(before) and not tokens.before("month", index)
    return is_name or before in ("#", "_") or tokens.before("currency", index) is not None


def _numeric_date(tokens: LexedText, index: int) -> DatePiece | None:
    match = _NUMERIC.match(tokens.folded, tokens.starts[index])
    if match is None:
        return None
    parts: Parts
    if match[1]:
        parts = {"year": int(match[1]), "month": int(match[3]), "day": int(match[4])}
    else:
        first, second = int(match[5]), int(match[7])
        day_first = first > 12 or (second <= 12 and (match[6] == "." or tokens.lexicon.day_first))
        parts = {"day": first, "month": second} if day_first else {"day": second, "month": first}
        if first != second and max(first, second) <= 12 and not day_first:
            parts["swappable"] = True
        if match[8]:
            parts["year"] = int(match[8]) + (2000 if len(match[8]) == 2 else 0)
    if not (1 <= parts["month"] <= 12 and 1 <= parts["day"] <= 31 and 1900 <= parts.get("year", 1900) < 2200):
        return None
    end = match.end()
    if (stamp := _STAMP_TIME.match(tokens.folded, end)) and int(stamp[1]) < 24 and int(stamp[2]) < 60:
        parts["time"], end = time(int(stamp[1]), int(stamp[2])), stamp.end()
    after = after_offset(tokens, index, end)
    if not match[1] and len(match[8] or "") < 4 and not _short_form_is_a_date(tokens, match, index, after):
        return None
    return parts, index, tokens.skip("year_word", after) if "year" in parts else after


def _short_form_is_a_date(tokens: LexedText, match: re.Match[str], index: int, after: int) -> bool:
    """3/4 may be a fraction, 10-12 a range and 15.03 a price."""
    if match[6] == "-" or has_unit(tokens, after) or tokens.at("not_a_figure", index):
        return False
    if match[8]:
        return match[6] == "/" or len(match[7]) == 2
    announced = tokens.before("date_lead weekday short_weekday", index) is not None
    if match[6] == ".":
        return tokens.lexicon.day_first and len(match[7]) == 2 and (announced or match[5][0] == "0")
    return announced or "0" in (match[5][0], match[7][0])


def _marked_date(tokens: LexedText, index: int) -> DatePiece | None:
    """2026年3月15日: each number is followed by the name of its part."""
    if not tokens.may_have("year_mark month_mark day_mark"):
        return None
    parts: Parts = {}
    after = index
    for name, low, high in (("year", 1900, 2199), ("month", 1, 12), ("day", 1, 31)):
        if (number := whole_number(tokens, after, low, high)) and (mark := tokens.at(f"{name}_mark", number[1])):
            parts[name], after = number[0], mark[1]
    if not parts or (parts.keys() == {"day"} and _counted(tokens, index)):
        return None
    if "day" not in parts and (end := tokens.at("month_end_mark", after)):
        parts["period_end"], after = True, end[1]
    return parts, index, after


def _day_number(tokens: LexedText, index: int) -> tuple[int, int, bool] | None:
    """A day of the month, the token after it, and whether it is written as an ordinal."""
    if spelled := tokens.at("ordinal", index):
        return int(spelled[0]), spelled[1], True
    if not tokens.is_digits(index) or not (number := whole_number(tokens, index, 1, 31)):
        return None
    suffix = tokens.at("ordinal_suffix", number[1]) if tokens.touches(number[1]) else None
    return number[0], suffix[1] if suffix else number[1], suffix is not None


def _month_name(tokens: LexedText, index: int) -> tuple[int, int] | None:
    hit = tokens.at("month", index)
    if hit is None:
        return None
    if tokens.at("also_a_word", index) and not tokens.is_capitalised(index):
        ends_phrase = not tokens.words[hit[1]].isalpha() and tokens.is_digits(index - 1)
        if not (tokens.before("month_lead", index) or tokens.is_digits(hit[1]) or ends_phrase):
            return None
    return int(hit[0]), hit[1]


def _with_year(tokens: LexedText, parts: Parts, first: int, after: int) -> DatePiece:
    year = whole_number(tokens, after + (tokens.words[after] in (",", "-")), 1900, 2199)
    if year and (tokens.at("year_word", year[1]) or not has_unit(tokens, year[1])):
        return parts | {"year": year[0]}, first, tokens.skip("year_word", year[1])
    return parts, first, after


def _day_first(tokens: LexedText, index: int) -> DatePiece | None:
    """ "17 March", "the 17th of March", the 17 of "17-19 March", "the 20th"."""
    if (day := _day_number(tokens, index)) is None:
        return None
    number, after, is_ordinal = day
    article = tokens.before("day_article", index)
    first = article[1] if article else index
    if month := _month_name(tokens, tokens.skip("month_joiner", after)):
        return _with_year(tokens, {"day": number, "month": month[0]}, first, month[1])
    link = tokens.at("range", after)
    last = _day_number(tokens, tokens.skip("day_article", link[1])) if link else None
    if last and last[0] > number and (month := _month_name(tokens, tokens.skip("month_joiner", last[1]))):
        return {"day": number, "month": month[0]}, first, after
    if tokens.before("range", index) and (month := _month_before_range(tokens, index)) and month[1] < number:
        return None if has_unit(tokens, after) else _with_year(tokens, {"day": number, "month": month[0]}, first, after)
    if not is_ordinal or not tokens.is_digits(index):
        return None
    if mark := tokens.at("day_word", after):
        return {"day": number}, first, mark[1]
    ends_phrase = not tokens.words[after].isalpha() or tokens.at("not_a_noun", after) is not None
    announced = article or tokens.before("date_lead", index) or tokens.before("weekday", index)
    return ({"day": number}, first, after) if announced and ends_phrase else None


def _month_before_range(tokens: LexedText, index: int) -> tuple[int, int] | None:
    """The month and first day of "May 20-22", seen from the 22."""
    start = index - 2 - (tokens.at("ordinal_suffix", index - 2) is not None)
    day, month = _day_number(tokens, start), _month_name(tokens, start - 1)
    return (month[0], day[0]) if day and month else None


def _month_first(tokens: LexedText, index: int) -> DatePiece | None:
    if (month := _month_name(tokens, index)) is None:
        return None
    number, after = month
    start = tokens.skip("day_article", after + (tokens.words[after] == "." and len(tokens.words[index]) <= 4))
    day = None if tokens.starts_line(start) or tokens.lexicon.day_first else _day_number(tokens, start)
    if day and not has_unit(tokens, day[1]) and not (tokens.words[day[1]] == ":" and tokens.is_digits(day[1] + 1)):
        return _with_year(tokens, {"month": number, "day": day[0]}, index, day[1])
    parts, first, after = _with_year(tokens, {"month": number}, index, after)
    if end := tokens.before("end_of", index):
        return parts | {"period_end": True}, end[1], after
    needs_lead = tokens.at("also_a_word", index) and "year" not in parts
    return None if needs_lead and not tokens.before("month_lead", index) else (parts, first, after)


def _year(tokens: LexedText, index: int) -> DatePiece | None:
    if (year := whole_number(tokens, index, 1950, 2099)) is None:
        return None
    if word := tokens.at("year_word", year[1]):
        return {"year": year[0]}, index, word[1]
    is_year = tokens.before("year_lead", index) and not has_unit(tokens, year[1])
    return ({"year": year[0]}, index, year[1]) if is_year else None


def _counted(tokens: LexedText, index: int) -> DatePiece | None:
    """ "In 48 hours", "three days ago", 三天内."""
    if span := tokens.at("span", index):
        count, unit, after = float(span[0].split()[0]), span[0].split()[1], span[1]
    elif (numeral := read_numeral(tokens, index)) and (period := tokens.at("duration", numeral.end)):
        count, (unit, after) = numeral.value, period
    else:
        return None
    lead, tail = tokens.before("ahead", index), tokens.at("ahead_after", after)
    back = tokens.at("ago", after)
    if not (lead or tail or back or (span and tokens.at("ahead", index))) or count > 10_000:
        return None
    if not (tail or back) and tokens.at(
        "counted_from", after
    ):  # "within 14 days of delivery" starts from no known time
        return None
    parts: Parts = {"offset": timedelta(minutes=count * _MINUTES_IN[unit] * (-1 if back else 1)), "counted": True}
    parts["business_days"] = unit == "business_day"
    return parts, lead[1] if lead else index, (back or tail or ("", after))[1]


def _weekday(tokens: LexedText, index: int) -> DatePiece | None:
    full = tokens.at("weekday", index)
    hit = full or tokens.at("short_weekday", index)
    if hit is None:
        return None
    parts: Parts = {"weekday": int(hit[0]), WEAK: not full and not tokens.before("date_lead", index)}
    if shift := tokens.before("week_shift", index):
        return parts | {"shift": int(shift[0]), "period": "week"}, shift[1], hit[1]
    if shift := tokens.before("shift", index):
        return parts | {"shift": int(shift[0])}, shift[1], hit[1]
    return parts, index, hit[1]


def _named(tokens: LexedText, index: int) -> DatePiece | None:
    """Phrases whose whole meaning is in the data: "tonight", "noon", "end of next week"."""
    if hit := tokens.at("period", index):
        if (weekday := tokens.at("weekday", hit[1] - 1)) and weekday[1] > hit[1]:  # 下周 is the start of 下周五
            return None
        period, shift, *end = hit[0].split()
        lead = tokens.before("end_of", index)
        return (
            {"period": period, "shift": int(shift), "period_end": bool(end or lead)},
            (lead or ("", index))[1],
            hit[1],
        )
    if hit := tokens.at("named_day", index):
        days, *daypart = hit[0].split()
        return {"offset": timedelta(days=int(days))} | ({"daypart": daypart[0]} if daypart else {}), index, hit[1]
    if hit := tokens.at("named_time", index):
        return {"time": time.fromisoformat(hit[0])}, index, hit[1]
    if hit := tokens.at("daypart", index):
        return {"daypart": hit[0], WEAK: hit[0] != "close"}, index, hit[1]
    return None
