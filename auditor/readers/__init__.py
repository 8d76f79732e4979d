"""Any log in, sessions out. Nothing outside this package knows a log format."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from auditor.model.errors import InputError, UsageError
from auditor.model.options import ReadOptions
from auditor.model.session import Document, Session
from auditor.readers.beside import companions
from auditor.readers.detect import UnknownFormat
from auditor.readers.formats import read_log
from auditor.readers.io.source import STANDARD_INPUT, STDIN_NAME, Source
from auditor.readers.io.values import printable
from auditor.readers.log import Log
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

# What a walk through a folder takes for a log, each also with `.gz`. Text and Markdown there are reports and notes.
LOG_SUFFIXES = (".jsonl", ".ndjson", ".json", ".eval", ".eml", ".mbox", ".csv", ".tsv", ".xlsx")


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
        log = Log(Source(source), options)
    elif isinstance(source, (Sequence, Mapping)) and not isinstance(source, bytes):
        log = Log(None, options, [source] if isinstance(source, Mapping) else source)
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


def _refuse_confusion(log: Log, report: Document | None, brief: Document | None) -> None:
    """A log that is held against itself bears out every word."""
    if report and report.path and log.path and os.path.realpath(report.path) == os.path.realpath(log.path):
        raise UsageError(f"{report.path} is given as both the log and the report; the report is the agent's summary")
    if brief and brief.path == STDIN_NAME and STDIN_NAME in (log.path, report and report.path):
        raise UsageError("standard input can be read only once")


def read_text(path: str | Path) -> str:
    """A text file in any encoding, with bare line feeds."""
    with closing(Source(path)) as source:
        if source.is_zip:
            raise source.error("this is an archive or an office document, not text; save it as text or Markdown")
        text = source.text()
        if source.damage:
            line, cause = source.damage[0]
            raise source.error(cause, line)
        return text


def read_document(path: str | Path, source: Literal["report", "brief"]) -> Document:
    """As for a log, the string "-" is standard input, and a Path is always a file."""
    return Document(source, read_text(path), STDIN_NAME if path == STANDARD_INPUT else printable(str(path)))


def text_document(text: str, source: Literal["report", "brief"]) -> Document:
    return Document(source, printable(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")))
