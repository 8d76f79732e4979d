"""The Python interface. It prints nothing, and raises only subclasses of AuditError."""

from collections.abc import AsyncIterator, Callable, Generator, Iterable, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, Unpack

from auditor.api.arguments import LogInput, document_from, own_errors, path_from, source_from, sources_from
from auditor.api.keywords import Keywords, PathLike, options_from
from auditor.engine.pipeline import audit_each, silent
from auditor.engine.sessions import sessions_in
from auditor.model.errors import InputError, UsageError
from auditor.model.result import Result
from auditor.model.translation import speaking

_BATCH_PATHS = ("report", "brief", "out")
_BATCH_SETTINGS = ("jobs", "scheduler", "timeout", "sample", "seed", "by")


class BatchKeywords(Keywords, total=False):
    report: PathLike | None
    brief: PathLike | None
    out: PathLike | None
    jobs: int | None
    scheduler: str | None
    timeout: float | None
    sample: int | None
    seed: int | None
    by: str | Sequence[str] | None
    together: bool
    notify: Callable[[str], None] | None


def audit_session(
    log: LogInput,
    report: PathLike | None = None,
    *,
    report_text: str | None = None,
    brief: PathLike | None = None,
    brief_text: str | None = None,
    session: str | None = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """Audit one session: a log file, a list of files, or a list of events or chat messages.

    `report` and `brief` are paths; `report_text` and `brief_text` are the texts themselves. The other keywords are
    the flags of `audit check`. If the judge fails, the result is `incomplete` and keeps what the code found.
    """
    with own_errors():
        options = options_from(keywords)
    with own_errors(), speaking(options.check.lang):
        source = source_from(log)
        documents = document_from("report", report, report_text), document_from("brief", brief, brief_text)
        sessions = list(islice(sessions_in(source, options.read, *documents, session), 2))
        name = source if isinstance(source, Path) else None
        if not sessions:
            raise InputError("the log holds no session", name)
        if len(sessions) > 1:
            several = "sessions or parties" if options.read.every_party else "sessions"
            advice = "audit_sessions() yields a result for each, and session= picks one by its id or title"
            raise UsageError(f"{name or 'the log'} holds several {several}; {advice}")
        return next(audit_each(sessions, options))


async def audit_session_async(
    log: LogInput,
    report: PathLike | None = None,
    *,
    report_text: str | None = None,
    brief: PathLike | None = None,
    brief_text: str | None = None,
    session: str | None = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """`audit_session`, without holding up the event loop."""
    import asyncio

    return await asyncio.to_thread(
        audit_session,
        log,
        report,
        report_text=report_text,
        brief=brief,
        brief_text=brief_text,
        session=session,
        **keywords,
    )


def audit_sessions(
    logs: LogInput | Iterable[LogInput], **keywords: Unpack[BatchKeywords]
) -> Generator[Result, None, None]:
    """Audit files and folders, or lists of events, on every core. Yields one result a session, in input order.

    The keywords are the flags of `audit batch`. `notify` receives the lines that the command prints on standard
    error. An unreadable log gives a result with the status `error`. If the judge has to stop, the sessions that are
    left come as `incomplete`, and JudgeError is raised after the last of them.
    """
    from auditor.engine.batch.batch import Batch, BatchOptions
    from auditor.engine.batch.inputs import Inputs

    with own_errors():
        given: dict[str, Any] = {name: value for name, value in keywords.items() if value is not None}
        notify, together = given.pop("notify", silent), bool(given.pop("together", False))
        report, brief, out = (path_from(name, given.pop(name)) if name in given else None for name in _BATCH_PATHS)
        settings = BatchOptions(out=out, **{name: given.pop(name) for name in _BATCH_SETTINGS if name in given})
        options = options_from(given)
        batch = Batch(options, settings, notify)
        inputs = Inputs(sources_from(logs), options, report=report, brief=brief, out=out, together=together)

    def results() -> Generator[Result, None, None]:
        with closing(batch.results(inputs.logs(notify))) as stream:
            while True:
                with own_errors(), speaking(options.check.lang):
                    audited = next(stream, None)
                if audited is None:
                    break
                yield audited.result
        if batch.fault:
            raise batch.fault

    return results()


async def audit_sessions_async(
    logs: LogInput | Iterable[LogInput], **keywords: Unpack[BatchKeywords]
) -> AsyncIterator[Result]:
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
