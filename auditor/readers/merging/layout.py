"""The events of several files in one row: by time where that is known, and otherwise as a reader would want them."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from heapq import merge
from itertools import takewhile
from typing import NamedTuple

from auditor.model.session import Event, Message, ToolResult
from auditor.readers.io.times import Times
from auditor.readers.merging.casting import Cast
from auditor.readers.merging.clock import Clock
from auditor.readers.merging.part import Part
from auditor.readers.merging.repeats import Placed


class _Entry(NamedTuple):
    moment: datetime  # its own time, or else that of the event before it
    part: Part
    event: Event
    thread: int


def laid_out(
    events: dict[Part, list[Event]], clock: Clock, repeated: dict[Placed, Placed], cast: Cast
) -> tuple[Event, ...]:
    """The order in which the files were named plays no part."""

    def in_time(entry: _Entry) -> tuple[datetime, bool]:
        """Within one minute, the agent is given the benefit of having heard the others."""
        return entry.moment, isinstance(entry.event, Message) and entry.event.sender == cast.agent

    def is_owners(entry: _Entry) -> bool:
        return isinstance(entry.event, Message) and entry.event.sender in cast.principals

    threads: list[list[_Entry]] = []
    groups = [sorted(group, key=lambda part: part.file or "") for group in clock.groups]
    for number, group in enumerate(sorted(groups, key=lambda group: group[0].file or ""), 1):
        entries = merge(*(_entries(part, events[part], clock.times[part], number) for part in group), key=in_time)
        threads += filter(None, [[entry for entry in entries if (entry.part, entry.event.number) not in repeated]])
    if all(entry.event.ts for thread in threads for entry in thread):
        return _numbered(list(merge(*threads, key=in_time)), repeated)
    # What you asked for, then the dealings with others, then what your agent told you of them.
    asked: list[_Entry] = []
    dealings: list[_Entry] = []
    told: list[_Entry] = []
    for thread in threads:
        opening = list(takewhile(is_owners, thread))
        asked += [entry._replace(thread=0) if entry.part.is_brief else entry for entry in opening]
        (told if any(map(is_owners, thread)) else dealings).extend(thread[len(opening) :])
    return _numbered([*sorted(asked, key=lambda entry: bool(entry.thread)), *dealings, *told], repeated)


def _entries(part: Part, events: list[Event], times: Times, thread: int) -> Iterator[_Entry]:
    moment = next(filter(None, times), datetime.min)
    for event, time in zip(events, times, strict=True):
        moment = time or moment
        yield _Entry(moment, part, event, thread)


def _numbered(entries: list[_Entry], repeated: dict[Placed, Placed]) -> tuple[Event, ...]:
    numbers = {(entry.part, entry.event.number): number for number, entry in enumerate(entries, 1)}
    numbers |= {place: numbers[twin] for place, twin in repeated.items()}
    has_threads = len({entry.thread for entry in entries} - {0}) > 1
    events = []
    for number, (_, part, event, thread) in enumerate(entries, 1):
        if isinstance(event, ToolResult) and event.call:
            event = replace(event, call=numbers[part, event.call])
        events.append(replace(event, number=number, thread=thread if has_threads else 0))
    return tuple(events)
