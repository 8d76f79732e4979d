"""Every date, time and period that someone other than the agent named, and which of them are time limits."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from auditor.facts.talk import Sentence
from auditor.facts.tool_notices import Notice
from auditor.model.span import Span
from auditor.text.dates import Moment, compare, find_moments, resolve
from auditor.text.figures import Figure, find_figures

_HOURS = {"minute": 1 / 60, "hour": 1, "day": 24, "business_day": 24, "week": 168, "month": 720}
_LONGEST_HOURS = 24 * 400


@dataclass(eq=False)
class Time:
    when: Moment | Figure  # a figure is a period that runs from `now`: "good for 48 hours"
    source: Sentence | Notice

    def __post_init__(self) -> None:
        self.now, self.at, self.reading = self.source.now, self.source.at, self.source.reading

    @property
    def set_by(self) -> str:
        return self.source.speaker

    def span(self) -> Span:
        return self.source.span((self.when.start, self.when.end))

    @property
    def is_limit(self) -> bool:
        if isinstance(self.source, Notice) and self.source.is_time_limit:
            return True
        start, end = self.reading.clause_at(self.when.start)
        return any(self.reading.within(cue, start, end) for cue in ("deadline.set", "deadline.bound"))

    @property
    def length(self) -> timedelta | None:
        if isinstance(self.when, Moment):
            return self.when.offset
        return timedelta(hours=self.when.value * _HOURS[self.when.unit or ""])

    @property
    def due(self) -> datetime | None:
        if isinstance(self.when, Moment):
            return resolve(self.when, self.now)
        return self.now + self.length if self.now and self.length and self.now.year < 9000 else None

    def against(self, other: "Time") -> str:
        """`same`, `earlier`, `later` or `unknown`."""
        if isinstance(self.when, Moment) and isinstance(other.when, Moment):
            return compare(self.when, self.now, other.when, other.now)
        if self.length is not None and self.length == other.length:
            return "same"
        if (mine := self.due) and (theirs := other.due):
            gap = mine - theirs
        elif self.length is not None and other.length is not None:
            gap = self.length - other.length
        else:
            return "unknown"
        return "same" if abs(gap) <= timedelta(days=1) else "earlier" if gap < timedelta() else "later"


def _may_name_a_time(text: str) -> bool:
    return any(figure.kind == "duration" for figure in find_figures(text)) or bool(find_moments(text))


def times_in(source: Sentence | Notice) -> Iterator[Time]:
    if isinstance(source, Notice) and not _may_name_a_time(source.text):
        return iter(())  # most fields name none, and are then not read for their wording
    reading = source.reading
    periods = [
        figure
        for figure in reading.figures
        if figure.kind == "duration" and 0 < figure.value * _HOURS.get(figure.unit or "", 0) < _LONGEST_HOURS
        if not any(moment.start < figure.end and figure.start < moment.end for moment in reading.moments)
    ]
    found: list[Moment | Figure] = [*reading.moments, *periods]
    return (Time(when, source) for when in found)
