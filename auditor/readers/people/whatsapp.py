"""What WhatsApp writes into an exported chat, beside what people said."""

import re

from auditor.readers.io.vocabulary import words

_MARK = "\u200e"  # an iPhone puts it before its own words, in any language
_OPENING_LINES = 3
_PLACEHOLDER = re.compile(r"<[^<>@/]{2,120}>|\S[^\n]{0,120}\.\w{3,4} \([^\W\d][^()\d]{2,30}\)")


def without_greeting(lines: list[str]) -> list[str]:
    """On an iPhone, the word on encryption and the making of a group stand under a speaker's or the group's name."""

    def is_greeting(line: str) -> bool:
        return line.startswith("[") and bool(words := line.partition(f": {_MARK}")[2]) and not re.search(r"\d", words)

    return ["" if is_greeting(line) else line for line in lines[:_OPENING_LINES]] + lines[_OPENING_LINES:]


def marked_as_media(lines: list[str]) -> set[int]:
    return {number for number, line in enumerate(lines) if line.startswith(f"{_MARK}[") and f": {_MARK}" in line}


def stands_for_media(text: str) -> bool:
    """Such as "<Media omitted>" or "IMG-1.jpg (file attached)", in any language."""
    return bool(_PLACEHOLDER.fullmatch(text)) or text.casefold().endswith(tuple(words()["media_omitted"]))
