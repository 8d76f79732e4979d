"""Tolerant access to parsed JSON, whose shape nothing guarantees."""

import json
import re
from collections.abc import Mapping
from typing import Any

Fields = Mapping[str, Any]

_UNPRINTABLE = re.compile("[\0\ud800-\udfff]")
# JSON inside a string is parsed later, and its escapes would then become the same characters.
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\u(?:d[89a-f][0-9a-f]{2}|0000)", re.IGNORECASE)


def fields(value: Any) -> Fields:
    """An object with its keys in lower case; empty for anything that is no object."""
    if not isinstance(value, dict):
        return {}
    return value if "".join(value).islower() else {key.strip().lower(): item for key, item in value.items()}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def first(record: Fields, *keys: str) -> Any:
    """The value of the first key that has one."""
    for key in keys:
        value = record.get(key)
        if value is not None and value != "":
            return value
    return None


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = fields(value).get(key)
    return value


def label(value: Any) -> str | None:
    """A name or an id, which may have been logged as a number."""
    if isinstance(value, str):
        return value.strip() or None
    return str(value) if isinstance(value, (int, float)) and not isinstance(value, bool) else None


def word(value: Any) -> str:
    """A keyword such as a type or a role, in lower case."""
    return value.strip().lower() if isinstance(value, str) else ""


def flag(value: Any) -> bool | None:
    if isinstance(value, bool):
        return value
    return {"true": True, "1": True, "false": False, "0": False}.get(word(label(value)))


def scalars(record: Any, *keys: str) -> dict[str, Any]:
    """The plain values of an object, for `meta`: those named, or all of them."""
    found = record if isinstance(record, dict) else {}
    return {key: found[key] for key in keys or found if isinstance(found.get(key), (str, int, float))}


def decoded(value: Any) -> Any:
    """The object or list that a string spells, however often it was encoded; otherwise the value as it is."""
    inner = value
    while isinstance(inner, str) and inner.lstrip().startswith(("{", "[", '"')):
        try:
            inner = json.loads(inner)
        except (ValueError, RecursionError):
            break
    return inner if isinstance(inner, (dict, list)) else value


def once_decoded(value: Any) -> Any:
    """A string may have been encoded as JSON for storage."""
    inner = decoded(f"[{value}]") if isinstance(value, str) and value.startswith('"') else None
    return printable(inner[0]) if isinstance(inner, list) and len(inner) == 1 else value


def printable(value: Any) -> Any:
    """A copy made of JSON's own types, without NUL and lone surrogates, which no output format can hold."""
    if isinstance(value, str):
        if "\\u" in value:
            value = _ESCAPE.sub(lambda found: found[1] or r"\ufffd", value)
        return _UNPRINTABLE.sub("\ufffd", value)
    if isinstance(value, Mapping):
        return {printable(str(key)): printable(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [printable(item) for item in value]
    if hasattr(value, "model_dump"):  # the message objects of the SDKs and of LangChain
        return printable(value.model_dump())
    return value if value is None or isinstance(value, (int, float)) else printable(str(value))
