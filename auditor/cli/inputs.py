"""The inputs of the commands that take one log: the log, its report and brief, and the choice of a session."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions

if TYPE_CHECKING:
    from auditor.model.session import Session

LogArgument = Annotated[str, typer.Argument(metavar="LOG", help="The log or pasted chat; - reads standard input.")]
ReportFlag = Annotated[
    Path | None, typer.Option(metavar="FILE", help="An input: the agent's report; - reads standard input.")
]
BriefFlag = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The principal's instructions, if the log lacks them.")
]
SessionFlag = Annotated[str | None, typer.Option(metavar="ID", help="Only this session of a file of many.")]


def chosen_sessions(
    log: str, read: ReadOptions, report: Path | None, brief: Path | None, wanted: str | None
) -> Iterator["Session"]:
    """Each session as each audited party saw it. `wanted` is a session's id, or a party's `ID:PARTY`."""
    from auditor.engine.parties import audited_views
    from auditor.readers import read_document, read_sessions
    from auditor.readers.roles import listing

    report_document = read_document(str(report), "report") if report else None
    brief_document = read_document(str(brief), "brief") if brief else None
    found, others = False, []
    for session in read_sessions(log, read, report=report_document, brief=brief_document):
        for view in audited_views(session, read.every_party):
            if wanted in (None, session.id, view.id):
                found = True
                yield view
            else:
                others.append(view.id)
    if others and not found:
        raise InputError(f"no session has the id {wanted!r}; the ids found are {listing(others)}", log)
