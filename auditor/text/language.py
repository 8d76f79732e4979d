"""The languages that have a folder of cue words, and which of them a text is written in."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from auditor.resources import CUES

_HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_HAN}]|[^\W\d_{_HAN}]+(?:['’][a-z]{{1,2}}\b)?|\d+(?:[.,]\d+)*|[,;:?!—–，；：？！。(（]|\s-\s")
_LETTER = re.compile(r"[^\W\d_]")
_NOT_PROSE = re.compile(r"\S*[@/_\d]\S*|`[^`\n]*`")
_SHORTEST_JUDGED = 8  # words; a shorter text says too little about its language
_LEAST_COMMON_SHARE = 0.07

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
    return [language for language in all_languages() if language.letters.search(text)]


@cache
def _spellings() -> dict[str, list[str]]:
    marks = dict.fromkeys(",;:!—–，；：！。(（", [PAUSE]) | {"-": [PAUSE], "？": [QUESTION]}  # noqa: RUF024
    return marks | {written: meant for language in all_languages() for written, meant in language.spellings.items()}


def tokens(text: str) -> list[Token]:
    """Lower-case words with their offsets. Contractions are spelled out; a Chinese character is a word."""
    lowered = text.lower()
    if len(lowered) != len(text):
        lowered = "".join(letter.lower()[0] for letter in text)
    spellings = _spellings()
    found: list[Token] = []
    for match in _TOKEN.finditer(lowered.replace("ё", "е").replace("’", "'")):
        word, (start, end) = match[0].strip(), match.span()
        if word in spellings:
            found += [(part, start, end) for part in spellings[word]]
        elif word[0].isdigit():
            found.append((NUMBER, start, end))
        elif "'" in word:
            head, _, tail = word.partition("'")
            found += [(part, start, end) for part in (head, *spellings.get(f"'{tail}", [f"'{tail}"]))]
        else:
            found.append((word, start, end))
    return found


def is_understood(text: str) -> bool:
    """False for prose in a language that has no cue words."""
    words = [word for word in text.lower().split() if not _NOT_PROSE.fullmatch(word[:80])]
    prose = " ".join(words)
    known = [lang for lang in languages_by_script(prose) if not _has_foreign_letters(prose, lang)]
    if not known:
        return not _LETTER.search(prose)
    if not prose.isascii():
        letters = _LETTER.findall(prose)
        if sum(any(lang.letters.match(letter) for lang in known) for letter in letters) < 0.7 * len(letters):
            return False
    lower_case = sum(word.islower() for word in text.split())  # names and table headings belong to no language
    if lower_case < _SHORTEST_JUDGED or any(not language.common for language in known):
        return True
    common = sum(word in language.common for word, _, _ in tokens(prose) for language in known)
    return common >= _LEAST_COMMON_SHARE * lower_case


def _has_foreign_letters(text: str, language: Language) -> bool:
    return language.foreign_letters is not None and len(language.foreign_letters.findall(text)) > 0.02 * len(text)
