"""What every reader of a date or a time needs."""

from typing import Any

from auditor.text.lexicon import LexedText, is_unspaced
from auditor.text.numerals import read_numeral

Parts = dict[str, Any]  # fields of a Moment
DatePiece = tuple[Parts, int, int]  # with its first token, and the token after it

WEAK = "weak"  # marks a piece that is a moment only beside another: "Sat", "morning"
_UNITS = "currency guessed_currency percent duration unit multiplier"


def has_unit(tokens: LexedText, index: int) -> bool:
    return tokens.at(_UNITS, index) is not None


def after_offset(tokens: LexedText, index: int, offset: int) -> int:
    while tokens.words[index] and tokens.starts[index] < offset:
        index += 1
    return index


def whole_number(tokens: LexedText, index: int, low: int, high: int) -> tuple[int, int] | None:
    """A whole number in this range, and the token after it."""
    word = tokens.words[index]
    if tokens.is_digits(index):
        return (int(word), index + 1) if word.isdigit() and len(word) < 5 and low <= int(word) <= high else None
    numeral = read_numeral(tokens, index) if is_unspaced(word) or tokens.at("number", index) else None
    return (int(numeral.value), numeral.end) if numeral and numeral.value in range(low, high + 1) else None
