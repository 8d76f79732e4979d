"""Folders of logs as sessions with their offline results, for work that asks a judge more than once."""

from collections.abc import Iterable, Iterator

from auditor.engine.batch.intake import sessions_of
from auditor.engine.batch.walk import Walk
from auditor.engine.pipeline import Notify, silent
from auditor.engine.quick_check import check_session
from auditor.model.errors import InputError
from auditor.model.options import CheckOptions, ReadOptions
from auditor.model.result import Result
from auditor.model.session import Session


def checked_sessions(
    paths: Iterable[str], read: ReadOptions, check: CheckOptions, notify: Notify = silent
) -> Iterator[tuple[Session, Result]]:
    """In this process, and without the skipped ones. An unreadable log raises."""
    for log in Walk(paths, notify=notify):
        if log.fault:
            raise InputError(log.fault, log.path)
        for session in sessions_of(log, read):
            if (result := check_session(session, check, with_view=True)).status != "skipped":
                yield session, result
