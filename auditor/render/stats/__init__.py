"""Statistics as tables, as a chart and as data."""

from collections.abc import Sequence
from typing import Literal

from auditor.render.stats.chart import render_chart
from auditor.render.stats.panels import Panel
from auditor.render.stats.published import render_latex, render_markdown
from auditor.render.stats.text import render_text

Layout = Literal["text", "ascii", "markdown", "latex", "svg"]


def render_panels(panels: Sequence[Panel], notes: Sequence[str], layout: Layout) -> str:
    match layout:
        case "text" | "ascii":
            return render_text(panels, notes, ascii_only=layout == "ascii")
        case "markdown":
            return render_markdown(panels, notes)
        case "latex":
            return render_latex(panels, notes)
        case "svg":
            return render_chart(panels, notes)
