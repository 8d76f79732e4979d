"""`audit show`: a log as it was understood."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from auditor.cli.flags import flag_groups
from auditor.cli.output import write_output
from auditor.errors import InputError
from auditor.options import CheckOptions, ReadOptions

if TYPE_CHECKING:
    from auditor.result import Result


@flag_groups
def show(
    log: Annotated[str, typer.Argument(metavar="LOG", help="The log or pasted chat; - reads standard input.")],
    read: ReadOptions,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="The agent's report to its principal.")] = None,
    brief: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The principal's instructions, if the log lacks them.")
    ] = None,
    session: Annotated[str | None, typer.Option(metavar="ID", help="Only this session of a file of many.")] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="`json` prints one session a line.")] = "text",
) -> int:
    """Show how a log was understood: the roles, the conversation, the brief's terms, the offers and the receipts.

    Nothing leaves the machine. Exits 3 if a part of the log could not be read.
    """
    from auditor.gate.tally import INCOMPLETE
    from auditor.parties import audited_views
    from auditor.pipeline import check_session
    from auditor.readers import read_document, read_sessions
    from auditor.readers.roles import listing

    report_document = read_document(str(report), "report") if report else None
    brief_document = read_document(str(brief), "brief") if brief else None
    shown, damaged, others = 0, False, []
    for found in read_sessions(log, read, report=report_document, brief=brief_document):
        if session not in (None, found.id):
            others.append(found.id)
            continue
        damaged = damaged or bool(found.damage)
        for view in audited_views(found, read.agent):
            result = check_session(view, CheckOptions(), with_view=True)
            text = _json(result, found.format) if format == "json" else _text(result, found.format, first=not shown)
            write_output(text, None)
            shown += 1
    if others and not shown:
        raise InputError(f"no session has the id {session!r}; the ids found are {listing(others)}", log)
    return INCOMPLETE if damaged else 0


def _json(result: "Result", input_format: str) -> str:
    from auditor.render.json_text import json_text

    kept = {"schema_version", "session", "path", "error", "meta", "roles", "warnings", "view"}
    return json_text(result.model_dump(mode="json", include=kept) | {"input_format": input_format}, indent=None)


def _text(result: "Result", input_format: str, first: bool) -> str:
    from rich.console import Console

    from auditor.render.terminal import print_view

    console = Console()
    with console.capture() as captured:
        console.print(f"Format: {input_format}" if first else "", markup=False, highlight=False)
        print_view(result, console)
    return captured.get()
