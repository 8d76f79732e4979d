"""Reads saved results back: one JSON result or a list, JSON Lines, or a batch's --out folder."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from auditor.model.errors import InputError
from auditor.model.result import SCHEMA_VERSION, Result
from auditor.store.json_files import open_stored, parse_json, refuse_newer, validated

RESULTS_NAME = "results.jsonl"


def read_results(path: str | Path) -> Iterator[Result]:
    """JSON Lines are streamed. A file with no result in it is an error, since it is more likely a mishap than meant."""
    path = Path(path)
    if path.is_dir():
        if not (path / RESULTS_NAME).is_file():
            raise InputError(f"this folder has no {RESULTS_NAME}; `audit batch --out` writes one", path)
        path /= RESULTS_NAME
    empty = True
    for line, data in _values(path):
        for item in data if isinstance(data, list) else [data]:
            if not isinstance(item, dict) or "schema_version" not in item:
                raise InputError("not an audit result; audit a log first, with `audit batch --out`", path, line)
            refuse_newer(item["schema_version"], SCHEMA_VERSION, "a result", path, line)
            empty = False
            yield validated(Result, item, "an audit result", path, line)
    if empty:
        raise InputError("holds no results", path)


def _values(path: Path) -> Iterator[tuple[int, Any]]:
    with open_stored(path) as file:
        lines = ((number, text) for number, text in enumerate(file, 1) if text.strip())
        for start, first in lines:
            if not (first.lstrip().startswith("{") and first.rstrip().endswith("}")):  # a list, or one indented result
                yield start, parse_json(first + file.read(), path, start)
                return
            for number, text in chain([(start, first)], lines):
                yield number, parse_json(text, path, number)
