"""The input as every reader sees it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from auditor.model.options import ReadOptions
from auditor.readers.io import limits
from auditor.readers.io.json_stream import JsonRecord, JsonStream
from auditor.readers.io.json_values import printable
from auditor.readers.io.source import Source
from auditor.readers.transcript import Transcript


class LogInput:
    """A file, or a list of events or messages that was passed in Python, with the user's options."""

    def __init__(self, source: Source | None, options: ReadOptions, values: Iterable[Any] = ()) -> None:
        self.source, self.options, self._values = source, options, values
        self.has_report = False  # one was given beside it, so none is looked for within
        self.is_alone = True  # no other file belongs to its session
        self.path = source.path if source else None
        self.stream: JsonStream | None = None
        self._peeked: list[JsonRecord] = []
        self._unread: Iterator[JsonRecord] | None = None

    @property
    def file(self) -> Source:
        """For the formats that exist only as files."""
        if self.source is None:
            from auditor.model.errors import UsageError

            raise UsageError("this input format is read from a file, not from a list")
        return self.source

    @property
    def name(self) -> str:
        """What a session with no id of its own is called."""
        if self.source is None or self.source.is_stdin:
            return "stdin" if self.source else "session"
        file = self.source.file
        stem = (file.with_suffix("") if file.suffix.lower() == ".gz" else file).stem
        return str(printable((file.resolve().parent.name if stem == "run" else stem) or stem))

    def peek(self, count: int) -> Iterator[JsonRecord]:
        """The first records, which `records` will give again."""
        self._unread = self._unread or self._read()
        yield from list(self._peeked)
        for record in islice(self._unread, max(0, count - len(self._peeked))):
            self._peeked.append(record)
            yield record

    def records(self) -> Iterator[JsonRecord]:
        peeked, unread = self._peeked, self._unread or self._read()
        self._peeked, self._unread = [], None
        return chain(peeked, unread)

    def _read(self) -> Iterator[JsonRecord]:
        self.stream = JsonStream(self.source.chunks()) if self.source else None
        return iter(self.stream) if self.stream else records_of(self._values)


def records_of(values: Iterable[Any]) -> Iterator[JsonRecord]:
    for index, value in enumerate(values):
        try:
            plain = printable(value)
        except RecursionError:
            plain = None
        if limits.is_too_deep(plain) or (plain is None and value is not None):
            yield JsonRecord(None, pointer=f"/{index}", fault=limits.TOO_DEEP, refused=True)
        else:
            yield JsonRecord(plain, pointer=f"/{index}", array=1, size=len(str(plain)))


def per_record(
    records: Iterable[JsonRecord], read: Callable[[JsonRecord], Iterable[Transcript]], expected: str
) -> Iterator[Transcript]:
    """For formats in which a record holds whole sessions. One that holds none is a lost session, and says so.

    The last session answers for whatever in the record no other `holds`.
    """
    for record in records:
        found: Sequence[Transcript] = list(read(record))
        if not found:
            found = [Transcript()]
            record.fault = record.fault or f"not {expected}"
        if record.fault:
            found[-1].take(record)
        elif not any(transcript.refusal for transcript in found):
            found[-1].holds(record.value, record.inner_line, record.pointer)
            for earlier in found[:-1]:
                found[-1].leaves(*(earlier.holdings.held() or earlier.kept()))
        yield from found
