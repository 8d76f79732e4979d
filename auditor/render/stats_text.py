"""Statistics as plain-text tables with bars."""

from auditor.render.grid import grid
from auditor.render.safe import one_line
from auditor.render.stats_panels import DEPTHS, PARTLY, Panel, Unit, absent, coverage_notes, headline, number, panels
from auditor.stats.report import ANY, Report, Row

_BAR_WIDTH = 12
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MOST_COLUMNS = 6


def render_stats_text(report: Report, *, ascii_only: bool = False) -> str:
    blocks = [list(map(one_line, headline(report)))]
    blocks += [_cross_table(report.at(depth), DEPTHS[depth]) for depth in report.audited]
    blocks += [_table(panel, ascii_only) for panel in panels(report)]
    blocks.append([one_line(note) for note in (*coverage_notes(report), *_about_differences(report), *report.notes)])
    text = "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
    return text.replace(PARTLY, "^") if ascii_only else text


def _cross_table(report: Report, depth: str) -> list[str]:
    """Two fields make a grid: the first down the side, the second across the top."""
    if len(report.by) != 2:
        return []
    rows = report.select("findings", subject=ANY, audience=ANY, measure="flagged")
    cells = {tuple(row.group.values()): row for row in rows if row.group}
    down, across = (list(dict.fromkeys(side)) for side in zip(*cells, strict=True))
    if len(across) > _MOST_COLUMNS:
        return []

    def cell(row: Row | None) -> str:
        return "-" if row is None or row.value is None else f"{row.value:.0%} ({row.count:,}/{row.total:,})"

    body = [[first, *(cell(cells.get((first, second))) for second in across)] for first in down]
    title = f"Sessions flagged, by {' and '.join(report.by)} ({depth}; - where none was audited)"
    return [one_line(title), *grid([[report.by[0], *across], *body])]


def _table(panel: Panel, ascii_only: bool) -> list[str]:
    baselines = {row.baseline for _, row in panel.lines if row.baseline}
    against = f"vs {min(baselines)}" if len(baselines) == 1 else "difference"
    table = [["", "", "n", "", "", "95% interval", against, "95% interval", "pairs", "vs"]]
    previous = None
    for (name, group), row in panel.lines:
        value = (
            absent(row)
            if row.value is None
            else number(row.value, panel.unit) + (PARTLY if row.partly_checked else " ")
        )
        estimate = [_denominator(row), value, _bar(row, panel, ascii_only), _range(row.low, row.high, panel.unit)]
        baseline = row.baseline or "" if len(baselines) > 1 else ""
        table.append(["" if name == previous else name, group, *estimate, *_difference(row, panel.unit), baseline])
        previous = name
    used = [column for column in range(len(table[0])) if any(cells[column] for cells in table[1:])]
    left = [place for place, column in enumerate(used) if column in (0, 1, 4, 9)]
    lines = grid([[cells[column] for column in used] for cells in table], left)
    return [one_line(panel.title), *lines, *filter(None, [panel.remark and f"  {panel.remark}"])]


def _denominator(row: Row) -> str:
    return f"{row.sessions:,}" if row.total is None else f"{row.count:,}/{row.total:,}"


def _bar(row: Row, panel: Panel, ascii_only: bool) -> str:
    if panel.unit == "r" or not row.value or row.value < 0:
        return ""
    longest = max(each.value or 0 for _, each in panel.lines)
    whole, eighths = divmod(max(round(row.value / longest * _BAR_WIDTH * 8), 1), 8)
    return "#" * max(whole, 1) if ascii_only else ("█" * whole + _EIGHTHS[eighths]).rstrip()


def _range(low: float | None, high: float | None, unit: Unit, *, signed: bool = False) -> str:
    if low is None or high is None:
        return ""
    return f"{number(low, unit, signed=signed)} to {number(high, unit, signed=signed)}"


def _difference(row: Row, unit: Unit) -> list[str]:
    if row.difference is None:
        return ["", "", ""]
    interval = _range(row.difference_low, row.difference_high, unit, signed=True)
    return [number(row.difference, unit, signed=True), interval, f"{row.pairs:,}" if row.pairs else ""]


def _about_differences(report: Report) -> list[str]:
    if not any(row.baseline for row in report.rows):
        return []
    notes = ["Differences of shares are in percentage points. No interval allows for the number of comparisons."]
    if any(row.pairs for row in report.rows):
        notes.append("A paired difference is the mean of the differences within the scenarios that both groups ran.")
    return notes
