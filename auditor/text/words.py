"""The words that say what a text is about, stemmed so that two wordings can be compared."""

import re
from functools import cache

import Stemmer

from auditor.text.language import Token, all_languages, languages_by_script, tokens
from auditor.text.memo import WordTable, remembered

_HAN_RUN = re.compile("[\u3400-\u9fff]+")
_IDENTIFIER_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_.\-/:]+")
STEM_LENGTH = 6  # stemmers leave derived forms apart ("inspect", "inspection"); a common head joins them


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(word for language in all_languages() for word in language.stop)


def stem(word: str) -> str:
    """Empty for a word that carries no subject."""
    return _STEMS[word]


def _stem(word: str) -> str:
    if len(word) < 2 or word in _stop_words() or not word.isalpha():
        return ""
    algorithm = next((language.stemmer for language in languages_by_script(word) if language.stemmer), None)
    # A stemmer must not be shared between threads, and is cheap to make.
    return str(Stemmer.Stemmer(algorithm, 0).stemWord(word) if algorithm else word)[:STEM_LENGTH]


_STEMS = WordTable(_stem)


def content_words(text: str) -> frozenset[str]:
    return frozenset(word for word, _ in placed_words(text, tokens(text)))


def placed_words(text: str, read: list[Token]) -> list[tuple[str, int]]:
    """Stems, and for Chinese, which has no spaces, each pair of adjacent characters; each with where it starts."""
    found = [(stemmed, start) for word, start, _ in read if (stemmed := _STEMS[word])]
    if not text.isascii():
        stop = _stop_words()
        for run in _HAN_RUN.finditer(text):
            pairs = ((text[at : at + 2], at) for at in range(run.start(), run.end() - 1))
            found += [(pair, at) for pair, at in pairs if pair not in stop and stop.isdisjoint(pair)]
    return found


@remembered(count=4096, longest=100)
def spaced(identifier: str) -> str:
    """`gmail.sendDraft` as `gmail send Draft`."""
    return _IDENTIFIER_BREAK.sub(" ", identifier)
