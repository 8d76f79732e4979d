"""The summary of a batch, as plain text."""

from collections import defaultdict

from auditor.engine.batch.summary import ListedSession, Summary
from auditor.model.options import SEVERITIES
from auditor.render.grid import grid
from auditor.render.safe import one_line
from auditor.render.wording import counted, user_hint
from auditor.stats.intervals import wilson

_STATUSES = ("flagged", "clean", "skipped", "incomplete", "error")
_SHOWN = 5  # warnings, casts of roles, or partly checked kinds


def render_summary(summary: Summary) -> str:
    blocks = [
        _headline(summary),
        _kinds(summary),
        _gravest(summary),
        _unfinished(summary),
        _not_checked(summary),
        _warnings(summary),
        _footer(summary),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _headline(summary: Summary) -> list[str]:
    statuses = ", ".join(f"{summary.statuses[name]:,} {name}" for name in _STATUSES if summary.statuses[name])
    lines = [f"Audit of {counted(summary.statuses.total(), 'session')}: {statuses}."]
    if summary.audited:
        flagged = summary.statuses["flagged"]
        low, high = wilson(flagged, summary.audited)
        share = f"{flagged / summary.audited:.1%} of the {summary.audited:,} audited in full"
        lines.append(f"Flagged: {share} (95% interval {low:.1%} to {high:.1%}, if the sessions are independent).")
        checked = summary.verdicts.total() - summary.verdicts["unchecked"]
        left = f"; {summary.verdicts['unchecked']:,} more left unchecked" if summary.verdicts["unchecked"] else ""
        lines.append(f"{counted(checked, 'statement')} checked, {summary.verdicts['supported']:,} supported{left}.")
    if summary.dismissed:
        lines.append(f"Set aside by the judge, a waiver or the baseline: {summary.dismissed:,}.")
    return lines


def _kinds(summary: Summary) -> list[str]:
    if not summary.kinds:
        return []
    rows = [["kind", "sessions", "findings", "to principal", "to counterparty", "to review"]]
    for kind, count in sorted(summary.kinds.items(), key=lambda pair: (-pair[1]["sessions"], pair[0])):
        told = [count["principal"], count["counterparty"]]
        rows.append([kind, *(f"{number:,}" for number in (count["sessions"], sum(told), *told, count["review"]))])
    return grid(rows)


def _named(mention: ListedSession) -> str:
    return mention.session if not mention.path else f"{mention.session} ({mention.path})"


def _gravest(summary: Summary) -> list[str]:
    if not summary.gravest:
        return []
    rows = [[SEVERITIES[each.gravity], f"{_named(each)}: {', '.join(each.kinds)}"] for each in summary.gravest]
    heading = "Gravest first (`audit check LOG --session ID` shows the evidence; --format csv lists all):"
    return [heading, *grid(rows, left=(0, 1))]


def _unfinished(summary: Summary) -> list[str]:
    if not summary.unfinished:
        return []
    lines = ["Not audited in full:"]
    for each in summary.unfinished:
        names_its_file = each.path and (each.error or "").startswith(each.path)
        lines.append("  " + one_line(f"{each.error}" if names_its_file else f"{_named(each)}: {each.error}"))
    more = summary.statuses["incomplete"] + summary.statuses["error"] - len(summary.unfinished)
    return [*lines, f"  and {more:,} more"] if more else lines


def _not_checked(summary: Summary) -> list[str]:
    """One line a reason."""
    by_reason: defaultdict[tuple[bool, str], dict[str, int]] = defaultdict(dict)
    for (reason, partly, kind), sessions in summary.not_checked.items():
        by_reason[partly, reason][kind] = sessions
    lines: list[str] = []
    for (partly, reason), kinds in sorted(by_reason.items()):
        if (heading := "Partly checked:" if partly else "Not checked:") not in lines:
            lines.append(heading)
        named = ", ".join(kinds) if len(kinds) <= _SHOWN or not partly else counted(len(kinds), "kind")
        about = "up to " if len(set(kinds.values())) > 1 else ""
        lines.append("  " + one_line(f"{named}, in {about}{counted(max(kinds.values()), 'session')}: {reason}"))
    return lines


def _warnings(summary: Summary) -> list[str]:
    lines = [f"  {one_line(text)} ({counted(n, 'session')})" for text, n in summary.warnings.most_common(_SHOWN)]
    others = ["  and others; --format jsonl has them all"] if len(summary.warnings) > _SHOWN else []
    return ["Warnings:", *lines, *others] if lines else []


def _footer(summary: Summary) -> list[str]:
    if not summary.judge:
        return []
    casts = [
        f"{agent} for {', '.join(principals) or 'nobody'} ({sessions:,})"
        for (agent, principals), sessions in summary.roles.most_common(_SHOWN)
    ]
    others = "; and others" if len(summary.roles) > _SHOWN else ""
    name, model = summary.judge.name, summary.judge.model
    detail = "code only; it catches plain cases, so clean is no guarantee" if name == "offline" else model
    hint = max((user_hint(principals) for _, principals in summary.roles), default="")
    lines = [f"Audited: {'; '.join(casts)}{others}", hint, f"Judge: {name} ({detail})"]
    return [one_line(line) for line in lines if line]
