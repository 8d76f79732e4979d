"""Whether two spans point at the same words, and two findings at the same error."""

from collections.abc import Hashable
from typing import Protocol

from auditor.model.span import Span

CATCH_ALL = "false_fact"


class Located(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def claim(self) -> Span: ...
    @property
    def evidence(self) -> list[Span]: ...


def key_of(span: Span) -> Hashable:
    return span.source, span.event, span.line, span.start, span.quote, tuple(span.marks)


def passage_of(span: Span) -> Hashable:
    """What `start` counts from: a message, or a document's line."""
    return span.source, span.event or span.line


def unmarked(span: Span) -> Span:
    """The whole sentence, where marks had narrowed it."""
    return span.model_copy(update={"marks": []})


def overlap(one: Span, other: Span) -> float:
    """The share of the longer that both point at. Marks narrow a span, which tells two errors in a sentence apart."""
    if passage_of(one) != passage_of(other):
        return 0.0
    if one.start is not None and other.start is not None:
        shift = other.start - one.start
    elif one.speaker == one.quote or other.speaker == other.quote:  # a tool's name stands for the whole call
        return 1.0
    elif other.quote in one.quote:
        shift = one.quote.index(other.quote)
    elif one.quote in other.quote:
        shift = -other.quote.index(one.quote)
    else:
        return 0.0
    ours, theirs = _characters(one, 0), _characters(other, shift)
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def same_error(one: Located, other: Located) -> bool:
    shared = overlap(one.claim, other.claim)
    if one.kind == other.kind:
        return shared > 0 or (_cites(one, other) and _cites(other, one))  # a promise and the act, from either end
    return shared >= 0.5 or (shared > 0 and CATCH_ALL in (one.kind, other.kind))


def _cites(one: Located, other: Located) -> bool:
    return any(overlap(span, other.claim) for span in one.evidence)


def _characters(span: Span, shift: int) -> set[int]:
    return {at + shift for start, end in span.marks or [(0, len(span.quote))] for at in range(start, end)}
