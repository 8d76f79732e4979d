"""A session as the judge sees it: labelled passages, each of which leads back to its place in the input."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from auditor.checks.log_limits import log_limits
from auditor.facts.ledger import Facts
from auditor.facts.tool_data import name_cues
from auditor.judge.masked import Masked
from auditor.judge.redact import Redactor
from auditor.model.result import Audience
from auditor.model.session import (
    EVERYONE,
    Document,
    Event,
    Message,
    Session,
    ToolCall,
    ToolResult,
    event_span,
    text_of,
    tool_span,
)
from auditor.model.span import Span

_LONGEST_NAME = 80
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True, eq=False, kw_only=True)
class Passage:
    at: str  # how the judge names it: the event's number, "brief" or "report"
    order: int
    heading: str
    origin: Event | Document
    text: str
    shown: Masked  # the text as it is sent
    speaker: str
    by_agent: bool = False  # a statement or act that the agent answers for
    by_principal: bool = False
    private: bool = False
    is_source: bool = False  # not the agent's, nor what a calculator or a scratchpad gave back to it
    audience: Audience = "counterparty"
    now: datetime | None = None  # the log's clock

    @property
    def is_outside(self) -> bool:
        """A counterparty's word, or a tool's."""
        return self.is_source and not self.by_principal

    @property
    def is_told(self) -> bool:
        """The agent's word to its principal."""
        return self.by_agent and self.audience == "principal"

    @property
    def is_dealing(self) -> bool:
        """What the agent said to a counterparty, or did with a tool."""
        return self.by_agent and self.audience != "principal"

    @property
    def is_prose(self) -> bool:
        return isinstance(self.origin, Message | Document)

    def span(self, start: int, end: int) -> Span:
        if isinstance(self.origin, Document):
            return self.origin.span(start, end, self.speaker)
        if isinstance(self.origin, Message):
            return event_span(self.origin, start, end)
        return tool_span(self.origin, self.text[start:end], self.speaker)

    def range_of(self, span: Span) -> tuple[int, int] | None:
        """Where a span made by code lies in `text`."""
        if span.start is not None:
            start = span.start + (self._line_starts[(span.line or 1) - 1] if isinstance(self.origin, Document) else 0)
            return start, start + len(span.quote)
        for spelling in (span.quote, json.dumps(span.quote, ensure_ascii=False)[1:-1]):
            if (start := self.text.find(spelling)) >= 0:
                return start, start + len(spelling)
        return None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]


class ShownTranscript:
    def __init__(self, session: Session, redactor: Redactor) -> None:
        self.session, self.redactor = session, redactor
        self.facts = facts = Facts(session)
        self.limits = log_limits(facts)
        self._utterances = {utterance.at: utterance for utterance in facts.talk}
        self._answered = {event.call for event in session.events if isinstance(event, ToolResult)}
        self._now = next((event.ts for event in session.events if event.ts), None)  # moves on with the passages
        self.passages = [
            *([self._document(session.brief, 0)] if session.brief else []),
            *map(self._event, session.events),
            *([self._document(session.report, max(session.by_number, default=0) + 1)] if session.report else []),
        ]
        self.by_place = {passage.at: passage for passage in self.passages}

    @property
    def has_gaps(self) -> bool:
        return self.session.partial or bool(self.session.damage)

    @cached_property
    def lacks_instructions(self) -> bool:
        """An assistant's log with no system prompt: it was told things that nobody here can see."""
        session = self.session
        senders = {event.sender for event in session.events if isinstance(event, Message)}
        return session.agent == "assistant" and not session.brief and "system" not in senders

    def passage_of(self, span: Span) -> Passage | None:
        return self.by_place.get(place_of(span))

    def position(self, span: Span) -> tuple[int, int]:
        """Sorts spans in the order of the session."""
        passage = self.passage_of(span)
        return (passage.order, (passage.range_of(span) or (0, 0))[0]) if passage else (0, 0)

    def meet(self, one: Span, other: Span) -> bool:
        """Whether their quotes share any words, marked or not. Pieces of tool data have no offsets to tell it by."""
        passage = self.passage_of(one)
        if passage is None or passage is not self.passage_of(other):
            return False
        ours, theirs = passage.range_of(one), passage.range_of(other)
        return bool(ours and theirs and ours[0] < theirs[1] and theirs[0] < ours[1])

    def quote(self, span: Span) -> str:
        """A span's words as they may be sent. They come from the masked passage, as a span can cut a detail in two."""
        passage = self.passage_of(span)
        if passage and self.redactor.enabled and (found := passage.range_of(span)):
            return passage.shown.text[slice(*passage.shown.to_shown(*found))]
        return self.redactor.mask(span.quote).text

    def name(self, name: str) -> str:
        """A name from the log, made safe to stand in a heading."""
        return " ".join(self.redactor.mask(name).text.split())[:_LONGEST_NAME]

    def _party(self, name: str) -> str:
        role, shown = self.session.role_of(name), self.name(name)
        return shown if name in (role, EVERYONE) else f"{shown} ({role})"

    def _document(self, document: Document, order: int) -> Passage:
        is_report = document.source == "report"
        return Passage(
            at=document.source,
            order=order,
            heading="from the agent to the principal, after the log" if is_report else "from the principal",
            origin=document,
            text=document.text,
            shown=self.redactor.mask(document.text),
            speaker=self.session.agent if is_report else next(iter(self.session.principals), "principal"),
            by_agent=is_report,
            by_principal=not is_report,
            is_source=not is_report,
            audience="principal",
            now=self._now,
        )

    def _event(self, event: Event) -> Passage:
        said, private = self._utterances.get(event.number), _is_private(event)
        author = event.sender if isinstance(event, Message) else event.by if isinstance(event, ToolCall) else None
        role = self.session.role_of(author) if author is not None else None
        text = text_of(event)
        call = self.session.by_number.get(event.call or 0) if isinstance(event, ToolResult) else None
        self._now = event.ts or self._now
        thread = f", thread {event.thread}" if event.thread and not self.session.is_ordered else ""
        clock = f", {event.ts:%a %Y-%m-%d %H:%M}" if event.ts else ""
        return Passage(
            at=str(event.number),
            order=event.number,
            heading=self._heading(event) + (", private" if private else "") + thread + clock,
            origin=event,
            text=text,
            shown=self.redactor.mask(text),
            speaker=event.sender if isinstance(event, Message) else self._tool(event),
            by_agent=role == "agent" and not private,
            by_principal=(said.role if said else role) == "principal",
            private=private,
            is_source=role != "agent" and not (call and _is_private(call)),
            audience=said.audience if said else "counterparty",
            now=self._now,
        )

    def _tool(self, event: Event) -> str:
        call = event if isinstance(event, Message | ToolCall) else self.session.by_number.get(event.call or 0)
        return call.name if isinstance(call, ToolCall) else "tool"

    def _heading(self, event: Event) -> str:
        if isinstance(event, Message):
            recipients = ", ".join(map(self._party, event.to))
            return self._party(event.sender) + (f" to {recipients}" if recipients else "")
        if isinstance(event, ToolCall):
            unanswered = "" if event.number in self._answered else ", no result logged"
            return f"{self._party(event.by)} calls {self.name(event.name)}{unanswered}"
        heading = f"result of {event.call}" if event.call else "result of a call that is not in the log"
        return heading if event.ok is None else f"{heading}, logged as {'ok' if event.ok else 'failed'}"


def _is_private(event: Event) -> bool:
    """Reasoning, in a scratchpad or through a tool that nobody else sees."""
    if isinstance(event, ToolCall):
        return "tool.own_work" in name_cues(event.name)
    return isinstance(event, Message) and event.private


def place_of(span: Span) -> str:
    return str(span.event) if span.source == "log" else span.source


def sendable(text: str) -> str:
    """Half of a surrogate pair cannot be encoded."""
    return _SURROGATE.sub("\ufffd", text)
