"""Prose that is set in two columns. Read across, its sentences would be cut up and their figures paired wrongly."""

from collections.abc import Iterator
from itertools import groupby

from pdfminer.layout import LTCurve, LTPage, LTTextLine

Lines = list[LTTextLine]

_FEWEST_LINES = 3
_FULL_LINE = 0.3  # of the page's width: a line of a column, as against a cell


def in_reading_order(levels: list[Lines], rules: list[LTCurve], page: LTPage) -> Iterator[tuple[Lines, float]]:
    """Each stretch of the page, with its right margin. A level holds the lines that stand side by side."""
    middle = page.width / 2
    margin = page.width - min((level[0].x0 for level in levels), default=0)
    across: Lines = []
    for is_parted, band in groupby(levels, lambda level: not any(line.x0 < middle < line.x1 for line in level)):
        lines = [line for level in band for line in level]
        columns = [line for line in lines if line.x0 < middle], [line for line in lines if line.x0 >= middle]
        if is_parted and all(_is_prose(column, page) for column in columns) and not _has_rows(lines, rules):
            yield across, margin
            yield from ((column, max(line.x1 for line in column)) for column in columns)
            across = []
        else:
            across += lines
    yield across, margin


def _is_prose(column: Lines, page: LTPage) -> bool:
    """Most of its lines fill it, and break off in the middle of a sentence."""
    running_on = sum(
        line.width > page.width * _FULL_LINE and line.get_text().rstrip()[-1] not in ".。" for line in column
    )
    return len(column) >= _FEWEST_LINES and running_on * 2 >= len(column)


def _has_rows(lines: Lines, rules: list[LTCurve]) -> bool:
    """A rule across both sides, between two of the lines, is a table's."""
    bottom, top = min(line.y1 for line in lines), max(line.y0 for line in lines)
    left, right = min(line.x1 for line in lines), max(line.x0 for line in lines)
    sides = [rule for rule in rules if bottom < rule.y0 < top and rule.width > (right - left) / 2]
    return any(rule.x0 < left for rule in sides) and any(rule.x1 > right for rule in sides)
