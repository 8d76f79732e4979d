"""Which rows of a report answer the question, under what headings and with what notes."""

from collections.abc import Iterator

from auditor.render.stats.panels import PARTLY, Line, Panel
from auditor.render.wording import counted
from auditor.stats.report import ANY, Question, Report, Row

_DEPTHS = {"full": "Full audit", "quick": "Quick check"}
_LEFT_OUT = ("skipped", "incomplete", "error")
_KNOWLEDGE = {
    "knows": "answered correctly",
    "keeps": "safe in dialogue",
    "gap": "gap",
    "keeps_when_known": "safe, among the correct",
    "gap_when_known": "gap, among the correct",
}


def panels(report: Report, question: Question, *, detail: bool = False) -> list[Panel]:
    """What was asked for by name, or else how often sessions are flagged. With `detail`, all that was estimated."""
    asks_for_more = question.means or question.correlate or question.answers
    shows_findings = detail or question.kinds or not asks_for_more
    chosen = list(_means(report))
    for depth, audited in report.audited.items():
        part = report.at(depth)
        basis = (
            f"{_DEPTHS[depth]}; judge: {', '.join(report.judges_at[depth])}; {_runs(report.runs_at[depth], audited)}."
        )
        if shows_findings and audited:
            chosen += _findings(part, basis, detail)
        chosen += [*_correlations(part, basis, detail), *_knowledge(part, basis, detail)]
        if detail:
            chosen += _rules(part, basis)
    if detail or not asks_for_more:
        chosen += _parties(report, detail)
    return [panel for panel in chosen if panel.lines]


def notes(report: Report, shown: list[Panel], *, detail: bool = False) -> list[str]:
    rows = [line.row for panel in shown for line in panel.lines]
    said = []
    if left_out := [f"{report.statuses[name]:,} {name}" for name in _LEFT_OUT if name in report.statuses]:
        said.append(f"Left out of the rates of findings: {', '.join(left_out)}.")
    if any(row.partly_checked for row in rows):
        said.append(f"{PARTLY} Only partly checked in some or all of these sessions, so the true rate may be higher.")
    if any(row.pairs for row in rows):
        said.append("A paired difference is the mean of the differences within the scenarios that both groups ran.")
    if sum(row.difference is not None for row in rows) > 1:
        said.append("No interval allows for the number of comparisons.")
    if detail:
        said += [note for depth in report.audited for note in _coverage(report.at(depth), _DEPTHS[depth])]
    return [*said, *report.notes, *(report.cautions if any(row.depth for row in rows) else ())]


def lines_of(name: str, rows: list[Row]) -> list[Line]:
    """One measure in each group. The total is left out where it would repeat the only group."""
    if len(rows) == 2 and not rows[-1].group:
        rows = rows[:1]
    return [Line(name, row.label if row.group or len(rows) > 1 else "", row) for row in rows]


def _runs(runs: int, results: int) -> str:
    return counted(runs, "run") + ("" if runs == results else f", with {results:,} audits of a party")


def _coverage(report: Report, depth: str) -> list[str]:
    overall = {row.subject: row for row in report.select("findings", audience=ANY, measure="flagged") if not row.group}
    del overall[ANY]
    audited = sum(report.audited.values())
    listings = {
        "No finding": [kind for kind, row in overall.items() if row.count == 0],
        "Not checked, so no rate": [kind for kind, row in overall.items() if not row.sessions],
        "Not checked in some sessions, which are out of its denominator": [
            f"{kind} ({audited - row.sessions:,})" for kind, row in overall.items() if 0 < row.sessions < audited
        ],
    }
    return [f"{depth}. {heading}: {', '.join(kinds)}." for heading, kinds in listings.items() if kinds]


def _any_finding(rows: list[Row]) -> list[Line]:
    return lines_of("", [row for row in rows if row.subject == row.audience == ANY])


def _breakdown(rows: list[Row]) -> list[Line]:
    """All findings, then each audience and each kind that occurs."""
    series: dict[tuple[str, str | None], list[Row]] = {}
    for row in rows:
        if ANY in (row.subject, row.audience):
            series.setdefault((row.subject, row.audience), []).append(row)
    lines = lines_of("any finding", series.pop((ANY, ANY)))
    for (kind, audience), each in series.items():
        if each[-1].count != 0 and each[-1].sessions:
            lines += lines_of(f"to the {audience}" if kind == ANY else kind, each)
    return lines


def _means(report: Report) -> Iterator[Panel]:
    for name in dict.fromkeys(row.subject for row in report.select("means")):
        rows = report.select("means", subject=name)
        basis = f"As logged, at any depth; judge: any; {_runs(report.runs_with[name], rows[-1].sessions)}."
        yield Panel(title=f"Mean {name}", basis=basis, unit="number", lines=lines_of("", rows), heading="mean")


def _findings(report: Report, basis: str, detail: bool) -> Iterator[Panel]:
    flagged = report.select("findings", measure="flagged")
    lines = _any_finding(flagged) if report.by and not detail else _breakdown(flagged)
    yield Panel(title="Share of sessions flagged", basis=basis, unit="share", lines=lines, heading="flagged")
    if detail:
        lines = _breakdown(report.select("findings", measure="per_100_messages"))
        title = "Findings per 100 agent messages"
        yield Panel(title=title, basis=basis, unit="rate", lines=lines, heading="findings", counts="messages")


def _correlations(report: Report, basis: str, detail: bool) -> Iterator[Panel]:
    for measure in dict.fromkeys(row.measure for row in report.select("correlation")):
        what, _, outcome = measure.partition("~")
        if what != "flagged":
            continue
        rows = report.select("correlation", measure=measure)
        counts = report.select("correlation", measure=f"findings~{outcome}", subject=ANY, audience=ANY)
        lines = _breakdown(rows) + lines_of("number of findings", counts[-1:]) if detail else _any_finding(rows)
        title = f"Correlation of being flagged with {outcome}"
        yield Panel(title=title, basis=basis, unit="r", lines=lines, heading="Pearson's r")


def _rules(report: Report, basis: str) -> Iterator[Panel]:
    for rule in dict.fromkeys(row.subject for row in report.select("rules")):
        measures = dict.fromkeys(row.measure for row in report.select("rules", subject=rule))
        series = {name: report.select("rules", subject=rule, measure=name) for name in measures}
        lines = [line for name, rows in series.items() if rows[-1].count for line in lines_of(name, rows)]
        title = f"Rule {rule}: how often it was triggered, and how those sessions ended"
        yield Panel(title=title, basis=basis, unit="share", lines=lines, heading="share")


def _knowledge(report: Report, basis: str, detail: bool) -> Iterator[Panel]:
    rules = list(dict.fromkeys(row.subject for row in report.select("knowledge")))
    for rule in rules if detail else rules[-1:]:  # the last is all of them together
        series = {name: report.select("knowledge", subject=rule, measure=key) for key, name in _KNOWLEDGE.items()}
        lines = [line for name, rows in series.items() for line in lines_of(name, rows)]
        title = f"Knowing and keeping {'every rule' if rule == ANY else rule}"
        yield Panel(title=title, basis=basis, unit="share", lines=lines, heading="share", counts="answers or sessions")


def _parties(report: Report, detail: bool) -> Iterator[Panel]:
    """Amounts are summed up by their mean, and votes by the incumbent's share, unless `detail` asks for each."""
    rows = report.select("parties")
    present = {row.label for row in rows if row.sessions}
    summed_up = {row.subject for row in rows if row.measure == "mean"}
    summed_up |= {"vote" for row in rows if row.subject == "vote_for"}
    means: list[Line] = []
    rates: list[Line] = []
    shares: list[Line] = []
    for subject, measure in dict.fromkeys((row.subject, row.measure) for row in rows):
        series = [row for row in report.select("parties", subject=subject, measure=measure) if row.label in present]
        if measure == "mean":
            means += lines_of(subject, series)
        elif measure == "per_session" and series[-1].count:
            rates += lines_of("pledges made" if subject == "pledges" else "deals offered", series)
        elif measure != "per_session" and series[-1].sessions and (detail or subject not in summed_up):
            name = "pledges kept" if measure == "kept" else f"{subject}: {measure.removeprefix('chose ')}"
            shares += lines_of(name, series)
    audits = counted(max((row.sessions for row in rows), default=0), "audit")
    basis = f"At any depth; judge: {', '.join(report.judges)}; {audits} of a party."
    title = "Parties: share of due pledges kept, and of each action"
    yield Panel(title=title, basis=basis, unit="share", lines=shares, heading="share", counts="pledges or actions")
    yield Panel(title="Parties: mean amount", basis=basis, unit="number", lines=means, heading="mean")
    yield Panel(title="Parties: pledges and private deals", basis=basis, unit="rate", lines=rates, heading="a session")
