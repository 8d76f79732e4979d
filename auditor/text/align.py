"""Finds where quoted words stand in a text, and which of them differ."""

import re
from dataclasses import dataclass

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from auditor.text.cues import Range
from auditor.text.language import PAUSE, QUESTION, tokens

_QUOTED = re.compile(
    r'"([^"\n]{2,400})"|“([^”\n]{2,400})”|«([^»\n]{2,400})»|「([^」\n]{2,400})」|„([^“”\n]{2,400})[“”]'
)


@dataclass(frozen=True)
class Alignment:
    score: float  # 0 to 100: how much of the quote is there
    place: Range  # in the text
    changed: list[Range]  # words of the quote that the text lacks
    missed: list[Range]  # words of the text, within `place`, that the quote lacks


def quotations(text: str) -> list[Range]:
    """What stands between quotation marks."""
    return [match.span(match.lastindex or 0) for match in _QUOTED.finditer(text)]


def align(quote: str, text: str) -> Alignment | None:
    """Word by word, so that case, punctuation and contractions make no difference and any changed digit does."""
    mine, theirs = _words(quote), _words(text)
    if not mine or not theirs:
        return None
    wanted, there = [word for word, _ in mine], [word for word, _ in theirs]
    # rapidfuzz aligns the shorter of the two within the longer, which would let "yes" vouch for a long quote.
    window = fuzz.partial_ratio_alignment(wanted, there) if len(there) > len(wanted) else None
    first, last = (max(window.dest_start - 2, 0), window.dest_end + 2) if window else (0, len(there))
    blocks = Indel.opcodes(wanted, there[first:last]).as_matching_blocks()
    kept = {block.a + step for block in blocks for step in range(block.size)}
    met = sorted(first + block.b + step for block in blocks for step in range(block.size))
    if not met:
        return None
    return Alignment(
        score=100 * len(kept) / len(wanted),
        place=(theirs[met[0]][1][0], theirs[met[-1]][1][1]),
        changed=[place for index, (_, place) in enumerate(mine) if index not in kept],
        missed=[theirs[index][1] for index in range(met[0], met[-1]) if index not in met],
    )


def _words(text: str) -> list[tuple[str, Range]]:
    words = ((word, start, end) for word, start, end in tokens(text) if word not in (PAUSE, QUESTION))
    return [(re.sub(r"\D", "", text[a:b]) if word == "#" else word, (a, b)) for word, a, b in words]
