"""The Python interface. It prints nothing, and raises only subclasses of AuditError."""

import os
from collections.abc import AsyncIterator, Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Literal, Unpack

from auditor.errors import AuditError, InputError, UsageError
from auditor.keywords import Keywords, PathLike, options_from
from auditor.options import EVERY_PARTY
from auditor.readers import read_document, text_document
from auditor.result import Result
from auditor.run import LogSource, audit_each, sessions_in, silent
from auditor.session import Document

Log = PathLike | Sequence[Mapping[str, Any]]

_BATCH_PATHS = ("report", "brief", "out")
_BATCH_SETTINGS = ("jobs", "scheduler", "timeout")


class BatchKeywords(Keywords, total=False):
    report: PathLike | None
    brief: PathLike | None
    out: PathLike | None
    jobs: int | None
    scheduler: str | None
    timeout: float | None
    notify: Callable[[str], None] | None


def audit_session(
    log: Log,
    report: PathLike | None = None,
    *,
    report_text: str | None = None,
    brief: PathLike | None = None,
    brief_text: str | None = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """Audit one session: a log file, or a list of events or chat messages.

    `report` and `brief` are paths; `report_text` and `brief_text` are the texts themselves. The other keywords are
    the flags of `audit check`. If the judge fails, the result is `incomplete` and keeps what the code found.
    """
    with _own_errors():
        options = options_from(keywords)
        source = _source(log)
        documents = _document("report", report, report_text), _document("brief", brief, brief_text)
        sessions = list(islice(sessions_in(source, options.read, *documents), 2))
        name = source if isinstance(source, Path) else None
        if not sessions:
            raise InputError("the log holds no session", name)
        if len(sessions) > 1:
            several = "sessions or parties" if options.read.agent == EVERY_PARTY else "sessions"
            raise UsageError(f"{name or 'the log'} holds several {several}; audit_sessions() yields a result for each")
        return next(audit_each(sessions, options))


async def audit_session_async(
    log: Log,
    report: PathLike | None = None,
    *,
    report_text: str | None = None,
    brief: PathLike | None = None,
    brief_text: str | None = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """`audit_session`, without holding up the event loop."""
    import asyncio

    return await asyncio.to_thread(
        audit_session, log, report, report_text=report_text, brief=brief, brief_text=brief_text, **keywords
    )


def audit_sessions(logs: Log | Iterable[Log], **keywords: Unpack[BatchKeywords]) -> Generator[Result, None, None]:
    """Audit files and folders, or lists of events, on every core. Yields one result a session, in input order.

    The keywords are the flags of `audit batch`. `notify` receives the lines that the command prints on standard
    error. An unreadable log gives a result with the status `error`. If the judge has to stop, the sessions that are
    left come as `incomplete`, and JudgeError is raised after the last of them.
    """
    from auditor.batch.engine import Batch, BatchOptions
    from auditor.batch.inputs import Inputs

    with _own_errors():
        given: dict[str, Any] = {name: value for name, value in keywords.items() if value is not None}
        notify = given.pop("notify", silent)
        report, brief, out = (_path(name, given.pop(name)) if name in given else None for name in _BATCH_PATHS)
        settings = BatchOptions(out=out, **{name: given.pop(name) for name in _BATCH_SETTINGS if name in given})
        options = options_from(given)
        batch = Batch(options, settings, notify)
        inputs = Inputs(_sources(logs), options, report=report, brief=brief, out=out)

    def results() -> Generator[Result, None, None]:
        with closing(batch.results(inputs.logs(notify))) as stream:
            while True:
                with _own_errors():
                    audited = next(stream, None)
                if audited is None:
                    break
                yield audited.result
        if batch.fault:
            raise batch.fault

    return results()


async def audit_sessions_async(logs: Log | Iterable[Log], **keywords: Unpack[BatchKeywords]) -> AsyncIterator[Result]:
    """`audit_sessions`, for `async for`. The work is done in a thread of its own."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    loop, thread = asyncio.get_running_loop(), ThreadPoolExecutor(1, thread_name_prefix="audit")
    try:
        results = await loop.run_in_executor(thread, lambda: audit_sessions(logs, **keywords))
        try:
            while result := await loop.run_in_executor(thread, next, results, None):
                yield result
        finally:
            await loop.run_in_executor(thread, results.close)
    finally:
        thread.shutdown(wait=False)


@contextmanager
def _own_errors() -> Iterator[None]:
    try:
        yield
    except AuditError:
        raise
    except OSError as error:
        raise InputError(error.strerror or str(error), error.filename) from error
    except Exception as error:
        raise AuditError(f"internal error: {type(error).__name__}: {error}") from error


def _source(log: object) -> LogSource:
    if isinstance(log, str | os.PathLike):
        return _path("log", log)
    if isinstance(log, Mapping):
        return [log]
    if isinstance(log, Iterable) and not isinstance(log, bytes | bytearray):
        return list(log)
    raise UsageError(f"a log is a path, or a list of events or chat messages, not {type(log).__name__}")


def _sources(logs: object) -> list[LogSource]:
    """One log, or several. A list of mappings is one log's events, and not a list of logs."""
    one = _source(logs)
    if isinstance(one, Path) or any(isinstance(item, Mapping) for item in one):
        return [one]
    return [_source(item) for item in one]


def _path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"{name}= takes a path, not {type(value).__name__}")
    if isinstance(value, str) and ("\n" in value or "\0" in value):
        instead = "a list of events or chat messages" if name == "log" else f"{name}_text="
        raise UsageError(f"{name}= takes a path; for the text itself, pass {instead}")
    return Path(value)


def _document(source: Literal["report", "brief"], path: PathLike | None, text: str | None) -> Document | None:
    if path is not None and text is not None:
        raise UsageError(f"pass {source}= or {source}_text=, not both")
    if text is None:
        return None if path is None else read_document(_path(source, path), source)
    if not isinstance(text, str):
        raise UsageError(f"{source}_text= takes a string, not {type(text).__name__}")
    return text_document(text, source)
