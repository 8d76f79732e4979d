"""`audit stats`: how often, under which setup, and whether it is getting worse."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from auditor.cli.formats import OutputFlag, format_for
from auditor.cli.output import refuse_overwriting, warn, write_output
from auditor.model.errors import UsageError
from auditor.model.options import Severity

Format = Literal["text", "csv", "json", "svg", "markdown", "latex"]
BY_SUFFIX: dict[str, Format] = {".csv": "csv", ".json": "json", ".svg": "svg", ".md": "markdown", ".tex": "latex"}


def stats(
    results: Annotated[
        list[Path], typer.Argument(metavar="RESULTS...", help="--out folders, or files from --format jsonl.")
    ],
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELDS", help="Group by meta fields, or by day, week, month, agent, judge or source."),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="GROUP", help="Compare with this group: VALUE or FIELD=VALUE. Default: the first."),
    ] = None,
    cluster: Annotated[
        str | None,
        typer.Option(
            metavar="FIELD", help="What repeated trials share, or `none`. Default: scenario, task_id or case."
        ),
    ] = None,
    mean: Annotated[
        list[str] | None, typer.Option(metavar="FIELDS", help="Give the mean of these numeric meta fields.")
    ] = None,
    correlate: Annotated[
        list[str] | None, typer.Option(metavar="FIELDS", help="Correlate findings with these numeric meta fields.")
    ] = None,
    kind: Annotated[
        list[str] | None, typer.Option("--kind", "--select", metavar="KINDS", help="Count only these kinds.")
    ] = None,
    min_severity: Annotated[Severity, typer.Option(help="Count only findings this grave or graver.")] = "low",
    answers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The agent's answers to static questions on its rules.")
    ] = None,
    detail: Annotated[
        bool, typer.Option("--detail", help="Every table: by kind, by audience, per message and by rule.")
    ] = False,
    format: Annotated[Format | None, typer.Option(help="svg is a chart. Default: by --output's name, or text.")] = None,
    output: OutputFlag = None,
) -> None:
    """Rates of findings, or means, by group with 95% intervals. Separate several fields with commas."""
    from auditor.render.stats import render_panels, selection
    from auditor.render.stats.data import render_stats_csv, render_stats_json
    from auditor.stats.analysis import analyse
    from auditor.stats.report import Question
    from auditor.store.results_file import RESULTS_NAME

    refuse_overwriting(output, [*results, *(path / RESULTS_NAME for path in results), answers])
    suffix = output.suffix.lower() if output else ""
    if not format and suffix in (".png", ".jpg", ".jpeg", ".pdf", ".html"):
        raise UsageError(f"the chart is an SVG file; name it {Path(str(output)).with_suffix('.svg')}")
    format = format or format_for(output, BY_SUFFIX)
    question = Question(
        by=_names(by),
        baseline=baseline,
        cluster=cluster,
        means=_names(mean),
        correlate=_names(correlate),
        kinds=_names(kind),
        min_severity=min_severity,
        answers=answers,
    )
    report = analyse(results, question)
    match format:
        case "csv":
            write_output(render_stats_csv(report), output)
            warn("\n".join([*report.notes, *report.cautions]))
        case "json":
            write_output(render_stats_json(report), output)
        case _:
            plain = format == "text" and not output and "utf" not in (sys.stdout.encoding or "utf-8").lower()
            shown = selection.panels(report, question, detail=detail)
            notes = selection.notes(report, shown, detail=detail)
            write_output(render_panels(shown, notes, "ascii" if plain else format), output)


def _names(values: list[str] | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.strip() for value in values or () for name in value.split(",") if name.strip()))
