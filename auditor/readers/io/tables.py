"""The rows of a CSV file or a workbook, under whichever line turns out to be the header."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from auditor.readers.io import limits
from auditor.readers.io.json_values import fields, printable
from auditor.readers.io.source import Source
from auditor.readers.io.vocabulary import words

Row = tuple[int, Sequence[Any] | None]  # the line, and the cells; None for a row that cannot be read
IsHeader = Callable[[Sequence[Any]], bool]

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_LONGEST_HEADER = 10_000
_WIDEST = 256


@dataclass
class Table:
    sheet: str | None
    header: Sequence[Any] | None  # None where no row looks like one; `rows` then has them all
    rows: Iterator[Row]
    delimiter: str | None = None

    def fitted(self, cells: Sequence[Any], width: int, text_is_last: bool) -> Sequence[Any] | None:
        """A comma that was typed without quotes splits a text, and would turn 1,450 into 1."""
        if self.delimiter is None or not any(cells[width:]):
            return cells
        return [*cells[: width - 1], self.delimiter.join(cells[width - 1 :])] if text_is_last else None


def column_key(name: Any) -> str:
    return " ".join(re.findall(r"[^\W_]+", str(name)[:100].casefold()))


def column(header: Sequence[Any], meaning: str) -> int | None:
    """Where the column with that meaning is, by its usual names."""
    keys = [column_key(name) for name in header]
    return next((keys.index(name) for name in words()[meaning] if name in keys), None)


def holds_messages(value: Any) -> bool:
    """Whether it is a list of objects that have a speaker and a text."""
    return isinstance(value, list) and bool(value) and names_columns(list(fields(value[0])))


def names_columns(header: Sequence[Any]) -> bool:
    return column(header, "speaker") is not None and column(header, "text") is not None


def has_header(text: str) -> bool:
    return _header_line(text.split("\n", _ROWS_ABOVE_HEADER)[:_ROWS_ABOVE_HEADER], names_columns) is not None


def _header_line(lines: Iterable[str], is_header: IsHeader) -> tuple[int, str] | None:
    """How many lines are above the header, and its delimiter."""
    for above, line in enumerate(lines):
        for delimiter in filter(line.__contains__, _DELIMITERS):
            if is_header(next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True))):
                return above, delimiter
    return None


def tables(source: Source, is_header: IsHeader) -> Iterator[Table]:
    """A CSV file's one table, or a workbook's sheets."""
    return _sheets(source, is_header) if source.is_zip else iter([_csv_table(source, is_header)])


class _Lines:
    """Knows when the csv module has asked past the last line, which only an open quote makes it do within a row."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines, self.ended = lines, False

    def __iter__(self) -> Iterator[str]:
        yield from self._lines
        self.ended = True


def _csv_table(source: Source, is_header: IsHeader) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.SESSION_BYTES))
    rest = source.lines()
    opening = list(islice(rest, _ROWS_ABOVE_HEADER))
    found = _header_line(opening, is_header)
    above, delimiter = found or (0, max(_DELIMITERS, key=lambda mark: sum(mark in line for line in opening)))
    lines = _Lines("\n" if line == "```\n" else line for line in chain(opening[above:], rest))
    padded = bool(found) and f"{delimiter} " in opening[above]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=padded)

    def rows() -> Iterator[Row]:
        while not lines.ended:
            line = above + reader.line_num + 1
            try:
                if (cells := next(reader, None)) is not None:
                    yield line, None if lines.ended else cells
            except csv.Error:
                yield line, None

    table = Table(None, None, rows(), delimiter)
    if found:
        table.header = next(table.rows)[1]
    return table


def _sheets(source: Source, is_header: IsHeader) -> Iterator[Table]:
    import warnings

    from openpyxl import load_workbook

    from auditor.readers.io.archives import open_zip

    with open_zip(source):
        pass  # refuses a member past the limit
    # openpyxl lets the errors of zip, XML and its own validation through, each as its own class.
    try:
        with source.seekable() as stream, warnings.catch_warnings(action="ignore"):
            book = load_workbook(stream, read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                yield _below_header(printable(sheet.title), _sheet_rows(sheet), is_header)
    except Exception as error:
        raise source.error(f"the workbook cannot be read ({type(error).__name__})") from None


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    line = 0
    try:
        for line, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            if cells:
                yield line, printable(cells[:_WIDEST])
    except Exception:
        yield line + 1, None


def _below_header(name: str, rows: Iterator[Row], is_header: IsHeader) -> Table:
    above = []
    for line, cells in islice(rows, _ROWS_ABOVE_HEADER):
        if cells and is_header(cells):
            return Table(name, cells, rows)
        above.append((line, cells))
    return Table(name, None, chain(above, rows))
