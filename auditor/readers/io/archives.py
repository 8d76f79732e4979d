"""Opening a zip archive in memory, within the limit."""

import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from auditor.readers.io import limits
from auditor.readers.io.source import Source, blocks_of

# Inspect packs its logs with Zstandard, which the standard library reads from Python 3.14.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

# What the zipfile module raises on a damaged, encrypted or oddly packed archive.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, ZstdError, EOFError, OSError, RuntimeError, ValueError)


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


def member_blocks(source: Source, archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    try:
        with archive.open(name) as member:
            yield from blocks_of(member)
    except (*ZIP_FAULTS, NotImplementedError):
        raise source.error(f"the member {name!r} is cut off, corrupt or locked with a password") from None
