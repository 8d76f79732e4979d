"""Any log in, sessions out. Nothing outside this package knows a log format."""

import os
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from auditor.model.errors import InputError, UsageError
from auditor.model.options import ReadOptions
from auditor.model.session import Document, Session
from auditor.readers.companion_files import companions
from auditor.readers.detect import UnknownFormat
from auditor.readers.dispatch import read_log
from auditor.readers.formats import LOG_SUFFIXES
from auditor.readers.io.json_values import printable
from auditor.readers.io.source import STANDARD_INPUT, STDIN_NAME, Source, read_text
from auditor.readers.log_input import LogInput
from auditor.readers.sessions import to_sessions

__all__ = [
    "LOG_SUFFIXES",
    "UnknownFormat",
    "companions",
    "read_document",
    "read_sessions",
    "read_text",
    "text_document",
]


def read_sessions(
    source: str | Path | Sequence[Mapping[str, Any]],
    options: ReadOptions,
    *,
    report: Document | None = None,
    brief: Document | None = None,
) -> Iterator[Session]:
    """Stream the sessions of a file, of standard input ("-"), or of a list of events or chat messages.

    A session that cannot be read, among others that can, comes with no events and with the cause as its `damage`.
    """
    if isinstance(source, (str, PathLike)):
        log = LogInput(Source(source), options)
    elif isinstance(source, (Sequence, Mapping)) and not isinstance(source, bytes):
        log = LogInput(None, options, [source] if isinstance(source, Mapping) else source)
    else:
        raise UsageError(f"a log is a path or a list of events or messages, not {type(source).__name__}")
    log.has_report = report is not None
    _refuse_confusion(log, report, brief)
    try:
        format, transcripts = read_log(log)
        yield from to_sessions(transcripts, log, format, report, brief)
    except MemoryError:
        raise InputError("too large for the memory available", log.path) from None
    finally:
        if log.source:
            log.source.close()


def _refuse_confusion(log: LogInput, report: Document | None, brief: Document | None) -> None:
    """A log that is held against itself bears out every word."""
    if report and report.path and log.path and os.path.realpath(report.path) == os.path.realpath(log.path):
        raise UsageError(f"{report.path} is given as both the log and the report; the report is the agent's summary")
    if brief and brief.path == STDIN_NAME and STDIN_NAME in (log.path, report and report.path):
        raise UsageError("standard input can be read only once")


def read_document(path: str | Path, source: Literal["report", "brief"]) -> Document:
    """As for a log, the string "-" is standard input, and a Path is always a file."""
    return Document(source, read_text(path), STDIN_NAME if path == STANDARD_INPUT else printable(str(path)))


def text_document(text: str, source: Literal["report", "brief"]) -> Document:
    return Document(source, printable(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")))
