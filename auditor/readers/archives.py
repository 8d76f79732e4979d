"""Unpacking gzip and zip in memory, within the limit."""

import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from auditor.readers import limits
from auditor.readers.source import Source

# Inspect packs its logs with Zstandard, which the standard library reads from Python 3.14.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_STEP = 1 << 16
# What the zipfile module raises on a damaged, encrypted or oddly packed archive.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, ZstdError, EOFError, OSError, RuntimeError, ValueError)


def gunzip(blocks: Iterator[bytes], source: Source) -> Iterator[bytes]:
    """What can be unpacked. A cut or corrupt stream is noted as damage, and ends early."""
    total = 0
    try:
        for piece in _inflate(blocks):
            total += len(piece)
            if total > limits.UNPACKED_BYTES:
                raise source.error(limits.UNPACKS_TOO_LARGE)
            yield piece
    except (zlib.error, EOFError):
        cause = "the gzip data is cut off or corrupt"
        if not total:
            raise source.error(cause) from None
        source.damage.append((None, cause))


def _inflate(blocks: Iterator[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(_GZIP_WINDOW)
    for block in blocks:
        while block:
            if inflater.eof:  # rotated logs are several members, end to end
                if not block.strip(b"\0"):
                    break
                inflater = zlib.decompressobj(_GZIP_WINDOW)
            yield inflater.decompress(block, _STEP)
            block = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
    yield inflater.flush()
    if not inflater.eof:
        raise EOFError


@contextmanager
def open_zip(source: Source) -> Iterator[zipfile.ZipFile]:
    """The archive, once no member claims more than the limit. The zipfile module holds each to its claim."""
    with source.seekable() as stream:
        try:
            archive = zipfile.ZipFile(stream)
        except ZIP_FAULTS:
            raise source.error("the zip archive is cut off or corrupt") from None
        for member in archive.infolist():
            if member.file_size > limits.UNPACKED_BYTES:
                raise source.error(f"the member {member.filename!r} {limits.UNPACKS_TOO_LARGE}")
        yield archive
