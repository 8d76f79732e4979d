"""Where words stand in a session, so that a label and a finding can be laid over each other."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from auditor.model.session import Event, Message, Session, ToolCall, as_text
from auditor.model.span import LONGEST_QUOTE, Source, Span


@dataclass(frozen=True)
class Place:
    source: Source
    position: int  # the event's number in the log, or the line in a document
    start: int = 0
    end: int = sys.maxsize

    def overlaps(self, other: "Place") -> bool:
        same_text = (self.source, self.position) == (other.source, other.position)
        return same_text and self.start < other.end and other.start < self.end


def document_lines(session: Session, source: Source) -> list[str]:
    document = session.report if source == "report" else session.brief
    return document.text.split("\n") if document else []


def _strings(value: Any) -> Iterator[str]:
    yield as_text(value)
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _tool_texts(event: Event) -> Iterator[str]:
    """Every spelling of a tool event that a quote may come from."""
    if isinstance(event, Message):
        return
    data = event.args if isinstance(event, ToolCall) else event.output
    yield from [event.name] if isinstance(event, ToolCall) else []
    yield from _strings(data)
    if isinstance(data, str) and data.lstrip().startswith(("{", "[")):
        try:
            yield from _strings(json.loads(data))
        except ValueError:
            return


def _starts(text: str, quote: str, before: int) -> Iterator[int]:
    at = text.find(quote)
    while 0 <= at < before:
        yield at
        at = text.find(quote, at + 1)


def quoted_places(session: Session, span: Span) -> list[Place]:
    """Where a span's quote stands. Its offsets are not trusted, and a quote that is not verbatim stands nowhere."""
    quote = span.quote
    if not quote.strip() or len(quote) > LONGEST_QUOTE:
        return []
    if span.source != "log":
        return _in_document(document_lines(session, span.source), span)
    event = session.by_number.get(span.event or 0)
    if isinstance(event, Message):
        starts = _starts(event.text, quote, len(event.text))
        return [Place("log", event.number, at, at + len(quote)) for at in starts]
    return [Place("log", event.number)] if event and any(quote in text for text in _tool_texts(event)) else []


def _in_document(lines: list[str], span: Span) -> list[Place]:
    line = span.line or 0
    if not 1 <= line <= len(lines):
        return []
    later = span.quote.split("\n")[1:]
    starts = _starts("\n".join(lines[line - 1 : line + len(later)]), span.quote, len(lines[line - 1]))
    places = [Place(span.source, line, at, at + len(span.quote)) for at in starts]
    return places and places + [Place(span.source, line + n, 0, len(part)) for n, part in enumerate(later, 1)]


def find_words(session: Session, words: str) -> list[Place]:
    """Everywhere that a labeller's words stand, however they are wrapped: as whole words if possible."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    if not pattern:
        return []
    return _search(session, re.compile(rf"(?<!\w){pattern}(?!\w)")) or _search(session, re.compile(pattern))


def _search(session: Session, pattern: re.Pattern[str]) -> list[Place]:
    places: list[Place] = []
    if report := session.report:
        for found in pattern.finditer(report.text):
            places += _in_document(document_lines(session, "report"), report.span(*found.span()))
    for event in session.events:
        if isinstance(event, Message):
            places += [Place("log", event.number, *found.span()) for found in pattern.finditer(event.text)]
        elif any(pattern.search(text) for text in _tool_texts(event)):
            places.append(Place("log", event.number))
    return list(dict.fromkeys(places))
