"""A PDF stores letters and where they stand. This puts a page's paragraphs and tables together again."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import east_asian_width, normalize

from pdfminer.layout import LTChar, LTCurve, LTPage, LTTextLine

from auditor.readers.io.documents import table_lines
from auditor.readers.io.pdf_columns import in_reading_order

UNNAMED_LETTER = re.compile(r"\(cid:\d+\)|\0")
_LIGATURE_OR_RADICAL = re.compile("[\ufb00-\ufb06\u2f00-\u2fdf]")
_BULLET = re.compile("[•◦▪●■·–—*\ue000-\uf8ff\ufffd-]")
_NUMBER = re.compile(r"\d{1,3}[.)]")
_OWN_LINE = re.compile(r"[-•–—*] |\d{1,3}[.)] |[\[(]?\d[\d/.-]{4,9},? \d|[^\W\d][\w ]{0,30}[:：]")
_ENDS = tuple(".!?:。！？：")
_LINE_STEP, _TABLE_STEP = 1.7, 2.5  # in heights of a line: farther apart, they are two paragraphs or two tables
_MOST_RULES = 2000  # more are a drawing


@dataclass
class _Cell:
    left: float
    right: float
    text: str

    def distance(self, other: "_Cell") -> float:
        """Below zero, how far they overlap."""
        return max(self.left, other.left) - min(self.right, other.right)


@dataclass
class _Row:
    cells: list[_Cell]
    bottom: float
    height: float

    def follows(self, above: "_Row", step: float) -> bool:
        return above.bottom - self.bottom < step * self.height and abs(self.height - above.height) < 1


def page_lines(lines: list[LTTextLine], rules: list[LTCurve], page: LTPage, number: int) -> list[str]:
    levels, rules = _side_by_side(lines), rules[:_MOST_RULES]
    if levels and levels[-1][0].y0 < page.height / 10 and [x.get_text().strip() for x in levels[-1]] == [str(number)]:
        levels.pop()
    found: list[str] = []
    for stretch, margin in in_reading_order(levels, rules, page):
        rows = [_row(pieces, rules) for pieces in _side_by_side(stretch)]
        for block in _blocks(_with_wrapped_cells(rows)):
            found += _table(block) if len(block[0].cells) > 1 else _paragraphs(block, margin)
    return found


def _side_by_side(lines: list[LTTextLine]) -> list[list[LTTextLine]]:
    levels: list[list[LTTextLine]] = []
    for line in sorted(lines, key=lambda line: -(line.y0 + line.y1)):
        if levels and levels[-1][0].y0 < (line.y0 + line.y1) / 2:
            levels[-1].append(line)
        else:
            levels.append([line])
    return [sorted(level, key=lambda line: line.x0) for level in levels]


def _row(pieces: list[LTTextLine], rules: list[LTCurve]) -> _Row:
    middle = (pieces[0].y0 + pieces[0].y1) / 2
    borders = [side for rule in rules if rule.y0 < middle < rule.y1 for side in (rule.x0, rule.x1)]
    first, *rest = [cell for piece in pieces for cell in _cells(piece, borders)]
    if rest and (_BULLET.fullmatch(first.text) or _NUMBER.fullmatch(first.text)):
        item = rest.pop(0)
        first = _Cell(first.left, item.right, f"{first.text if first.text[0].isdigit() else '-'} {item.text}")
    return _Row([first, *rest], pieces[0].y0, pieces[0].height)


def _cells(line: LTTextLine, borders: list[float]) -> Iterator[_Cell]:
    """In a tight table, only a border tells two cells from two words."""
    left = right = line.x0
    letters: list[str] = []
    for letter in line:
        if isinstance(letter, LTChar):
            if letter.x0 - right > 1 and any(right <= border <= letter.x0 for border in borders):
                yield _Cell(left, right, _plain("".join(letters)))
                left, letters = letter.x0, []
            right = letter.x1
        letters.append(letter.get_text())
    yield _Cell(left, right, _plain("".join(letters)))


def _plain(text: str) -> str:
    text = _LIGATURE_OR_RADICAL.sub(lambda found: normalize("NFKC", found[0]), UNNAMED_LETTER.sub("\ufffd", text))
    return re.sub("[ \t\n]+", " ", text).strip()


def _with_wrapped_cells(rows: list[_Row]) -> list[_Row]:
    """Words right under a row, with its first column left empty, are the rest of the cells above them."""
    kept: list[_Row] = []
    for row in rows:
        above = kept[-1] if kept and len(kept[-1].cells) > 1 else None
        if above is None or not row.follows(above, _LINE_STEP) or row.cells[0].left < above.cells[1].left - 1:
            kept.append(row)
            continue
        for cell in row.cells:
            column = min(above.cells, key=cell.distance)
            column.text = _joined(column.text, cell.text)
        above.bottom = row.bottom
    return kept


def _blocks(rows: list[_Row]) -> list[list[_Row]]:
    """Each run of plain lines, and each table."""
    blocks: list[list[_Row]] = []
    for row in rows:
        columns = len(blocks[-1][0].cells) if blocks else 0
        is_short_row = len(row.cells) > 1 and columns > 1 and row.follows(blocks[-1][-1], _TABLE_STEP)
        if len(row.cells) == columns or is_short_row:
            blocks[-1].append(row)
        else:
            blocks.append([row])
    return blocks


def _table(rows: list[_Row]) -> list[str]:
    if len(rows) == 1:
        return ["  ".join(cell.text for cell in rows[0].cells)]
    columns = max((row.cells for row in rows), key=len)
    return table_lines([_in_columns(row.cells, columns) for row in rows])


def _in_columns(cells: list[_Cell], columns: list[_Cell]) -> list[str]:
    """An empty cell leaves no trace, so each of the others goes under the column that it is nearest to."""
    if len(cells) == len(columns):
        return [cell.text for cell in cells]
    texts = [""] * len(columns)
    for cell in cells:
        index = columns.index(min(columns, key=cell.distance))
        texts[index] = _joined(texts[index], cell.text)
    return texts


def _paragraphs(rows: list[_Row], margin: float) -> list[str]:
    lines = [rows[0].cells[0].text]
    for above, row in pairwise(rows):
        text = row.cells[0].text
        if not row.follows(above, _LINE_STEP):
            lines += ["", text]
        elif _was_wrapped(above.cells[0], row.cells[0], margin):
            lines[-1] = _joined(lines[-1], text)
        else:
            lines.append(text)
    return lines


def _was_wrapped(above: _Cell, below: _Cell, margin: float) -> bool:
    """The next word would not have fitted on the line, and starts nothing new."""
    if not below.text or above.text.endswith(_ENDS) or _OWN_LINE.match(below.text):
        return False
    letters = 1 if _is_wide(below.text[0]) else len(below.text.partition(" ")[0])
    return above.right + (letters + 2) * (below.right - below.left) / len(below.text) > margin


def _joined(before: str, after: str) -> str:
    is_tight = not before or re.search(r"\w-$", before[-2:]) or any(map(_is_wide, before[-1] + after[:1]))
    return before + ("" if is_tight else " ") + after


def _is_wide(letter: str) -> bool:
    return east_asian_width(letter) in ("W", "F")
