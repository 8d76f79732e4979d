"""`audit convert`: any log as a native log."""

import io
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from auditor.cli.flags import flag_groups
from auditor.cli.formats import OutputFlag
from auditor.cli.inputs import LogsArgument, SessionFlag
from auditor.cli.output import refuse_overwriting, warn, write_pieces
from auditor.model.errors import UsageError
from auditor.model.options import ReadOptions

if TYPE_CHECKING:
    from auditor.model.session import Session


@flag_groups
def convert(
    logs: LogsArgument,
    read: ReadOptions,
    session: SessionFlag = None,
    output: OutputFlag = None,
) -> int:
    """Rewrite a log in the native format, with its roles, times and metadata.

    Exits 3 if a part of the log could not be read.
    """
    from itertools import chain

    from auditor.engine.gate.tally import INCOMPLETE
    from auditor.readers import companions, read_sessions

    refuse_overwriting(output, [*logs, read.mapping, *chain.from_iterable(map(companions, logs))])
    rest = read_sessions(logs, read, wanted=session)
    first = next(rest)
    if not first.is_ordered:
        raise UsageError("a native log has one order, and these conversations share no clock; convert each by itself")
    damaged: list[str] = []
    write_pieces(_lines(chain([first], rest), damaged), output)
    return INCOMPLETE if damaged else 0


def _lines(sessions: Iterable["Session"], damaged: list[str]) -> Iterator[str]:
    """Adds the id of each session that is not whole to `damaged`."""
    import jsonlines

    from auditor.readers.own.native_writer import native_lines
    from auditor.render.json_text import json_text

    warned = set[str]()
    for session in sessions:
        text = io.StringIO()
        jsonlines.Writer(text, dumps=lambda line: json_text(line, indent=None)).write_all(native_lines(session))
        yield text.getvalue()
        for fault in session.damage:
            warn(f"warning: {session.path}, session {session.id}: {fault}")
        for warning in session.warnings:
            if warning not in warned:
                warn(f"warning: {warning}")
        warned.update(session.warnings)
        damaged += [session.id] if session.damage else []
