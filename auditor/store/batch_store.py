"""The --out folder: a store that takes each result as it arrives, and results.jsonl, which appears only when whole."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from auditor.model.errors import AuditError, UsageError
from auditor.store.json_files import refuse_newer
from auditor.store.own_output import is_own_output
from auditor.store.results_file import RESULTS_NAME

STORE_NAME = "audit-store.sqlite"
UNFINISHED_NAME = "results.jsonl.partial"
KEY_BYTES = 16
STORE_VERSION = 1
_SCHEMA = f"""
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, line BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS files (key BLOB PRIMARY KEY, results BLOB NOT NULL);
PRAGMA user_version = {STORE_VERSION};
COMMIT;
"""


def split_keys(keys: bytes | bytearray) -> Iterator[bytes]:
    return (bytes(keys[start : start + KEY_BYTES]) for start in range(0, len(keys), KEY_BYTES))


class BatchStore:
    """Results by session key, and for each log's files the keys of its sessions, so that it need not be parsed again.

    SQLite's exclusive lock keeps a second run out, and dies with the process that holds it.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._used = {"results": bytearray(), "files": bytearray()}
        self._listing: BinaryIO | None = None
        results = folder / RESULTS_NAME
        if results.exists() and not (folder / STORE_NAME).exists() and not is_own_output(str(results)):
            raise UsageError(f"{results} is not an earlier audit, and would be overwritten; choose another --out")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # One thread at a time uses it, but an async caller's threads take turns.
            self._database = sqlite3.connect(folder / STORE_NAME, timeout=0.3, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise UsageError(f"cannot use {folder} for --out: {_cause(error)}") from None
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def _open(self) -> None:
        try:
            self._database.execute("PRAGMA locking_mode = EXCLUSIVE")
            self._database.executescript("BEGIN EXCLUSIVE; COMMIT")
            version = self._database.execute("PRAGMA user_version").fetchone()[0]
            refuse_newer(version, STORE_VERSION, "a result store", self._folder / STORE_NAME)
            self._database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_SCHEMA}")
        except (OSError, sqlite3.Error) as error:
            raise self._explained(error) from None

    def result(self, key: bytes) -> bytes | None:
        line: bytes | None = self._one("SELECT line FROM results WHERE key = ?", key)
        return line

    def keys_of_file(self, key: bytes) -> bytes | None:
        """The keys of a log's sessions, end to end, if every one of them has a result."""
        keys: bytes | None = self._one("SELECT results FROM files WHERE key = ?", key)
        if keys and all(self._one("SELECT 1 FROM results WHERE key = ?", each) for each in split_keys(keys)):
            self._used["files"] += key
            return keys
        return None

    def save_file(self, key: bytes, keys: bytes) -> None:
        """Committed with the next results, without which it is of no use."""
        self._used["files"] += key
        self._one("INSERT OR REPLACE INTO files VALUES (?, ?)", key, keys)

    def save_results(self, rows: Iterable[tuple[bytes, bytes]]) -> None:
        try:
            with self._database:
                self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)
        except sqlite3.Error as error:
            raise self._explained(error) from None

    def list_result(self, key: bytes | None, line: bytes) -> None:
        """Add the next line of results.jsonl."""
        self._used["results"] += key or b""
        try:
            self._listing = self._listing or (self._folder / UNFINISHED_NAME).open("wb", buffering=1 << 20)
            self._listing.write(line + b"\n")
        except OSError as error:
            raise self._explained(error) from None

    def finish(self) -> None:
        """Put results.jsonl in place, and drop what is stored of sessions that have changed or gone."""
        assert self._listing
        try:
            self._listing.flush()
            os.fsync(self._listing.fileno())
            self._listing.close()
            (self._folder / UNFINISHED_NAME).replace(self._folder / RESULTS_NAME)
            with self._database:
                for table, keys in self._used.items():
                    self._keep_only(table, keys)
        except (OSError, sqlite3.Error) as error:
            raise self._explained(error) from None

    def close(self) -> None:
        if self._listing:
            with suppress(OSError):  # the full disk that ended the run
                self._listing.close()
        self._database.close()

    def _keep_only(self, table: str, keys: bytearray) -> None:
        if self._one(f"SELECT count(*) FROM {table}") == len(keys) // KEY_BYTES:
            return
        self._database.execute("CREATE TEMP TABLE used (key BLOB PRIMARY KEY) WITHOUT ROWID")
        self._database.executemany("INSERT OR IGNORE INTO used VALUES (?)", ((key,) for key in split_keys(keys)))
        self._database.execute(f"DELETE FROM {table} WHERE key NOT IN used")
        self._database.execute("DROP TABLE used")

    def _one(self, query: str, *values: bytes) -> Any:
        try:
            row = self._database.execute(query, values).fetchone()
        except sqlite3.Error as error:
            raise self._explained(error) from None
        return row[0] if row else None

    def _explained(self, error: OSError | sqlite3.Error) -> AuditError:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return UsageError(f"another batch is writing to {self._folder}; wait for it, or choose another --out")
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return UsageError(f"{self._folder / STORE_NAME} is damaged; delete it, and everything is audited afresh")
        advice = "What was saved is safe; once there is room and access, the same command carries on"
        return AuditError(f"cannot write to {self._folder}: {_cause(error)}. {advice}.")


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
