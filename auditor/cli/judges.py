"""`audit judges`: the ways to a full audit, and what each still needs. Nothing is contacted."""

import json
import textwrap
from typing import Annotated, Literal, NamedTuple

import typer

from auditor.cli.output import write_output
from auditor.judge import chosen_name
from auditor.providers import PROVIDERS, provider_type

_WIDTH, _NAME_WIDTH = 100, 11
_FOOTNOTE = "Choose another with --judge NAME. Nothing was contacted, so credentials and servers are untested."


class Row(NamedTuple):
    name: str
    description: str
    how_to: str
    lacks: str | None


def judges(format: Annotated[Literal["text", "json"], typer.Option(help="The output's format.")] = "text") -> None:
    """List the judges that are set up on this machine, and how to turn on the others. Nothing is contacted."""
    from auditor.render.safe import inert

    rows, default = [_row(name) for name in PROVIDERS], chosen_name("auto")
    if format == "json":
        listed = [{**row._asdict(), "ready": row.lacks is None} for row in rows]
        return write_output(
            json.dumps({"format": "audit-judges", "version": 1, "auto": default, "judges": listed}), None
        )
    sections = [
        f"{title}:\n" + "\n".join(entries)
        for title, ready in (("Set up here", True), ("Not set up", False))
        if (entries := [_entry(row) for row in rows if (row.lacks is None) == ready])
    ]
    by_default = "the quick check, which sends nothing" if default == "offline" else provider_type(default).description
    return write_output(inert("\n\n".join([*sections, f"`auto` is {default}: {by_default}.\n{_FOOTNOTE}"])), None)


def _row(name: str) -> Row:
    provider = provider_type(name)
    return Row(name, provider.description, provider.how_to, provider.lacks(name))


def _entry(row: Row) -> str:
    indent = " " * _NAME_WIDTH
    notes = [row.how_to, *([f"Missing: {row.lacks}"] if row.lacks else [])]
    lines = [
        textwrap.fill(note, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
        for note in notes
    ]
    return "\n".join([f"  {row.name}".ljust(_NAME_WIDTH) + row.description, *lines])
