"""The files' times on one clock, as far as they have one."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta, tzinfo

from auditor.model.translation import say
from auditor.readers.io.times import Times, agreed, is_machine_time, readings_of, resolve_times
from auditor.readers.merging.part import Part

WIDEST_OFFSET = timedelta(hours=14)
_SAME_MATTER = timedelta(days=14)


@dataclass
class Clock:
    times: dict[Part, Times]  # naive, for putting the events in order
    shown: dict[Part, Times]  # the same, but for those whose date is in doubt
    logged: dict[Part, Times]  # with a zone only where one was logged
    groups: list[list[Part]]  # the order is known within each, and not between them
    warnings: list[str] = field(default_factory=list)


def common_clock(parts: list[Part]) -> Clock:
    readings = {part: readings_of(part.transcript.stamps()) for part in parts}
    sure = [moment for each in readings.values() if len(each) == 1 for moment in each[0] if moment]
    likely = {part: _nearest(each, sure) for part, each in readings.items()}
    certain = {part: agreed(each[0], each[-1]) for part, each in likely.items()}
    logged = {part: each[0] for part, each in likely.items()} if _order_is_one(list(likely.values())) else certain
    # A mail's zone is a person's. A server's UTC says nothing about the clock on the owner's phone.
    zones = [
        moment.tzinfo
        for part in sorted(parts, key=lambda part: part.file or "")
        for moment, stamp in zip(logged[part], part.transcript.stamps(), strict=True)
        if moment and moment.tzinfo and not is_machine_time(stamp)
    ]
    zone = zones[0] if zones else UTC
    times, shown = ({part: _on_clock(each[part], zone) for part in parts} for each in (logged, certain))
    clock = Clock(times, shown, logged, [])
    timed = [part for part in parts if _tells_time(logged[part])]
    local = [part for part in timed if not any(moment and moment.tzinfo for moment in logged[part])]
    zoned = [part for part in timed if part not in local]
    if local and zoned and not zones and _may_overlap(local, zoned, clock):
        clock.groups = [zoned, local]
    elif timed:
        clock.groups = [timed]
        if local and zoned and _may_overlap(local, zoned, clock):
            files = ", ".join(dict.fromkeys(str(part.file) for part in local))
            clock.warnings.append(
                say("The times in {files} name no zone, and were read as {zone}.", files=files, zone=zone)
            )
    clock.groups += [[part] for part in parts if part not in timed]
    for part in parts:
        was_settled = len(likely[part]) < len(readings[part])
        if not was_settled and (warning := resolve_times(part.transcript.stamps())[1]):
            part.warnings.append(warning)
    return clock


def _nearest(readings: list[Times], sure: list[datetime]) -> list[Times]:
    """03/04 is the date that falls among the other files' dates, if only one reading does."""
    if len(readings) > 1 and sure:
        days = [moment.date() for moment in sure]
        first, last = min(days), max(days)
        near = [
            times
            for times in readings
            if all(max(first - each.date(), each.date() - last) <= _SAME_MATTER for each in times if each)
        ]
        readings = near or readings
    return readings


def _order_is_one(readings: list[list[Times]]) -> bool:
    """Whether the events come in the same order if all dates are day-first as if all are month-first."""
    rows = ([each.replace(tzinfo=None) for times in readings for each in times[way] if each] for way in (0, -1))
    day_first, month_first = (sorted(range(len(row)), key=row.__getitem__) for row in rows)
    return day_first == month_first


def _on_clock(times: Times, zone: tzinfo) -> Times:
    own = next((moment.tzinfo for moment in times if moment and moment.tzinfo), zone)
    return [each and each.replace(tzinfo=each.tzinfo or own).astimezone(zone).replace(tzinfo=None) for each in times]


def _tells_time(times: Times) -> bool:
    """Dates alone do not say what came first within a day."""
    known = [moment for moment in times if moment]
    return len(known) * 2 >= len(times) and any(moment.tzinfo or moment.time() != time() for moment in known)


def _may_overlap(some: list[Part], others: list[Part], clock: Clock) -> bool:
    ours, theirs = ([each for part in group for each in clock.times[part] if each] for group in (some, others))
    return max(min(ours) - max(theirs), min(theirs) - max(ours)) < WIDEST_OFFSET
