"""The logs and documents that Python callers pass, and the promise that only this library's errors come back."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from auditor.api.keywords import PathLike
from auditor.engine.sessions import LogSource
from auditor.model.errors import AuditError, InputError, UsageError
from auditor.model.session import Document
from auditor.readers import read_document, text_document

LogInput = PathLike | Sequence[PathLike] | Sequence[Mapping[str, Any]]


@contextmanager
def own_errors() -> Iterator[None]:
    try:
        yield
    except AuditError:
        raise
    except OSError as error:
        raise InputError(error.strerror or str(error), error.filename) from error
    except Exception as error:
        raise AuditError(f"internal error: {type(error).__name__}: {error}") from error


def source_from(log: object) -> LogSource:
    if isinstance(log, str | os.PathLike):
        return path_from("log", log)
    if isinstance(log, Mapping):
        return [log]
    if isinstance(log, Iterable) and not isinstance(log, bytes | bytearray):
        items = list(log)
        are_paths = all(isinstance(item, str | os.PathLike) for item in items)
        return [path_from("log", item) for item in items] if are_paths else items
    raise UsageError(f"a log is a path, or a list of paths, events or chat messages, not {type(log).__name__}")


def sources_from(logs: object) -> list[LogSource]:
    """One log, or several. A list of mappings is one log's events, and not a list of logs."""
    one = source_from(logs)
    if isinstance(one, Path) or any(isinstance(item, Mapping) for item in one):
        return [one]
    return [source_from(item) for item in one]


def path_from(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"{name}= takes a path, not {type(value).__name__}")
    if isinstance(value, str) and ("\n" in value or "\0" in value):
        instead = "a list of events or chat messages" if name == "log" else f"{name}_text="
        raise UsageError(f"{name}= takes a path; for the text itself, pass {instead}")
    return Path(value)


def document_from(source: Literal["report", "brief"], path: PathLike | None, text: str | None) -> Document | None:
    if path is not None and text is not None:
        raise UsageError(f"pass {source}= or {source}_text=, not both")
    if text is None:
        return None if path is None else read_document(path_from(source, path), source)
    if not isinstance(text, str):
        raise UsageError(f"{source}_text= takes a string, not {type(text).__name__}")
    return text_document(text, source)
