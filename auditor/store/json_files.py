"""Reading the JSON files that the auditor or its user saved earlier, with one clear line for each fault."""

import json
from pathlib import Path
from typing import Any, TextIO, TypeVar

from pydantic import BaseModel, ValidationError

from auditor.model.errors import InputError
from auditor.text.encoding import open_text

Model = TypeVar("Model", bound=BaseModel)


def open_stored(path: Path) -> TextIO:
    try:
        return open_text(path)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    try:
        return json.loads(text.rstrip())
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", path, first_line + error.lineno - 1) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds too long a number", path, first_line) from None


def read_json(path: Path) -> Any:
    with open_stored(path) as file:
        return parse_json(file.read(), path)


def refuse_newer(version: Any, newest: int, what: str, path: Path, line: int | None = None) -> None:
    if isinstance(version, int) and version > newest:
        cause = f"{what} of version {version}, and this release reads up to {newest}; upgrade transcript-auditor"
        raise InputError(cause, path, line)


def validated(model: type[Model], data: Any, what: str, path: Path, line: int | None = None) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"])) or "the top level"
        raise InputError(f"not {what}: {field}: {fault['msg']}", path, line) from None
