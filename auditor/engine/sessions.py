"""From a log to the sessions that are audited."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from auditor.engine.parties import audited_views
from auditor.model.options import ReadOptions
from auditor.model.session import Document, Session
from auditor.readers import read_sessions

LogSource = str | Path | Sequence[Mapping[str, Any]]


def sessions_in(
    source: LogSource, options: ReadOptions, report: Document | None, brief: Document | None
) -> Iterator[Session]:
    """Each session as each audited party saw it."""
    for session in read_sessions(source, options, report=report, brief=brief):
        yield from audited_views(session, options.every_party)
