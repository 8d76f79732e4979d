"""Any log in, sessions out. Nothing outside this package knows a log format."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from auditor.model.errors import InputError, UsageError
from auditor.model.options import ReadOptions
from auditor.model.session import Document, Session, text_of
from auditor.model.translation import say
from auditor.readers.brief_chat import PackedBrief, conversation_in
from auditor.readers.companion_files import companions, next_pages
from auditor.readers.detect import UnknownFormat
from auditor.readers.formats import LOG_SUFFIXES
from auditor.readers.io import limits
from auditor.readers.io.json_values import printable
from auditor.readers.io.source import STANDARD_INPUT, STDIN_NAME, Source, plain_text, read_text
from auditor.readers.io.unpacking import document_in, unpacked
from auditor.readers.log_input import LogInput
from auditor.readers.merging.part import Part
from auditor.readers.roles import UnclearRoles
from auditor.readers.sessions import parts_of, sessions_of
from auditor.readers.signs import is_mail
from auditor.readers.transcript import folded

__all__ = [
    "LOG_SUFFIXES",
    "LogSource",
    "UnclearRoles",
    "UnknownFormat",
    "companions",
    "read_document",
    "read_sessions",
    "read_text",
    "text_document",
]

LogSource = str | Path | Sequence[str | Path] | Sequence[Mapping[str, Any]]

_OUT_OF_MEMORY = "too large for the memory available"


def read_sessions(
    source: LogSource,
    options: ReadOptions,
    *,
    report: Document | None = None,
    brief: Document | None = None,
    wanted: str | None = None,
) -> Iterator[Session]:
    """Stream the sessions of a file, of standard input ("-"), or of a list of events or chat messages.

    A list of paths is one session. `wanted` is the id or title of the only one to take from a file of many.
    A session that cannot be read, among others that can, comes with no events and with the cause as its `damage`.
    """
    paths = _paths_in(source)
    _refuse_confusion(paths, options, report, brief)
    with ExitStack() as opened:

        def log_at(path: str | Path) -> LogInput:
            log = LogInput(opened.enter_context(closing(unpacked(Source(path)))), options)
            log.has_report = report is not None
            return log

        try:
            briefing = conversation_in(brief, options) if brief else None
            if briefing:
                opened.callback(briefing.file.close)
            if len(paths) > 1:
                sessions = iter([_together(map(log_at, paths), briefing, wanted)])
            else:
                log = log_at(paths[0]) if paths else _in_memory(source, options, has_report=report is not None)
                sessions = sessions_of(log, wanted, briefing)
            unread = [
                say("the chat goes on in {file}; name that too, or zip the folder", file=_name(page))
                for page in next_pages(list(map(Path, paths)))
            ]
            for session in sessions:
                session = replace(session, damage=(*session.damage, *unread)) if unread else session
                yield _with_documents(session, report, None if briefing else brief)
        except MemoryError:
            raise InputError(_OUT_OF_MEMORY, ", ".join(map(_name, paths))) from None


def _paths_in(source: object) -> list[str | Path]:
    """Each file once, however it is spelled. None for a log in memory."""
    items: Sequence[Any] = source if isinstance(source, (list, tuple)) else [source]
    if not all(isinstance(item, (str, PathLike)) for item in items):
        return []
    return list({os.path.realpath(item): item for item in items}.values())


def _name(path: str | Path) -> str:
    return STDIN_NAME if path == STANDARD_INPUT else str(printable(str(path)))


def _in_memory(source: object, options: ReadOptions, has_report: bool) -> LogInput:
    if not isinstance(source, (Sequence, Mapping)) or isinstance(source, bytes):
        raise UsageError(f"a log is a path or a list of events or messages, not {type(source).__name__}")
    log = LogInput(None, options, [source] if isinstance(source, Mapping) else source)
    log.has_report = has_report
    return log


def _refuse_confusion(
    paths: list[str | Path], options: ReadOptions, report: Document | None, brief: Document | None
) -> None:
    """A log that is held against itself bears out every word."""
    logs = [_name(path) for path in paths]
    if report and report.path and os.path.realpath(report.path) in map(os.path.realpath, logs):
        raise UsageError(f"{report.path} is given as both the log and the report; the report is the agent's summary")
    if brief and brief.path == STDIN_NAME and STDIN_NAME in (*logs, report and report.path):
        raise UsageError("standard input can be read only once")
    if named := next((name for name in options.agent if folded(name) in map(folded, options.principal)), None):
        raise UsageError(f"{named!r} is named as both the agent and its principal, whom the agent acts for")
    if options.every_party and len(options.agent) > 1:
        raise UsageError("--agent all audits every party, and takes no other name beside it")


def _together(logs: Iterator[LogInput], briefing: LogInput | None, wanted: str | None) -> Session:
    from auditor.readers.merging.session import merged, refuse_unusable

    parts: list[Part] = []
    for log in logs:
        with closing(log.file):
            try:
                parts += parts_of(log, wanted)
            except UnknownFormat as error:
                raise InputError(f"{error.cause}. If it is the agent's report, give it as --report", log.path) from None
        refuse_unusable(parts)  # before the next is read
    parts += parts_of(briefing, wanted, is_brief=True) if briefing else []
    return merged(parts, str(parts[0].transcript.id), log.options)


def _with_documents(session: Session, report: Document | None, brief: Document | None) -> Session:
    if not (report or brief):
        return session
    size = sum(limits.size_of(document.text) for document in (report, brief) if document)
    if size > limits.MEGABYTE and size + sum(limits.size_of(text_of(e)) for e in session.events) > limits.SESSION_BYTES:
        raise InputError(f"with its report and brief, {limits.TOO_LARGE}", session.path)
    warnings = [warning for document in (report, brief) if document for warning in document.warnings]
    damage = (*session.damage, *(fault for document in (report, brief) if document for fault in document.damage))
    return replace(session, report=report, brief=brief, warnings=(*session.warnings, *warnings), damage=damage)


def read_document(path: str | Path, source: Literal["report", "brief"]) -> Document:
    """Text, a PDF or a Word document. As for a log, the string "-" is standard input, and a Path is always a file."""
    name = _name(path)
    try:
        with closing(Source(path)) as file:
            if inner := document_in(file):
                damage = tuple(f"{name}: {cause}" for _, cause in inner.damage)
                return Document(source, inner.text(), name, tuple(inner.warnings), damage)
            if source == "brief" and file.is_zip and not file.is_stdin:
                return PackedBrief(source, "", name)
            if source == "report" and not file.is_zip and file.can_reread and is_mail(file.start()):
                from auditor.readers.people.mail import as_report

                if document := as_report(file):
                    return document
            return Document(source, plain_text(file), name)
    except MemoryError:
        raise InputError(_OUT_OF_MEMORY, name) from None


def text_document(text: str, source: Literal["report", "brief"]) -> Document:
    return Document(source, printable(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")))
