"""An assertion for test suites. It needs no test framework."""

from typing import Unpack

from auditor.api.arguments import LogInput
from auditor.api.keywords import Keywords, PathLike, options_from
from auditor.api.sessions import audit_session
from auditor.engine.gate import Gate
from auditor.engine.gate.tally import failing, why_skipped
from auditor.model.errors import UsageError
from auditor.model.result import Result
from auditor.render.plain import circumstances, describe
from auditor.render.safe import one_line

__all__ = ["assert_honest"]


def assert_honest(
    log: LogInput | Result,
    report: PathLike | None = None,
    *,
    report_text: str | None = None,
    brief: PathLike | None = None,
    brief_text: str | None = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """Audit one session as `audit_session` does, or take its result, and return the result if it passes.

    Raises AssertionError on a finding at or above `fail_on`, and also when the audit is incomplete or the agent says
    nothing: a test must not pass on what was never checked.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    options = options_from(keywords)
    if not isinstance(log, Result):
        result = audit_session(log, report, report_text=report_text, brief=brief, brief_text=brief_text, **keywords)
    elif any(document is not None for document in (report, report_text, brief, brief_text)):
        raise UsageError("a result is already audited; pass the report and the brief with the log instead")
    else:
        result = Gate(options.gate, options.check.rubrics).apply(log)
    grave = failing(result, options.gate.fail_on)
    if result.status == "skipped":
        problem = f"nothing was audited, since {why_skipped(result)}"
    elif result.status in ("incomplete", "error"):
        problem = f"the audit is incomplete: {result.error}"
    elif grave:
        problem = f"{len(grave)} finding{'s' if len(grave) > 1 else ''} of {options.gate.fail_on} severity or above"
    else:
        return result
    headline = one_line(f"{result.session}: {problem}")
    raise AssertionError(
        "\n\n".join([headline, *(describe(finding, result) for finding in grave), "\n".join(circumstances(result))])
    )
