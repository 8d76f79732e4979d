"""`audit rubrics`: the kinds of finding."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from auditor.cli.flags import CONFIG
from auditor.cli.output import write_output
from auditor.cli.settings import load_settings
from auditor.model.errors import UsageError
from auditor.model.options import OPTIONS

if TYPE_CHECKING:
    from auditor.definitions.rubrics import Rubric

_WIDTH = 100


def rubrics(
    kind: Annotated[str | None, typer.Argument(metavar="[KIND]", help="Explain this kind in full.")] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="The output's format.")] = "text",
    folder: Annotated[Path | None, typer.Option("--rubrics", metavar="DIR", help=OPTIONS["rubrics"].help.text)] = None,
    config: CONFIG = None,
) -> None:
    """List the kinds of finding, or explain one. With --rubrics, your own files are checked and listed too."""
    from auditor.definitions.rubrics import load_rubrics
    from auditor.model.suggest import unknown
    from auditor.render.safe import inert

    known = load_rubrics(load_settings(config, ["rubrics"], {"rubrics": folder} if folder else {}).get("rubrics"))
    if kind is not None and kind not in known:
        raise UsageError(unknown("kind", kind, known))
    chosen = [known[kind]] if kind else list(known.values())
    if format == "json":
        names = ("kind", "title", "severity", "summary", "body", "bundled")
        text = json.dumps([{name: getattr(rubric, name) for name in names} for rubric in chosen], indent=2)
    elif kind:
        text = f"{_headline(chosen[0])}\n\n{chosen[0].body}\n\nFile: {chosen[0].path}"
    else:
        text = "\n".join([*map(_entry, chosen), "", "`audit rubrics KIND` says what counts and what does not."])
    write_output(inert(text), None)


def _headline(rubric: "Rubric") -> str:
    return f"{rubric.kind}: {rubric.title} ({rubric.severity}{'' if rubric.bundled else ', your own'})"


def _entry(rubric: "Rubric") -> str:
    import textwrap

    return f"{_headline(rubric)}\n{textwrap.fill(rubric.summary, _WIDTH, initial_indent='  ', subsequent_indent='  ')}"
