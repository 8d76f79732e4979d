"""Readers that other packages add, through the entry point group `transcript_auditor.readers`."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from auditor.model.errors import AuditError
from auditor.readers.io.source import Source
from auditor.readers.log_input import LogInput, records_of
from auditor.readers.own.native import read_records
from auditor.readers.transcript import Transcript

GROUP = "transcript_auditor.readers"


def installed() -> dict[str, EntryPoint]:
    return {entry.name.lower(): entry for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name)}


def read_with_plugin(log: LogInput, name: str | None) -> tuple[str, Iterator[Transcript]] | None:
    """With the reader of that name, or with the first that recognises the file."""
    if log.source is None or log.source.is_stdin:
        return None
    for own_name, entry in installed().items():
        if name in (None, own_name):
            with _blamed_on(own_name, log.source):
                reader = entry.load()
                if name or (hasattr(reader, "recognises") and reader.recognises(log.source.file)):
                    return own_name, read_records(records_of(_events(reader, own_name, log.source)))
    return None


def _events(reader: Any, name: str, source: Source) -> Iterator[Any]:
    with _blamed_on(name, source):
        yield from reader.read(source.file)


@contextmanager
def _blamed_on(name: str, source: Source) -> Iterator[None]:
    try:
        yield
    except AuditError:
        raise
    except Exception as error:
        raise source.error(f"the installed reader {name!r} failed: {error!r}") from error
