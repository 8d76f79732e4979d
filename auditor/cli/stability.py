"""`audit stability`: how far the judge agrees with itself."""

from typing import Annotated, Literal

import typer

from auditor.cli.flags import flag_groups
from auditor.cli.formats import render_estimate
from auditor.cli.output import warn, write_output
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import CheckOptions, JudgeOptions, ReadOptions


@flag_groups
def stability(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Logs, or folders of them.")],
    read: ReadOptions,
    check: CheckOptions,
    judge: JudgeOptions,
    other_model: Annotated[
        str | None, typer.Option(metavar="ID", help="The model to compare with. For Claude, the default is Haiku.")
    ] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="The output's format.")] = "text",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Estimate the cost, and send nothing.")] = False,
) -> int:
    """Judge the same sessions again: unchanged, in another order, with a sentence of doubt, and by another model.

    Reports the share of verdicts that flip, by kind, and lists the flips. Exits 3 if any judgement is incomplete.
    """
    from auditor.engine.batch.offline_results import checked_sessions
    from auditor.engine.gate.tally import INCOMPLETE
    from auditor.judge import Estimate, choose_judge
    from auditor.judge.stability import changes, measure
    from auditor.render.stability import render_stability

    first = choose_judge(judge, check.rubrics, check.policy)
    if first is None:
        raise UsageError("the offline judge never varies: set ANTHROPIC_API_KEY, or pass --judge claude or openai")
    varied = changes(first, other_model)
    pairs = list(checked_sessions(paths, read, check, warn))
    if not pairs:
        raise UsageError("there is no session here in which the agent says anything")
    estimate = sum((each.estimate(*pair) for each in (first, *varied.values()) for pair in pairs), Estimate())
    if dry_run:
        write_output(render_estimate(estimate, format, judge.max_cost), None)
        return 0
    if estimate.usd > judge.max_cost:
        raise UsageError(f"{estimate.describe()} That is over --max-cost {judge.max_cost:g}, so nothing was sent.")
    first.require_ready()
    warn(first.notice)
    second = f"It also goes to {varied['model'].provider.model}." if "model" in varied else None
    warn(second or "No second model is tried; name one with --other-model.")
    try:
        report = measure(first, varied, pairs, warn)
    except JudgeError as error:
        warn(f"error: {error}")
        return INCOMPLETE
    write_output(report.model_dump_json(indent=2) if format == "json" else render_stability(report), None)
    return INCOMPLETE if any(change.incomplete for change in report.changes) else 0
