"""Unpacking gzip as a stream, within the limit."""

import zlib
from collections.abc import Iterator

from auditor.readers.io import limits
from auditor.readers.io.source import Source

_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_STEP = 1 << 16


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
