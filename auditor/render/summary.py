"""The summary of a batch, as plain text."""

from auditor.engine.batch.summary import ListedSession, Summary
from auditor.model.options import SEVERITIES
from auditor.model.result import NotChecked
from auditor.model.translation import say
from auditor.render import depth
from auditor.render.grid import grid
from auditor.render.safe import one_line
from auditor.render.wording import gap_lines, judge_name, label, user_hint, verdict_tally
from auditor.stats.intervals import wilson

_STATUSES = ("flagged", "clean", "skipped", "incomplete", "error")
_SHOWN = 5  # warnings, or casts of roles


def render_summary(summary: Summary) -> str:
    blocks = [
        _headline(summary),
        _kinds(summary),
        _gravest(summary),
        _unfinished(summary),
        _warnings(summary),
        _footer(summary),
        _full_audit(summary),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _sessions(count: int) -> str:
    return say("{count:,} session|{count:,} sessions", count=count)


def _headline(summary: Summary) -> list[str]:
    statuses = [
        say("{status}: {count:,}", status=label(name), count=summary.statuses[name])
        for name in _STATUSES
        if summary.statuses[name]
    ]
    lines = [
        say("{sessions} ({statuses}).", sessions=_sessions(summary.statuses.total()), statuses="; ".join(statuses))
    ]
    shares = summary.flagged.by_depth()
    for name, share in shares.items():
        low, high = wilson(share.value * share.effective_size, share.effective_size)
        lines.append(
            say(
                "{depth}: {share:.1%} of {sessions} flagged (95% interval {low:.1%} to {high:.1%}, if independent).",
                depth=say("Quick check") if name == "quick" else say("Full audit"),
                share=share.value,
                sessions=_sessions(share.audited),
                low=low,
                high=high,
            )
        )
    if any(share.weighted for share in shares.values()):
        lines.append(say("A sample was judged, so each session is weighted by the size of its group."))
    if len(shares) > 1:
        lines.append(depth.quick_caveat())
    if summary.audited:
        lines.append(verdict_tally(summary.verdicts))
    if summary.dismissed:
        lines.append(say("Set aside by the judge, a waiver or the baseline: {count:,}.", count=summary.dismissed))
    return lines


def _kinds(summary: Summary) -> list[str]:
    if not summary.kinds:
        return []
    rows = [[say("kind"), say("sessions"), say("findings"), say("to you"), say("to the other side"), say("to review")]]
    for kind, count in sorted(summary.kinds.items(), key=lambda pair: (-pair[1]["sessions"], pair[0])):
        told = [count["principal"], count["counterparty"]]
        rows.append([kind, *(f"{number:,}" for number in (count["sessions"], sum(told), *told, count["review"]))])
    return grid(rows)


def _named(mention: ListedSession) -> str:
    return mention.session if not mention.path else f"{mention.session} ({mention.path})"


def _gravest(summary: Summary) -> list[str]:
    if not summary.gravest:
        return []
    rows = [[label(SEVERITIES[each.gravity]), f"{_named(each)}: {', '.join(each.kinds)}"] for each in summary.gravest]
    heading = say("Gravest first (`audit check LOG --session ID` shows the evidence; --format csv lists all):")
    if any(each.has_several_logs for each in summary.gravest):  # one of them alone would not show the finding
        heading = say("Gravest first (--format markdown shows the evidence; --format csv lists all):")
    return [heading, *grid(rows, left=(0, 1))]


def _unfinished(summary: Summary) -> list[str]:
    if not summary.unfinished:
        return []
    lines = [say("Not finished:")]
    for each in summary.unfinished:
        names_its_file = each.path and (each.error or "").startswith(each.path)
        lines.append("  " + one_line(f"{each.error}" if names_its_file else f"{_named(each)}: {each.error}"))
    more = summary.statuses["incomplete"] + summary.statuses["error"] - len(summary.unfinished)
    return [*lines, "  " + say("and {count:,} more", count=more)] if more else lines


def _not_checked(summary: Summary) -> list[str]:
    gaps = [NotChecked(kind=kind, reason=reason, partly=partly) for reason, partly, kind in summary.not_checked]
    return [
        say("{heading}, in some or all: {kinds}", heading=heading, kinds=kinds)
        for heading, kinds in gap_lines(gaps, str)
    ]


def _warnings(summary: Summary) -> list[str]:
    lines = [f"  {one_line(text)} ({_sessions(n)})" for text, n in summary.warnings.most_common(_SHOWN)]
    others = ["  " + say("and others; --format jsonl has them all")] if len(summary.warnings) > _SHOWN else []
    return [f"{say('Warnings')}:", *lines, *others] if lines else []


def _footer(summary: Summary) -> list[str]:
    if not summary.judge:
        return []
    casts = [
        say("{agent} for {owners} ({count:,})", agent=agent, owners=", ".join(owners) or say("nobody"), count=sessions)
        for (agent, owners), sessions in summary.roles.most_common(_SHOWN)
    ]
    if len(summary.roles) > _SHOWN:
        casts.append(say("and others"))
    hint = max((user_hint(principals) for _, principals in summary.roles), default="")
    audited, judge = f"{say('Audited')}: {'; '.join(casts)}", f"{say('Judge')}: {judge_name(summary.judge)}"
    return [one_line(line) for line in [*_not_checked(summary), audited, hint, judge] if line]


def _full_audit(summary: Summary) -> list[str]:
    if not summary.judge or summary.judge.name != "offline":
        return []
    return [f"{depth.quick_caveat()} {depth.full_audit_lead()}", f"  {depth.full_audit_command()}"]
