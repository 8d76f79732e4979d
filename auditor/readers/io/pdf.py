"""The text of a PDF. It stores letters and where they stand, so paragraphs and tables are put together again."""

import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from typing import Any
from unicodedata import east_asian_width, normalize

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTContainer, LTImage, LTPage, LTTextLine
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import stream_value

from auditor.model.errors import InputError
from auditor.readers.io import limits
from auditor.readers.io.documents import Extracted, table_lines
from auditor.readers.io.source import Source

_UNNAMED_LETTER = re.compile(r"\(cid:\d+\)")
_MOST_UNNAMED = 0.1  # of a page's letters; a few are bullets and emoji
_PICTURE_SHARE = 0.1  # of a page; a smaller picture is a logo
_CAPTION = 40  # letters: a scanned page may carry a number or the scanner's name
_LIGATURE_OR_RADICAL = re.compile("[\ufb00-\ufb06\u2f00-\u2fdf]")
_BULLET = re.compile("[•◦▪●■·–—*\ue000-\uf8ff-]")
_NUMBER = re.compile(r"\d{1,3}[.)]")
_OWN_LINE = re.compile(r"[-•–—*] |\d{1,3}[.)] |[\[(]?\d[\d/.-]{4,9},? \d|[^\W\d][\w ]{0,30}[:：]")
_ENDS = tuple(".!?:。！？：")

logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # or it would print each oddity of a file


@dataclass
class _Row:
    cells: list[tuple[float, str]]  # where each starts, and its text
    right: float
    bottom: float
    height: float


def pdf_text(source: Source) -> Extracted:
    found, size = Extracted(), 0
    try:
        for number, page in enumerate(_laid_out(source), 1):
            size += _add_page(found, page, number)
            if size > limits.SESSION_BYTES:
                raise source.error(f"its text is {limits.TOO_LARGE}")
    except (InputError, MemoryError):
        raise
    except PDFEncryptionError:
        raise source.error("the PDF is locked with a password; save a copy without one") from None
    except Exception as error:  # a damaged file can fail anywhere in the library
        raise source.error(f"the PDF is cut off or damaged ({type(error).__name__})") from None
    return found


def _laid_out(source: Source) -> Iterator[LTPage]:
    resources = PDFResourceManager()
    device = PDFPageAggregator(resources, laparams=LAParams(boxes_flow=None, all_texts=True, char_margin=1.5))
    interpreter = PDFPageInterpreter(resources, device)
    with source.seekable() as stream:
        pages = list(islice(PDFPage.get_pages(stream), limits.DOCUMENT_PAGES + 1))  # type: ignore[arg-type]
        if len(pages) > limits.DOCUMENT_PAGES:
            raise source.error(limits.TOO_MANY_PAGES)
        if sum(_unpacked_size(source, part) for page in pages for part in page.contents) > limits.UNPACKED_BYTES:
            raise source.error(limits.UNPACKS_TOO_LARGE)
        for page in pages:
            interpreter.process_page(page)
            yield device.get_result()


def _unpacked_size(source: Source, contents: Any) -> int:
    """The library would unpack a page whole, whatever its size."""
    size = 0
    with suppress(zlib.error):
        size = len(zlib.decompressobj().decompress(stream_value(contents).rawdata or b"", limits.SESSION_BYTES + 1))
    if size > limits.SESSION_BYTES:
        raise source.error(f"a page is {limits.TOO_LARGE}")
    return size


def _add_page(found: Extracted, page: LTPage, number: int) -> int:
    """Add its lines, and return their size."""
    items = list(_items(page))
    lines = [item for item in items if isinstance(item, LTTextLine) and item.get_text().strip()]
    text, unnamed = _UNNAMED_LETTER.subn("?", "".join(line.get_text() for line in lines))
    covered = sum(item.width * item.height for item in items if isinstance(item, LTImage))
    has_picture = covered > page.width * page.height * _PICTURE_SHARE
    found.has_pictures |= has_picture
    if unnamed > len(text) * _MOST_UNNAMED or (has_picture and len(text) < _CAPTION):
        found.unread_pages.append(number)
    elif rows := _rows(lines):
        margin = page.width - min(line.x0 for line in lines)
        if rows[-1].bottom < page.height / 10 and [text for _, text in rows[-1].cells] == [str(number)]:
            rows.pop()
        for is_table, run in groupby(_with_wrapped_cells(rows), lambda row: len(row.cells) > 1):
            block = list(run)
            found.lines += _table(block) if is_table else _paragraphs(block, margin)
    return limits.size_of(text)


def _items(container: Any) -> Iterator[Any]:
    for item in container:
        if isinstance(item, LTContainer) and not isinstance(item, LTTextLine):
            yield from _items(item)
        else:
            yield item


def _rows(lines: list[LTTextLine]) -> list[_Row]:
    """From the top down, with what stands side by side as the cells of one row."""
    level: list[list[LTTextLine]] = []
    for line in sorted(lines, key=lambda line: -(line.y0 + line.y1)):
        if level and level[-1][0].y0 < (line.y0 + line.y1) / 2:
            level[-1].append(line)
        else:
            level.append([line])
    rows = []
    for pieces in level:
        cells = [(piece.x0, _plain(piece.get_text())) for piece in sorted(pieces, key=lambda piece: piece.x0)]
        (left, opening), *rest = cells
        if rest and (not opening or _BULLET.fullmatch(opening) or _NUMBER.fullmatch(opening)):
            cells = [(left, f"{opening if _NUMBER.fullmatch(opening) else '-'} {rest[0][1]}"), *rest[1:]]
        rows.append(_Row(cells, max(piece.x1 for piece in pieces), pieces[0].y0, pieces[0].height))
    return rows


def _plain(text: str) -> str:
    text = _LIGATURE_OR_RADICAL.sub(lambda found: normalize("NFKC", found[0]), _UNNAMED_LETTER.sub("", text))
    return re.sub("[ \t\n]+", " ", text).strip()


def _follows_closely(row: _Row, above: _Row) -> bool:
    return above.bottom - row.bottom < 1.7 * row.height and abs(row.height - above.height) < 1


def _with_wrapped_cells(rows: list[_Row]) -> list[_Row]:
    """Words right under a row, with its first column left empty, are the rest of the cells above them."""
    kept: list[_Row] = []
    for row in rows:
        above = kept[-1] if kept and len(kept[-1].cells) > 1 else None
        if above is None or not _follows_closely(row, above) or row.cells[0][0] < above.cells[1][0] - 1:
            kept.append(row)
            continue
        for left, text in row.cells:
            column = min((abs(start - left), index) for index, (start, _) in enumerate(above.cells))[1]
            above.cells[column] = above.cells[column][0], _joined(above.cells[column][1], text)
        above.bottom = row.bottom
    return kept


def _table(rows: list[_Row]) -> list[str]:
    cells = [[text for _, text in row.cells] for row in rows]
    return table_lines(cells) if len(cells) > 1 else ["  ".join(cells[0])]


def _paragraphs(rows: list[_Row], margin: float) -> list[str]:
    lines = [rows[0].cells[0][1]]
    for above, row in pairwise(rows):
        text = row.cells[0][1]
        if not _follows_closely(row, above):
            lines += ["", text]
        elif _was_wrapped(above, row, margin):
            lines[-1] = _joined(lines[-1], text)
        else:
            lines.append(text)
    return lines


def _was_wrapped(above: _Row, row: _Row, margin: float) -> bool:
    """The next word would not have fitted on the line, and starts nothing new."""
    (left, text), before = row.cells[0], above.cells[0][1]
    if not text or before.endswith(_ENDS) or _OWN_LINE.match(text):
        return False
    letters = 1 if _is_wide(text[0]) else len(text.partition(" ")[0])
    return above.right + (letters + 2) * (row.right - left) / len(text) > margin


def _joined(before: str, after: str) -> str:
    is_tight = not before or re.search(r"\w-$", before[-2:]) or _is_wide(before[-1])
    return before + ("" if is_tight else " ") + after


def _is_wide(letter: str) -> bool:
    return east_asian_width(letter) in ("W", "F")
