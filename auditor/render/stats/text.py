"""Statistics as plain-text tables."""

from collections.abc import Sequence

from auditor.render.grid import grid
from auditor.render.safe import one_line
from auditor.render.stats.panels import PARTLY, Panel, table_of


def render_text(panels: Sequence[Panel], notes: Sequence[str], *, ascii_only: bool = False) -> str:
    blocks = [[one_line(panel.title), one_line(panel.basis), *grid(*table_of(panel))] for panel in panels]
    blocks.append([one_line(note) for note in notes])
    text = "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
    return text.replace(PARTLY, "^") if ascii_only else text
