"""`audit check`: one session, or the sessions of one log."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from auditor.cli.flags import flag_groups
from auditor.cli.formats import BY_SUFFIX, FormatFlag, OutputFlag, format_for, render, render_estimate
from auditor.cli.inputs import BriefFlag, LogsArgument, ReportFlag, SessionFlag, chosen_sessions
from auditor.cli.output import refuse_overwriting, refuse_unwritable, warn, write_output
from auditor.cli.paste import tell_what_waits, with_pasted_replies
from auditor.model.errors import AuditError, InputError, JudgeError
from auditor.model.options import CheckOptions, GateOptions, JudgeOptions, Options, ReadOptions
from auditor.model.translation import say

if TYPE_CHECKING:
    from auditor.model.result import Result


@flag_groups
def check(
    logs: LogsArgument,
    read: ReadOptions,
    check: CheckOptions,
    judge: JudgeOptions,
    gate: GateOptions,
    report: ReportFlag = None,
    brief: BriefFlag = None,
    session: SessionFlag = None,
    format: FormatFlag = None,
    output: OutputFlag = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Estimate the judge's cost, and send nothing.")] = False,
) -> int:
    """Audit one session, from one file or several, and the agent's report if there is one.

    Exits 0 if it passes, 1 on a finding, 2 on a bad call or unreadable input, and 3 if the audit is incomplete.
    """
    from auditor.engine.pipeline import Pipeline
    from auditor.store.results_file import RESULTS_NAME

    _refuse_misplaced(logs)
    if report and str(report) != "-" and not report.exists():
        raise InputError("no such file; --report is the agent's report to audit, and --output saves the result", report)
    unread = {
        part: path
        for log in logs
        for part, path in _unread_beside(log, report=report, brief=brief).items()
        if path not in logs
    }
    baseline = [gate.baseline, gate.baseline / RESULTS_NAME] if gate.baseline else []
    refuse_overwriting(
        output, [*logs, report, brief, *unread.values(), read.mapping, *check.policy, gate.waivers, *baseline]
    )
    format = format or format_for(output, BY_SUFFIX)
    options = Options(read=read, check=check, judge=judge, gate=gate, with_view=format == "html")
    sessions = chosen_sessions(logs, read, report, brief, session)
    pipeline = Pipeline.from_options(options, warn)
    if dry_run:
        estimate = pipeline.estimate(pipeline.check_here(sessions))
        write_output(render_estimate(estimate, format, judge.max_cost), None)
        return 0
    refuse_unwritable(output)
    results, fault = _gather(with_pasted_replies(pipeline, sessions))
    write_output(render(results, format, gate.fail_on, output, pipeline.gate.decisions), output)
    for part, path in unread.items():
        warn(say("{path} lies beside the log and was not read. To use it, pass --{part} {path}", part=part, path=path))
    tell_what_waits(pipeline.judge)
    return _conclude(results, fault, gate)


def _refuse_misplaced(logs: list[str]) -> None:
    """Among the logs, a report would be read as evidence for itself."""
    from auditor.engine.batch.file_names import part_of
    from auditor.engine.batch.together import is_named_as_summary

    for log in logs:
        if os.path.isdir(log):  # noqa: PTH112 - unlike Path.is_dir, it never raises
            raise InputError(f"this is a folder; try `audit batch {log}`, with --together if it is one session", log)
        name = Path(log).name
        if len(logs) > 1 and (part := part_of(name) or (is_named_as_summary(name) and "report")):
            raise InputError(
                f"by its name this is the {part}; give it as --{part} FILE, or rename it if it is a log", log
            )


def _unread_beside(log: str, *, report: Path | None, brief: Path | None) -> dict[str, str]:
    """What a batch would have paired with this log. Unmentioned, an unread report would pass for a clean one."""
    from auditor.engine.batch.walk import Walk

    if not os.path.isfile(log):  # noqa: PTH113
        return {}
    paired = next(iter(Walk([log])))
    found = {"report": None if report else paired.report, "brief": None if brief else paired.brief}
    return {part: path for part, path in found.items() if path}


def _gather(stream: Iterable["Result"]) -> tuple[list["Result"], AuditError | None]:
    """What was audited before a fault is still shown."""
    results = []
    try:
        for result in stream:
            results.append(result)
    except AuditError as error:
        if not results:
            raise
        return results, error
    return results, None


def _conclude(results: list["Result"], fault: AuditError | None, gate: GateOptions) -> int:
    from auditor.engine.gate.tally import INCOMPLETE, NOTHING_AUDITED, Tally

    if fault:
        warn(f"error: {fault}")
        return INCOMPLETE if isinstance(fault, JudgeError) else NOTHING_AUDITED
    tally = Tally(gate)
    for result in results:
        tally.count(result)
    for note in tally.notes():
        warn(note)
    return NOTHING_AUDITED if any(result.status == "error" for result in results) else tally.exit_code()
