"""The languages that have a folder of cue words, and which of them a text is written in."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path
from string import ascii_letters

from auditor.model.resources import CUES
from auditor.text.memo import WordTable

_HAN = "\u3400-\u9fff"
HAN = re.compile(f"([{_HAN}])")
_WORD_END_OR_SIGN = r"(?:'[a-z]{1,2}\b)?|\d+(?:[.,]\d+)*|[,;:?!—–，；：？！。(（]|\s-\s"
_TOKEN = re.compile(rf"([{_HAN}]|[^\W\d_{_HAN}]+{_WORD_END_OR_SIGN})")
_ASCII_TOKEN = re.compile(rf"([a-z]+{_WORD_END_OR_SIGN})")  # finds the same in such a text, and sooner
_LETTER = re.compile(r"[^\W\d_]")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[^\W\d_A-ZА-Я]{2,30}[.,;:?!]?(?!\S)")
_SHORTEST_JUDGED = 8  # words; a shorter text says too little about its language
_LEAST_COMMON_SHARE = 0.07
_LEAST_KNOWN_LETTERS = 0.7

NUMBER, PAUSE, QUESTION = "#", ",", "?"
Token = tuple[str, int, int]


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    folder: Path
    letters: re.Pattern[str]
    foreign_letters: re.Pattern[str] | None  # letters of a neighbouring language that shares the script
    stemmer: str | None
    common: frozenset[str]  # frequent here and rare in other languages of the script
    stop: frozenset[str]
    abbreviations: frozenset[str]
    spellings: dict[str, list[str]]


@cache
def all_languages() -> tuple[Language, ...]:
    return tuple(_load(path) for path in sorted(CUES.glob("*/language.toml")))


def _load(path: Path) -> Language:
    data = tomllib.loads(path.read_text("utf-8"))
    foreign = data.get("foreign_letters")
    return Language(
        code=path.parent.name,
        folder=path.parent,
        letters=re.compile(f"[{data['letters']}]"),
        foreign_letters=re.compile(f"[{foreign}]") if foreign else None,
        stemmer=data.get("stemmer"),
        common=frozenset(data.get("common", "").split()),
        stop=frozenset(data.get("stop", "").split()),
        abbreviations=frozenset(data.get("abbreviations", "").split()),
        spellings={written: meant.split() for written, meant in data.get("spellings", {}).items()},
    )


def languages_by_script(text: str) -> list[Language]:
    possible = _ascii_languages() if text.isascii() else all_languages()
    return [language for language in possible if language.letters.search(text)]


@cache
def _ascii_languages() -> tuple[Language, ...]:
    return tuple(language for language in all_languages() if language.letters.search(ascii_letters))


@cache
def _spellings() -> dict[str, list[str]]:
    marks = dict.fromkeys(",;:!—–，；：！。(（", [PAUSE]) | {"-": [PAUSE], "？": [QUESTION]}  # noqa: RUF024
    return marks | {written: meant for language in all_languages() for written, meant in language.spellings.items()}


def tokens(text: str) -> list[Token]:
    """Lower-case words with their offsets. Contractions are spelled out; a Chinese character is a word."""
    lowered = text.lower()
    if len(lowered) != len(text):
        lowered = "".join(letter.lower()[0] for letter in text)
    lowered = lowered.replace("ё", "е").replace("’", "'")
    written, starts, ends = cut_up(lowered, _ASCII_TOKEN if lowered.isascii() else _TOKEN)
    placed = zip(written, starts, ends, strict=True)
    return [(word, start, end) for each, start, end in placed for word in _SPELLED_OUT[each]]


def cut_up(text: str, pattern: re.Pattern[str]) -> tuple[list[str], list[int], list[int]]:
    """What a pattern that is all one group matches, with the starts and the ends."""
    pieces = pattern.split(text)
    edges = list(accumulate(map(len, pieces)))
    return pieces[1::2], edges[:-1:2], edges[1::2]


def _spelled_out(written: str) -> tuple[str, ...]:
    spellings, word = _spellings(), written.strip()
    if word in spellings:
        return tuple(spellings[word])
    if word[0].isdigit():
        return (NUMBER,)
    head, mark, tail = word.partition("'")
    return (head, *spellings.get(mark + tail, [mark + tail])) if mark else (word,)


_SPELLED_OUT = WordTable(_spelled_out)


def is_understood(text: str, read: Iterable[Token] | None = None) -> bool:
    """False for prose in a language that has no cue words. `read` is the text's tokens."""
    known = [language for language in languages_by_script(text) if not _has_foreign_letters(text, language)]
    if not known:
        return not _LETTER.search(text)
    if not text.isascii():
        letters = len(_LETTER.findall(text))
        if sum(len(language.letters.findall(text)) for language in known) < _LEAST_KNOWN_LETTERS * letters:
            return False
    if not all(language.common for language in known):
        return True
    common, surely_enough = 0, _LEAST_COMMON_SHARE * len(text.split())
    for word, _, _ in tokens(text) if read is None else read:
        for language in known:
            common += word in language.common
        if common >= surely_enough:
            return True
    prose = len(_LOWER_CASE_WORD.findall(text))  # names, codes and table headings belong to no language
    return prose < _SHORTEST_JUDGED or common >= _LEAST_COMMON_SHARE * prose


def _has_foreign_letters(text: str, language: Language) -> bool:
    return language.foreign_letters is not None and len(language.foreign_letters.findall(text)) > 0.02 * len(text)
