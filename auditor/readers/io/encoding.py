"""Which text encoding a file was saved in."""

import codecs
import re

from auditor.model.errors import InputError

# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOCUMENTS = {b"%PDF-": "a PDF", b"{\\rtf": "an RTF"}
_CONTROL = bytes([*range(8), *range(14, 27), *range(28, 32)])
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_SAMPLE = 20_000
_BINARY_SHARE = 0.03
NOT_TEXT = "this is a binary file, not text"


def detect_encoding(head: bytes) -> tuple[str, str | None]:
    """The codec for a file that starts with these bytes, and a warning where it is a guess."""
    for mark, kind in _DOCUMENTS.items():
        if head.startswith(mark):
            raise InputError(f"this is {kind} document, not plain text; copy its text into a .txt file")
    for mark, codec in _MARKS:
        if head.startswith(mark):
            return codec, None
    if wide := _unmarked_utf16(head[:_SAMPLE]):
        return wide, None
    sample = head[:_SAMPLE].rstrip(b"\0") or head[:_SAMPLE]  # a crash leaves a tail of NUL on a good log
    if len(sample) - len(sample.translate(None, _CONTROL)) > max(1, len(sample) * _BINARY_SHARE):
        raise InputError(NOT_TEXT)
    if head.isascii() or _mostly_utf8(head):
        return "utf-8", None
    codec = _legacy_codec(b"\n".join(line for line in head.split(b"\n") if not line.isascii()))
    return codec, f"The file is not UTF-8, and was read as {codec}."


def _unmarked_utf16(sample: bytes) -> str | None:
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 20 < len(sample) or min(even, odd) * 10 > max(even, odd) or len(sample) < 4:
        return None
    codec = "utf-16-be" if even > odd else "utf-16-le"
    text = sample.decode(codec, "ignore")
    return codec if sum(char < " " and char not in "\t\r\n" for char in text) < len(text) * _BINARY_SHARE else None


def _mostly_utf8(head: bytes) -> bool:
    """A few bad bytes among good sequences are damage, not another encoding."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(head)
    bad = text.count("\ufffd") - head.count("\ufffd".encode())
    return bad == 0 or len(text) - len(text.encode("ascii", "ignore")) - bad >= bad * 3


def _legacy_codec(data: bytes) -> str:
    """Statistics misjudge Western text and short samples, so the three commonest cases are told by their shape."""
    start = found.start() if (found := _HIGH_RUN.search(data)) else 0
    data = data[max(0, start - 100) :][: _SAMPLE * 10]
    runs = _HIGH_RUN.findall(data)
    high = sum(map(len, runs))
    if sum(len(run) for run in runs if len(run) > 2) < high / 3:
        return "cp1252"
    # Russian is mostly lower case, which Windows-1251 puts at 0xE0 and above, where Chinese has few bytes.
    if sum(byte >= 0xE0 for run in runs for byte in run) > high * 0.6:
        return "cp1251"
    text = codecs.getincrementaldecoder("gb18030")("replace").decode(data)
    if "\ufffd" not in text and len(text.encode("gb2312", "ignore")) > len(data) - high * 0.1:
        return "gb18030"
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    if best is None or best.encoding.startswith(("utf_16", "utf_32")):
        raise InputError("the text is in no encoding that can be recognised; save it as UTF-8")
    return best.encoding
