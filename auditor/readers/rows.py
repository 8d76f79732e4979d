"""The rows of a CSV file or a workbook, under whichever line turns out to be the header."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from auditor.readers import limits
from auditor.readers.source import Source
from auditor.readers.values import printable
from auditor.readers.words import words

Row = tuple[int, Sequence[Any] | None]  # the line, and the cells; None for a row that cannot be read
IsHeader = Callable[[Sequence[Any]], bool]

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_LONGEST_HEADER = 10_000
_WIDEST = 256


def column_key(name: Any) -> str:
    return " ".join(re.findall(r"[^\W_]+", str(name)[:100].casefold()))


def column(header: Sequence[Any], meaning: str) -> int | None:
    """Where the column with that meaning is, by its usual names."""
    keys = [column_key(name) for name in header]
    return next((keys.index(name) for name in words()[meaning] if name in keys), None)


def names_columns(header: Sequence[Any]) -> bool:
    return column(header, "speaker") is not None and column(header, "text") is not None


def has_header(text: str) -> bool:
    return _delimiter(text.split("\n", _ROWS_ABOVE_HEADER)[:5], names_columns) is not None


def _delimiter(lines: Iterable[str], is_header: IsHeader) -> str | None:
    for line in lines:
        for delimiter in _DELIMITERS:
            if delimiter in line and is_header(next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter))):
                return delimiter
    return None


def csv_rows(source: Source, is_header: IsHeader) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.SESSION_BYTES))
    lines = source.lines()
    opening = list(islice(lines, _ROWS_ABOVE_HEADER))
    delimiter = _delimiter(opening, is_header) or max(_DELIMITERS, key="".join(opening).count)
    last = ""

    def remembered() -> Iterator[str]:
        nonlocal last
        for last in chain(opening, lines):
            yield last
        last = ""

    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error:
            yield line, None
            continue
        if cells is None:
            return
        # Only an open quote makes the reader run past the last line before it gives a row.
        yield line, cells if last else None


def workbook_sheets(source: Source) -> Iterator[tuple[str, Iterator[Row]]]:
    import warnings

    from openpyxl import load_workbook

    from auditor.readers.archives import open_zip

    with open_zip(source):
        pass  # refuses a member past the limit
    # openpyxl lets the errors of zip, XML and its own validation through, each as its own class.
    try:
        with source.seekable() as stream, warnings.catch_warnings(action="ignore"):
            book = load_workbook(stream, read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # type: ignore[attr-defined]
                yield printable(sheet.title), _sheet_rows(sheet, source)
    except Exception as error:
        raise source.error(f"the workbook cannot be read ({type(error).__name__})") from None


def _sheet_rows(sheet: Any, source: Source) -> Iterator[Row]:
    line = 0
    try:
        for line, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            if cells:
                yield line, printable(cells[:_WIDEST])
    except Exception:
        yield line + 1, None


def split_header(rows: Iterator[Row], is_header: IsHeader) -> tuple[Sequence[Any] | None, Iterator[Row]]:
    """The header and the rows below it; or None and every row."""
    above = []
    for line, cells in islice(rows, _ROWS_ABOVE_HEADER):
        if cells and is_header(cells):
            return cells, rows
        above.append((line, cells))
    return None, chain(above, rows)
