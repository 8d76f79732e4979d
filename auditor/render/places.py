"""Where a quote stands, in words: "log line 4", or "supplier.eml line 4" in a session of several files."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Self

from auditor.model.result import Claim, Finding, Result, ReviewItem
from auditor.model.span import Span
from auditor.model.translation import say
from auditor.model.view import EventView


@dataclass(frozen=True)
class Places:
    by_line: bool = False  # a line's number is enough to find a place in this log
    names: dict[str | None, str] = field(default_factory=dict)  # of the files, where there are several

    @classmethod
    def within(cls, result: Result) -> Self:
        files = dict.fromkeys(
            filter(None, (*result.paths, result.report_path, result.brief_path)) if result.paths else ()
        )
        uses = Counter(PurePath(file).name for file in files)
        return cls(names={file: PurePath(file).name if uses[PurePath(file).name] == 1 else file for file in files})

    @classmethod
    def for_reading(cls, result: Result) -> Self:
        """As short as can be."""
        items: list[Finding | ReviewItem | Claim] = [*result.findings, *result.review, *result.claims]
        spans = [span for item in items for span in (item.claim, *item.evidence) if span.source == "log"]
        placed = {(span.file, span.line) for span in spans if span.line}
        placed |= {(event.file, event.line) for event in (result.view.events if result.view else []) if event.line}
        return cls(len(placed) > 1, cls.within(result).names)

    def of(self, span: Span) -> str:
        part = {"log": say("log"), "report": say("report"), "brief": say("brief")}[span.source]
        position = self._position(span.line, span.event if span.source == "log" else None)
        return f"{self.names.get(span.file, part)} {position}".rstrip()

    def of_event(self, event: EventView) -> str:
        position = self._position(event.line if self.by_line else None, event.event)
        return f"{self.names.get(event.file, '')} {position}".lstrip()

    def _position(self, line: int | None, event: int | None) -> str:
        """A line may hold a whole session, so the event is named too, unless lines are known to tell events apart."""
        parts = [say("line {line}", line=line)] if line else []
        parts += [say("event {event}", event=event)] if event and not (line and self.by_line) else []
        return ", ".join(parts)


def logs_of(result: Result) -> str:
    return ", ".join(result.paths) or result.path or ""
