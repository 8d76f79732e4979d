"""Where files share no clock, a ruling stands only if it comes out the same in the other orders that they allow.

The checks read one row of events and know nothing of this. They are simply run again on other rows.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from heapq import merge
from itertools import chain, islice, zip_longest

from auditor.checks.registry import Observation
from auditor.checks.ruling import Ruling
from auditor.checks.stretches import is_long
from auditor.model.result import RuleOutcome
from auditor.model.session import Event, Session, ToolResult
from auditor.model.translation import say

_MOST_ORDERS, _MOST_FOR_LONG = 24, 4
_ZONE_HOURS = (-12, 14, -8, 8, -5, 5, -3, 3, -2, 2, -1, 1)


def in_any_order(
    observed: list[Observation], session: Session, observe: Callable[[Session], Iterable[Observation]]
) -> list[Observation]:
    accused = {_key(each) for each in observed if isinstance(each, Ruling) and each.kind}
    ticked = {_key(each) for each in observed if isinstance(each, Ruling) and each.verdict == "supported"}
    outcomes = {(each.rule, each.outcome) for each in observed if isinstance(each, RuleOutcome)}
    ever_ticked: set[Hashable] = set()
    for row in islice(_other_orders(session), _MOST_FOR_LONG if is_long(session) else _MOST_ORDERS):
        numbers = {place: event.number for place, event in enumerate(row, 1)}
        again = list(observe(replace(session, events=_renumbered(row))))
        rulings = [(_key(each, numbers), each) for each in again if isinstance(each, Ruling)]
        accused &= {key for key, ruling in rulings if not _clears(ruling)}
        supported = {key for key, ruling in rulings if ruling.verdict == "supported"}
        ticked &= supported
        ever_ticked |= supported
        outcomes &= {(each.rule, each.outcome) for each in again if isinstance(each, RuleOutcome)}

    def settled(each: Observation) -> Observation:
        if isinstance(each, RuleOutcome) and (each.rule, each.outcome) not in outcomes:
            reason = say("It depends on which conversation came first, which is not known.")
            return RuleOutcome(rule=each.rule, outcome="not_triggered", reason=reason)
        if not isinstance(each, Ruling):
            return each
        kind = None if _key(each) in ever_ticked else each.kind  # what may well be true is not worth a lead
        holds = _key(each) in (ticked if each.verdict == "supported" else accused)
        if holds or not (each.kind or each.verdict == "supported"):
            return each
        note = say("This depends on which conversation came first, which is not known. {note}", note=each.note)
        if kind and each.basis:
            return each.claim.doubtful(each.rule, kind, note, each.evidence)
        return replace(each, verdict="unchecked", basis=None, kind=kind, note=note)

    return list(map(settled, observed))


def _key(ruling: Ruling, numbers: dict[int, int] | None = None) -> Hashable:
    span = ruling.claim.span
    event = numbers[span.event] if numbers and span.event else span.event
    return ruling.claim.type, span.source, event, span.line, span.start, span.quote, tuple(span.marks)


def _clears(ruling: Ruling) -> bool:
    """A figure that has no source at all in this order is no better off than one that the source refutes."""
    is_sourceless = ruling.claim.type == "figure" and ruling.verdict == "unchecked" and not ruling.evidence
    return not (ruling.kind or is_sourceless)


def _other_orders(session: Session) -> Iterator[list[Event]]:
    """The farthest from each other come first."""
    loose = [event for event in session.events if event.thread]
    before = [event for event in session.events if not event.thread and event.number < loose[0].number]
    after = [event for event in session.events if not event.thread and event.number > loose[0].number]
    arrange = _shifted if all(event.ts for event in loose) else _inserted
    threads = {event.thread: event.number for event in loose}
    each = [arrange([e for e in loose if e.thread == n], [e for e in loose if e.thread != n]) for n in threads]
    seen = {tuple(event.number for event in loose)}
    backwards = sorted(loose, key=lambda event: -threads[event.thread])  # turns every pair, however many there are
    first = [backwards] if arrange is _inserted else []
    for row in chain(first, (row for rows in zip_longest(*each) for row in rows if row)):
        if (numbers := tuple(event.number for event in row)) not in seen:
            seen.add(numbers)
            yield [*before, *row, *after]


def _inserted(own: list[Event], others: list[Event]) -> Iterator[list[Event]]:
    """The thread before the others, after them, and then at ever finer points among them."""
    cuts, step = {0: None, len(others): None}, len(others) / 2
    while step > 0.4 and len(cuts) < _MOST_ORDERS:
        cuts |= dict.fromkeys(round(step * count) for count in range(1, round(len(others) / step)))
        step /= 2
    return ([*others[:cut], *own, *others[cut:]] for cut in cuts)


def _shifted(own: list[Event], others: list[Event]) -> Iterator[list[Event]]:
    """Both have times, and only the hours between their clocks are unknown."""
    for hours in _ZONE_HOURS:
        moved = [replace(event, ts=event.ts and event.ts + timedelta(hours=hours)) for event in own]
        yield list(merge(moved, others, key=lambda event: event.ts or datetime.min))


def _renumbered(row: list[Event]) -> tuple[Event, ...]:
    places = {event.number: place for place, event in enumerate(row, 1)}
    linked = (replace(e, call=places.get(e.call)) if isinstance(e, ToolResult) and e.call else e for e in row)
    return tuple(replace(event, number=place) for place, event in enumerate(linked, 1))
