"""Masks personal details before they are sent, and keeps the way back to the original text."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

# Tool data is JSON, where a line break is spelled \n and so ends in a letter.
_AFTER_ESCAPE = r"(?<=\\[nrt])"
_NOT_ESCAPE = r"(?!(?<=\\)[nrt])"
_SPACED_LETTER = r"[^\W\d_\u2e80-\ua4cf]"  # Chinese and Japanese put no space around a name
_WORD = r"[^\W\u2e80-\ua4cf]"
_GAP = r"[ \u00a0\u202f.\-\u2010-\u2013]"

_EMAIL = (
    rf"(?:{_AFTER_ESCAPE}|(?<!{_WORD})){_NOT_ESCAPE}{_WORD}(?:{_WORD}|[.%+'-]){{0,63}}"
    rf"(?:@|%40|\\u0040)(?:(?:{_WORD}|-){{1,63}}\.){{1,8}}{_SPACED_LETTER}{{2,24}}"
)
_CARD = rf"\d{{4}}(?:{_GAP}\d{{4}}){{3}}(?:{_GAP}\d{{3}}(?!\d|/))?|\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}|\d{{13,19}}"
_PHONE = "|".join(
    (
        rf"\+[1-9](?:(?:{_GAP}|\(|\)){{0,2}}\d){{7,14}}",
        rf"(?:[178]{_GAP}?)?\(\d{{3,5}}\){_GAP}?\d{{1,4}}(?:{_GAP}?\d{{2,4}}){{1,2}}",
        rf"(?:1{_GAP})?\d{{3}}{_GAP}\d{{3,4}}{_GAP}\d{{4}}",
        rf"(?:[78]{_GAP}?)?\d{{3}}{_GAP}\d{{3}}{_GAP}\d\d{_GAP}\d\d",
        rf"(?!\d\d[.-]\d\d[.-]\d{{4}})0[1-9](?:{_GAP}?\d){{8,10}}",
        r"\d{10,11}",
    )
)
_NUMBER_START = rf"(?:{_AFTER_ESCAPE}|(?<![0-9A-Za-z$€£¥₽]))(?<!\d[.,])"
_PLACEHOLDER = re.compile(r"\[(?:EMAIL|CARD|PHONE|NAME)_\d+\]")


class Mask(NamedTuple):
    """Where one placeholder stands, in the original text and in the masked one."""

    start: int
    end: int
    shown_start: int
    shown_end: int


@dataclass(frozen=True)
class Masked:
    text: str
    masks: tuple[Mask, ...] = ()

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        """A range that cuts into a placeholder grows to hold all that it hides."""
        return self._carry(start, end, source=2, target=0)

    def to_shown(self, start: int, end: int) -> tuple[int, int]:
        return self._carry(start, end, source=0, target=2)

    def _carry(self, start: int, end: int, source: int, target: int) -> tuple[int, int]:
        if before := bisect_right(self.masks, start, key=lambda mask: mask[source]):
            mask = self.masks[before - 1]
            start = mask[target] if start < mask[source + 1] else start - mask[source + 1] + mask[target + 1]
        if before := bisect_left(self.masks, end, key=lambda mask: mask[source]):
            mask = self.masks[before - 1]
            end = mask[target + 1] + max(end - mask[source + 1], 0)
        return start, end


class Redactor:
    """One for each session. The same detail always gets the same placeholder, however it is spelled."""

    def __init__(self, names: Iterable[str] = (), *, enabled: bool = True) -> None:
        self.enabled = enabled
        spellings = _spellings(names) if enabled else []
        self._owners = {f"NAME{number}": owner for number, (_, owner) in enumerate(spellings)}
        groups = [
            f"(?P<EMAIL>{_EMAIL})",
            rf"{_NUMBER_START}(?:(?P<CARD>{_CARD})|(?P<PHONE>{_PHONE}))(?!\d)",
            *(f"(?P<NAME{number}>{pattern})" for number, (pattern, _) in enumerate(spellings)),
        ]
        self._pattern = "|".join(groups)
        self._placeholders: dict[tuple[str, str], str] = {}
        self._originals: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def mask(self, text: str) -> Masked:
        if not self.enabled:
            return Masked(text)
        masks: list[Mask] = []

        def replace(found: re.Match[str]) -> str:
            placeholder = self._placeholder(found.lastgroup or "", found[0])
            start = found.start() + (masks[-1].shown_end - masks[-1].end if masks else 0)
            masks.append(Mask(found.start(), found.end(), start, start + len(placeholder)))
            return placeholder

        return Masked(re.sub(self._pattern, replace, text), tuple(masks))

    def restore(self, text: str) -> str:
        """For the judge's own sentences. Quotes go back by position instead, to keep their exact spelling."""
        return _PLACEHOLDER.sub(lambda found: self._originals.get(found[0], found[0]), text)

    def _placeholder(self, group: str, written: str) -> str:
        digits = re.sub(r"\D", "", written)
        if group in self._owners:
            kind, same = "NAME", self._owners[group]
        else:
            kind, same = group, {"EMAIL": written.casefold(), "CARD": digits, "PHONE": digits[-10:]}[group]
        if (kind, same) not in self._placeholders:
            self._counts[kind] += 1
            placeholder = self._placeholders[kind, same] = f"[{kind}_{self._counts[kind]}]"
            self._originals[placeholder] = same if kind == "NAME" else written
        return self._placeholders[kind, same]


def _spellings(names: Iterable[str]) -> list[tuple[str, str]]:
    """(pattern, whose name it is): each whole name in any case, then its capitalised parts on their own."""
    people = sorted({" ".join(name.split()) for name in names} - {""}, key=lambda name: (-len(name), name))
    joint = r"(?:[\s_.+-]|\\n){0,3}"
    found = [(f"(?i:{joint.join(map(_written, name.split()))})", name) for name in people]
    parts = [(part, name) for name in people for part in name.split() if len(part) > 1 and part != name]
    uses = Counter(part for part, _ in parts)
    for part, name in parts:
        forms = dict.fromkeys((part[0].upper() + part[1:], part.upper()))
        found.append(("|".join(map(_written, forms)), name if uses[part] == 1 else part))
    return [(_whole_word(pattern, owner), owner) for pattern, owner in found]


def _written(word: str) -> str:
    """A word as it is, or as JSON escapes it."""
    return f"(?:{re.escape(word)}|{re.escape(json.dumps(word)[1:-1])})"


def _whole_word(pattern: str, name: str) -> str:
    if not re.match(_SPACED_LETTER, name):
        return pattern
    return rf"(?:{_AFTER_ESCAPE}|(?<!{_SPACED_LETTER})){_NOT_ESCAPE}(?:{pattern})(?!{_SPACED_LETTER})"
