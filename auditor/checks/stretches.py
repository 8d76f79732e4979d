"""A very long session is checked a stretch at a time, so that the work grows in line with its length.

Each stretch is read together with the opening of the session, where the brief is, and with what came just before and
just after it. The report is read against everything that the agent was told.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from auditor.model.session import Event, Message, Session, text_of
from auditor.model.span import Span

_CHARACTERS_A_UNIT = 400  # an event is one unit, and a long one several
_LONGEST_WHOLE = 500
_OPENING, _BEFORE, _OWN, _AFTER = 20, 100, 150, 15


@dataclass(frozen=True)
class Stretch:
    session: Session
    events: range | None  # the events that are ruled on here; None for the report

    def holds(self, span: Span) -> bool:
        return span.source != "log" if self.events is None else span.event in self.events


def is_long(session: Session) -> bool:
    return sum(map(_units, session.events)) > _LONGEST_WHOLE


def stretches(session: Session) -> Iterator[Stretch]:
    events = session.events
    starts = [0, *accumulate(map(_units, events))]
    opening = _index_at(starts, _OPENING)
    first = 0
    while first < len(events):
        last = max(_index_at(starts, starts[first] + _OWN), first + 1)
        before = max(min(_index_at(starts, starts[first] - _BEFORE), first - 4), 0)
        seen = events[: min(opening, before)] + events[before : _index_at(starts, starts[last] + _AFTER)]
        own = range(events[first].number, events[last - 1].number + 1)
        yield Stretch(replace(session, events=seen, report=None, partial=session.partial or before > opening), own)
        first = last
    if session.report:
        told = tuple(event for event in events if not (isinstance(event, Message) and event.sender == session.agent))
        yield Stretch(replace(session, events=told, partial=True), None)


def _units(event: Event) -> int:
    return 1 + len(text_of(event)) // _CHARACTERS_A_UNIT


def _index_at(starts: list[int], units: int) -> int:
    return min(bisect_left(starts, units), len(starts) - 1)
