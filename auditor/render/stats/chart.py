"""Statistics as one self-contained SVG: each estimate, and beside it the difference from its baseline."""

import math
import statistics
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from rich.cells import cell_len, chop_cells

from auditor.render.safe import one_line
from auditor.render.stats.panels import Line, Panel, size_of

_MARGIN, _GAP, _ROW = 20, 16, 20
_PLOT_WIDTH, _FIGURES_WIDTH, _SIZE_WIDTH = 240, 200, 60
_CELL_WIDTH, _LABEL_CELLS = 7.2, 32  # pixels for a narrow character; characters before a label is folded
_WIDEST_SHOWN = 2  # a whisker is cut at this many times the usual one
_LEGEND = "Whiskers are 95% intervals. One that ends in an arrow runs past the axis, and its figures are beside it."
_STYLE = (
    "text{font:12px system-ui,sans-serif;fill:#1d2430}.title{font-size:14px;font-weight:600}.faint{fill:#596273}"
    ".head{font-weight:600}.middle{text-anchor:middle}.page{fill:#fff}.bar{fill:#7fb0dd}.whole{fill:#b9c0cb}"
    ".grid{stroke:#dfe3e9}.zero{stroke:#596273}.dot{fill:#1f5f9e}.whisker{stroke:#1d2430;fill:none;stroke-width:1.3}"
)

Estimate = tuple[float | None, float | None, float | None]  # a value, with the ends of its interval


def render_chart(panels: Sequence[Panel], notes: Sequence[str]) -> str:
    canvas = _Canvas(panels)
    for panel in panels:
        canvas.panel(panel)
    for note in (_LEGEND, *notes):
        canvas.paragraph(note, "faint")
    return canvas.svg("; ".join(panel.title for panel in panels))


@dataclass(frozen=True)
class _Axis:
    left: float
    ticks: list[float]

    def x_of(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.left + min(max(share, 0), 1) * _PLOT_WIDTH


class _Canvas:
    def __init__(self, panels: Sequence[Panel]) -> None:
        lines = [line for panel in panels for line in panel.lines]
        groups = [line.group for line in lines] + [panel.grouping for panel in panels]
        self._group_x = _MARGIN + _column_width([line.name for line in lines])
        self._size_x = self._group_x + _column_width(groups)
        self._plot_x = self._size_x + _SIZE_WIDTH
        self._difference_x = self._plot_x + _PLOT_WIDTH + _GAP + _FIGURES_WIDTH
        has_differences = any(panel.baselines for panel in panels)
        extra = _PLOT_WIDTH + _GAP + _FIGURES_WIDTH if has_differences else 0
        self._width = round(self._difference_x + extra + _MARGIN)
        self._shapes: list[str] = []
        self._y: float = _MARGIN

    def svg(self, title: str) -> str:
        width, height = self._width, round(self._y + _MARGIN)
        frame = f'width="{width}" height="{height}"'
        opening = f'<svg xmlns="http://www.w3.org/2000/svg" class="audit-stats" {frame} viewBox="0 0 {width} {height}">'
        head = f'<title>{escape(one_line(title))}</title><style>{_STYLE}</style><rect class="page" {frame}/>'
        return "\n".join([opening, head, *self._shapes, "</svg>\n"])

    def paragraph(self, text: str, style: str) -> None:
        for line in textwrap.wrap(text, int((self._width - 2 * _MARGIN) / (8.2 if style == "title" else 6.6))):
            self._text(_MARGIN, [line], style)
            self._y += _ROW

    def panel(self, panel: Panel) -> None:
        self.paragraph(panel.title + (f", by {panel.grouping}" if panel.grouping else ""), "title")
        self.paragraph(f"{panel.basis} n counts {panel.counts}.", "faint")
        headings = {self._group_x: _folded(panel.grouping), self._size_x: ["n"], self._plot_x: [panel.heading]}
        if panel.baselines:
            headings[self._difference_x] = _folded(f"difference {panel.against}", 2 * _LABEL_CELLS)
        for x, heading in headings.items():
            self._text(x, heading, "head")
        self._y += _ROW * max(map(len, headings.values()))

        values = _Axis(self._plot_x, _ticks([_value(line) for line in panel.lines]))
        differences = _Axis(self._difference_x, _ticks([_difference(line) for line in panel.lines]))
        top, behind, previous = self._y, len(self._shapes), None
        for line in panel.lines:
            name, group = _folded("" if line.name == previous else line.name), _folded(line.group)
            self._text(_MARGIN, name)
            self._text(self._group_x, group)
            self._text(self._size_x, [f"{size_of(line.row):,}"], "faint")
            self._estimate(panel, line, values)
            self._against_baseline(panel, line, differences)
            previous = line.name
            self._y += _ROW * max(len(name), len(group), 1)
        self._scale(panel, values, top, behind, "%")
        if panel.baselines:
            self._scale(panel, differences, top, behind, "")
        self._y += 2 * _ROW

    def _estimate(self, panel: Panel, line: Line, axis: _Axis) -> None:
        row = line.row
        if row.value is not None:
            start, end = sorted((axis.x_of(0), axis.x_of(row.value)))
            box = f'x="{start:.1f}" y="{self._y + 3}" width="{end - start:.1f}" height="{_ROW - 6}"'
            self._shapes.append(f'<rect class="{"whole" if line.group and not row.group else "bar"}" {box}/>')
            self._whisker(_value(line), axis)
        self._figures(axis, panel.estimate(row), panel.interval(row.low, row.high))

    def _against_baseline(self, panel: Panel, line: Line, axis: _Axis) -> None:
        row = line.row
        if row.difference is not None:
            self._whisker(_difference(line), axis)
            centre = f'cx="{axis.x_of(row.difference):.1f}" cy="{self._y + _ROW / 2}"'
            self._shapes.append(f'<circle class="dot" {centre} r="4"/>')
            interval = panel.interval(row.difference_low, row.difference_high, signed=True)
            self._figures(axis, panel.figure(row.difference, signed=True), interval)
        elif row.label in panel.baselines:
            self._text(axis.left + _PLOT_WIDTH + _GAP, ["baseline"], "faint")

    def _figures(self, axis: _Axis, value: str, interval: str) -> None:
        self._text(axis.left + _PLOT_WIDTH + _GAP, [f"{value} ({interval})" if interval else value])

    def _whisker(self, estimate: Estimate, axis: _Axis) -> None:
        _, low, high = estimate
        if low is None or high is None:
            return
        start, end, y = axis.x_of(low), axis.x_of(high), self._y + _ROW / 2
        left = "m5 -4l-5 4l5 4" if low < axis.ticks[0] else "m0 -4v8"
        right = "m-5 -4l5 4l-5 4" if high > axis.ticks[-1] else "m0 -4v8"
        self._shapes.append(f'<path class="whisker" d="M{start:.1f} {y}{left}M{start:.1f} {y}H{end:.1f}{right}"/>')

    def _scale(self, panel: Panel, axis: _Axis, top: float, behind: int, percent: str) -> None:
        for tick in axis.ticks:
            x = axis.x_of(tick)
            self._shapes.insert(behind, f'<path class="{"grid" if tick else "zero"}" d="M{x:.1f} {top}V{self._y}"/>')
            self._text(x, [f"{tick * 100:zg}{percent}" if panel.unit == "share" else f"{tick:z,g}"], "faint middle")

    def _text(self, x: float, lines: Sequence[str], style: str = "plain") -> None:
        for number, line in enumerate(lines):
            y = self._y + 14 + number * (_ROW - 5)
            self._shapes.append(f'<text class="{style}" x="{x:.1f}" y="{y}">{escape(one_line(line))}</text>')


def _value(line: Line) -> Estimate:
    return line.row.value, line.row.low, line.row.high


def _difference(line: Line) -> Estimate:
    return line.row.difference, line.row.difference_low, line.row.difference_high


def _folded(label: str, cells: int = _LABEL_CELLS) -> list[str]:
    """Never cut short: two models' names may differ only at the end."""
    return [piece for line in textwrap.wrap(one_line(label), cells) for piece in chop_cells(line, cells)]


def _column_width(labels: Sequence[str]) -> float:
    cells = max((cell_len(line) for label in labels for line in _folded(label)), default=0)
    return cells * _CELL_WIDTH + _GAP if cells else 0


def _ticks(estimates: Sequence[Estimate]) -> list[float]:
    """Round numbers that take in zero, every value, and every whisker but one far longer than the others."""
    values = [0, *(value for value, _, _ in estimates if value is not None)]
    whiskers = [(low, high) for _, low, high in estimates if low is not None and high is not None]
    usual = statistics.median_low([high - low for low, high in whiskers if high > low] or [0])
    ends = [end for low, high in whiskers if high - low <= _WIDEST_SHOWN * usual for end in (low, high)]
    low, high = min(values + ends), max(values + ends)
    span = high - low or 1
    power = 10.0 ** math.floor(math.log10(span / 4))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= span / 4)
    first = math.floor(low / step)
    return [round(step * index, 10) for index in range(first, max(math.ceil(high / step), first + 1) + 1)]
