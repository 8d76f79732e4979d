"""The judge's answers on disk, readable by their owner alone. A file is named by a digest of what was asked."""

import hashlib
import json
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from auditor.store.json_files import refuse_newer

FORMAT_VERSION = 1

_OWN_FILE = re.compile(r"[0-9a-f]{64}\.json|\.unfinished-\w+")


def cache_folder() -> Path:
    if chosen := os.environ.get("AUDIT_CACHE_DIR"):
        return Path(chosen).expanduser()
    if base := os.environ.get("XDG_CACHE_HOME"):  # platformdirs ignores it on Windows, where caches already lie in it
        return Path(base, "transcript-auditor")
    return user_cache_path("transcript-auditor", appauthor=False, opinion=False)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


class RecordFolder:
    """One folder of versioned JSON records. A record appears whole or not at all."""

    def __init__(self, name: str) -> None:
        self.folder = cache_folder() / name

    def read(self, key: str) -> dict[str, Any] | None:
        """A damaged record counts as missing."""
        path = self._path(key)
        try:
            record = json.loads(path.read_bytes())
        except (OSError, ValueError):
            return None
        if not isinstance(record, dict):
            return None
        refuse_newer(record.get("version"), FORMAT_VERSION, "a cache record", path)
        return record if record.pop("version", None) == FORMAT_VERSION else None

    def write(self, key: str, record: dict[str, Any], *, replace: bool = True) -> None:
        """Raises FileExistsError if the record is there and is not to be replaced."""
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        descriptor, unfinished = tempfile.mkstemp(prefix=".unfinished-", dir=self.folder)  # made with mode 0600
        try:
            with os.fdopen(descriptor, "w", encoding="ascii") as file:
                json.dump({"version": FORMAT_VERSION, **record}, file)
            (os.replace if replace else os.link)(unfinished, self._path(key))
        finally:
            Path(unfinished).unlink(missing_ok=True)

    def remove(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._files() if path.suffix)

    def size(self) -> int:
        return sum(path.stat().st_size for path in self._files())

    def clear(self) -> None:
        """Only files of our own go, as AUDIT_CACHE_DIR may name a folder that holds others."""
        for path in self._files():
            path.unlink(missing_ok=True)
        with suppress(OSError):
            self.folder.rmdir()

    def _files(self) -> list[Path]:
        return [path for path in self.folder.glob("*") if _OWN_FILE.fullmatch(path.name)]

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.json"


def answers() -> RecordFolder:
    return RecordFolder("answers")


def submissions() -> RecordFolder:
    """Message Batches that were sent and are not yet collected."""
    return RecordFolder("batches")
