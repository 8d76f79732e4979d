"""From a log to the sessions that are audited."""

from collections.abc import Iterator
from dataclasses import replace

from auditor.engine.parties import audited_views
from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.model.session import Document, Session
from auditor.readers import LogSource, read_sessions
from auditor.readers.roles import listing

__all__ = ["LogSource", "sessions_in"]


def sessions_in(
    source: LogSource,
    options: ReadOptions,
    report: Document | None,
    brief: Document | None,
    wanted: str | None = None,
    name: str | None = None,
) -> Iterator[Session]:
    """Each session as each audited party saw it. `wanted` is a session's id or title, or a party's `ID:PARTY`.

    `name` is the id to give it.
    """
    for number, session in enumerate(read_sessions(source, options, report=report, brief=brief, wanted=wanted), 1):
        if name:
            session = replace(session, id=name if number == 1 else f"{name}#{number}")
        views = audited_views(session, options.every_party)
        if wanted and wanted.startswith(f"{session.id}:"):
            ids = [view.id for view in views]
            if wanted not in ids:
                raise InputError(f"no session has the id {wanted!r}; the ids found are {listing(ids)}", session.path)
            views = [views[ids.index(wanted)]]
        yield from views
