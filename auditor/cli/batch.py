"""`audit batch`: folders of logs, on every core."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from auditor.cli.flags import flag_groups
from auditor.cli.formats import BY_SUFFIX, FORMAT_HELP, OutputFlag, format_for, render, render_estimate
from auditor.cli.output import refuse_unwritable, warn, write_output, write_pieces
from auditor.cli.paste import tell_what_waits
from auditor.cli.progress import Display
from auditor.model.options import CheckOptions, FailOn, GateOptions, JudgeOptions, Options, ReadOptions

if TYPE_CHECKING:
    from auditor.engine.batch.batch import Audited
    from auditor.engine.gate.decided import DecisionIndex

Format = Literal["text", "jsonl", "json", "csv", "terms-csv", "markdown", "html", "junit", "sarif"]
_BY_SUFFIX: dict[str, Format] = {**BY_SUFFIX, ".csv": "csv"}
_PANEL = "Running the batch"


@flag_groups
def batch(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Logs and folders; - reads standard input.")],
    read: ReadOptions,
    check: CheckOptions,
    judge: JudgeOptions,
    gate: GateOptions,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="The report, if PATH is one log.")] = None,
    brief: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The brief for every log that has none beside it.")
    ] = None,
    together: Annotated[
        bool, typer.Option("--together", help="Each folder is one session, with all its chats, mails and its report.")
    ] = False,
    format: Annotated[Format | None, typer.Option(help=FORMAT_HELP)] = None,
    output: OutputFlag = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Estimate the judge's cost, and send nothing.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Keep the results here; a rerun audits only what changed.", rich_help_panel=_PANEL
        ),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Worker processes. Default: one a core.", rich_help_panel=_PANEL)
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.", rich_help_panel=_PANEL)
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="Give up on one session's checks after this.", rich_help_panel=_PANEL),
    ] = 120,
    sample: Annotated[
        int | None,
        typer.Option(metavar="N", help="Judge a random sample; the rest get the quick check.", rich_help_panel=_PANEL),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Draw another sample. Default: 0.", rich_help_panel=_PANEL)
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELDS", help="Sample evenly over these groups, as in `audit stats`.", rich_help_panel=_PANEL
        ),
    ] = None,
) -> int:
    """Audit folders of logs. run.jsonl pairs with report.md and brief.md; NAME.jsonl with NAME.report.md and so on.

    Exits 0 if all pass, 1 on a finding, 2 on a bad call or no logs, and 3 if a session is incomplete or unreadable.
    """
    from auditor.engine.batch.batch import Batch, BatchOptions
    from auditor.engine.batch.inputs import Inputs

    output = None if str(output) == "-" else output
    format = format or format_for(output, _BY_SUFFIX)
    options = Options(read=read, check=check, judge=judge, gate=gate, with_view=format == "html")
    settings = BatchOptions(
        out=out, jobs=jobs, scheduler=scheduler, timeout=timeout, sample=sample, seed=seed, by=by or ()
    )
    inputs = Inputs(paths, options, report=report, brief=brief, out=out, output=output, together=together)
    with closing(Display(shares_terminal=format in ("jsonl", "json") and not output)) as display:
        run = Batch(options, settings, display.notify)
        display.start(run, inputs.size)
        if dry_run:
            estimate = run.estimate(inputs.logs(display.notify))
            display.close()
            write_output(render_estimate(estimate, format, judge.max_cost), None)
            return 0
        refuse_unwritable(output)
        with closing(run.results(inputs.logs(display.notify))) as results:
            pieces = rendered_results(_then_clearing(results, display), format, gate.fail_on, run.gate.decisions)
            if format == "terms-csv" and output:
                pieces = _marked_as_unicode(pieces)
            write_pieces(pieces, output, flush=run.judge is not None or "-" in paths)
    warn(display.closing_line(run))
    if run.fault:
        warn(f"error: {run.fault}")
    for note in run.gate.notes():
        warn(note)
    tell_what_waits(run.judge)
    return run.gate.exit_code()


def _marked_as_unicode(pieces: Iterator[str]) -> Iterator[str]:
    """Without the mark, Excel opens a file in the computer's old code page, and garbles € and whole alphabets."""
    yield "\ufeff" + next(pieces, "")
    yield from pieces


def _then_clearing(results: Iterable["Audited"], display: Display) -> Iterator["Audited"]:
    yield from results
    display.close()


def rendered_results(
    audited: Iterator["Audited"], format: Format, fail_on: FailOn, decisions: "DecisionIndex"
) -> Iterator[str]:
    results = (each.result for each in audited)
    match format:
        case "jsonl":
            yield from (f"{line}\n" for line in _json_lines(audited))
        case "json":
            for index, line in enumerate(_json_lines(audited)):
                yield f"{',' if index else '['}\n{line}"
            yield "\n]\n"
        case "csv":
            from auditor.render.csv_rows import render_csv

            yield from render_csv(results)
        case "terms-csv":
            from auditor.render.terms_csv import render_terms_csv

            yield from render_terms_csv(results)
        case "text":
            from auditor.engine.batch.summary import Summary
            from auditor.render.summary import render_summary

            summary = Summary()
            for result in results:
                summary.add(result)
            yield render_summary(summary)
        case "html":
            from auditor.render.html import render_overview

            yield render_overview(results, decisions)
        case "markdown":
            yield from (render([result], format, fail_on, None) + "\n\n" for result in results)
        case _:
            kept = [result.model_copy(update={"claims": []}) for result in results]
            yield render(kept, format, fail_on, None).rstrip("\n") + "\n"


def _json_lines(audited: Iterable["Audited"]) -> Iterator[str]:
    from auditor.render.json_text import result_json
    from auditor.render.safe import inert

    for each in audited:
        line = each.line.decode()
        yield line if inert(line) == line else result_json(each.result)
