"""Times of day: "17:00", "5.30pm", 3点半."""

import re
from datetime import time

from auditor.text.date_tokens import WEAK, DatePiece, Parts, after_offset, has_unit, whole_number
from auditor.text.lexicon import LexedText

_CLOCK = re.compile(r"(\d\d?)[:.](\d\d)(?::\d\d(?:\.\d{1,9})?)?(?!\d)")


def read_clock(tokens: LexedText, index: int) -> DatePiece | None:
    match = _CLOCK.match(tokens.folded, tokens.starts[index])
    if match:
        hour, minute, after = int(match[1]), int(match[2]), after_offset(tokens, index, match.end())
    elif number := whole_number(tokens, index, 0, 24):
        hour, minute, after = number[0], 0, number[1]
    else:
        return None
    marked = bool(match and ":" in match[0])
    if not match and (mark := tokens.at("hour_mark", after)) and not tokens.at("not_a_figure", index):
        marked, (minute, after) = True, _minutes(tokens, mark[1])
    half = tokens.at("meridiem", after)
    shared = half or _meridiem_of_range(tokens, after, hour)
    if hour > 24 or minute > 59 or not (marked or (shared and 0 < hour <= 12)):
        return None
    if shared and hour <= 12:
        hour = hour % 12 + (12 if shared[0] == "pm" else 0)
    parts: Parts = {"time": time(23, 59) if hour == 24 else time(hour, minute)}
    if not shared and 0 < hour < 12 and tokens.words[index][0] != "0" and not tokens.lexicon.day_first:
        parts["twelve_hour"] = True
    return parts, index, half[1] if half else after


def read_bare_hour(tokens: LexedText, index: int) -> DatePiece | None:
    """The 4 of "Saturday after 4"."""
    hour = (
        whole_number(tokens, index, 1, 23 if tokens.lexicon.day_first else 12)
        if tokens.before("hour_lead", index)
        else None
    )
    if hour is None:
        return None
    after = tokens.skip("hour_word", hour[1])
    goes_on = tokens.words[after].isalpha() and not tokens.at("not_a_noun", after)
    if goes_on or has_unit(tokens, after) or tokens.at("per", after) or tokens.at("per_with_price", after):
        return None
    return {"time": time(hour[0]), "twelve_hour": True, WEAK: True}, index, after


def _minutes(tokens: LexedText, index: int) -> tuple[int, int]:
    """What follows the hour in 3点半 and 3点20分."""
    if half := tokens.at("and_a_half", index):
        return 30, half[1]
    number = whole_number(tokens, index, 0, 59) if tokens.touches(index) else None
    return (number[0], tokens.skip("minute_mark", number[1])) if number else (0, index)


def _meridiem_of_range(tokens: LexedText, index: int, hour: int) -> tuple[str, int] | None:
    """The "pm" of "2-4 pm" holds for the 2 as well."""
    link = tokens.at("range", index)
    last = whole_number(tokens, link[1], 1, 12) if link else None
    half = tokens.at("meridiem", last[1]) if last else None
    return half if half is None or last is None or hour % 12 <= last[0] % 12 else ("am", half[1])
