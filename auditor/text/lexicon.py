"""The words for numbers and dates, and a text cut into tokens that can be looked up in them.

A language is a folder with `numbers.toml` and `dates.toml`. The first line of `numbers.toml` names its script, and
the rest is read only once that script turns up. A top-level list is a set of phrases; a table maps a meaning to its
phrases. Phrases are separated by `|`, and `{a,b}` or `{name}` from `[endings]` spells out inflections.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from auditor.model.resources import CUES
from auditor.text.language import cut_up
from auditor.text.memo import WordTable, remembered
from auditor.text.units import SYMBOLS

Hit = tuple[str, int]  # a phrase's meaning, and the token index at its far side
_Index = dict[str, list[tuple[list[str], str]]]

LONGEST_REMEMBERED = 2000
_PADDING = 8  # lets a reader look a few tokens past either end without a bounds check
_LONGEST_WORD = 400
_UNSPACED_FROM = "\u2e80"
_DIGITS = r"[0-9]{1,3}(?: [0-9]{3}){1,4}(?![0-9:])(?:[.,][0-9]++)?|[0-9]++(?>(?:[.,'][0-9]++)*)"
_TOKEN = re.compile(rf"([a-z\u00df-\u00f6\u00f8-\u052f]++|{_DIGITS}|\S)")
_WORD = re.compile(r"[a-z\u00df-\u00f6\u00f8-\u052f]++|[^\x00-\x7f]")
_DIGIT = re.compile("[0-9]")
_LONGEST_SERIES = 30  # more bare numbers in a row are a dump of data, and state nothing
_SERIES = re.compile(rf"[0-9](?<![0-9]{{2}})[0-9]*+(?>(?:[ ,;:/.-]{{1,2}}+[0-9]++){{{_LONGEST_SERIES},}})")
_BRACES = re.compile(r"\{([^}]*)\}")
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) != "，"} | str.maketrans(
    "\u00a0\u2002\u2003\u2007\u2008\u2009\u200a\u202f\u3000\u2010\u2011\u2012–−’ʼёЁİ￥", "         -----''ееi¥"
)
_NOT_PLAIN = re.compile("[" + "".join(map(chr, _PLAIN)) + "]")


def fold(text: str) -> str:
    """Lower case with plain digits, spaces and dashes, character for character, so that offsets still hold."""
    if not text.isascii() and _NOT_PLAIN.search(text):
        text = text.translate(_PLAIN)
    return text.lower()


def is_unspaced(word: str) -> bool:
    return word >= _UNSPACED_FROM and word.isalpha()


def _script_of(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""


_SCRIPT_OF = WordTable(_script_of)


@cache
def _scripts() -> dict[str, str]:
    found = {}
    for path in sorted(CUES.glob("*/numbers.toml")):
        with path.open(encoding="utf-8") as file:
            found[path.parent.name] = tomllib.loads(file.readline()).get("script", "LATIN")
    return found


def _spell_out(phrase: str, endings: dict[str, str]) -> Iterator[str]:
    if "{" not in phrase or not (braces := _BRACES.search(phrase)):
        yield phrase
        return
    for ending in endings.get(braces[1], braces[1]).split(","):
        yield from _spell_out(phrase[: braces.start()] + ending + phrase[braces.end() :], endings)


@cache
def _read(language: str) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name in ("numbers.toml", "dates.toml"):
        if (path := CUES / language / name).is_file():
            data |= tomllib.loads(path.read_text("utf-8"))
    return data


@cache
def _phrases(language: str, table: str) -> list[tuple[list[str], str]]:
    data = _read(language) if language else SYMBOLS
    entries = data.get(table, {})
    meanings = entries.items() if isinstance(entries, dict) else [("", "|".join(entries))]
    return [
        (_TOKEN.findall(spelling), meaning)
        for meaning, phrases in meanings
        for phrase in fold(phrases).replace("\n", "|").split("|")
        for spelling in _spell_out(phrase.strip(), data.get("endings", {}))
        if spelling
    ]


class _Tables(dict[str, _Index]):
    """Phrases by their first or last token, longest first. A table is built when it is first asked for.

    "month weekday" is those two tables as one.
    """

    def __init__(self, languages: tuple[str, ...], edge: int) -> None:
        self._languages, self._edge = languages, edge

    def __missing__(self, table: str) -> _Index:
        index: _Index = {}
        phrases = [
            phrase
            for name in table.split()
            for language in (*self._languages, "")
            for phrase in _phrases(language, name)
        ]
        for phrase in sorted(phrases, key=lambda phrase: -len(phrase[0])):
            index.setdefault(phrase[0][self._edge], []).append(phrase)
        self[table] = index
        return index


class Lexicon:
    """The languages of one text, together."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        self.by_first, self.by_last = _Tables(languages, 0), _Tables(languages, -1)
        self._settings = [_read(language).get("settings", {}) for language in languages]
        self.decimal_comma = any(settings.get("decimal_comma") for settings in self._settings)
        self.day_first = any(settings.get("day_first") for settings in self._settings)
        self.plural_endings = self._endings("plural_endings")
        self.adjective_endings = self._endings("adjective_endings")
        self._openers: dict[tuple[str, ...], frozenset[str]] = {}
        self._stemmers = {_scripts()[name]: _read(name).get("settings", {}).get("stemmer") for name in languages}

    def _endings(self, name: str) -> tuple[str, ...]:
        return tuple(ending for settings in self._settings for ending in settings.get(name, ()))

    def openers(self, tables: tuple[str, ...]) -> frozenset[str]:
        """The tokens that a phrase of these tables can start with."""
        if tables not in self._openers:
            self._openers[tables] = frozenset(word for table in tables for word in self.by_first[table])
        return self._openers[tables]

    def stem(self, word: str) -> str:
        algorithm = self._stemmers.get(_SCRIPT_OF[word[0]])
        return _stem(algorithm, word[:_LONGEST_WORD]) if algorithm else word


@lru_cache(maxsize=4096)
def _stem(algorithm: str, word: str) -> str:
    import Stemmer  # type: ignore[import-not-found,unused-ignore]

    # A stemmer must not be shared between threads, and making one costs less than a lock.
    return str(Stemmer.Stemmer(algorithm, 0).stemWord(word))


@lru_cache(maxsize=64)
def _lexicon(scripts: frozenset[str]) -> Lexicon:
    names = [name for name, script in _scripts().items() if script in scripts]
    # Latin letters turn up in every language, so where two languages share a phrase the other one decides.
    return Lexicon(tuple(sorted(names, key=lambda name: _scripts()[name] == "LATIN")))


_LATIN = frozenset({"LATIN"})


def lexicon_for(folded: str) -> Lexicon:
    return _lexicon(_LATIN if folded.isascii() else frozenset(map(_SCRIPT_OF.__getitem__, set(folded))))


class LexedText:
    """A text as digit groups, words, single Chinese characters and signs. `words` ends in empty padding."""

    def __init__(self, text: str) -> None:
        self.text, self.folded = text, fold(text)
        self._has_digit = _DIGIT.search(self.folded) is not None
        if self._has_digit and len(text) > 2 * _LONGEST_SERIES and _SERIES.search(self.folded):
            self.folded = _SERIES.sub(lambda series: " " * len(series[0]), self.folded)
            self._has_digit = _DIGIT.search(self.folded) is not None
        self.lexicon = lexicon_for(self.folded)
        self._by_first, self._by_last = self.lexicon.by_first, self.lexicon.by_last
        self._undivided = [] if self._has_digit else _WORD.findall(self.folded)
        self.words: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []

    def places(self, tables: tuple[str, ...]) -> list[int]:
        """The tokens that are digits or may open a phrase of these tables. With none, the text is never cut up."""
        openers = self.lexicon.openers(tables)
        if not self._has_digit and openers.isdisjoint(self._undivided):
            return []
        if not self.words:
            words, starts, ends = cut_up(self.folded, _TOKEN)
            self.words, self.starts, self.ends = (
                words + [""] * _PADDING,
                starts + [-2] * _PADDING,
                ends + [-1] * _PADDING,
            )
        return [index for index, word in enumerate(self.words) if word in openers or "0" <= word < ":"]

    def may_have(self, table: str) -> bool:
        """Whether its languages have any such phrase."""
        return bool(self._by_first[table])

    def at(self, table: str, index: int) -> Hit | None:
        """The longest phrase of the table that starts at this token, and the index after it."""
        phrases, word = self._by_first[table], self.words[index]
        if word in phrases:
            for phrase, meaning in phrases[word]:
                if len(phrase) == 1 or self.words[index : index + len(phrase)] == phrase:
                    return meaning, index + len(phrase)
        return None

    def before(self, table: str, index: int) -> Hit | None:
        """The longest phrase of the table that ends just before this token, and the index of its start."""
        phrases, word = self._by_last[table], self.words[index - 1]
        if word in phrases:
            for phrase, meaning in phrases[word]:
                if len(phrase) <= index and self.words[index - len(phrase) : index] == phrase:
                    return meaning, index - len(phrase)
        return None

    def skip(self, table: str, index: int) -> int:
        return hit[1] if (hit := self.at(table, index)) else index

    def is_digits(self, index: int) -> bool:
        return "0" <= self.words[index] < ":"

    def touches(self, index: int) -> bool:
        """No space stands between this token and the one before."""
        return self.starts[index] == self.ends[index - 1]

    def is_capitalised(self, index: int) -> bool:
        return self.starts[index] >= 0 and self.text[self.starts[index]].isupper()

    def starts_line(self, index: int) -> bool:
        return index == 0 or "\n" in self.text[self.ends[index - 1] : self.starts[index]]


@remembered(count=4, longest=LONGEST_REMEMBERED)
def tokens_of(text: str) -> LexedText:
    """Dates and figures are read from one text in turn, and share its tokens."""
    return LexedText(text)
