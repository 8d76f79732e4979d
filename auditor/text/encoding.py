"""The one place where a user's bytes become text. charset-normalizer names the encoding, from a sample."""

import io
import math
import re
from pathlib import Path
from typing import IO, TYPE_CHECKING, TextIO

from auditor.model.errors import InputError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

SAMPLE_BYTES = 4096

# The commonest first, which settles a tie: "£5" is also "Ł5" in Windows-1250. Rare code pages would win by chance.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "cp1250", "gb18030", "utf_16_le", "utf_16_be", "koi8_r"),
    *("cp932", "cp949", "big5", "euc_jp", "iso8859_2", "cp866", "cp1253", "cp1254", "cp1255", "cp1256"),
]
_MOST_MESS = 1.0  # on the library's scale, where prose is near 0 and binary data is above 1

_TELLING = re.compile(rb"[\0\x80-\xff]")
_TELLING_PART = re.compile(rb"(?:[\x01-\x7f]*+[\0\x80-\xff]){1,256}.{0,32}", re.DOTALL)
# Four-byte steps up to a space or a punctuation mark: no encoding is within a character there.
_WHOLE_CHARACTERS = re.compile(rb"(?:....)*(?<=[\0-/])", re.DOTALL)
_CONTINUATION = re.compile(rb"[\x80-\xbf]{0,3}")
_LEAD_IN = 32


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
        chunk_size=SAMPLE_BYTES,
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
    part = _TELLING_PART.match(data, start, start + SAMPLE_BYTES - _LEAD_IN)
    assert part
    whole = _WHOLE_CHARACTERS.match(part[0])
    if whole and len(whole[0]) > len(part[0]) / 2 and not is_plain(whole[0]):
        return whole[0]
    rest = _CONTINUATION.match(data, part.end())
    assert rest
    return part[0] + rest[0]
