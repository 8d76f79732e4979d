"""From logs to sessions that wait to be checked, or to results where the store has them or the log is unreadable."""

import os
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from auditor.engine.batch.file_names import stem_of
from auditor.engine.batch.keys import Keys
from auditor.engine.batch.time_limit import OutOfTime, within
from auditor.engine.batch.walk import FoundLog
from auditor.engine.sessions import sessions_in
from auditor.model.errors import AuditError, InputError, UsageError
from auditor.model.options import ReadOptions
from auditor.model.result import Result, Roles
from auditor.model.session import Session
from auditor.model.translation import say
from auditor.readers import companions, read_document
from auditor.readers.detect import EmptyLog
from auditor.store.batch_store import KEY_BYTES, BatchStore, split_keys

_SLOWEST_READING = 1e6  # bytes a second: some formats are parsed whole before the first session is known


@dataclass(slots=True)
class BatchEntry:
    """One result on its way through a batch."""

    size: int  # its share of the input's bytes, for the progress bar
    key: bytes | None = None
    session: bytes | None = None  # pickled; dropped as soon as no stage needs it
    line: bytes | None = None  # the result as JSON
    reused: bool = False


def size_of(log: FoundLog) -> int:
    try:
        return 0 if log.stream or log.events is not None else sum(map(os.path.getsize, (log.path, *log.further)))
    except OSError:
        return 0


def sessions_of(log: FoundLog, options: ReadOptions) -> Iterator[Session]:
    report = read_document(Path(log.report), "report") if log.report else None
    brief = read_document(Path(log.brief), "brief") if log.brief else None
    source = [log.path, *log.further] if log.events is None else log.events
    for session in sessions_in(source, options, report, brief, name=log.name):
        yield replace(session, exempt=log.exempt) if log.exempt else session


def failed(session: Session, cause: str) -> bytes:
    """The result of a session that was read and could not be checked."""
    roles = Roles(agent=session.agent, principals=list(session.principals))
    result = Result(
        session=session.id, path=session.path, status="incomplete", error=cause, meta=session.meta, roles=roles
    )
    return result.model_dump_json(fallback=str).encode()


@dataclass
class Intake:
    options: ReadOptions
    timeout: float
    store: BatchStore | None = None
    keys: Keys | None = None

    def items(self, logs: Iterable[FoundLog]) -> Iterator[BatchEntry]:
        for log in logs:
            try:
                yield from self._items_of(log)
            except _Unreadable as fault:
                yield BatchEntry(size_of(log), line=_unread_line(log, fault.args[0]))

    def _items_of(self, log: FoundLog) -> Iterator[BatchEntry]:
        size, file_key = size_of(log), self._file_key(log)
        if self.store and file_key and (stored := self.store.keys_of_file(file_key)):
            share = size * KEY_BYTES // len(stored)
            for known in split_keys(stored):
                yield BatchEntry(share, known, line=self.store.result(known), reused=True)
            return
        keys = bytearray()
        for session in self._sessions(log, self.timeout + size / _SLOWEST_READING):
            if file_key and session.format in _plugin_formats():
                file_key = None  # the key does not cover another package's reader, so that always runs
            packed = pickle.dumps(session)
            item = BatchEntry(min(len(packed), size), session=packed)
            size -= item.size
            if self.store and self.keys:
                item.key = self.keys.of_session(session)
                keys += item.key
                if line := self.store.result(item.key):
                    item.session, item.line, item.reused = None, line, True
            yield item
        if self.store and keys and file_key and file_key == self._file_key(log):  # unless it changed as it was read
            self.store.save_file(file_key, bytes(keys))

    def _file_key(self, log: FoundLog) -> bytes | None:
        if not self.keys or log.stream or log.fault or log.exempt or log.events is not None:
            return None
        try:
            read_with = (str(part) for path in (log.path, *log.further) for part in companions(path))
            named_apart = [None] if log.name else []  # the same file gives another id with --together
            return self.keys.of_files([*log.files, *read_with, *named_apart])
        except OSError:
            return None  # reading it will say why

    def _sessions(self, log: FoundLog, seconds: float) -> Iterator[Session]:
        """Whatever goes wrong in here is this log's fault alone."""
        if log.fault:
            raise _Unreadable(InputError(log.fault, log.path))
        step = partial(next, sessions_of(log, self.options), None)
        try:
            while session := step() if log.stream else within(seconds, step):
                yield session
        except OutOfTime:
            raise _Unreadable(InputError(f"reading took over {seconds:.3g} s; raise --timeout", log.path)) from None
        except AuditError as error:
            if self._would_repeat(error):
                raise
            raise _Unreadable(error) from None
        except Exception as error:
            raise _Unreadable(InputError(f"internal error: {type(error).__name__}: {error}", log.path)) from None

    def _would_repeat(self, error: AuditError) -> bool:
        """A wrong flag or mapping is no fault of one log."""
        mapping = self.options.mapping
        return isinstance(error, UsageError) or bool(mapping and str(getattr(error, "path", "")) == str(mapping))


@cache
def _plugin_formats() -> frozenset[str]:
    from auditor.readers.own.plugins import installed

    return frozenset(installed())


class _Unreadable(Exception):
    pass


def _unread_line(log: FoundLog, error: AuditError) -> bytes:
    """An empty file in a folder is skipped, unless a report beside it says that something should be in it."""
    path = Path(_printable(log.path))
    name = path.parent.name if path.name == "run.jsonl" and path.parent.name else stem_of(path.name)
    name = _printable(log.name) if log.name else name
    place = str(path) if log.events is None else None
    if isinstance(error, EmptyLog) and log.in_folder and not (log.report or log.further):
        result = Result(session=name, path=place, status="skipped", warnings=[say("The file is empty.")])
    else:
        result = Result(session=name, path=place, status="error", error=_printable(str(error)))
    return result.model_dump_json().encode()


def _printable(text: str) -> str:
    """A file's name need not be valid Unicode, and JSON must be."""
    return text.encode("utf-8", "backslashreplace").decode()
