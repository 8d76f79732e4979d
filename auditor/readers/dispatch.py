"""Handing a log to its reader: a bundled one, which is imported only now, or a plugin."""

from collections.abc import Iterator
from importlib import import_module

from auditor.model.errors import UsageError
from auditor.readers.accounting import accounted_for
from auditor.readers.detect import EmptyLog, UnknownFormat, detect
from auditor.readers.formats import MODULES
from auditor.readers.log_input import LogInput
from auditor.readers.transcript import Transcript


def read_log(log: LogInput) -> tuple[str, Iterator[Transcript]]:
    """The format's name, and what its reader finds."""
    if log.source and not log.source.is_zip and not log.source.start():
        raise EmptyLog("the file is empty", log.path)
    name = "mapping" if log.options.mapping else (log.options.input_format or "auto").lower()
    if name == "auto":
        try:
            name = detect(log)
        except UnknownFormat:
            if found := _read_with_plugin(log, None):
                return found
            raise
        if name == "text" and (found := _read_with_plugin(log, None)):
            return found
    if name in MODULES:
        reader = import_module(f"auditor.readers.{MODULES[name]}")
        bookkeeping = frozenset(getattr(reader, "BOOKKEEPING", ()))
        return name, (accounted_for(transcript, bookkeeping, log.options) for transcript in reader.read(log))
    if found := _read_with_plugin(log, name):
        return found
    from auditor.model.suggest import unknown
    from auditor.readers.own.plugins import installed

    raise UsageError(unknown("input format", name, [*MODULES, *installed()]))


def _read_with_plugin(log: LogInput, name: str | None) -> tuple[str, Iterator[Transcript]] | None:
    from auditor.readers.own.plugins import read_with_plugin

    return read_with_plugin(log, name)
