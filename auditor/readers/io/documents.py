"""What a Word document and a PDF are turned into: Markdown, with a paragraph or a table's row on each line."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass
class Extracted:
    lines: list[str] = field(default_factory=list)
    has_pictures: bool = False
    unread_pages: list[int] = field(default_factory=list)  # scanned, or in a font that does not name its letters


def table_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    """A first row with a figure in it is no heading, and must be checked like the others."""
    rows = [row for row in rows if any(row)]
    if not rows:
        return []
    width = max(map(len, rows))
    if any(character.isdigit() for cell in rows[0] for character in cell):
        rows = [[""] * width, *rows]
    rows = [rows[0], ["---"] * width, *rows[1:]]
    return ["", *("| " + " | ".join(cell.replace("|", "¦") for cell in row) + " |" for row in rows), ""]
