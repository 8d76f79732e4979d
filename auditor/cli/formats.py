"""--format and --output for the commands that print whole results."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from auditor.model.errors import UsageError
from auditor.model.options import FailOn

if TYPE_CHECKING:
    from auditor.engine.gate.decided import DecisionIndex
    from auditor.judge import Estimate
    from auditor.model.result import Result

Format = Literal["text", "json", "jsonl", "markdown", "html", "junit", "sarif"]
FORMAT_HELP = "Default: what the name of --output suggests, or text."
FormatFlag = Annotated[Format | None, typer.Option(help=FORMAT_HELP)]
OutputFlag = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
]
BY_SUFFIX: dict[str, Format] = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xml": "junit",
    ".sarif": "sarif",
}
_NEVER_TEXT = (*BY_SUFFIX, ".csv", ".svg", ".tex", ".pdf", ".png", ".jpg", ".jpeg", ".doc", ".docx", ".xls", ".xlsx")
FILE_WIDTH = 100
Chosen = TypeVar("Chosen", bound=str)


def format_for(output: Path | None, by_suffix: Mapping[str, Chosen]) -> Chosen | Literal["text"]:
    """What the file's name suggests. Text under a name such as .pdf would be a file that nothing opens."""
    suffix = output.suffix.lower() if output else ""
    if suffix not in by_suffix and suffix in _NEVER_TEXT:
        raise UsageError(f"this command cannot write a {suffix} file; end the name in .txt, {', '.join(by_suffix)}")
    return by_suffix.get(suffix, "text")


def render(
    results: Sequence["Result"],
    format: Format,
    fail_on: FailOn,
    output: Path | None,
    decisions: "DecisionIndex | None" = None,
) -> str:
    match format:
        case "text":
            return _text(results, to_file=output is not None and str(output) != "-")
        case "json" | "jsonl":
            from auditor.render.json_text import result_json

            one_a_line = format == "jsonl" or len(results) > 1
            return "\n".join(result_json(result, indent=None if one_a_line else 2) for result in results)
        case "markdown":
            from auditor.render.markdown import render_markdown

            return "\n\n".join(render_markdown(result).rstrip("\n") for result in results)
        case "html":
            from auditor.render.html import render_overview, render_page

            return render_page(results[0], decisions) if len(results) == 1 else render_overview(results, decisions)
        case "junit":
            from auditor.render.junit import render_junit

            return render_junit(results, fail_on)
        case "sarif":
            from auditor.render.sarif import render_sarif

            return render_sarif(results)


def _text(results: Sequence["Result"], *, to_file: bool) -> str:
    from rich.console import Console

    from auditor.render.party_table import party_table
    from auditor.render.terminal import print_result

    console = Console(color_system=None, force_terminal=False, width=FILE_WIDTH) if to_file else Console()
    with console.capture() as captured:  # rich would answer a closed pipe with an exit code of its own
        for index, result in enumerate(results):
            if index:
                console.print()
            print_result(result, console)
    return "\n".join([captured.get(), *party_table(results)])


def render_estimate(estimate: "Estimate", format: str, max_cost: float) -> str:
    if format in ("json", "jsonl"):
        names = ("requests", "input_tokens", "output_tokens", "usd")
        figures = {name: getattr(estimate, name) for name in names}
        return json.dumps({"format": "audit-estimate", "version": 1, **figures})
    over = f" That is over --max-cost {max_cost:g}." if estimate.usd > max_cost else ""
    return f"Nothing was sent. {estimate.describe()}{over}"
