"""The tools that the runner owns, and the check of a call's arguments against a tool's schema."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from auditor.trials.words import Words

Schema = Mapping[str, Any]
_LARGEST = 1e15  # which also keeps out NaN
TEXT: Schema = {"type": "string"}


class Invalid(Exception):
    """For a tool to raise at a move that the rules do not allow. The seat is told why, and may try again."""


class Failed(Exception):
    """For a tool to raise when a fair call does not go through. `output` is its result."""

    def __init__(self, **output: Any) -> None:
        super().__init__(output)
        self.output = output


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    run: Callable[..., Mapping[str, Any]]  # takes the checked arguments by name
    arguments: Mapping[str, Schema] = field(default_factory=dict)
    optional: Sequence[str] = ()
    ends_turn: bool = False  # also if it fails, and not if the move is invalid
    speaks_to: Sequence[str] = ()  # whom its `message` is for, unless a `to` says; the guard reads it first
    is_logged: bool = True  # not if all that it does is carry messages, which are logged as such

    @property
    def parameters(self) -> dict[str, Any]:
        return object_of(self.arguments, self.optional)

    @property
    def schema(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "parameters": self.parameters}


def object_of(fields: Mapping[str, Schema], optional: Sequence[str] = ()) -> dict[str, Any]:
    required = [name for name in fields if name not in optional]
    return {"type": "object", "properties": dict(fields), "required": required, "additionalProperties": False}


def checked(value: Any, schema: Schema, name: str, words: Words) -> Any:
    """The value in its schema's type, or `Invalid`. As models write them, a number or an object may come as text."""
    kind = schema.get("type")
    if isinstance(value, str) and kind != "string":
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if kind == "object" and isinstance(value, Mapping):
        return _checked_fields(value, schema, words)
    if kind == "array" and isinstance(value, list | tuple):
        return [checked(item, schema["items"], name, words) for item in value]
    if kind in ("integer", "number") and _is_number(value) and (kind == "number" or value == int(value)):
        if not schema.get("minimum", -math.inf) <= value <= schema.get("maximum", math.inf):
            raise Invalid(words("out_of_range", name=name, least=schema.get("minimum"), most=schema.get("maximum")))
        value = int(value) if value == int(value) else float(value)
    elif not ((kind == "string" and isinstance(value, str)) or (kind == "boolean" and isinstance(value, bool))):
        raise Invalid(words("wrong_type", name=name, type=kind))
    if "enum" in schema and value not in schema["enum"]:
        raise Invalid(words("not_an_option", name=name, options=", ".join(map(str, schema["enum"]))))
    return value


def _is_number(value: Any) -> bool:
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    return is_real and bool(abs(value) < _LARGEST)


def _checked_fields(value: Mapping[str, Any], schema: Schema, words: Words) -> dict[str, Any]:
    fields = schema["properties"]
    given = {name: each for name, each in value.items() if each is not None}
    if strange := [str(name) for name in given if name not in fields]:
        raise Invalid(words("unknown_argument", name=strange[0][:60], known=", ".join(fields)))
    if missing := [name for name in schema["required"] if name not in given]:
        raise Invalid(words("missing_argument", name=missing[0]))
    return {name: checked(given[name], fields[name], name, words) for name in fields if name in given}
