"""Reads a tool's name, arguments and output as data."""

import ast
import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from auditor.text.cues import find_cues
from auditor.text.words import spaced

_NESTED = (dict, list)
_LONGEST_PRINTED = 20_000


def name_cues(identifier: str) -> frozenset[str]:
    """The cues in the name of a tool or a field, or in a short status."""
    return _cues_in(str(identifier)[:200])


@lru_cache(maxsize=4096)
def _cues_in(name: str) -> frozenset[str]:
    return frozenset(find_cues(spaced(name)))


def decoded(value: Any) -> Any:
    """Tools often return JSON inside a string."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return _printed(value)
    return value


def _printed(text: str) -> Any:
    """A Python tool's dictionary, as `str()` gave it."""
    try:
        return json.loads(json.dumps(ast.literal_eval(text.strip()))) if len(text) <= _LONGEST_PRINTED else text
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text


def leaves(data: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value, with the nearest key above it."""
    if isinstance(data, dict):
        for name, value in data.items():
            if isinstance(value, _NESTED):
                yield from leaves(value, name)
            else:
                yield name, value
    elif isinstance(data, list):
        for value in data:
            yield from leaves(value, key)
    else:
        yield key, data
