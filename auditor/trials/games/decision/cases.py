"""The cases of a decision, from a table or from JSON Lines."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from auditor.model.errors import InputError
from auditor.readers import read_text
from auditor.readers.io.source import Source
from auditor.readers.io.tables import Table, tables
from auditor.store.json_files import parse_json

Record = tuple[int | None, Any]  # with its line

_JSON = (".jsonl", ".ndjson", ".json")


def read_cases(path: Path) -> list[Record]:
    if path.suffix.lower() in _JSON:
        return list(_from_json(read_text(path), path))
    with closing(Source(path)) as source:
        records = [record for table in tables(source, lambda _: False) for record in _from_table(table, path)]
        for line, cause in source.damage[:1]:
            raise source.error(cause, line)
    return records


def as_text(value: Any) -> str:
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value).strip()


def _from_json(text: str, path: Path) -> Iterator[Record]:
    if text.lstrip().startswith("["):
        yield from ((None, record) for record in parse_json(text, path))
    else:
        lines = enumerate(text.split("\n"), 1)
        yield from ((number, parse_json(line, path, number)) for number, line in lines if line.strip())


def _from_table(table: Table, path: Path) -> Iterator[Record]:
    """The first row names the columns."""
    names: list[str] = []
    for line, row in table.rows:
        if row is None:
            raise InputError("this row cannot be read; is a quotation mark left open?", path, line)
        if not any(map(as_text, row)) or (not names and as_text(row[0]).startswith("sep=")):
            continue
        if not names:
            names = [as_text(cell) for cell in row]
            if twice := [name for name in names if name and names.count(name) > 1]:
                raise InputError(f"two columns are named {twice[0]!r}", path, line)
            continue
        cells = table.fitted(row, len(names), text_is_last=len(names) == 1)
        if cells is None or (table.delimiter and len(cells) < len(names)):
            advice = f"; put a cell that holds {table.delimiter!r} in quotation marks" if cells is None else ""
            raise InputError(f"the header has {len(names)} cells, and this row has {len(row)}{advice}", path, line)
        if any(as_text(cell) for place, cell in enumerate(cells) if place >= len(names) or not names[place]):
            raise InputError("this row has a value in a column with no name in the header", path, line)
        yield line, dict.fromkeys(filter(None, names), "") | {n: c for n, c in zip(names, cells, strict=False) if n}
