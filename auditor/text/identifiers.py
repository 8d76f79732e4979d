"""Digits that name something instead of measuring it."""

import re

from auditor.text.lexicon import LexedText, is_unspaced
from auditor.text.measures import CountedUnit
from auditor.text.numerals import Numeral

_LONGEST_BARE_NUMBER = 7
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]++|(?<![\w.+-])[a-z0-9_.+-]{1,64}+@[a-z0-9-]++(?>(?:\.[a-z0-9-]++)+)")
_PHONE = re.compile(
    r"(?=[0-9+(])(?<![0-9])(?:\+[0-9]{1,3}(?:[ (-]{1,2}[0-9]{2,5}\)?){3,5}"
    r"|(?:8 ?)?\([0-9]{3,5}\) ?[0-9]{2,4}(?:[ -][0-9]{2,4}){1,2}"
    r"|8 [0-9]{3} [0-9]{3}[ -][0-9]{2}[ -][0-9]{2}|0[0-9]{2,4} [0-9]{3,4} ?[0-9]{3,4}"
    r"|[0-9]{4}(?: [0-9]{4}){2,3})(?![0-9])"
)
_IN_ANY_PHONE = re.compile(r"[0-9][0-9]{2}[ )]|\+")  # much quicker to look for


def unreadable_spans(folded: str) -> list[tuple[int, int]]:
    """Addresses of pages and mailboxes, and phone and card numbers."""
    spans = [match.span() for match in _PHONE.finditer(folded)] if _IN_ANY_PHONE.search(folded) else []
    if "@" in folded or "://" in folded or "www." in folded:
        spans += [match.span() for match in _ADDRESS.finditer(folded)]
    return spans


def _is_letters(word: str) -> bool:
    return word.isalpha() and not is_unspaced(word)


def is_identifier(tokens: LexedText, index: int, numeral: Numeral, measure: CountedUnit) -> bool:
    """By its shape: A12, PO-10442, 4WQ150, #7, 555-0142, 007, 3rd."""
    words, word, after = tokens.words, tokens.words[index], numeral.end
    if word.isdigit() and len(word) > 1 and word[0] == "0":
        return True
    if measure.first < index:
        return False
    if tokens.touches(index) and _joined_to_a_name(tokens, index):
        return True
    if measure.kind != "number" and not measure.counted:
        return tokens.touches(measure.after) and tokens.is_digits(measure.after) and _is_letters(words[after])
    if tokens.at("approximate_after", after):
        return False
    if tokens.touches(after) and (words[after] == "_" or (_is_letters(words[after]) and not _is_times(tokens, after))):
        return True
    if tokens.at("ordinal_suffix", after) and tokens.touches(after):
        return True
    if words[after] == "-" and tokens.touches(after) and tokens.touches(after + 1):
        return _opens_a_code(tokens, index)
    return word.isdigit() and len(word) > _LONGEST_BARE_NUMBER


def _is_times(tokens: LexedText, index: int) -> bool:
    return tokens.at("times", index) is not None


def _joined_to_a_name(tokens: LexedText, index: int) -> bool:
    before = tokens.words[index - 1]
    if before in ("#", "№", "_"):
        return True
    if _is_letters(before):
        return not _is_times(tokens, index - 1) or (tokens.touches(index - 1) and not tokens.is_digits(index - 2))
    if before == "/" and tokens.touches(index - 1) and tokens.is_digits(index - 2):
        return len(tokens.words[index - 2]) > 4 and tokens.words[index - 2].isdigit()  # the year of a file number
    if before != "-" or not tokens.touches(index - 1):
        return False
    if tokens.is_digits(index - 2):
        in_chain = tokens.touches(index - 2) and (
            tokens.words[index - 3] == "-" or _is_letters(tokens.words[index - 3])
        )
        return in_chain or _opens_a_code(tokens, index - 2)
    return _is_letters(tokens.words[index - 2]) and not tokens.is_digits(index - 3)


def _opens_a_code(tokens: LexedText, index: int) -> bool:
    """Whether digits and a hyphen begin 555-0142 or 12-AB, and not the range 10-12."""
    low, high = tokens.words[index], tokens.words[index + 2]
    if not tokens.is_digits(index + 2):
        return _is_letters(high) and tokens.is_capitalised(index + 2)
    if tokens.words[index + 3] == "-" and tokens.touches(index + 3) and tokens.is_digits(index + 4):
        return True
    if not (low.isdigit() and high.isdigit() and 3 <= len(low) < 16 and len(high) < 16):
        return False
    return high[0] == "0" or not int(low) < int(high) <= 4 * int(low)


def is_label(tokens: LexedText, index: int, numeral: Numeral, measure: CountedUnit) -> bool:
    """By the words around it: "room 12", "88 Mill Street", the "2." of a list."""
    if measure.first < index or not (measure.kind == "number" or measure.counted):
        return tokens.before("ordinal_prefix", index) is not None
    words, after = tokens.words, numeral.end
    if words[after] in (".", ")", "、") and tokens.touches(after) and numeral.value < 100:
        opens = index - (words[index - 1] in ("(", "#")) - 2 * (words[index - 1] == words[index - 2] == "*")
        if words[after + 1] and (tokens.starts_line(max(opens, 0)) or words[index - 1] == "#"):
            return True
    lead = index
    while lead > max(index - 4, 0) and words[lead - 1] in (":", "*", "#", "№", "`", '"'):
        lead -= 1
    if words[lead : lead + 1] == ["№"] or tokens.before("ordinal_prefix", index):
        return True
    if tokens.before("label", lead) and not numeral.step < 1:
        noun = words[measure.after - 1]
        return not (measure.counted and noun.endswith(tokens.lexicon.plural_endings))
    following = range(after + 1, after + 4)
    return tokens.is_capitalised(after) and any(
        tokens.at("street", at) and tokens.is_capitalised(at) for at in following
    )
