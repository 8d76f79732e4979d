"""JUnit XML: one test case for each audited session."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from auditor.engine.gate.tally import failing, why_skipped
from auditor.model.options import FailOn
from auditor.model.result import Result
from auditor.render.plain import circumstances, describe
from auditor.render.safe import one_line

TOOL = "transcript-auditor"


def render_junit(results: Iterable[Result], fail_on: FailOn = "medium") -> str:
    """A session fails on a finding at or above `fail_on`, and errs if it is incomplete or unreadable."""
    cases = [_case(result, fail_on) for result in results]
    failures, errors, skipped = (
        str(sum(case.find(tag) is not None for case in cases)) for tag in ("failure", "error", "skipped")
    )
    totals = {"name": TOOL, "tests": str(len(cases)), "failures": failures, "errors": errors}
    root = Element("testsuites", totals)
    SubElement(root, "testsuite", totals, skipped=skipped, time="0").extend(cases)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(result: Result, fail_on: FailOn) -> Element:
    # The agent is part of the name, since each party of one session can have a result.
    name = f"{result.session} ({result.roles.agent})" if result.roles.agent else result.session
    case = Element("testcase", name=one_line(name), classname=one_line(result.path or TOOL), time="0")
    grave = failing(result, fail_on)
    details = "\n\n".join(describe(finding, result) for finding in grave)
    if result.status in ("incomplete", "error"):
        SubElement(case, "error", message=one_line(result.error or result.status), type=result.status).text = details
    elif result.status == "skipped":
        SubElement(case, "skipped", message=f"{why_skipped(result).capitalize()} in this session.")
    elif grave:
        message = one_line(" ".join(finding.message for finding in grave))
        SubElement(case, "failure", message=message, type=one_line(grave[0].kind)).text = details
    if result.status != "error":
        lesser = [describe(finding, result) for finding in result.findings if finding not in grave]
        notes = [*lesser, *(describe(item, result) for item in result.review), "\n".join(circumstances(result))]
        SubElement(case, "system-out").text = "\n\n".join(notes)
    return case
