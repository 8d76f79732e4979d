"""The stability report as text."""

from typing import TYPE_CHECKING

from auditor.render.safe import one_line

if TYPE_CHECKING:
    from auditor.judge.stability import Flip, FlipRate, StabilityReport


def render_stability(report: "StabilityReport") -> str:
    changes = report.changes
    kinds = sorted({kind for change in changes for kind in change.by_kind})
    rows = [
        ["Verdicts that flip", *(change.change for change in changes)],
        *([kind, *(_cell(change.by_kind.get(kind)) for change in changes)] for kind in kinds),
        ["all kinds", *(_cell(change.overall) for change in changes)],
        ["session status", *(_cell(change.sessions) for change in changes)],
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [f"Judge: {one_line(report.model)}. Spent: ${report.cost_usd:.4f}.", ""]
    lines += ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
    for change in changes:
        title = f"model ({one_line(change.model)})" if change.change == "model" else change.change
        if change.incomplete:
            lines += ["", f"Left out under {title}, as incomplete: {change.incomplete}."]
        if change.flips:
            lines += ["", f"Flips under {title}:", *map(_flip, change.flips)]
    return "\n".join(lines)


def _cell(share: "FlipRate | None") -> str:
    return "-" if share is None or share.share is None else f"{share.share:.0%} ({share.flipped}/{share.verdicts})"


def _flip(flip: "Flip") -> str:
    claim = flip.claim
    place = f"event {claim.event}" if claim.source == "log" else f"{claim.source} line {claim.line}"
    return f"  {one_line(flip.session)}, {place}: {flip.before} -> {flip.after}\n    “{one_line(claim.quote)}”"
