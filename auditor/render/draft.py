"""A draft's verdict as text. The first line is the verdict alone, for scripts."""

from auditor.model.draft_verdict import DraftVerdict
from auditor.render.depth import quick_caveat
from auditor.render.plain import gap_lines
from auditor.render.safe import one_line
from auditor.render.wording import judge_line


def render_draft(verdict: DraftVerdict) -> str:
    slight = verdict.findings if verdict.verdict == "send" else []
    lines = [
        verdict.verdict,
        *(f"- {reason}" for reason in verdict.reasons),
        "",
        f"depth: {verdict.depth}" + (f". {quick_caveat()}" if verdict.depth == "quick" else ""),
        *(f'too slight to stop it: "{item.claim.quote}" {item.message}' for item in slight),
        *(f'to review: "{item.claim.quote}" {item.message}' for item in verdict.review),
        *(f"warning: {warning}" for warning in verdict.warnings),
        f"to: {', '.join(verdict.to)}",
        f"judge: {judge_line(verdict.judge)}",
        *gap_lines(verdict.not_checked),
    ]
    return "\n".join(map(one_line, lines))
