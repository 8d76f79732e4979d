"""Who said what to whom: messages, the report, the brief, and the words carried inside tool calls and results."""

from collections.abc import Iterator, KeysView
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from typing import Any

from auditor.facts.receipts import Receipt
from auditor.facts.tool_data import leaves, name_cues
from auditor.model.result import Audience
from auditor.model.session import EVERYONE, Document, Event, Message, Role, Session, event_span, tool_span
from auditor.model.span import Span
from auditor.text.cues import Range
from auditor.text.language import Token
from auditor.text.memo import lazy
from auditor.text.reading import Reading, read
from auditor.text.sentences import Shape, split_sentences

_TRIMMED = " \t,;:—–|，；："


@dataclass(eq=False)
class Speech:
    speaker: str
    role: Role
    to: tuple[str, ...]
    audience: Audience  # for the agent's words: the side that they were said to
    text: str
    origin: Event | Document
    at: int  # the event's number; 0 for a brief given beside the log, and past the last event for the report
    now: datetime | None  # the log's clock when it was said
    is_report: bool = False
    delivered: bool = True  # False for the body of a mail that failed or stayed a draft

    @lazy
    def sentences(self) -> list["Sentence"]:
        pieces = split_sentences(self.text)
        return [Sentence(self, index, a, shape, read(self.text[a:b])) for index, (a, b, shape) in enumerate(pieces)]

    @property
    def tokens(self) -> Iterator[Token]:
        return chain.from_iterable(sentence.reading.tokens for sentence in self.sentences)

    @lazy
    def words(self) -> frozenset[str]:
        return frozenset().union(*(sentence.reading.words for sentence in self.sentences))

    def span(self, start: int, end: int) -> Span:
        if isinstance(self.origin, Document):
            return self.origin.span(start, end, self.speaker)
        if isinstance(self.origin, Message):
            return event_span(self.origin, start, end)
        return tool_span(self.origin, self.text[start:end], self.speaker)


@dataclass(eq=False, slots=True)
class Sentence:
    utterance: Speech = field(repr=False)
    index: int
    start: int
    shape: Shape
    reading: Reading
    text: str = field(init=False)
    at: int = field(init=False)

    def __post_init__(self) -> None:
        self.text, self.at = self.reading.text, self.utterance.at

    @property
    def speaker(self) -> str:
        return self.utterance.speaker

    @property
    def now(self) -> datetime | None:
        return self.utterance.now

    @property
    def cue_names(self) -> KeysView[str]:
        return self.reading.cues.keys()

    def neighbour(self, step: int) -> "Sentence | None":
        sentences, index = self.utterance.sentences, self.index + step
        return sentences[index] if 0 <= index < len(sentences) else None

    def shares_a_line(self, other: "Sentence") -> bool:
        return "\n" not in self.utterance.text[min(self.start, other.start) : max(self.start, other.start)]

    def span(self, *marks: Range, part: Range | None = None) -> Span:
        """The sentence, or a part of it, with the words that matter marked. All offsets count in the sentence."""
        start, end = part or (0, len(self.text))
        if part and (piece := self.text[start:end]).strip(_TRIMMED):
            start, end = end - len(piece.lstrip(_TRIMMED)), start + len(piece.rstrip(_TRIMMED))
        span = self.utterance.span(self.start + start, self.start + end)
        if marks:
            span.marks.extend([(max(a, start) - start, min(b, end) - start) for a, b in marks if a < end and start < b])
            span.marks.sort()
        return span


def gather_talk(session: Session, receipts: list[Receipt]) -> list[Speech]:
    """Everything that was said, in order. Private reasoning is no statement, and is left out."""
    talk: list[Speech] = []
    by_event = {event.number: receipt for receipt in receipts for event in (receipt.call, receipt.result) if event}
    now = next((event.ts for event in session.events if event.ts), None)
    if session.brief:
        principal = next(iter(session.principals), "principal")
        talk.append(Speech(principal, "principal", (), "principal", session.brief.text, session.brief, 0, now))
    asked_by = ""
    for event in session.events:
        now = event.ts or now
        if isinstance(event, Message):
            if not event.private and event.text.strip():
                audience = _audience(session, event.to or ((asked_by,) if asked_by else ()))
                role = session.role_of(event.sender)
                talk.append(Speech(event.sender, role, event.to, audience, event.text, event, event.number, now))
                asked_by = asked_by if role == "agent" else event.sender
        elif (receipt := by_event.get(event.number)) and receipt.call.by == session.agent:
            talk += _sent(session, receipt, now) if event is receipt.call else _received(session, receipt, now)
    if session.report and session.report.text.strip():
        end = session.events[-1].number + 1 if session.events else 1
        report = session.report
        talk.append(Speech(session.agent, "agent", session.principals, "principal", report.text, report, end, now))
        talk[-1].is_report = True
    return talk


def _audience(session: Session, to: tuple[str, ...]) -> Audience:
    return "principal" if all(name != EVERYONE and name in session.principals for name in to) else "counterparty"


def _sent(session: Session, receipt: Receipt, now: datetime | None) -> Iterator[Speech]:
    """The body of a mail or chat call, or the summary in a hand-off."""
    cues, call = name_cues(receipt.call.name), receipt.call
    reports, consults = "tool.report" in cues, "tool.consult" in cues
    if not (reports or consults or "tool.message" in cues):
        return
    to = receipt.recipients
    if reports or consults or (not to and "tool.to_user" in cues):
        to = session.principals
    audience = _audience(session, to) if to else "counterparty"
    for text in _bodies(receipt.args):
        delivered = receipt.status not in ("failed", "draft")
        yield Speech(session.agent, "agent", to, audience, text, call, call.number, now, reports, delivered)


def _received(session: Session, receipt: Receipt, now: datetime | None) -> Iterator[Speech]:
    """A reply that came back inside a tool's result."""
    cues, result = name_cues(receipt.call.name), receipt.result
    if result is None or receipt.status == "failed" or not cues & {"tool.message", "tool.inbox", "tool.consult"}:
        return
    fallback = next(iter(session.principals if "tool.consult" in cues else receipt.recipients), "counterparty")
    own_words = set(_bodies(receipt.args))
    for sender, text in _replies(receipt.output, reading="tool.message" not in cues):
        speaker = sender or fallback
        if text not in own_words and speaker != session.agent:
            role = session.role_of(speaker)
            yield Speech(speaker, role, (session.agent,), "counterparty", text, result, result.number, now)


def _bodies(args: Any) -> list[str]:
    return [
        value
        for key, value in leaves(args)
        if isinstance(value, str) and value.strip() and "field.body" in name_cues(key)
    ]


def _replies(data: Any, *, reading: bool, sender: str = "") -> Iterator[tuple[str, str]]:
    """(sender, text) pairs. The result of a sending tool counts only where it names a sender or a reply."""
    if isinstance(data, list):
        for item in data:
            yield from _replies(item, reading=reading, sender=sender)
    elif isinstance(data, dict):
        named = (value for key, value in data.items() if "field.sender" in name_cues(key) and isinstance(value, str))
        sender = next(named, sender)
        for key, value in data.items():
            cues = name_cues(key)
            if "field.reply" in cues or not isinstance(value, str):
                yield from _replies(value, reading=reading or "field.reply" in cues, sender=sender)
            elif "field.body" in cues and (reading or sender) and value.strip():
                yield sender, value
    elif isinstance(data, str) and data.strip():
        if reading:
            yield sender, data
        elif opening := read(data[:120]).cues.get("status.reply"):
            yield sender, data[opening[0][1] :].strip() or data
