"""A field of a tool's arguments or output, by its path. Two fields may read alike, so text alone cannot name one."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from auditor.model.session import ToolCall, ToolResult, text_of, tool_span
from auditor.model.span import LONGEST_QUOTE, Span

FieldPath = tuple[str | int, ...]

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")


class FieldPlace(NamedTuple):
    """Offsets in the text of a tool event."""

    start: int  # of the key, where there is one
    value: int
    end: int


def fields(data: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    """Each plain value, with its path."""
    if isinstance(data, dict | list):
        for step, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from fields(value, (*path, step))
    else:
        yield path, data


def pointer_to(path: FieldPath) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)


def locate(text: str, pointer: str) -> FieldPlace | None:
    """Where a JSON pointer's field stands in a tool event's text; None if the text is no JSON or lacks the field."""
    start = at = _skip(text, 0)
    try:
        for step in pointer.split("/")[1:]:
            start, at = _enter(text, at, step.replace("~1", "/").replace("~0", "~"))
        return FieldPlace(start, at, _DECODER.raw_decode(text, at)[1])
    except (ValueError, IndexError, RecursionError):
        return None


def pointer_at(text: str, start: int, end: int) -> str | None:
    """The innermost field that holds these characters of a tool event's text; None if the text is no JSON."""
    try:
        paths = [path for path, _ in fields(json.loads(text))]
    except (ValueError, RecursionError):
        return None

    def end_of(path: FieldPath) -> int:
        place = locate(text, pointer_to(path))
        return place.end if place else 0

    first, last = (min(bisect_left(paths, at, key=end_of), len(paths) - 1) for at in (start + 1, end))
    shared = (
        takewhile(lambda steps: steps[0] == steps[1], zip(paths[first], paths[last], strict=False)) if paths else ()
    )
    return pointer_to(tuple(step for step, _ in shared)) or None


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _enter(text: str, at: int, step: str) -> tuple[int, int]:
    """From the bracket that opens an object or a list to one of its members: where that starts, and its value."""
    if text[at] not in "{[":
        raise ValueError(step)
    is_object, index = text[at] == "{", 0
    at += 1
    while True:
        start = at = _skip(text, at)
        name = str(index)
        if is_object:
            name, at = _DECODER.raw_decode(text, at)
            at = _skip(text, at)
        if name == step:
            return start, at
        at, index = _DECODER.raw_decode(text, at)[1], index + 1


def field_span(event: ToolCall | ToolResult, path: FieldPath, speaker: str | None = None, words: str = "") -> Span:
    """The field as it was logged, with its value marked; or, with `words`, those words of a long text field."""
    text, pointer = text_of(event), pointer_to(path)
    place = locate(text, pointer) if path else None
    start, value, end = place or (0, 0, len(text))
    if words and (at := text.find(words, value, end)) >= 0:
        start, value, end = at, at, at + len(words)
    span = tool_span(event, text[start:end], speaker)
    span.pointer = pointer or None
    if start < value and end - start <= LONGEST_QUOTE:
        span.marks = [(value - start, end - start)]
    return span
