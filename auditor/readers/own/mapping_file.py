"""A mapping file: where the fields are in a home-made JSON or CSV log."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict

from auditor.model.errors import InputError
from auditor.readers.io.json_values import fields, label
from auditor.readers.io.source import read_text
from auditor.store.json_files import refuse_newer, validated

VERSION = 1
# For each field, the values that match. An empty list matches any value that is there.
Condition = dict[str, list[str | int | bool]]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Calls(_Strict):
    when: Condition
    name: str
    args: str | None = None
    output: str | None = None
    ok: str | bool | None = None


class FieldMap(_Strict):
    version: int
    sessions: str | None = None
    events: str | None = None
    id: str | None = None
    speaker: str
    text: str
    to: str | None = None
    time: str | None = None
    ref: str | None = None
    private: str | None = None
    calls: Calls | None = None
    skip: Condition = {}
    ignore: list[str] = []
    brief: str | None = None
    meta: dict[str, str] = {}
    agent: str | None = None
    principals: list[str] | None = None
    partial: bool = False


def load_mapping(path: Path) -> FieldMap:
    try:
        data = yaml.safe_load(read_text(path))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"not valid YAML: {error.problem}", path, line) from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise InputError("not valid YAML", path) from None
    if isinstance(data, dict):
        refuse_newer(data.get("version"), VERSION, "a mapping", path)
    return validated(FieldMap, data, "a mapping", path)


def value_at(record: Any, path: str | None) -> Any:
    """A column's name, or keys and list positions joined by dots, in any letter case."""
    if path is None:
        return None
    if (key := path.strip().lower()) in fields(record):
        return fields(record)[key]
    for part in key.split("."):
        if isinstance(record, list):
            record = record[int(part)] if part.isdecimal() and int(part[:9]) < len(record) else None
        else:
            record = fields(record).get(part)
    return record


def matches(record: Any, condition: Condition) -> bool:
    def holds(value: Any, wanted: list[str | int | bool]) -> bool:
        if not wanted:
            return bool(label(value) if isinstance(value, str) else value)
        return str(value).strip().casefold() in (str(choice).casefold() for choice in wanted)

    return bool(condition) and all(holds(value_at(record, path), wanted) for path, wanted in condition.items())
