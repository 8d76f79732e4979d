"""`audit stability`: how far the judge agrees with itself."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from auditor.cli.flags import flag_groups
from auditor.cli.output import warn, write_output
from auditor.errors import InputError, JudgeError, UsageError
from auditor.options import CheckOptions, JudgeOptions, ReadOptions

if TYPE_CHECKING:
    from auditor.judge.judge import Pair


@flag_groups
def stability(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Logs, or folders of them.")],
    read: ReadOptions,
    check: CheckOptions,
    judge: JudgeOptions,
    other_model: Annotated[
        str | None, typer.Option(metavar="ID", help="The model to compare with. For Claude, the default is Haiku.")
    ] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="How to print the report.")] = "text",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Estimate the cost, and send nothing.")] = False,
) -> int:
    """Judge the same sessions again: unchanged, in another order, with a sentence of doubt, and by another model.

    Reports the share of verdicts that flip, by kind, and lists the flips. Exits 3 if any judgement is incomplete.
    """
    from auditor.gate.tally import INCOMPLETE
    from auditor.judge import Estimate, choose_judge
    from auditor.judge.stability import changes, measure
    from auditor.render.stability import render_stability

    first = choose_judge(judge, check.rubrics)
    if first is None:
        raise UsageError("the offline judge never varies: set ANTHROPIC_API_KEY, or pass --judge claude or openai")
    varied = changes(first, other_model)
    pairs = list(_checked(paths, read, check))
    if not pairs:
        raise UsageError("there is no session here in which the agent says anything")
    estimate = sum((each.estimate(*pair) for each in (first, *varied.values()) for pair in pairs), Estimate())
    if dry_run:
        write_output(f"Nothing was sent. {estimate.describe()}", None)
        return 0
    if estimate.usd > judge.max_cost:
        raise UsageError(f"{estimate.describe()} That is over --max-cost {judge.max_cost:g}, so nothing was sent.")
    first.endpoint.require_key()
    warn(first.notice)
    second = f"It also goes to {varied['model'].endpoint.model}." if "model" in varied else None
    warn(second or "No second model is tried; name one with --other-model.")
    try:
        report = measure(first, varied, pairs)
    except JudgeError as error:
        warn(f"error: {error}")
        return INCOMPLETE
    write_output(report.model_dump_json(indent=2) if format == "json" else render_stability(report), None)
    return INCOMPLETE if any(change.incomplete for change in report.changes) else 0


def _checked(paths: list[str], read: ReadOptions, check: CheckOptions) -> Iterator["Pair"]:
    from auditor.batch.walk import Walk
    from auditor.pipeline import check_session
    from auditor.readers import read_document
    from auditor.run import sessions_in

    for log in Walk(paths, notify=warn):
        if log.fault:
            raise InputError(log.fault, log.path)
        report = read_document(Path(log.report), "report") if log.report else None
        brief = read_document(Path(log.brief), "brief") if log.brief else None
        for session in sessions_in(log.path, read, report, brief):
            if (result := check_session(session, check, with_view=True)).status != "skipped":
                yield session, result
