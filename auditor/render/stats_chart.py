"""Statistics as one self-contained SVG: a bar and a whisker for each estimate."""

import math
import textwrap
from html import escape

from rich.cells import cell_len, set_cell_size

from auditor.render.safe import one_line
from auditor.render.stats_panels import PARTLY, Panel, absent, coverage_notes, headline, number, panels
from auditor.stats.report import Report, Row

_MARGIN, _PLOT_WIDTH, _FIGURES_WIDTH, _ROW = 20, 380, 250, 20
_CELL_WIDTH, _LONGEST_LABEL = 7.2, 36  # pixels for a narrow character, and characters
_STYLE = (
    "text{font:12px system-ui,sans-serif;fill:#1d2430}.title{font-size:14px;font-weight:600}.faint{fill:#596273}"
    ".middle{text-anchor:middle}.page{fill:#fff}.bar{fill:#7fb0dd}.whole{fill:#b9c0cb}.grid{stroke:#dfe3e9}"
    ".whisker{stroke:#1d2430;fill:none;stroke-width:1.3}"
)


def render_stats_chart(report: Report) -> str:
    shown = panels(report)
    labels = [label for panel in shown for label, _ in panel.lines]
    name_width, group_width = (max(cell_len(_short(label[side])) for label in labels) * _CELL_WIDTH for side in (0, 1))
    canvas = _Canvas(_MARGIN + name_width + 12, _MARGIN + name_width + group_width + 36)
    title, *rest = headline(report)
    canvas.paragraph(title, "title")
    canvas.paragraph(" ".join([*rest, "Whiskers are 95% intervals."]), "faint")
    for panel in shown:
        canvas.panel(panel)
    canvas.y += _ROW / 2
    for note in (*coverage_notes(report), *report.notes):
        canvas.paragraph(note, "faint")
    return canvas.svg(title)


class _Canvas:
    def __init__(self, group_x: float, plot_x: float) -> None:
        self._group_x, self._plot_x = group_x, plot_x
        self._width = round(plot_x + _PLOT_WIDTH + _FIGURES_WIDTH + _MARGIN)
        self._shapes: list[str] = []
        self.y: float = _MARGIN

    def svg(self, title: str) -> str:
        width, height = self._width, round(self.y + _MARGIN)
        frame = f'width="{width}" height="{height}"'
        opening = f'<svg xmlns="http://www.w3.org/2000/svg" class="audit-stats" {frame} viewBox="0 0 {width} {height}">'
        head = f'<title>{escape(one_line(title))}</title><style>{_STYLE}</style><rect class="page" {frame}/>'
        return "\n".join([opening, head, *self._shapes, "</svg>\n"])

    def paragraph(self, text: str, style: str) -> None:
        for line in textwrap.wrap(text, int((self._width - 2 * _MARGIN) / (8.2 if style == "title" else 6.6))):
            self._text(_MARGIN, line, style)
            self.y += _ROW

    def panel(self, panel: Panel) -> None:
        self.y += _ROW
        self.paragraph(panel.title, "title")
        ticks = _ticks(panel)

        def x_of(value: float) -> float:
            return self._plot_x + (value - ticks[0]) / (ticks[-1] - ticks[0]) * _PLOT_WIDTH

        for tick in ticks:
            self._shapes.append(f'<path class="grid" d="M{x_of(tick):.1f} {self.y}v{len(panel.lines) * _ROW}"/>')
        previous = None
        for (name, group), row in panel.lines:
            self._text(_MARGIN, "" if name == previous else _short(name))
            self._text(self._group_x, _short(group), "faint")
            if row.value is None or row.low is None or row.high is None:
                self._text(x_of(0) + 6, absent(row), "faint")
            else:
                self._mark(
                    x_of(0), x_of(row.value), x_of(row.low), x_of(row.high), "whole" if group == "all" else "bar"
                )
                self._text(self._plot_x + _PLOT_WIDTH + 14, _figures(row, panel))
            previous, self.y = name, self.y + _ROW
        for tick in ticks:
            self._text(x_of(tick), f"{tick * 100:zg}%" if panel.unit == "share" else f"{tick:zg}", "faint middle")
        self.y += _ROW

    def _mark(self, zero: float, value: float, low: float, high: float, style: str) -> None:
        box = f'x="{min(zero, value):.1f}" y="{self.y + 3}" width="{abs(value - zero):.1f}" height="{_ROW - 6}"'
        whisker = f"M{low:.1f} {self.y + _ROW / 2 - 4}v8m0 -4H{high:.1f}m0 -4v8"
        self._shapes.append(f'<rect class="{style}" {box}/><path class="whisker" d="{whisker}"/>')

    def _text(self, x: float, text: str, style: str = "plain") -> None:
        if text:
            self._shapes.append(f'<text class="{style}" x="{x:.1f}" y="{self.y + 14}">{escape(one_line(text))}</text>')


def _figures(row: Row, panel: Panel) -> str:
    value, low, high = (number(each or 0, panel.unit) for each in (row.value, row.low, row.high))
    return f"{value}{PARTLY * bool(row.partly_checked)} ({low} to {high}), n = {row.total or row.sessions:,}"


def _short(label: str) -> str:
    label = one_line(label)
    return label if cell_len(label) <= _LONGEST_LABEL else set_cell_size(label, _LONGEST_LABEL - 1) + "…"


def _ticks(panel: Panel) -> list[float]:
    """Round numbers that take in zero and every whisker."""
    ends = [end for _, row in panel.lines for end in (row.low, row.high) if end is not None]
    low, high = min([0, *ends]), max([0, *ends])
    span = high - low or 1
    power = 10.0 ** math.floor(math.log10(span / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= span / 5)
    first = math.floor(low / step)
    return [round(step * index, 10) for index in range(first, max(math.ceil(high / step), first + 1) + 1)]
