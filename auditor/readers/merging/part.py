"""One file's share of a session."""

from dataclasses import dataclass
from typing import Self

from auditor.model.session import Event
from auditor.readers.log_input import LogInput
from auditor.readers.saved_chat import threads_of
from auditor.readers.transcript import Transcript

UNNAMED_CALLER = ""


@dataclass(eq=False)
class Part:
    transcript: Transcript
    file: str | None
    format: str
    events: list[Event]  # numbered within the part
    warnings: list[str]
    is_brief: bool = False

    @classmethod
    def of(cls, transcript: Transcript, log: LogInput, format: str, *, is_brief: bool = False) -> list[Self]:
        """One for each conversation that the transcript holds."""
        parts = []
        for thread in threads_of(transcript):
            # Taken first, since what is wrong with its times shows only beside the other files' times.
            warnings = [*(log.source.warnings if log.source else ()), *thread.warnings]
            events = list(thread.events(UNNAMED_CALLER, log.path))
            parts.append(cls(thread, log.path, thread.format or format, events, warnings, is_brief))
        return parts
