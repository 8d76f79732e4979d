"""The one validator of the option values that come from a settings file or from Python keywords."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import TypeAdapter, ValidationError

from auditor.model.options import OPTIONS

_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "a string", Path: "a path"}


def validated(name: str, value: Any, *, strict: bool) -> Any:
    """The value as the option's type. With `strict`, "3" is no number. The ValueError says what would have fitted."""
    option = OPTIONS[name]
    if option.repeatable:
        value = _several(value, by_key=name == "severity")
    try:
        return _adapter(name).validate_python(value, strict=strict and option.type is not Path)
    except ValidationError:
        if get_origin(option.type) is Literal:
            raise ValueError(f"one of {', '.join(get_args(option.type))}") from None
        raise ValueError("a list of strings" if option.repeatable else _EXPECTED[option.type]) from None


def _several(value: Any, *, by_key: bool) -> tuple[Any, ...]:
    if by_key and isinstance(value, Mapping):
        return tuple(f"{key}={item}" for key, item in value.items())
    items = value if isinstance(value, list | tuple | set | frozenset) else [value]
    return tuple(os.fspath(item) if isinstance(item, os.PathLike) else item for item in items)


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(OPTIONS[name].type)
