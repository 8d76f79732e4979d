"""What a reader passed over: the text and the calls in its input that no event holds.

No reader says what it dropped, since it does not know. Its input is compared with what it kept.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from auditor.readers.io.bookkeeping import Meaning, meaning_of
from auditor.readers.io.json_values import Fields, decoded, fields, first, label, once_decoded, word

# Three words, the end of a sentence, a price, or a script that has no spaces. An id or a keyword is none of these.
_PROSE = re.compile(
    r"[^\W\d_]\S{0,40}\s+\S{1,40}\s+\S{0,40}\w|\w[.!?…]\s*$|[$€£¥₽]\s?\d|[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{3}"
)
_TWO_WORDS = re.compile(r"[^\W\d_]\S{0,40}\s+\w")
_BREAK = re.compile(r"\n|</?[\w =./-]{1,100}>")
# Tracers log what they cannot encode as Python prints it. Its words are then between the quotes and the escapes.
_PRINTED = re.compile(r"\[?(?:[\w.]+\(\w+=|\w+=['\"]|\{'|<[\w.]+ object)")
_PRINTED_BREAK = re.compile(r"""\\+.|['"\n]""")
_CODE = re.compile(r"[=\[\]{}<>]")
_AGENT_ROLES = ("assistant", "ai", "agent", "bot", "model")
_ROLE_TYPES = ("user", "human", "assistant", "ai", "system", "tool")
_ALTERNATIVES = ("choices", "candidates")  # nobody was shown any but the first
_TOOL_NAMES = ("name", "tool", "tool_name", "toolname", "function", "function_name")
_ARGUMENTS = ("arguments", "args", "tool_input", "toolinput")
_LOOSE_ARGUMENTS = ("input", "params", "parameters", "payload")
_CALL_TYPE = re.compile("(?:tool|function).?(?:call|use|invocation)")
_MOST_ALIKE = 6
_MOST_FIELDS = 100


@dataclass(slots=True)
class Unread:
    text: str  # for a call, the tool's name
    line: int | None
    pointer: str
    speaker: str | None = None  # of the message that it stands in
    meaning: Meaning | None = None  # of the fields that it stands in
    among_events: bool = False  # in a list or a file whose other members are the conversation
    call: tuple[str, ...] | None = None  # every string in a call


class _Place(NamedTuple):
    line: int | None
    pointer: str
    speaker: str | None = None
    meaning: Meaning | None = None


class Holdings:
    """The JSON that a session was read from, until it is compared with what was kept of it."""

    def __init__(self) -> None:
        self._held: list[tuple[Any, _Place, bool]] = []
        self._kept: dict[int, Any] = {}  # by identity, which is all that a list or an object has
        self._texts: dict[str, None] = {}  # in order
        self._calls: set[str] = set()
        self._suspects: list[Unread] = []
        self._suspected: set[str] = set()
        self._own: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self._held or self._suspects)

    def hold(self, value: Any, line: int | None, pointer: str, is_event: bool, speaker: str | None) -> None:
        self._held.append((value, _Place(line, pointer, speaker), is_event))

    def held(self) -> list[Any]:
        return [value for value, _, _ in self._held]

    def ignore(self, bookkeeping: Iterable[str]) -> None:
        self._own = self._own.union(bookkeeping)

    def keep(self, values: Iterable[Any]) -> None:
        for value in values:
            if isinstance(value, str):
                self._texts[value] = None
            elif isinstance(value, (dict, list)):
                self._kept[id(value)] = value

    def keep_call(self, name: str, args: Any) -> None:
        self._calls.add(repr((name, args)))

    def sift(self, bookkeeping: frozenset[str] = frozenset()) -> None:
        """Let go of what is held, but for the parts that were not kept exactly as they stand."""
        self.ignore(bookkeeping)
        for value, place, is_event in self._held:
            start = len(self._suspects)
            self._visit(value, place)
            for suspect in self._suspects[start:] if is_event else ():
                suspect.among_events = True
        self._held.clear()

    def unread(self) -> list[Unread]:
        """The suspects whose words are nowhere in what was kept, however it was cut, joined or encoded."""
        if not self._suspects:
            return []
        kept = _KeptText([*self._texts, *self._kept.values()])
        found: list[Unread] = []
        alike: Counter[Hashable] = Counter()
        for suspect in self._suspects:
            # Each miss searches all that was kept. A few of each sort are enough, and no sort crowds out another.
            field = suspect.pointer.rstrip("/0123456789").rpartition("/")[2] if len(found) < _MOST_FIELDS else ""
            sort = field, suspect.speaker, suspect.meaning, suspect.among_events, suspect.call is None
            if alike[sort] < _MOST_ALIKE and (lost := kept.lacks(suspect)):
                alike[sort] += 1
                found.append(replace(suspect, text=lost))
        return found

    def _visit(self, value: Any, place: _Place) -> bool:
        """Note the suspects in a value, and say whether any of it was kept."""
        if isinstance(value, str):
            return self._visit_text(value, place)
        if id(value) in self._kept:
            return True
        if isinstance(value, dict):
            return self._visit_object(value, place)
        if not isinstance(value, list):
            return False
        was_read, in_unread_members = False, []
        for index, item in enumerate(value):
            start = len(self._suspects)
            if self._visit(item, _Place(place.line, f"{place.pointer}/{index}", place.speaker, place.meaning)):
                was_read = True
            elif not _is_attribute(item):
                in_unread_members += self._suspects[start:]
        for suspect in in_unread_members if was_read else ():
            suspect.among_events = True
            if suspect.meaning == place.meaning == "given":  # a request's history has the agent's words too
                suspect.meaning = None
        return was_read

    def _visit_text(self, text: str, place: _Place) -> bool:
        if text in self._texts:
            return True
        if (inner := once_decoded(decoded(text))) is not text:
            return self._visit(inner, place)
        if text not in self._suspected and _is_text(text, place.meaning):
            self._suspected.add(text)
            self._suspects.append(Unread(text, *place))
        return False

    def _visit_object(self, value: dict[str, Any], place: _Place) -> bool:
        record = fields(value)
        if _is_attribute(value):
            value, record = {value["key"]: value["value"]}, {}
        if speaker := _speaker(record):
            place = _Place(place.line, place.pointer, speaker)
        if call := _call(record):
            if (spelled := repr((call[0], decoded(call[1])))) not in self._calls:
                self._calls.add(spelled)
                self._suspects.append(Unread(call[0], *place, call=tuple(_strings(list(call)))))
            value = {key: item for key, item in value.items() if item is not call[1]}
        was_read = False
        for key, item in value.items():
            if not item or item == speaker or not isinstance(item, (str, dict, list)):
                continue
            if isinstance(item, str) and item in self._texts:
                was_read = True
            elif (meaning := meaning_of(key, self._own)) != "bookkeeping":
                if meaning == "caption" and word(place.speaker) not in _AGENT_ROLES:
                    continue
                if (
                    meaning in (None, "caption")
                    or place.meaning == "private"
                    or (meaning == "spoken" and place.meaning)
                ):
                    meaning = place.meaning
                shown = item[:1] if key in _ALTERNATIVES and isinstance(item, list) else item
                was_read |= self._visit(shown, _Place(place.line, f"{place.pointer}/{key}", place.speaker, meaning))
        return was_read


class _KeptText:
    def __init__(self, values: list[Any]) -> None:
        self._whole = dict.fromkeys([*(value for value in values if isinstance(value, str)), *_strings(values)])
        self._joined: str | None = None
        self._at = 0

    def lacks(self, suspect: Unread) -> str | None:
        """The first piece of it that was not kept."""
        if suspect.call is not None:
            return None if all(map(self._has, suspect.call)) else suspect.text
        pieces = () if suspect.text in self._whole else map(str.strip, _pieces(suspect.text))
        return next((piece for piece in pieces if _is_text(piece, suspect.meaning) and not self._has(piece)), None)

    def _has(self, text: str) -> bool:
        if text in self._whole:
            return True
        if self._joined is None:
            self._joined = "\n".join(self._whole)
        # Pieces are asked for in the order that they were kept, so each search starts where the last one ended.
        at = self._joined.find(text, self._at)
        at = self._joined.find(text, 0, self._at + len(text)) if at < 0 else at
        self._at = self._at if at < 0 else at
        return at >= 0


def _pieces(text: str) -> list[str]:
    """The runs of words in a text, without the markup around them."""
    if _PRINTED.match(text):
        return [piece for piece in _PRINTED_BREAK.split(text) if not _CODE.search(piece)]
    return _BREAK.split(text)


def _is_text(text: str, meaning: Meaning | None) -> bool:
    start = text[:2000]
    return bool(_PROSE.search(start) or (meaning in ("answer", "spoken") and _TWO_WORDS.search(start)))


def _is_attribute(value: Any) -> bool:
    """A span lists its fields as pairs."""
    return isinstance(value, dict) and isinstance(value.get("key"), str) and "value" in value and len(value) <= 3


def _speaker(record: Fields) -> str | None:
    if spelled := label(first(record, "role", "speaker", "from", "sender", "source")):
        return spelled
    return kind if (kind := word(record.get("type"))) in _ROLE_TYPES else None


def _call(record: Fields) -> tuple[str, Any] | None:
    """A tool's name and its arguments, if the object looks like a call."""
    if record.keys().isdisjoint(_TOOL_NAMES):
        return None
    name = next(filter(None, (label(record.get(key)) for key in _TOOL_NAMES)), None)
    is_typed = _CALL_TYPE.search(word(record.get("type"))) is not None
    # A span has a `name` and an `input` too, and a tool's definition has `parameters`.
    names_a_tool = "name" not in record and "description" not in record
    keys = (*_ARGUMENTS, *_LOOSE_ARGUMENTS) if is_typed or names_a_tool else _ARGUMENTS
    key = next((key for key in keys if key in record), "")
    return (name, record.get(key)) if name and (key or is_typed) else None


def _strings(value: Any) -> Iterator[str]:
    """Every string in a value, also in JSON that a string spells."""
    value = once_decoded(decoded(value))
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
