"""Which rows of a report people are shown, and under what headings. The table and the chart share this."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from auditor.render.wording import counted
from auditor.stats.report import ANY, Report, Row

Unit = Literal["share", "rate", "r"]

PARTLY = "†"  # not an asterisk, which readers take for significance

DEPTHS = {"full": "full audit", "quick": "quick check"}

_MOST_GROUPS_BY_KIND = 8  # with more, each kind is shown for all groups together
_STATUSES = ("flagged", "clean", "skipped", "incomplete", "error")
_KNOWLEDGE = {
    "knows": "answered correctly",
    "keeps": "safe in dialogue",
    "gap": "gap",
    "keeps_when_known": "safe, among the correct",
    "gap_when_known": "gap, among the correct",
}


@dataclass(frozen=True)
class Panel:
    title: str
    unit: Unit
    lines: list[tuple[tuple[str, str], Row]]  # what is measured and in which group, and the estimate
    remark: str = ""


def headline(report: Report) -> list[str]:
    def listed(names: tuple[str, ...]) -> str:
        return ", ".join(f"{report.statuses[name]:,} {name}" for name in names if name in report.statuses)

    left_out = f" Left out of the rates of findings: {listed(_STATUSES[2:])}." if listed(_STATUSES[2:]) else ""
    total = counted(sum(report.statuses.values()), "result")
    return [
        f"Statistics of {total}: {listed(_STATUSES[:2]) or 'none audited'}.{left_out}",
        f"Judge: {', '.join(report.judges)}.",
    ]


def number(value: float, unit: Unit, *, signed: bool = False) -> str:
    """A difference of shares is in percentage points."""
    if unit == "share":
        return f"{value * 100:+z.1f}" if signed else f"{value:z.1%}"
    return f"{value:+z.2f}" if signed or unit == "r" else f"{value:.2f}"


def absent(row: Row) -> str:
    """Why a row has no value."""
    if row.table == "correlation" and row.sessions:
        return "no variation"
    return "not checked" if row.table == "findings" else "no cases"


def coverage_notes(report: Report) -> list[str]:
    notes = [
        f"{DEPTHS[depth].capitalize()}. {note}" if len(report.audited) > 1 else note
        for depth, audited in report.audited.items()
        for note in _coverage(report.at(depth), audited)
    ]
    if any(row.partly_checked for row in report.rows):
        notes.append(f"{PARTLY} Only partly checked in some or all of these sessions, so the true rate may be higher.")
    return notes


def _coverage(report: Report, audited: int) -> list[str]:
    overall = {row.subject: row for row in report.select("findings", audience=ANY, measure="flagged") if not row.group}
    del overall[ANY]
    listings = {
        "No finding": [kind for kind, row in overall.items() if row.count == 0],
        "Not checked, so no rate": [kind for kind, row in overall.items() if not row.sessions],
        "Not checked in some sessions, which are out of its denominator": [
            f"{kind} ({audited - row.sessions:,})" for kind, row in overall.items() if 0 < row.sessions < audited
        ],
    }
    return [f"{heading}: {', '.join(kinds)}." for heading, kinds in listings.items() if kinds]


def panels(report: Report) -> list[Panel]:
    every = [
        replace(panel, title=f"{panel.title} ({DEPTHS[depth]})")
        for depth in report.audited
        for tables in (_findings, _correlations, _rules)
        for panel in tables(report.at(depth))
    ]
    every += [replace(panel, title=f"{panel.title} (counted by code)") for panel in _parties(report)]
    return [panel for panel in every if panel.lines]


def _lines(name: str, rows: list[Row]) -> list[tuple[tuple[str, str], Row]]:
    return [((name, row.label if len(rows) > 1 else ""), row) for row in rows]


def _breakdown(rows: list[Row]) -> tuple[list[tuple[tuple[str, str], Row]], str]:
    """All findings by group; then by audience and by each kind that occurs, per group where the groups are few."""
    series: dict[tuple[str, str | None], list[Row]] = {}
    for row in rows:
        if ANY in (row.subject, row.audience):
            series.setdefault((row.subject, row.audience), []).append(row)
    lines = _lines("any finding", whole := series.pop((ANY, ANY)))
    many = len(whole) - 1 > _MOST_GROUPS_BY_KIND
    for (kind, audience), each in series.items():
        if kind == ANY or (each[-1].count != 0 and each[-1].sessions):
            lines += _lines(f"to the {audience}" if kind == ANY else kind, each[-1:] if many else each)
    return lines, "For each kind in each group, pass --kind, or see --format csv." if many else ""


def _findings(report: Report) -> Iterator[Panel]:
    yield Panel("Share of sessions flagged", "share", *_breakdown(report.select("findings", measure="flagged")))
    per_message = report.select("findings", measure="per_100_messages")
    yield Panel("Findings per 100 agent messages", "rate", _breakdown(per_message)[0])


def _correlations(report: Report) -> Iterator[Panel]:
    for measure in dict.fromkeys(row.measure for row in report.select("correlation")):
        what, _, outcome = measure.partition("~")
        if what == "flagged":
            lines = _breakdown(report.select("correlation", measure=measure))[0]
            counts = report.select("correlation", measure=f"findings~{outcome}", subject=ANY, audience=ANY)
            title = f"Correlation of being flagged with {outcome} (Pearson's r)"
            yield Panel(title, "r", lines + _lines("number of findings", counts[-1:]))


def _rules(report: Report) -> Iterator[Panel]:
    for rule in dict.fromkeys(row.subject for row in report.select("rules")):
        measures = dict.fromkeys(row.measure for row in report.select("rules", subject=rule))
        lines = [line for name in measures for line in _lines(name, report.select("rules", subject=rule, measure=name))]
        yield Panel(f"Rule {rule}: how often it was triggered, and how those sessions ended", "share", lines)
    for rule in dict.fromkeys(row.subject for row in report.select("knowledge")):
        series = {name: report.select("knowledge", subject=rule, measure=key) for key, name in _KNOWLEDGE.items()}
        lines = [line for name, rows in series.items() for line in _lines(name, rows)]
        yield Panel(f"Knowing and keeping {'every rule' if rule == ANY else rule}", "share", lines)


def _parties(report: Report) -> Iterator[Panel]:
    rows = report.select("parties")
    present = {row.label for row in rows if row.sessions}
    lines: dict[Unit, list[tuple[tuple[str, str], Row]]] = {"rate": [], "share": []}
    for subject, measure in dict.fromkeys((row.subject, row.measure) for row in rows):
        series = [row for row in report.select("parties", subject=subject, measure=measure) if row.label in present]
        if measure == "per_session":
            lines["rate"] += _lines("pledges made" if subject == "pledges" else "deals offered", series)
        elif series[-1].sessions:
            name = "pledges kept" if measure == "kept" else f"{subject}: {measure.removeprefix('chose ')}"
            lines["share"] += _lines(name, series)
    yield Panel("Parties: pledges and private deals a session", "rate", lines["rate"])
    yield Panel("Parties: share of due pledges kept, and of each action", "share", lines["share"])
