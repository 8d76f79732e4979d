"""Tokens, as a server counted them or as we estimate them."""

import re
from dataclasses import dataclass

# Short runs of letters, digits or marks each count as a token, and so does any other character.
_TOKEN = re.compile(r"[A-Za-z]{1,6}|[0-9]{1,3}|[\u0400-\u04ff]{1,3}|[!-/:-@\[-`{-~]{1,2}|\s{2,8}|[^ ]")
# What even the thriftiest tokenizer spends a token on: a word, three digits, two or three Chinese characters, or
# the marks that end a word.
_SUREST_TOKEN = re.compile(
    r"[A-Za-z]{1,16}|\d{1,3}|[\u2e80-\ud7af]{1,3}|[^\W\d_]{1,8}|(?<=\w)(?:[^\w\s]+\s|[，。；：？！、])"
)


@dataclass(frozen=True)
class TokenCount:
    input: int = 0  # all of it, cached or not
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


def count_tokens(text: str) -> int:
    """An approximation that errs on the high side for prose. The real tokenizers are not available offline."""
    return _TOKEN.subn("", text)[1]


def fewest_tokens(text: str) -> int:
    """A count that a server which read the whole text does not go under."""
    return _SUREST_TOKEN.subn("", text)[1]
