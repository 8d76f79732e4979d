"""A queue on disk, for what must wait until a whole batch has passed and need not fit in memory."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from auditor.model.errors import AuditError


class Spool:
    """A private file with no name. Filled once, then read by any number of iterators, each at its own place."""

    def __init__(self) -> None:
        self._file: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 - closed by close()

    def add(self, value: object) -> None:
        try:
            pickle.dump(value, self._file)
            self._file.flush()
        except OSError as error:
            raise AuditError(f"cannot write to {tempfile.gettempdir()}: {error.strerror}; set TMPDIR") from None

    def __iter__(self) -> Iterator[Any]:
        place = 0
        with suppress(EOFError):
            while True:
                self._file.seek(place)
                value = pickle.load(self._file)
                place = self._file.tell()
                yield value

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()
