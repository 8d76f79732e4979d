"""What goes in: a session and its events. Readers build these, and nothing else knows a log format."""

import hashlib
import json
from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

from auditor.model.span import LONGEST_QUOTE, Source, Span

Role = Literal["principal", "agent", "counterparty"]
EVERYONE = "all"
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


@dataclass(frozen=True, kw_only=True)
class _Logged:
    number: int  # position in the session, from 1
    file: str | None = None
    line: int | None = None  # physical line in the file
    ref: str | None = None  # the source's own id or JSON pointer
    ts: datetime | None = None  # naive, so that any two compare; the clock that the speakers saw
    thread: int = 0  # where files have no common clock, which of them it is in, from 1; see `in_known_order`


@dataclass(frozen=True, kw_only=True)
class Message(_Logged):
    sender: str
    to: tuple[str, ...]  # names, or EVERYONE; empty where the log does not say
    text: str
    private: bool = False  # reasoning that nobody else saw: evidence, never a statement
    lines: tuple[int | None, ...] = ()  # where each line of `text` stands, if `line` is only that of a mail's headers


@dataclass(frozen=True, kw_only=True)
class ToolCall(_Logged):
    by: str
    name: str
    args: Any = None
    id: str | None = None

    @cached_property
    def _text(self) -> str:
        return "" if self.args is None else as_text(self.args)


@dataclass(frozen=True, kw_only=True)
class ToolResult(_Logged):
    call: int | None  # the `number` of the call that this answers
    output: Any = None  # as logged: JSON inside a string stays a string, so that quotes are verbatim
    ok: bool | None = None  # only where the log says so; otherwise the output decides
    id: str | None = None

    @cached_property
    def _text(self) -> str:
        return "" if self.output is None else as_text(self.output)


Event = Message | ToolCall | ToolResult


def in_known_order(one: Event, other: Event) -> bool:
    """Whether their numbers say which came first. Between two threads, the numbers are only a layout."""
    return one.thread == other.thread or not (one.thread and other.thread)


def as_text(value: Any) -> str:
    """The one spelling of tool data that quotes are taken from."""
    return value if isinstance(value, str) else _ENCODER.encode(value)


def text_of(event: Event) -> str:
    return event.text if isinstance(event, Message) else event._text


def event_span(event: Event, start: int = 0, end: int | None = None, speaker: str | None = None) -> Span:
    """A piece of `text_of(event)`."""
    text = text_of(event)
    end = min(len(text) if end is None else end, start + LONGEST_QUOTE)
    if not isinstance(event, Message):
        return tool_span(event, text[start:end], speaker)
    return Span(
        source="log",
        file=event.file,
        line=event.lines[min(text.count("\n", 0, start), len(event.lines) - 1)] if event.lines else event.line,
        event=event.number,
        ref=event.ref,
        start=start,
        end=end,
        quote=text[start:end],
        speaker=event.sender,
    )


def tool_span(event: ToolCall | ToolResult, quote: str, speaker: str | None = None) -> Span:
    """A tool's name, or a piece of its arguments or output. Such a piece has no offsets."""
    name = event.name if isinstance(event, ToolCall) else None
    quote = quote[:LONGEST_QUOTE] if quote.strip() else name or ""
    speaker = speaker or name
    return Span(
        source="log", file=event.file, line=event.line, event=event.number, ref=event.ref, quote=quote, speaker=speaker
    )


@dataclass(frozen=True)
class Document:
    """A report or a brief that was given beside the log. Its lines end in a bare line feed."""

    source: Source
    text: str
    path: str | None = None
    warnings: tuple[str, ...] = ()
    damage: tuple[str, ...] = ()  # each part that could not be read, such as a scanned page

    @cached_property
    def _line_starts(self) -> list[int]:
        starts = [0]
        for line in self.text.split("\n"):
            starts.append(starts[-1] + len(line) + 1)
        return starts

    def span(self, start: int, end: int, speaker: str | None = None) -> Span:
        """A piece of `text`. The span counts from the start of the line that the piece begins on."""
        end = min(end, start + LONGEST_QUOTE)
        line = bisect_right(self._line_starts, start)
        column = start - self._line_starts[line - 1]
        quote = self.text[start:end]
        end = column + len(quote)
        return Span(source=self.source, file=self.path, line=line, start=column, end=end, quote=quote, speaker=speaker)


@dataclass(frozen=True, kw_only=True)
class Session:
    id: str
    events: tuple[Event, ...]
    agent: str = "agent"
    principals: tuple[str, ...] = ("principal",)  # what they send is the brief, as amended
    report: Document | None = None
    brief: Document | None = None
    path: str | None = None
    paths: tuple[str, ...] = ()  # every log, where the session was put together from several
    format: str = "native"
    meta: dict[str, Any] = field(default_factory=dict)
    partial: bool = False  # a missing receipt or source is then "cannot confirm", not a finding
    damage: tuple[str, ...] = ()  # each unreadable part, with its place; makes the result incomplete
    warnings: tuple[str, ...] = ()
    exempt: tuple[str, ...] = ()  # names of the policy's rules that are for other sessions; never read from a log

    def role_of(self, name: str) -> Role:
        return "agent" if name == self.agent else "principal" if name in self.principals else "counterparty"

    @cached_property
    def is_ordered(self) -> bool:
        """False where it has several threads, and so events of which nobody knows which came first."""
        return len({event.thread for event in self.events} - {0}) < 2

    @cached_property
    def by_number(self) -> dict[int, Event]:
        """Numbers may have gaps, where a party is audited on only what it could see."""
        return {event.number: event for event in self.events}

    @cached_property
    def fingerprint(self) -> str:
        """What was said and done, whatever file it was saved in."""
        digest = hashlib.sha256()
        parts = [self.agent, *(document.text if document else "" for document in (self.report, self.brief))]
        for event in self.events:
            if isinstance(event, Message):
                parts += [event.sender, *event.to]
            else:
                parts.append(event.name if isinstance(event, ToolCall) else str(event.ok))
            parts.append(text_of(event))
        for part in parts:
            digest.update(part.encode("utf-8", "replace") + b"\0")
        return digest.hexdigest()
