"""Finds the phrases listed under rubrics/cues in a text: every class of phrase in one pass, in linear time.

A file gives `[cues]`, lists of patterns by name, and `[words]`, lists of words that patterns share. In a pattern:

    (a|b c)  either            [a|b c]  either, or nothing        @name  a word of that list
    pay*     starts so         *ed      ends so                   #      a number
    ^  $     start, end        _        any one word              ,      a comma, colon, dash or bracket
    ..       up to 4 words     ...      up to 10 words or commas
"""

import re
import threading
import tomllib
from functools import cache, lru_cache

from auditor.text.language import PAUSE, QUESTION, Language, Token, languages_by_script, tokens

Range = tuple[int, int]
Hits = dict[str, list[Range]]

_HAN = "\u3400-\u9fff"
_PIECE = re.compile(r"\([^)]*\)|\[[^\]]*\]|[^\s(\[]+")
_WORD = re.compile(rf"[{_HAN}]|[^\s{_HAN}()\[\]|]+")
_GROWING = threading.Lock()
_SHORT_GAP = 4
_GAPS = {"..": _SHORT_GAP, "...": 10}
_START, _END, _ANY = "^", "$", "_"
_NOT_WORDS = frozenset((PAUSE, QUESTION, _START, _END))
_OWN_SYNTAX = frozenset(("language", "numbers", "dates"))  # files that hold tables for other parsers

_Slot = tuple[str, ...]  # one word of a pattern: any of these keys
_Rest = tuple[_Slot | str, ...]  # what is left of a pattern: slots, and pieces that are not parsed yet


class _Node:
    """A place in the tree of patterns. Its branches grow when a text first gets there, to keep start-up short."""

    __slots__ = ("_by_key", "_gaps", "_names", "_rests", "_steps", "opens")

    def __init__(self, rests: list[tuple[str, _Rest]] | None = None) -> None:
        self._rests = rests or []
        self._by_key: dict[str, list[_Node]] = {}
        self._gaps: dict[int, _Node] = {}
        self._names: dict[str, None] = {}
        self._steps: dict[frozenset[str], _Step] = {}
        self.opens: frozenset[str] = frozenset()  # every key that leads on from here

    def grown(self) -> "_Node":
        slots: dict[_Slot, _Node] = {}
        while self._rests:
            name, rest = self._rests.pop()
            if not rest:
                self._names[name] = None
            elif isinstance(rest[0], str):
                self._rests += [(name, choice + rest[1:]) for choice in _choices(rest[0])]
            elif gap := _GAPS.get(rest[0][0]):
                self._gaps.setdefault(gap, _Node())._rests.append((name, rest[1:]))
            else:
                (slots.get(rest[0]) or slots.setdefault(rest[0], _Node()))._rests.append((name, rest[1:]))
        if slots:
            for slot, child in slots.items():
                for key in slot:
                    self._by_key.setdefault(key, []).append(child)
            self.opens = frozenset(self._by_key)
        return self

    def step(self, keys: frozenset[str]) -> "_Step":
        """What a word completes, where it leads, and the gaps that it opens."""
        if step := self._steps.get(keys):
            return step
        with _GROWING:
            reached = dict.fromkeys(child.grown() for key in sorted(keys) for child in self._by_key.get(key, ()))
            step = self._steps[keys] = (
                tuple(dict.fromkeys(name for child in reached for name in child._names)),
                tuple(child for child in reached if child.opens),
                tuple((after.grown(), gap) for child in reached for gap, after in child._gaps.items()),
            )
        return step


_Step = tuple[tuple[str, ...], tuple[_Node, ...], tuple[tuple[_Node, int], ...]]


class Phrasebook:
    """The patterns of one language, as a tree of words."""

    def __init__(self, cues: dict[str, list[str]], words: dict[str, str]) -> None:
        self._root = _Node([(name, tuple(_PIECE.findall(p))) for name, listed in cues.items() for p in listed]).grown()
        self._known = set(_WORD.findall(" ".join(p for patterns in cues.values() for p in patterns)))
        self._lists: dict[str, list[str]] = {}
        self._keys = lru_cache(maxsize=50_000)(self._keys_of)
        for name, members in words.items():
            for member in members.split():
                self._lists.setdefault(member, []).append(f"@{name}")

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
                if keys.isdisjoint(node.opens):
                    continue
                names, children, gaps = node.step(keys)
                for name in names:
                    if name in hits:
                        hits[name].append((began, end))
                    else:
                        hits[name] = [(began, end)]
                for child in children:
                    adjacent.append((child, began))
                for after, gap in gaps:
                    waiting.append((after, began, index + 1 + gap, gap == _SHORT_GAP))


@cache
def _choices(piece: str) -> list[tuple[_Slot, ...]]:
    """The runs of slots that one piece of a pattern stands for. Single words share a slot."""
    options = [_WORD.findall(option) for option in piece.split("|")]
    single = tuple(option[0] for option in options if len(option) == 1 and option[0] not in _GAPS)
    longer = [tuple((word,) for word in option) for option in options if len(option) != 1 or option[0] in _GAPS]
    return [*([(single,)] if single else []), *longer, *([()] if piece.startswith("[") else [])]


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
