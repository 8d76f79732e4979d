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
from functools import cache
from itertools import chain
from sys import intern

from auditor.text.language import HAN, PAUSE, QUESTION, Language, Token, languages_by_script, tokens
from auditor.text.memo import WordTable

Range = tuple[int, int]
Hits = dict[str, list[Range]]

_PIECE = re.compile(r"\([^)]*\)|\[[^\]]*\]|[^\s(\[]+")
_GROWING = threading.Lock()
_SHORT_GAP = 4
_GAPS = {"..": _SHORT_GAP, "...": 10}
_START, _END, _ANY = "^", "$", "_"
_NOT_WORDS = frozenset((PAUSE, QUESTION, _START, _END))
_NO_KEYS = frozenset[str]()
_OWN_SYNTAX = frozenset(("language", "numbers", "dates"))  # files that hold tables for other parsers
# These match around almost any word and are seldom asked for, so they have a pass of their own: `Reading.frames`.
FRAMES = frozenset(("grammar.done", "grammar.object", "grammar.passive", "deadline.period", "rule.or", "rule.filler"))

_Slot = tuple[str, ...]  # one word of a pattern: any of these keys
_Rest = tuple[_Slot | str, ...]  # what is left of a pattern: slots, and pieces that are not parsed yet


class _Node:
    """A place in the tree of patterns. Its branches grow when a text first gets there, to keep start-up short."""

    __slots__ = ("by_key", "gaps", "names", "rests")

    def __init__(self, rests: list[tuple[str, _Rest]] | None = None) -> None:
        self.rests = rests or []
        self.by_key: dict[str, list[_Node]] = {}
        self.gaps: dict[int, _Node] = {}
        self.names: dict[str, None] = {}

    def grown(self) -> "_Node":
        if not self.rests:
            return self
        slots: dict[_Slot, _Node] = {}
        while self.rests:
            name, rest = self.rests.pop()
            if not rest:
                self.names[name] = None
            elif isinstance(rest[0], str):
                for choice in _choices(rest[0]):
                    self.rests.append((name, choice + rest[1:]))
            elif gap := _GAPS.get(rest[0][0]):
                self.gaps.setdefault(gap, _Node()).rests.append((name, rest[1:]))
            else:
                (slots.get(rest[0]) or slots.setdefault(rest[0], _Node())).rests.append((name, rest[1:]))
        for slot, child in slots.items():
            for key in slot:
                self.by_key.setdefault(intern(key), []).append(child)
        return self


class _State:
    """All the places in the tree that one run of words has led to. They take the next word together."""

    __slots__ = ("_nodes", "opens", "steps")

    def __init__(self, nodes: tuple[_Node, ...]) -> None:
        self._nodes = nodes
        self.opens = frozenset().union(*[node.by_key for node in nodes])  # every key that leads on from here
        self.steps: dict[frozenset[str], _Step] = {}

    def step(self, keys: frozenset[str]) -> "_Step":
        """What a word completes, where it leads, and the gaps that it opens."""
        known = keys & self.opens  # many words are alike in all that matters here
        step = self.steps[keys] = self.steps.get(known) or self._first_step(known)
        return step

    def _first_step(self, keys: frozenset[str]) -> "_Step":
        names: list[str] = []
        onward: list[_Node] = []
        gaps: dict[int, list[_Node]] = {}
        with _GROWING:
            for node in self._nodes:
                children = [child for key in sorted(node.by_key.keys() & keys) for child in node.by_key[key]]
                completed: dict[str, None] = {}
                for child in dict.fromkeys(children):
                    completed |= child.grown().names
                    if child.by_key:
                        onward.append(child)
                    for gap, after in child.gaps.items():
                        gaps.setdefault(gap, []).append(after.grown())
                names += completed
        step = self.steps[keys] = (
            tuple(names),
            _state(tuple(onward)) if onward else None,
            tuple([(_state(tuple(nodes)), gap) for gap, nodes in gaps.items()]),
        )
        return step


_state = cache(_State)
_Step = tuple[tuple[str, ...], _State | None, tuple[tuple[_State, int], ...]]


class Phrasebook:
    """The patterns of one language, as a tree of words."""

    def __init__(self, cues: dict[str, list[str]], words: dict[str, str]) -> None:
        root = _Node([(name, tuple(_PIECE.findall(p))) for name, listed in cues.items() for p in listed])
        self._root = _State((root.grown(),))
        self._known = set(_apart(" ".join(chain.from_iterable(cues.values()))).replace("|", " ").split())
        self._lists: dict[str, list[str]] = {}
        self._alike: dict[frozenset[str], frozenset[str]] = {}  # one object for equal keys, so that none is compared
        self._keys = WordTable(self._keys_of)
        for name, members in words.items():
            for member in members.split():
                self._lists.setdefault(member, []).append(f"@{name}")

    def _keys_of(self, word: str) -> frozenset[str]:
        """Everything that a pattern may call this word."""
        forms = [word, *(f"{word[:size]}*" for size in range(2, min(len(word), 20) + 1))]
        forms += [f"*{word[-size:]}" for size in range(2, min(len(word) - 1, 6))]
        keys = [form for form in forms if form in self._known]
        keys += [name for form in forms for name in self._lists.get(form, ())]
        found = frozenset(map(intern, keys if word in _NOT_WORDS else [*keys, _ANY]))
        return self._alike.setdefault(found, found)

    def scan(self, words: list[Token], hits: Hits) -> None:
        root, keys_of = self._root, self._keys
        keys = [keys_of[word] for word, _, _ in words]
        anywhere = _NO_KEYS.union(*keys)
        keys.append(_NO_KEYS)
        adjacent: list[tuple[_State, int]] = []  # the matches that the next word carries on, each with where it began
        after_gap: dict[int, list[tuple[_State, int]]] = {}  # those that a later word does, by that word
        for index, (_, start, end) in enumerate(words):
            here, following = keys[index], keys[index + 1]
            matches, adjacent = adjacent, []
            matches.append((root, start))
            if index in after_gap:
                matches += after_gap.pop(index)
            for state, began in matches:
                names, onward, gaps = state.steps.get(here) or state.step(here)
                if names:
                    hit = began, end
                    for name in names:
                        if name in hits:
                            hits[name].append(hit)
                        else:
                            hits[name] = [hit]
                if onward and not onward.opens.isdisjoint(following):
                    adjacent.append((onward, began))
                if not gaps:
                    continue
                for after, gap in gaps:
                    if after.opens.isdisjoint(anywhere):
                        continue
                    for later in range(index + 1, min(index + 2 + gap, len(words))):
                        if not after.opens.isdisjoint(keys[later]):
                            after_gap.setdefault(later, []).append((after, began))
                        if gap == _SHORT_GAP and words[later][0] == PAUSE:
                            break


@cache
def _choices(piece: str) -> list[tuple[_Slot, ...]]:
    """The runs of slots that one piece of a pattern stands for. Single words share a slot."""
    single: list[str] = []
    runs: list[tuple[_Slot, ...]] = []
    for option in map(str.split, _apart(piece).split("|")):
        if len(option) == 1 and option[0] not in _GAPS:
            single += option
        else:
            runs.append(tuple([(word,) for word in option]))
    return [*([(tuple(single),)] if single else []), *runs, *([()] if piece.startswith("[") else [])]


def _apart(pattern: str) -> str:
    """Without its brackets, and with each Chinese character as a word."""
    bare = pattern.replace("(", " ").replace(")", " ").replace("[", " ").replace("]", " ")
    return bare if bare.isascii() else " ".join(HAN.split(bare))


@cache
def _listed(language: Language) -> tuple[dict[str, list[str]], dict[str, str]]:
    cues: dict[str, list[str]] = {}
    words: dict[str, str] = {}
    for path in sorted(language.folder.glob("*.toml")):
        if path.stem not in _OWN_SYNTAX:
            data = tomllib.loads(path.read_text("utf-8"))
            words |= data.get("words", {})
            for name, patterns in data.get("cues", {}).items():
                cues.setdefault(intern(name), []).extend(patterns)
    return cues, words


@cache
def _phrasebook(language: Language, frames: bool) -> Phrasebook:
    cues, words = _listed(language)
    return Phrasebook({name: patterns for name, patterns in cues.items() if (name in FRAMES) == frames}, words)


def find_cues(text: str, read: list[Token] | None = None, *, frames: bool = False) -> Hits:
    """Where each class of phrase occurs, in the order in which the matches end. `read` is the text's tokens."""
    words = tokens(text) if read is None else list(read)
    while words and words[-1][0] == PAUSE:
        words.pop()
    hits: Hits = {}
    if words:
        first, last = words[0][1], words[-1][2]
        for language in languages_by_script(text):
            _phrasebook(language, frames).scan([(_START, first, first), *words, (_END, last, last)], hits)
    return hits
