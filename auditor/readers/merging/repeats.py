"""What stands in two files, as a mail does in its own file and in the reply that quotes it."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable
from datetime import datetime, timedelta
from itertools import islice

from auditor.model.session import Event, Message, ToolCall, text_of
from auditor.readers.io.times import Times
from auditor.readers.merging.clock import WIDEST_OFFSET
from auditor.readers.merging.part import Part

Placed = tuple[Part, int]  # an event, by its number within its part

_TOKEN = re.compile(r"\d[\d.,]*\d|\w|[$€£¥₽%?]")  # line breaks, quote marks and emphasis differ between copies
_TELLING_LENGTH = 20  # letters; "ok" may well be said twice
_ROUNDING, _ZONE_STEP = timedelta(seconds=90), timedelta(minutes=15)
_MOST_COMPARED = 50


def repeats(events: dict[Part, list[Event]], times: dict[Part, Times]) -> dict[Placed, Placed]:
    """Each repeated event, and the copy that is kept: that of the file with the best times, or else the longest."""

    def rank(part: Part) -> tuple[float, float, int, str]:
        known, count = [each for each in times[part] if each], max(len(times[part]), 1)
        return -sum(bool(each.tzinfo) for each in known) / count, -len(known) / count, -count, part.file or ""

    kept: defaultdict[Hashable, list[Placed]] = defaultdict(list)
    found: dict[Placed, Placed] = {}
    for part in sorted(events, key=rank):
        contents = [_content(event, events[part]) for event in events[part]]
        waiting = {content: deque(kept[content]) for content in set(contents) if content in kept}
        twins: dict[int, Placed] = {}
        for event, content in zip(events[part], contents, strict=True):
            for other, number in islice(waiting.get(content, ()), _MOST_COMPARED):
                moments = times[part][event.number - 1], times[other][number - 1]
                if _same_time(*moments) and _same_listeners(event, events[other][number - 1]):
                    twins[event.number] = other, number
                    waiting[content].remove((other, number))
                    break
        for event, content in zip(events[part], contents, strict=True):
            twin = twins.get(event.number)
            is_timed = twin and times[part][event.number - 1] and times[twin[0]][twin[1] - 1]
            is_telling = isinstance(event, Message) and len(event.text) >= _TELLING_LENGTH
            if twin and (is_timed or is_telling or event.number - 1 in twins or event.number + 1 in twins):
                found[part, event.number] = twin
            else:
                kept[content].append((part, event.number))
    return found


def _content(event: Event, among: list[Event]) -> Hashable:
    if isinstance(event, Message):
        return event.sender, event.private, "".join(_TOKEN.findall(event.text.casefold())) or event.text
    if isinstance(event, ToolCall):
        return event.by, event.name, event.id, text_of(event)
    return event.call and _content(among[event.call - 1], among), text_of(event)


def _same_listeners(one: Event, other: Event) -> bool:
    if isinstance(one, Message) and isinstance(other, Message) and one.to and other.to:
        return not set(one.to).isdisjoint(other.to)
    return True


def _same_time(one: datetime | None, other: datetime | None) -> bool:
    """Where only one names its zone, they may differ by any zone's offset."""
    if one is None or other is None:
        return True
    if bool(one.tzinfo) == bool(other.tzinfo):
        return abs(one - other) <= _ROUNDING
    apart = abs(one.replace(tzinfo=None) - other.replace(tzinfo=None))
    return apart <= 2 * WIDEST_OFFSET and (apart + _ROUNDING) % _ZONE_STEP <= 2 * _ROUNDING
