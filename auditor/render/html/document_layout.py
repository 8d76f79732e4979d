"""The layout of a report or a brief: its lines as they were written, with Markdown tables set in columns."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from markupsafe import Markup

_RULE = re.compile(r"[\s|:]*-[\s|:-]*")


@dataclass(frozen=True)
class Line:
    number: int
    style: str  # "heading", "blank", "row", "rule" or nothing
    markup: Markup
    cells: list[Markup] = field(default_factory=list)


def blocks(text: str, marked_lines: list[Markup]) -> list[tuple[bool, list[Line]]]:
    """Runs of lines, each with whether it is a table."""
    pairs = zip(text.split("\n"), marked_lines, strict=True)
    lines = [_line(number, plain.strip(), markup) for number, (plain, markup) in enumerate(pairs, 1)]
    return [(is_table, list(run)) for is_table, run in groupby(lines, lambda line: line.style in ("row", "rule"))]


def _line(number: int, plain: str, markup: Markup) -> Line:
    if not (plain.startswith("|") and plain.endswith("|") and len(plain) > 1):
        return Line(number, {"#": "heading", "": "blank"}.get(plain[:1], ""), markup)
    if _RULE.fullmatch(markup):
        return Line(number, "rule", markup)
    # Outside the outer bars there are no words, but there may be an anchor or a sign.
    before, *cells, after = markup.split("|")
    cells = [cell.strip() for cell in cells]
    cells[0] = before.strip() + cells[0]
    cells[-1] += after.strip()
    return Line(number, "row", markup, cells)
