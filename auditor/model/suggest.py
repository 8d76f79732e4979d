"""The error for a name that is not among the known ones."""

from collections.abc import Collection
from difflib import get_close_matches


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """Name the nearest choice, or all of them where none is near."""
    if nearest := get_close_matches(name, known, n=1):
        return f"unknown {what} {name!r}; did you mean {nearest[0]!r}?"
    return f"unknown {what} {name!r}; choose from {', '.join(known)}"
