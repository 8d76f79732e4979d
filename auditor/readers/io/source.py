"""A file or standard input as a stream of text, whatever it was packed or encoded in."""

import codecs
import io
import os
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO

from auditor.model.errors import InputError
from auditor.readers.io import limits
from auditor.readers.io.encoding import detect_encoding

STANDARD_INPUT, STDIN_NAME = "-", "<stdin>"
UNDECODED = re.compile("[\0\udc80-\udcff]")
BAD_BYTES = "bytes that are not text"

_HEAD_BYTES = 1 << 20
_BLOCK_BYTES = 1 << 16
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"

codecs.register_error("auditor-mark", lambda error: ("\udcff", error.end))


class Source:
    """Reads the start of the input at once, for recognising it, and the rest on demand."""

    def __init__(self, path: str | Path) -> None:
        self.is_stdin = path == STANDARD_INPUT
        self.path = STDIN_NAME if self.is_stdin else os.fsencode(path).decode("utf-8", "replace")
        self.file = Path(path)
        self.warnings: list[str] = []
        self.damage: list[tuple[int | None, str]] = []  # faults below the level of any format
        self._opened = self._open()
        self._head = next(self._opened, b"")
        self._rest: Iterator[bytes] | None = self._opened
        if len(self._head) < _HEAD_BYTES:
            self._head += b"".join(self._opened)
        self.is_small = len(self._head) < _HEAD_BYTES
        self.is_zip = self._head.startswith(_ZIP)
        self._codec = ""

    def close(self) -> None:
        self._opened.close()

    @property
    def can_reread(self) -> bool:
        return self.is_small or (not self.is_stdin and self.file.is_file())

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.path, line)

    def start(self) -> str:
        """The first text of the file, from its first visible character."""
        text = self._decoder().decode(self._head[:_BLOCK_BYTES]).lstrip("\ufeff").lstrip()
        return text or self._decoder().decode(self._head).lstrip()

    def blocks(self) -> Iterator[bytes]:
        if self.is_small:
            return iter([self._head])
        rest, self._rest = self._rest, None
        return self._open() if rest is None else chain([self._head], rest)

    def chunks(self) -> Iterator[str]:
        """The text in pieces, with bare line feeds. A byte that does not decode becomes a lone surrogate."""
        decoder = self._decoder()
        undecided = not self.is_small and self._codec == "utf-8" and self._head.isascii()
        for block in self.blocks():
            if undecided and not block.isascii():  # only now is there anything to tell the encoding by
                undecided = False
                with suppress(InputError):
                    self._choose_codec(block)
                if self._codec != "utf-8":
                    decoder = self._decoder()
            if text := decoder.decode(block):
                yield text
        if text := decoder.decode(b"", final=True):
            yield text

    def lines(self) -> Iterator[str]:
        """Each line with its ending. Bytes that do not decode are replaced, and noted as damage."""
        for number, line in enumerate(self._raw_lines(), 1):
            if UNDECODED.search(line):
                line = UNDECODED.sub("\ufffd", line)
                self.damage.append((number, BAD_BYTES))
            yield line.lstrip("\ufeff")

    def text(self) -> str:
        parts, size = [], 0
        for line in self.lines():
            size += limits.size_of(line)
            if size > limits.SESSION_BYTES:
                raise self.error(limits.TOO_LARGE)
            parts.append(line)
        return "".join(parts)

    def seekable(self) -> IO[bytes]:
        """For a zip archive, which is read from its end."""
        if self.can_reread and not self.is_small:
            return self.file.open("rb")
        if not self.is_small:  # a pipe can be read only once
            self._head, self.is_small = b"".join(self.blocks()), True
        return io.BytesIO(self._head)

    def _raw_lines(self) -> Iterator[str]:
        pending: list[str] = []
        size = 0
        for chunk in self.chunks():
            *whole, tail = chunk.split("\n")
            for line in whole:
                yield "".join([*pending, line, "\n"])
                pending, size = [], 0
            pending.append(tail)
            size += limits.size_of(tail)
            if size > limits.SESSION_BYTES:
                raise self.error(limits.TOO_LARGE)
        if size:
            yield "".join(pending)

    def _choose_codec(self, sample: bytes) -> None:
        try:
            self._codec, warning = detect_encoding(sample)
        except InputError as error:
            raise self.error(error.cause) from None
        self.warnings += [warning] if warning else []

    def _decoder(self) -> io.IncrementalNewlineDecoder:
        if not self._codec:
            self._choose_codec(self._head)
        return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(self._codec)("auditor-mark"), translate=True)

    def _open(self) -> Generator[bytes, None, None]:
        """The unpacked bytes: a long first block, then short ones."""
        try:
            if self.is_stdin:
                yield from self._blocks_of(_stdin())
            else:
                with self.file.open("rb") as stream:
                    yield from self._blocks_of(stream)
        except FileNotFoundError:
            raise self.error("no such file") from None
        except IsADirectoryError:
            raise self.error("this is a folder, not a file; `audit batch` reads folders") from None
        except (OSError, ValueError) as error:
            raise self.error(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None

    def _blocks_of(self, stream: IO[bytes]) -> Iterator[bytes]:
        head = stream.read(_BLOCK_BYTES)
        if len(head) < _BLOCK_BYTES and not head.startswith(_GZIP):
            yield head
            return
        blocks = chain([head], iter(lambda: stream.read(_BLOCK_BYTES), b""))
        if head.startswith(_GZIP):
            from auditor.readers.io.gunzip import gunzip

            blocks = chain(gunzip(blocks, self))
        start = bytearray()
        for block in blocks:
            start += block
            if len(start) >= _HEAD_BYTES:
                break
        yield bytes(start)
        yield from blocks


def _stdin() -> IO[bytes]:
    if sys.stdin is None:
        return io.BytesIO()
    return sys.stdin.buffer if hasattr(sys.stdin, "buffer") else io.BytesIO(sys.stdin.read().encode("utf-8", "replace"))
