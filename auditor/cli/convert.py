"""`audit convert`: any log as a native log."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from auditor.cli.flags import flag_groups
from auditor.cli.formats import OutputFlag
from auditor.cli.inputs import LogsArgument, SessionFlag
from auditor.cli.output import drop_stdout, refuse_overwriting, refuse_unwritable, warn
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
    first = next(rest)  # a bad input must not empty an earlier output
    if not first.is_ordered:
        raise UsageError("a native log has one order, and these conversations share no clock; convert each by itself")
    sessions = chain([first], rest)
    try:
        whole = _write(sessions, sys.stdout) if output is None or str(output) == "-" else _save(sessions, output)
    except BrokenPipeError:
        drop_stdout()
        return 0
    except OSError as error:
        raise UsageError(f"cannot write {output or 'to standard output'}: {error.strerror}") from None
    return 0 if whole else INCOMPLETE


def _save(sessions: Iterable["Session"], output: Path) -> bool:
    refuse_unwritable(output)
    with output.open("w", encoding="utf-8", newline="") as file:
        return _write(sessions, file)


def _write(sessions: Iterable["Session"], file: TextIO) -> bool:
    """Say whether every session was whole."""
    import jsonlines

    from auditor.readers.own.native_writer import native_lines
    from auditor.render.json_text import json_text

    whole, warned = True, set[str]()
    with jsonlines.Writer(file, dumps=lambda line: json_text(line, indent=None)) as writer:
        for session in sessions:
            writer.write_all(native_lines(session))
            for fault in session.damage:
                warn(f"warning: {session.path}, session {session.id}: {fault}")
            for warning in session.warnings:
                if warning not in warned:
                    warn(f"warning: {warning}")
            warned.update(session.warnings)
            whole = whole and not session.damage
    file.flush()
    return whole
