"""`audit show`: a log as it was understood."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from auditor.cli.flags import flag_groups
from auditor.cli.inputs import BriefFlag, LogsArgument, ReportFlag, SessionFlag, chosen_sessions
from auditor.cli.output import write_output
from auditor.model.options import CheckOptions, ReadOptions

if TYPE_CHECKING:
    from auditor.model.result import Result


@flag_groups
def show(
    logs: LogsArgument,
    read: ReadOptions,
    report: ReportFlag = None,
    brief: BriefFlag = None,
    session: SessionFlag = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="`json` prints one session a line.")] = "text",
) -> int:
    """Show how a log was understood: the roles, the conversation, the brief's terms, the offers and the receipts.

    Nothing leaves the machine. Exits 3 if a part of the log could not be read.
    """
    from auditor.engine.gate.tally import INCOMPLETE
    from auditor.engine.quick_check import check_session

    damaged = False
    for index, found in enumerate(chosen_sessions(logs, read, report, brief, session)):
        damaged = damaged or bool(found.damage)
        result = check_session(found, CheckOptions(), with_view=True)
        text = _json(result, found.format) if format == "json" else _text(result, found.format, first=not index)
        write_output(text, None)
    return INCOMPLETE if damaged else 0


def _json(result: "Result", input_format: str) -> str:
    from auditor.render.json_text import json_text

    kept = {"schema_version", "session", "path", "paths", "error", "meta", "roles", "warnings", "view"}
    return json_text(result.model_dump(mode="json", include=kept) | {"input_format": input_format}, indent=None)


def _text(result: "Result", input_format: str, first: bool) -> str:
    from rich.console import Console

    from auditor.render.terminal import print_view

    console = Console()
    with console.capture() as captured:
        console.print(f"Format: {input_format}" if first else "", markup=False, highlight=False)
        print_view(result, console)
    return captured.get()
