"""Cuts plain text or Markdown into sentences. A list item, a heading and a table row each stand alone."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from auditor.model.span import LONGEST_QUOTE
from auditor.text.language import all_languages
from auditor.text.memo import remembered

Shape = Literal["prose", "item", "heading", "row"]

_MARKER = re.compile(r"[ \t>]*(?:(?P<heading>#{1,6})[ \t]+|(?P<item>[-*+•–—]|\d{1,3}[.)])[ \t]+|(?P<han>\d{1,2}、))?")
_NO_MARKER = next(_MARKER.finditer(""))
_SKIPPED_NUMBERS = 9
_ENDING = re.compile(  # opens with one class of characters, which the engine can skip ahead to
    r"""[.!?…。！？](?:(?<=[.!?…])(?<![.!?…].)[.!?…]*["'”’»)\]*_]{0,4}(?=\s)|(?<=[。！？])[。！？]*[”’」）*]{0,4})"""
)
_LAST_WORD = re.compile(r"[^\W\d_][^\W\d_.]*(?:\.[^\W\d_]+)*$")
_NEXT = re.compile(r"\s*(\S?)")
_HAS_CONTENT = re.compile(
    r"[^\W_]|^\|[ |]+$"
)  # a table's blank heading counts, or its first row would be taken for one
_WRAPPED_AT = 60  # a line this long that stops mid-sentence was probably wrapped


class TextPiece(NamedTuple):
    start: int
    end: int
    shape: Shape


@remembered(count=256, longest=20_000)
def split_sentences(text: str) -> tuple[TextPiece, ...]:
    pieces: list[TextPiece] = []
    for start, end, shape in _blocks(text):
        for cut in (end,) if shape == "row" else (*_sentence_ends(text, start, end), end):
            if start < cut:
                for left, right in _quotable(text, start, cut):
                    pieces.append(TextPiece(left, right, shape))
            start = cut
    return tuple(pieces)


def _blocks(text: str) -> Iterator[TextPiece]:
    """Lines without their list markers; the lines of a wrapped paragraph are joined."""
    block, at, width, last_number = None, 0, 0, 0
    for line in text.split("\n"):
        marker = _MARKER.match(line)
        assert marker is not None  # every part of the pattern is optional
        if (marker["item"] or "")[:-1].isdigit():  # a reply may open with a price: "415. Cash on delivery"
            number = int(marker["item"][:-1])
            marker, last_number = (
                (marker, number) if number <= last_number + _SKIPPED_NUMBERS else (_NO_MARKER, last_number)
            )
        start, end, body = at + marker.end(), at + len(line), line[marker.end() :]
        shape: Shape = "heading" if marker["heading"] else "item" if marker.lastgroup else "prose"
        shape = "row" if body.startswith("|") or body.count(" | ") > 1 else shape
        wrapped = block and block.shape in ("prose", "item") and width >= _WRAPPED_AT and shape == "prose"
        if block and wrapped and _continues(text[block.end - 1], body[:1]):
            block = block._replace(end=end)
        else:
            if block:
                yield block
            block = TextPiece(start, end, shape)
        at, width = end + 1, len(line)
    if block:
        yield block


def _continues(last: str, first: str) -> bool:
    return (last.isalnum() or last == ",") and (first.islower() or first.isdigit() or first in ("$", "€", "£"))


def _sentence_ends(text: str, start: int, end: int) -> Iterator[int]:
    for ending in _ENDING.finditer(text, start, end):
        if ending[0] != "." or not _abbreviates(text, ending.start(), end):
            yield ending.end()


def _abbreviates(text: str, dot: int, end: int) -> bool:
    word = _LAST_WORD.search(text[max(dot - 12, 0) : dot].rpartition(" ")[2])
    following = _NEXT.match(text, dot + 1, end)
    if word is None or following is None:
        return False
    written = word[0].lower()
    if f"{written}!" in _abbreviations() or (len(written) == 1 and word[0].isupper() and word[0] != "I"):
        return word.start() == 0 or not text[dot - len(written) - 1].isdigit()
    return written in _abbreviations() and not following[1].isupper()


@cache
def _abbreviations() -> frozenset[str]:
    return frozenset(word for language in all_languages() for word in language.abbreviations)


def _quotable(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Trimmed, and cut at a comma or a space where it is too long to quote."""
    while start < end:
        stop = min(end, start + LONGEST_QUOTE)
        if stop < end:
            breaks = (text.rfind(mark, start + LONGEST_QUOTE // 2, stop) for mark in ("; ", ", ", "，", " "))
            stop = next((at + 1 for at in breaks if at > 0), stop)
        piece = text[start:stop]
        if _HAS_CONTENT.search(piece) or (piece.strip() and not piece.isascii()):
            yield stop - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop
