"""`audit check`: one log."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from auditor.cli.flags import flag_groups
from auditor.cli.formats import FormatFlag, OutputFlag, format_for, render, render_estimate
from auditor.cli.output import refuse_overwriting, refuse_unwritable, warn, write_output
from auditor.errors import AuditError, InputError, JudgeError
from auditor.options import CheckOptions, GateOptions, JudgeOptions, Options, ReadOptions

if TYPE_CHECKING:
    from auditor.result import Result


@flag_groups
def check(
    log: Annotated[str, typer.Argument(metavar="LOG", help="The log or pasted chat; - reads standard input.")],
    read: ReadOptions,
    check: CheckOptions,
    judge: JudgeOptions,
    gate: GateOptions,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An input: the agent's report to its principal.")
    ] = None,
    brief: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The principal's instructions, if the log lacks them.")
    ] = None,
    format: FormatFlag = None,
    output: OutputFlag = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Estimate the judge's cost, and send nothing.")] = False,
) -> int:
    """Audit one log, and the agent's report if there is one.

    Exits 0 if it passes, 1 on a finding, 2 on a bad call or unreadable input, and 3 if the audit is incomplete.
    """
    from auditor.gate.tally import INCOMPLETE, NOTHING_AUDITED, Tally
    from auditor.readers import read_document
    from auditor.results_file import RESULTS_NAME
    from auditor.run import audit_log, estimate_log

    if Path(log).is_dir():
        raise InputError(f"this is a folder; try `audit batch {log}`", log)
    inputs = [log, report, brief, read.mapping, *check.policy, gate.waivers, gate.baseline]
    refuse_overwriting(output, [*inputs, gate.baseline and gate.baseline / RESULTS_NAME])
    format = format or format_for(output)
    options = Options(read=read, check=check, judge=judge, gate=gate, with_view=format == "html")
    report_document = read_document(report, "report") if report else None
    brief_document = read_document(brief, "brief") if brief else None
    if dry_run:
        estimate = estimate_log(log, options, report=report_document, brief=brief_document, notify=warn)
        write_output(render_estimate(estimate, format, judge.max_cost), None)
        return 0
    refuse_unwritable(output)
    tally = Tally(gate)
    results, fault = _gather(audit_log(log, options, report=report_document, brief=brief_document, notify=warn))
    write_output(render(results, format, gate.fail_on, output), output)
    for result in results:
        tally.count(result)
    if fault:
        warn(f"error: {fault}")
        return INCOMPLETE if isinstance(fault, JudgeError) else NOTHING_AUDITED
    if all(result.status == "skipped" for result in results):
        warn("Nothing was audited: the agent says nothing here. If it goes by another name, pass --agent.")
    if note := tally.ceiling_note():
        warn(note)
    return NOTHING_AUDITED if any(result.status == "error" for result in results) else tally.exit_code()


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
