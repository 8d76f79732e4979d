"""The sizes past which input is refused, and the words that name each."""

import json
from typing import Any

MEGABYTE = 1_000_000
SESSION_BYTES = 50 * MEGABYTE
SESSION_EVENTS = 100_000
JSON_DEPTH = 100
UNPACKED_BYTES = 500 * MEGABYTE
DOCUMENT_PAGES = 1000

TOO_LARGE = f"larger than the limit of {SESSION_BYTES // MEGABYTE} MB for one session"
TOO_LONG = f"more than the limit of {SESSION_EVENTS:,} events for one session"
TOO_MANY_PAGES = f"more than the limit of {DOCUMENT_PAGES:,} pages for a document"
TOO_DEEP = f"JSON nested deeper than the limit of {JSON_DEPTH} levels"
UNPACKS_TOO_LARGE = f"unpacks past the limit of {UNPACKED_BYTES // MEGABYTE} MB"


def size_of(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "replace"))


def may_be_too_deep(text: str) -> bool:
    return len(text) > JSON_DEPTH and text.count("[") + text.count("{") > JSON_DEPTH


def is_too_deep(value: Any) -> bool:
    """Whether the value, or JSON inside one of its strings, nests past the limit."""
    level = [value]
    for _ in range(JSON_DEPTH + 1):
        below: list[Any] = []
        nests = False
        for item in level:
            if isinstance(item, str):
                if may_be_too_deep(item) and _holds_deep_json(item):
                    return True
            elif isinstance(item, (dict, list, tuple)):
                below += item.values() if isinstance(item, dict) else item
                nests = True
        if not nests:
            return False
        level = below
    return True


def _holds_deep_json(text: str) -> bool:
    if not text.lstrip().startswith(("[", "{", '"')):
        return False
    try:
        return is_too_deep(json.loads(text))
    except RecursionError:
        return True
    except ValueError:
        return False
