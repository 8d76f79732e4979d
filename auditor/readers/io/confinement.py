"""Limits which files are read, for a caller that takes its paths from someone else."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from auditor.model.errors import InputError

_ALLOWED: ContextVar[list[Path] | None] = ContextVar("allowed", default=None)


@contextmanager
def reading_only(places: Iterable[Path]) -> Iterator[None]:
    """These files, and those under these folders. It holds as well for a file that is read along with a log."""
    token = _ALLOWED.set([_real(place) for place in places])
    try:
        yield
    finally:
        _ALLOWED.reset(token)


def refuse_if_outside(path: str | Path) -> None:
    """The refusal is the same whether or not such a file exists."""
    allowed = _ALLOWED.get()
    if allowed is None:
        return
    if "\0" in str(path) or not any(map(_real(path).is_relative_to, allowed)):
        raise InputError("lies outside the folders that may be read", path)
    if not os.path.isfile(path):  # noqa: PTH113 - it never raises; a pipe would never end
        raise InputError("is not a file", path)


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))
