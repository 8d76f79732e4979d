"""Findings as a few lines of plain text, for test reports and assertion messages."""

from auditor.model.result import Finding, NotChecked, Result, ReviewItem
from auditor.model.span import Span
from auditor.render import depth, wording
from auditor.render.places import Places
from auditor.render.safe import one_line
from auditor.render.wording import judge_line, roles_line


def quoted(span: Span, places: Places | None = None) -> str:
    return f'{one_line((places or Places()).of(span))}: "{one_line(span.quote)}"'


def describe(item: Finding | ReviewItem, result: Result) -> str:
    places = Places.within(result)
    grade = ["to review"] if isinstance(item, ReviewItem) else [item.severity, item.basis, item.excuse or ""]
    lines = [f"{one_line(item.kind)} ({', '.join(filter(None, grade))}): {one_line(item.message)}"]
    lines += [
        f"  claim, {quoted(item.claim, places)}",
        *(f"  evidence, {quoted(span, places)}" for span in item.evidence),
    ]
    return "\n".join(lines)


def gap_lines(gaps: list[NotChecked]) -> list[str]:
    return [f"{heading.lower()}: {text}" for heading, text in wording.gap_lines(gaps, name=str)]


def circumstances(result: Result) -> list[str]:
    """Who judged, who was taken for whom, and what was not checked: what a pass does not say by itself."""
    lines = [
        f"depth: {result.depth}" + (f". {depth.quick_notice(result)}" if depth.was_only_quick(result) else ""),
        f"judge: {judge_line(result.judge)}",
        roles_line(result.roles),
        *gap_lines(result.not_checked),
        *(
            f"dismissed by {gone.by}: {gone.kind}, {quoted(gone.claim, Places.within(result))}: {gone.reason}"
            for gone in result.dismissed
        ),
        *(f"warning: {warning}" for warning in result.warnings),
    ]
    return [one_line(line) for line in lines]
