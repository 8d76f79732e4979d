"""The languages that have a folder of cue words, and which of them a text is written in."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path
from string import ascii_letters

import pycld2

from auditor.model.resources import CUES
from auditor.text.memo import WordTable, remembered

_HAN = "\u3400-\u9fff"
HAN = re.compile(f"([{_HAN}])")
_WORD_END_OR_SIGN = r"(?:'[a-z]{1,2}\b)?|\d+(?:[.,]\d+)*|[,;:?!—–，；：？！。(（]|\s-\s"
_TOKEN = re.compile(rf"([{_HAN}]|[^\W\d_{_HAN}]+{_WORD_END_OR_SIGN})")
_ASCII_TOKEN = re.compile(rf"([a-z]+{_WORD_END_OR_SIGN})")  # finds the same in such a text, and sooner
_LETTER = re.compile(r"[^\W\d_]")
_SHORTEST_JUDGED, _LONGEST_TERSE, _LONGEST_SAMPLE = 20, 200, 2000  # characters

NUMBER, PAUSE, QUESTION = "#", ",", "?"
Token = tuple[str, int, int]


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    folder: Path
    letters: re.Pattern[str]
    stemmer: str | None
    taken_for: frozenset[str]  # the codes that the detector gives to terse text in this language
    stop: frozenset[str]
    abbreviations: frozenset[str]
    spellings: dict[str, list[str]]


@cache
def all_languages() -> tuple[Language, ...]:
    return tuple(_load(path) for path in sorted(CUES.glob("*/language.toml")))


def _load(path: Path) -> Language:
    data = tomllib.loads(path.read_text("utf-8"))
    return Language(
        code=path.parent.name,
        folder=path.parent,
        letters=re.compile(f"[{data['letters']}]"),
        stemmer=data.get("stemmer"),
        taken_for=frozenset(data.get("taken_for", "").split()),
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


@remembered(count=256, longest=20_000)  # the sessions of a batch often share a long system prompt
def is_understood(text: str) -> bool:
    """False for prose in a language that has no cue words. A text too short to tell is judged by its script."""
    known = languages_by_script(text)
    if not known:
        return not _LETTER.search(text)
    if len(text) < _SHORTEST_JUDGED:
        return True
    sample = " ".join(text[:_LONGEST_SAMPLE].split())
    if not sample.isprintable():  # it refuses control codes
        sample = "".join(filter(str.isprintable, sample))
    is_reliable, _, shares = pycld2.detect(sample, isPlainText=True)
    code = shares[0][1].partition("-")[0]
    if not is_reliable or any(code == language.code for language in known):
        return True
    return len(text) <= _LONGEST_TERSE and any(code in language.taken_for for language in known)
