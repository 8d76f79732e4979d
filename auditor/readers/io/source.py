"""A file or standard input as a stream of text, whatever it was packed or encoded in."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import IO

from auditor.model.errors import InputError
from auditor.model.translation import say
from auditor.readers.io import limits
from auditor.readers.io.confinement import refuse_if_outside
from auditor.text.encoding import SAMPLE_BYTES, encoding_of, is_plain

STANDARD_INPUT, STDIN_NAME = "-", "<stdin>"
UNDECODED = re.compile("[\0\udc80-\udcff]")
BAD_BYTES = "bytes that are not text"

_HEAD_BYTES = 1 << 20
_BLOCK_BYTES = 1 << 16
_GZIP, _ZIP, _PDF = b"\x1f\x8b", b"PK\x03\x04", b"%PDF-"
_DOCUMENTS = {_PDF: "a PDF", b"{\\rtf": "an RTF", b"\xd0\xcf\x11\xe0": "an older or password-protected Office"}

codecs.register_error("auditor-mark", lambda error: ("\udcff", error.end))


class Source:
    """Reads the start of the input at once, for recognising it, and the rest on demand."""

    def __init__(self, path: str | Path, content: Callable[[], Iterator[bytes]] | None = None) -> None:
        """`content` gives the bytes of something within that file, such as an archive's member."""
        self._content = content
        if content is None:
            refuse_if_outside(path)
        self.is_stdin = path == STANDARD_INPUT or (content is not None and path == STDIN_NAME)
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
        self.is_zip, self.is_pdf = self._head.startswith(_ZIP), self._head.startswith(_PDF)
        self.encoding: str | None = None  # open for as long as the text is plain ASCII

    def close(self) -> None:
        self._opened.close()

    @property
    def can_reread(self) -> bool:
        return self.is_small or self._content is not None or (not self.is_stdin and self.file.is_file())

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.path, line)

    def start(self) -> str:
        """The first text of the file, from its first visible character."""
        for mark, kind in _DOCUMENTS.items():
            if self._head.startswith(mark):
                raise self.error(f"this is {kind} document, not plain text; copy its text into a .txt file")
        for size in (_BLOCK_BYTES, len(self._head)):
            if not self.encoding and not is_plain(self._head[:size]):
                self._choose_encoding(self._head)
            decoder = io.IncrementalNewlineDecoder(self._decoder(), translate=True)
            if text := decoder.decode(self._head[:size]).lstrip("\ufeff").lstrip():
                break
        return text

    def blocks(self) -> Iterator[bytes]:
        if self.is_small:
            return iter([self._head])
        rest, self._rest = self._rest, None
        return self._open() if rest is None else chain([self._head], rest)

    def chunks(self) -> Iterator[str]:
        """The text in pieces, with bare line feeds. A byte that does not decode becomes a lone surrogate."""
        self.start()  # refuses what is not text
        blocks, decoder = self.blocks(), self._decoder()
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        for block in blocks:
            if not self.encoding and not is_plain(block):  # only now is there anything to tell the encoding by
                block += _joined(blocks, SAMPLE_BYTES)
                self.encoding = "utf_8"
                with suppress(InputError):  # binary data this far into a text is damage
                    self._choose_encoding(block)
                decoder = self._decoder()
            if text := newlines.decode(decoder.decode(block)):
                yield text
        if text := newlines.decode(decoder.decode(b"", final=True), final=True):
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
        """For a zip archive or a PDF, which are read from their end."""
        if self.can_reread and not self.is_small and not self._content:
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

    def _choose_encoding(self, data: bytes) -> None:
        self.encoding = encoding_of(data, self.path)
        if not self.encoding.startswith("utf"):
            self.warnings.append(say("The file is not UTF-8, and was read as {encoding}.", encoding=self.encoding))

    def _decoder(self) -> codecs.IncrementalDecoder:
        return codecs.getincrementaldecoder(self.encoding or "ascii")("auditor-mark")

    def _open(self) -> Generator[bytes, None, None]:
        """The unpacked bytes: a long first block, then short ones."""
        try:
            if self._content:
                blocks = self._content()
                yield _joined(blocks, _HEAD_BYTES)
                yield from blocks
            elif self.is_stdin:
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

    def _blocks_of(self, stream: io.BufferedReader) -> Iterator[bytes]:
        if not (first := stream.peek()):
            return
        blocks = self._gunzipped(stream) if first.startswith(_GZIP) else blocks_of(stream)
        yield _joined(blocks, _HEAD_BYTES)
        yield from blocks

    def _gunzipped(self, stream: IO[bytes]) -> Iterator[bytes]:
        """What can be unpacked, within the limit. A cut or corrupt stream is noted as damage, and ends early."""
        total = 0
        try:
            with gzip.open(stream) as unpacked:
                while block := unpacked.read1(_BLOCK_BYTES):  # `read` would drop what it had when it met the cut
                    total += len(block)
                    if total > limits.UNPACKED_BYTES:
                        raise self.error(limits.UNPACKS_TOO_LARGE)
                    yield block
        except (gzip.BadGzipFile, zlib.error, EOFError):
            cause = "the gzip data is cut off or corrupt"
            if not total:
                raise self.error(cause) from None
            self.damage.append((None, cause))


def read_text(path: str | Path) -> str:
    """A text file in any encoding, with bare line feeds."""
    with closing(Source(path)) as source:
        return plain_text(source)


def plain_text(source: Source) -> str:
    if source.is_zip:
        raise source.error("this is an archive or an office document, not text; save it as text or Markdown")
    text = source.text()
    if source.damage:
        line, cause = source.damage[0]
        raise source.error(cause, line)
    return text


def blocks_of(stream: IO[bytes]) -> Iterator[bytes]:
    while block := stream.read(_BLOCK_BYTES):
        yield block
        if len(block) < _BLOCK_BYTES:  # a terminal would wait for a second end of input
            return


def _joined(blocks: Iterator[bytes], wanted: int) -> bytes:
    """The next blocks, until there are this many bytes or no more."""
    held = bytearray()
    while len(held) < wanted and (block := next(blocks, None)) is not None:
        held += block
    return bytes(held)


def _stdin() -> io.BufferedReader:
    """A program that embeds the command may have put a text or a buffer in its place, or nothing."""
    stream = getattr(sys.stdin, "buffer", sys.stdin)
    if isinstance(stream, io.BufferedReader):
        return stream
    data = stream.read() if stream else b""
    return io.BufferedReader(io.BytesIO(data.encode("utf-8", "replace") if isinstance(data, str) else data))
