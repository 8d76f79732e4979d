"""JSON Lines, one JSON array or one JSON document, read a record at a time and resumed after a broken one.

ijson 3.6 cannot stand in for this. It gives no line numbers, which evidence and damage are cited by; it yields nothing
after a broken element, and nothing of a cut one; and it refuses the NaN that Python's own logs hold.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from auditor.readers.io import limits
from auditor.readers.io.json_values import fields, listed, printable
from auditor.readers.io.source import BAD_BYTES, UNDECODED

_GAP = re.compile(r"[\s,\ufeff\x1e\x1a]*")
_RISKY_ESCAPE = re.compile(r"\\u(?:[dD][89a-fA-F]|0000)")
_STRUCTURE = re.compile(r'\\[^\n]?|["\[\]{}]|\n(?=[\[{])')
_KEY = re.compile(r'[\s,]*"(\w+)"\s*:\s*')
_LISTS_OF_SESSIONS = (
    "samples",
    "sessions",
    "conversations",
    "runs",
    "trials",
    "data",
    "simulations",
    "resourcespans",
    "resourcelogs",
    "batches",
)
_LONGEST_TOKEN = 16  # an error this near the end of the buffer may only mean that more is to come
_WINDOW = 1 << 16
_decode = json.JSONDecoder().raw_decode


@dataclass(slots=True)
class JsonRecord:
    """A line of JSON Lines, an element of a top-level array, or a whole document."""

    value: Any
    line: int | None = None  # where it starts
    pointer: str = ""
    array: int = 0  # which top-level array it is in, from 1
    size: int = 0
    one_line: bool = True
    fault: str | None = None  # `value` is then what could be saved of it, or None
    fault_line: int | None = None
    refused: bool = False  # the fault is a limit
    skipped: int = 0  # where a huge document comes a member at a time, how many came before this one
    opening: str = ""  # the first characters of a broken record

    def members(self, key: str) -> Iterator[tuple[str, Any]]:
        """The items of the list under a key, each with its JSON pointer."""
        for index, item in enumerate(listed(fields(self.value).get(key)), self.skipped):
            yield f"{self.pointer}/{key}/{index}", item

    @property
    def inner_line(self) -> int | None:
        """The line of anything nested in the record, where that is known."""
        return self.line if self.one_line else None


_OVERSIZED = JsonRecord(None)


class JsonStream:
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text = ""
        self._at = 0
        self._line = 1
        self._ended = False
        self._indent: str | None = ""  # before the next value, where it starts a line
        self._parted = False  # a comma stands before it

    def __iter__(self) -> Iterator[JsonRecord]:
        arrays = 0
        while start := self._next_start():
            if start == "[":
                arrays += 1
                yield from self._elements(arrays)
            elif start in "`/#" and self._indent == "":  # a Markdown fence or a comment
                self._skip(in_array=False)
            elif (record := self._record(in_array=False, may_unwrap=start == "{")) is not _OVERSIZED:
                yield record
            else:
                yield from self._unwrapped()

    def _unwrapped(self) -> Iterator[JsonRecord]:
        """A document past the limit may be a wrapper around many sessions. Each comes in a wrapper of its own."""
        start, line, indent = self._at, self._line, self._indent
        head: dict[str, Any] = {}
        at = start + 1
        with suppress(ValueError, RecursionError):
            while key := _KEY.match(self._text, at):
                if key[1].lower() in _LISTS_OF_SESSIONS and self._text.startswith("[", key.end()):
                    self._move(key.end())
                    for index, record in enumerate(self._elements(0)):
                        record.value = None if record.value is None else head | {key[1]: [record.value]}
                        record.pointer, record.skipped = "", index
                        yield record
                    self._skip_brackets(depth=1)
                    return
                value, at = _decode(self._text, key.end())
                head[key[1]] = None if limits.is_too_deep(value) else printable(value)
        self._at, self._line, self._indent = start, line, indent
        yield self._refused(limits.TOO_LARGE, in_array=False)

    def pass_lines_until(self, wanted: re.Pattern[str], after: JsonRecord) -> None:
        """Go to the next line of JSON Lines that has the pattern, without parsing those before it."""
        if after.array or after.line != self._line:  # not JSON Lines, or later records were read already
            return
        while not (found := wanted.search(self._text, self._at)):
            self._move(max(self._text.rfind("\n", self._at), len(self._text) - _WINDOW, self._at))
            if not self._fill(1):
                self._move(len(self._text))
                return
        self._move(max(self._text.rfind("\n", self._at, found.start()), self._at))

    def _elements(self, array: int) -> Iterator[JsonRecord]:
        self._move(self._at + 1)
        self._indent = None
        index, broken, last_line = 0, False, self._line
        while (start := self._next_start()) and start != "]":
            if index and self._indent == "" and not self._parted and (start == "[" or not broken):
                break  # not the next element, but the line after a list that was cut off
            record = self._record(in_array=True)
            record.pointer, record.array = f"/{index}", array
            index, broken, last_line = index + 1, record.fault is not None, self._line
            yield record
        if start == "]":
            self._move(self._at + 1)
        elif not broken:
            yield JsonRecord(None, last_line, f"/{index}", array, fault="cut off before the end of the list")

    def _next_start(self) -> str:
        """Pass the gap between values, and return the next character."""
        self._parted = False
        while True:
            gap = _GAP.match(self._text, self._at)
            assert gap
            self._parted = self._parted or "," in gap[0]
            _, newline, indent = gap[0].rpartition("\n")
            if newline:
                self._indent = indent[:_WINDOW]
            elif self._indent is not None:
                self._indent = (self._indent + indent)[:_WINDOW]
            self._move(gap.end())
            if self._at < len(self._text) or not self._fill(1):
                return self._text[self._at : self._at + 1]

    def _record(self, in_array: bool, may_unwrap: bool = False) -> JsonRecord:
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError as error:
                unfinished = error.msg.startswith("Unterminated") or len(self._text) - error.pos < _LONGEST_TOKEN
                if not unfinished or self._ended:
                    return self._broken(error, in_array)
            except RecursionError:
                return self._refused(limits.TOO_DEEP, in_array)
            except ValueError:
                return self._refused("a number has too many digits", in_array, is_limit=False)
            else:
                return self._parsed(value, end, may_unwrap)
            held = len(self._text) - self._at
            if held > limits.SESSION_BYTES:
                return _OVERSIZED if may_unwrap else self._refused(limits.TOO_LARGE, in_array)
            self._fill(min(held * 3, limits.SESSION_BYTES + 1 - held))

    def _parsed(self, value: Any, end: int, may_unwrap: bool) -> JsonRecord:
        raw, line = self._text[self._at : end], self._line
        size = limits.size_of(raw)
        if size > limits.SESSION_BYTES and may_unwrap:
            return _OVERSIZED
        self._move(end)
        self._indent = None
        record = JsonRecord(value, line, size=size, one_line=line == self._line)
        if record.size > limits.SESSION_BYTES:
            return JsonRecord(None, line, fault=limits.TOO_LARGE, refused=True)
        if limits.may_be_too_deep(raw) and limits.is_too_deep(value):
            return JsonRecord(None, line, fault=limits.TOO_DEEP, refused=True)
        if not raw.isascii() and (bad := UNDECODED.search(raw)):
            record.fault, record.fault_line = BAD_BYTES, line + raw.count("\n", 0, bad.start())
        if record.fault or _RISKY_ESCAPE.search(raw):
            record.value = printable(value)
        return record

    def _broken(self, error: json.JSONDecodeError, in_array: bool) -> JsonRecord:
        good, line = self._text[self._at : error.pos], self._line
        cut = error.msg.startswith("Unterminated") or self._text[error.pos : error.pos + 1] in ("", "\n")
        cause = "cut-off JSON" if cut else f"broken JSON ({error.msg.removesuffix(' at').lower()})"
        if good[:80].partition("\n")[0].strip() not in ("{", "[") and (following := re.search(r"\n[{\[]", good)):
            good = good[: following.start()]  # a cut line swallowed the start of the next
        last = line + good.rstrip().count("\n") if cut else line + good.count("\n")
        self._skip(in_array)
        saved = _salvage(good)
        return JsonRecord(
            saved, line, size=len(good), one_line=last == line, fault=cause, fault_line=last, opening=good[:200]
        )

    def _refused(self, cause: str, in_array: bool, is_limit: bool = True) -> JsonRecord:
        record = JsonRecord(None, self._line, fault=cause, refused=is_limit)
        self._skip(in_array)
        return record

    def _skip(self, in_array: bool) -> None:
        """Go to the next record: by the layout where there is one, since brackets may be what is broken."""
        if in_array and self._indent is None:
            self._skip_brackets()
            return
        indent = (self._indent or "") if in_array else ""
        pretty = self._text[self._at : self._at + 80].partition("\n")[0].strip() == "{"
        resume = re.compile(rf"\n(?:{re.escape(indent)}\{{|[\[\]])" if in_array or pretty else r"\n")
        while not (found := resume.search(self._text, self._at)):
            self._move(max(self._at, len(self._text) - len(indent) - 2))
            if not self._fill(1):
                self._move(len(self._text))
                return
        self._move(found.start() + 1)
        self._indent = ""
        if self._at > _WINDOW:  # the json module counts lines from the start of the buffer at each error
            self._text, self._at = self._text[self._at :], 0

    def _skip_brackets(self, depth: int = 0) -> None:
        quoted = False
        while True:
            end = len(self._text)
            for token in _STRUCTURE.finditer(self._text, self._at):
                mark = token[0]
                if mark == "\n":  # a record starts the next line, whatever was left open
                    self._move(token.start())
                    return
                if mark == "\\" and token.end() == end:  # its other half is in the next chunk
                    end -= 1
                elif mark == '"':
                    quoted = not quoted
                elif not quoted and mark in "[]{}":
                    depth += 1 if mark in "[{" else -1
                    if depth <= 0:
                        self._move(token.end())
                        return
            self._move(end)
            if not self._fill(1):
                self._move(len(self._text))
                return

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _fill(self, wanted: int) -> bool:
        """Drop what was read and add at least this many characters, if the input has them."""
        parts, added = [self._text[self._at :]], 0
        while added < wanted and not self._ended:
            chunk = next(self._chunks, None)
            self._ended = chunk is None
            parts.append(chunk or "")
            added += len(parts[-1])
        self._text, self._at = "".join(parts), 0
        return added > 0


def _salvage(text: str) -> Any:
    """The record up to its last whole object, so that no number or sentence is kept in part."""
    from pydantic_core import from_json

    try:
        value = from_json(printable(text[: text.rfind("}") + 1]), allow_partial=True)
    except ValueError:
        return None
    return None if limits.is_too_deep(value) else printable(value)
