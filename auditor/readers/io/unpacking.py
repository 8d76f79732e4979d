"""The text inside a file that is a document, or an archive as a service hands it out."""

import io
import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from auditor.model.translation import say
from auditor.readers.io.documents import Extracted
from auditor.readers.io.json_values import printable
from auditor.readers.io.source import Source, blocks_of

# The members that hold the log, in the exports of ChatGPT and Claude, of WhatsApp and of Telegram.
_LOG_MEMBERS = (
    r"conversations(-\d+)?\.json",
    r"_chat\.txt",
    r".*whatsapp.*\.txt",
    r"result\.json",
    r"messages\d*\.html",
)
_ADDED_BY_MACOS = re.compile(r"__MACOSX/.*|(.*/)?\.DS_Store")


def text_source(path: str, text: str) -> Source:
    return Source(path, lambda: blocks_of(io.BytesIO(text.encode())))


def document_in(source: Source) -> Source | None:
    """The text of a PDF or a Word document. None for any other file."""
    if source.is_pdf:
        from auditor.readers.io.pdf import pdf_text

        return _as_text(source, pdf_text(source))
    if source.is_zip:
        from auditor.readers.io.word import MAIN_PART, word_text

        if MAIN_PART in _names(source):
            return _as_text(source, word_text(source))
    return None


def unpacked(source: Source) -> Source:
    """What a reader can read: a document's text, the log in an archive, or else the file itself."""
    inner = document_in(source) or (_log_in(source) if source.is_zip else None)
    if inner:
        source.close()
    return inner or source


def _as_text(source: Source, found: Extracted) -> Source:
    text = printable("\n".join(found.lines).strip("\n"))
    if not text.strip() and (found.has_pictures or found.unread_pages):
        raise source.error(
            "this looks like a scan: it has pictures, and no text that can be read; "
            "run it through text recognition (OCR), or copy its text into a .txt file"
        )
    inner = text_source(source.path, text + "\n")
    inner.encoding = "utf_8"
    if found.unread_pages:
        pages = ", ".join(map(str, found.unread_pages[:20]))
        cause = say(
            "page {pages} is a scan, or has no text that can be read|pages {pages} are scans, or have no text that can be read",  # noqa: E501
            pages=pages,
            count=len(found.unread_pages),
        )
        inner.damage.append((None, cause))
    elif found.has_pictures:
        inner.warnings.append(say("The pictures in {file} were not read.", file=source.file.name))
    return inner


def _names(source: Source) -> list[str]:
    from auditor.readers.io.archives import open_zip

    with open_zip(source) as archive:
        return [name for name in archive.namelist() if not name.endswith("/") and not _ADDED_BY_MACOS.fullmatch(name)]


def _log_in(source: Source) -> Source | None:
    names = _names(source)
    for pattern in _LOG_MEMBERS:
        if found := [name for name in names if re.fullmatch(pattern, name.rpartition("/")[2], re.IGNORECASE)]:
            # Numbered parts in one folder are one log. Anything else is several, which must not run together.
            is_one = len({re.sub(r"-?\d*\.(json|html)$", "", name) for name in found}) == 1
            found.sort(key=lambda name: (len(name), name))
            return Source(source.path, partial(_joined, source, found)) if is_one else None
    return None


def _joined(source: Source, names: list[str]) -> Iterator[bytes]:
    from auditor.readers.io.archives import member_blocks, open_zip

    with closing(source), open_zip(source) as archive:
        for name in names:
            yield from member_blocks(source, archive, name)
