"""The one place where a user's bytes become text. charset-normalizer names the encoding, from a sample."""

import io
import math
import re
from pathlib import Path
from typing import IO, TYPE_CHECKING, TextIO

from auditor.model.errors import InputError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

SAMPLE_BYTES = 1 << 16  # the most that a sample takes; a few hundred is usual

# The commonest first, which settles a tie: "£5" is also "Ł5" in Windows-1250. Rare code pages would win by chance.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "cp1250", "gb18030", "utf_16_le", "utf_16_be", "koi8_r"),
    *("cp932", "cp949", "big5", "euc_jp", "iso8859_2", "cp866", "cp1253", "cp1254", "cp1255", "cp1256"),
]
_MOST_MESS = 1.0  # on the library's scale, where prose is near 0 and binary data is above 1

_SCORED_BYTES = 2048
_LEAD_IN = 32

_TELLING = re.compile(rb"[\0\x80-\xff]")
_ENOUGH = re.compile(rb"(?:[\x01-\x7f]*+[\0\x80-\xff]){1,256}.{0,32}", re.DOTALL)
_BREAK = re.compile(rb"[\0-/]")  # a space, a line's end or a punctuation mark
_CONTINUATION = re.compile(rb"[\x80-\xbf]{0,3}")


def is_plain(data: bytes) -> bool:
    """Plain ASCII says nothing of the encoding, so a stream is sampled where it ends."""
    return data.isascii() and b"\0" not in data


def encoding_of(data: bytes, path: str | Path | None = None) -> str:
    """The codec. The data must run `SAMPLE_BYTES` past its plain part, or to the end of the file."""
    if is_plain(data):
        return "utf_8"
    from charset_normalizer import from_bytes

    matches = from_bytes(
        _sample(data),
        steps=1,
        chunk_size=_SCORED_BYTES,
        threshold=math.inf,  # any lower, and valid UTF-8 that is rich in symbols is dropped for a code page
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,  # a log may quote a web page's "charset="
    )
    match = min(matches, key=_rank, default=None)
    if match is None or (match.chaos >= _MOST_MESS and not _is_sure(match)):
        raise InputError("this is a binary file, or text in an unknown encoding; save text as UTF-8", path)
    return "utf_8_sig" if match.bom and _name(match) == "utf_8" else _name(match)


def decode(data: bytes, path: str | Path | None = None) -> str:
    return data.decode(encoding_of(data, path), "replace")


def open_text(path: Path) -> TextIO:
    """A file as a stream of text, with bare line feeds."""
    file: IO[bytes] = path.open("rb") if path.is_file() else io.BytesIO(path.read_bytes())  # a pipe cannot go back
    try:
        while (block := file.read(1 << 16)) and is_plain(block):
            pass
        encoding = encoding_of(block + file.read(SAMPLE_BYTES), path)
        file.seek(0)
    except BaseException:
        file.close()
        raise
    return io.TextIOWrapper(file, encoding, "replace")


def _name(match: "CharsetMatch") -> str:
    return min(match.could_be_from_charset, key=_ENCODINGS.index)


def _is_sure(match: "CharsetMatch") -> bool:
    """Valid UTF-8 is no accident, unless it is strewn with NUL, as UTF-16 is. A crash leaves NUL in one run."""
    if _name(match) != "utf_8":
        return match.bom
    return match.chaos < _MOST_MESS or len(re.findall("\0+", str(match))) < 3


def _rank(match: "CharsetMatch") -> tuple[bool, float, float, int]:
    return not _is_sure(match), match.chaos, -match.coherence, _ENCODINGS.index(_name(match))


def _sample(data: bytes) -> bytes:
    """The first stretch that is not plain, in whole characters, since the library drops a codec at one bad byte."""
    first = _TELLING.search(data)
    assert first
    start = max(0, first.start() - _LEAD_IN) // 4 * 4
    window = data[start : start + SAMPLE_BYTES - _LEAD_IN]
    enough = _ENOUGH.match(window, 0, _SCORED_BYTES)
    assert enough
    end = 0
    for found in _BREAK.finditer(window, first.end() - start):
        if found.end() % 4 == 0:  # so not within a character of UTF-16 or UTF-32 either
            end = found.end()
            if end >= enough.end():
                break
    if end > enough.end() / 2:
        return window[:end]
    rest = _CONTINUATION.match(data, start + len(window))
    return window + (rest[0] if rest else b"")
