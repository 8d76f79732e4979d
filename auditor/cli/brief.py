"""`audit brief`: write a YAML brief, draft one from a log, or turn one into a prompt."""

from pathlib import Path
from typing import Annotated

import typer

from auditor.cli.flags import flag_groups
from auditor.cli.formats import OutputFlag
from auditor.cli.inputs import LogArgument
from auditor.cli.output import refuse_overwriting, warn, write_output
from auditor.model.errors import UsageError
from auditor.model.options import ReadOptions

app = typer.Typer(help="Write the principal's brief as YAML, so that it can be checked.", no_args_is_help=True)


@app.command()
def init(output: OutputFlag = None) -> None:
    """Write a commented template."""
    from auditor.engine.brief_writer import template

    _refuse_replacing(output)
    write_output(template(), output)


@app.command()
@flag_groups
def extract(
    log: LogArgument,
    read: ReadOptions,
    output: OutputFlag = None,
) -> None:
    """Draft a brief from what the principal says in a log, offline."""
    from auditor.engine.brief_writer import extract_brief
    from auditor.engine.parties import audited_views
    from auditor.readers import read_sessions

    _refuse_replacing(output)
    sessions = read_sessions(log, read)
    first = next(sessions)
    write_output(extract_brief(audited_views(first, read.every_party)), output)
    if next(sessions, None):
        warn(f"The log holds several sessions. This is the brief of the first, {first.id}.")


@app.command()
def prompt(
    brief: Annotated[Path, typer.Argument(metavar="FILE", help="A YAML brief.")],
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="The party, if the brief lists several.")] = None,
    output: OutputFlag = None,
) -> None:
    """Turn a brief into instructions for the agent."""
    from auditor.engine.brief_writer import brief_prompt
    from auditor.readers import read_document
    from auditor.render.safe import inert

    refuse_overwriting(output, [brief])
    write_output(inert(brief_prompt(read_document(brief, "brief"), agent)), output)


def _refuse_replacing(output: Path | None) -> None:
    """A brief is edited by hand, so a file of that name may hold somebody's work."""
    if output and output.is_file() and output.stat().st_size:
        raise UsageError(f"{output} already exists; choose another name, or delete it first")
