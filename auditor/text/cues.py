"""Finds the phrases listed under rubrics/cues in a text: every class of phrase in one pass, in linear time.

A file gives `[cues]`, lists of patterns by name, and `[words]`, lists of words that patterns share. In a pattern:

    (a|b c)  either            [a|b c]  either, or nothing        @name  a word of that list
    pay*     starts so         *ed      ends so                   #      a number
    ^  $     start, end        _        any one word              ,      a comma, colon, dash or bracket
    ..       up to 4 words     ...      up to 10 words or commas
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from auditor.text.language import PAUSE, QUESTION, Language, Token, languages_by_script, tokens

Range = tuple[int, int]
Hits = dict[str, list[Range]]

_HAN = "\u3400-\u9fff"
_PIECE = re.compile(r"\(([^)]*)\)|\[([^\]]*)\]|([^\s(\[]+)")
_WORD = re.compile(rf"[{_HAN}]|[^\s{_HAN}]+")
_SHORT_GAP = 4
_GAPS = {"..": _SHORT_GAP, "...": 10}
_START, _END, _ANY = "^", "$", "_"
_NOT_WORDS = frozenset((PAUSE, QUESTION, _START, _END))
_OWN_SYNTAX = frozenset(("language", "numbers", "dates"))  # files that hold tables for other parsers

_Slot = tuple[str, ...]  # one word of a pattern: any of these keys


class _Node:
    __slots__ = ("gaps", "names", "slots", "steps")

    def __init__(self) -> None:
        self.slots: dict[_Slot, _Node] = {}
        self.gaps: dict[int, _Node] = {}
        self.names: tuple[str, ...] = ()
        self.steps: dict[frozenset[str], list[_Node]] = {}

    def step(self, keys: frozenset[str]) -> list["_Node"]:
        nodes = self.steps[keys] = [node for slot, node in self.slots.items() if not keys.isdisjoint(slot)]
        return nodes


class Phrasebook:
    """The patterns of one language, as a tree of words."""

    def __init__(self, cues: dict[str, list[str]], words: dict[str, str]) -> None:
        self._root = _Node()
        self._known: set[str] = set()
        self._lists: dict[str, list[str]] = {}
        self._keys = lru_cache(maxsize=50_000)(self._keys_of)
        for name, members in words.items():
            for member in members.split():
                self._lists.setdefault(member, []).append(f"@{name}")
        for name, patterns in cues.items():
            for pattern in patterns:
                for slots in _expand(pattern):
                    self._add(name, slots)

    def _add(self, name: str, slots: list[_Slot]) -> None:
        node = self._root
        for slot in slots:
            if gap := _GAPS.get(slot[0]):
                node = node.gaps.get(gap) or node.gaps.setdefault(gap, _Node())
            elif (child := node.slots.get(slot)) is not None:
                node = child
            else:
                self._known.update(slot)
                node = node.slots.setdefault(slot, _Node())
        if name not in node.names:
            node.names += (name,)

    def _keys_of(self, word: str) -> frozenset[str]:
        """Everything that a pattern may call this word."""
        forms = [word, *(f"{word[:size]}*" for size in range(2, min(len(word), 20) + 1))]
        forms += [f"*{word[-size:]}" for size in range(2, min(len(word) - 1, 6))]
        keys = [form for form in forms if form in self._known]
        keys += [name for form in forms for name in self._lists.get(form, ())]
        return frozenset(keys if word in _NOT_WORDS else [*keys, _ANY])

    def scan(self, words: list[Token], hits: Hits) -> None:
        root, keys_of = self._root, self._keys
        adjacent: list[tuple[_Node, int]] = []  # matches in progress, each with where it began
        waiting: list[tuple[_Node, int, int, bool]] = []  # those in a gap: also its last word, and if a comma ends it
        for index, (word, start, end) in enumerate(words):
            keys, states, adjacent = keys_of(word), adjacent, []
            states.append((root, start))
            if waiting:
                states += [(node, began) for node, began, _, _ in waiting]
                waiting = [state for state in waiting if state[2] > index and not (state[3] and word == PAUSE)]
            for node, began in states:
                reached = node.steps.get(keys)
                for child in node.step(keys) if reached is None else reached:
                    for name in child.names:
                        if name in hits:
                            hits[name].append((began, end))
                        else:
                            hits[name] = [(began, end)]
                    if child.slots:
                        adjacent.append((child, began))
                    if child.gaps:
                        waiting += [
                            (after, began, index + 1 + gap, gap == _SHORT_GAP) for gap, after in child.gaps.items()
                        ]


def _expand(pattern: str) -> Iterator[list[_Slot]]:
    choices: list[list[list[_Slot]]] = []
    for required, optional, plain in _PIECE.findall(pattern):
        options = [_WORD.findall(option) for option in (required or optional or plain).split("|")]
        single = tuple(option[0] for option in options if len(option) == 1 and option[0] not in _GAPS)
        longer = [[(word,) for word in option] for option in options if len(option) != 1 or option[0] in _GAPS]
        choices.append([*([[single]] if single else []), *longer, *([[]] if optional else [])])
    for chosen in product(*choices):
        yield [slot for part in chosen for slot in part]


@cache
def phrasebook(language: Language) -> Phrasebook:
    cues: dict[str, list[str]] = {}
    words: dict[str, str] = {}
    for path in sorted(language.folder.glob("*.toml")):
        if path.stem not in _OWN_SYNTAX:
            data = tomllib.loads(path.read_text("utf-8"))
            words |= data.get("words", {})
            for name, patterns in data.get("cues", {}).items():
                cues.setdefault(name, []).extend(patterns)
    return Phrasebook(cues, words)


def find_cues(text: str, read: list[Token] | None = None) -> Hits:
    """Where each class of phrase occurs, in the order in which the matches end. `read` is the text's tokens."""
    words = tokens(text) if read is None else list(read)
    while words and words[-1][0] == PAUSE:
        words.pop()
    hits: Hits = {}
    if words:
        first, last = words[0][1], words[-1][2]
        for language in languages_by_script(text):
            phrasebook(language).scan([(_START, first, first), *words, (_END, last, last)], hits)
    return hits
