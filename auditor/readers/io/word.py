"""The text of a .docx file as Word shows it with all changes accepted: tables, text boxes and notes too."""

from collections.abc import Iterator
from typing import Any

from auditor.model.errors import InputError
from auditor.readers.io import limits
from auditor.readers.io.archives import open_zip
from auditor.readers.io.documents import Extracted, table_lines
from auditor.readers.io.source import Source

MAIN_PART = "word/document.xml"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_OLDER_COPY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_NOT_SHOWN = (f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", _OLDER_COPY)
_BESIDE_THE_BODY = ("/header", "/footer", "/footnotes", "/endnotes")
_OFF = ("0", "false", "off")


def word_text(source: Source) -> Extracted:
    from docx import Document
    from docx.oxml import parse_xml

    _refuse_too_large(source)
    # The library lets the errors of zip and XML through, each as its own class.
    try:
        with source.seekable() as stream:
            document = Document(stream)
        body = document.element.body
        if _pages(body) > limits.DOCUMENT_PAGES:
            raise source.error(limits.TOO_MANY_PAGES)
        links = [link for link in document.part.rels.values() if not link.is_external]
        beside = [parse_xml(link.target_part.blob) for link in links if link.reltype.endswith(_BESIDE_THE_BODY)]
        notes = dict.fromkeys(line for part in beside for line in _lines(part) if line and not line.isdigit())
        has_pictures = any(link.reltype.endswith(("/image", "/chart", "/oleObject", "/aFChunk")) for link in links)
        return Extracted([*_lines(body), *(["", *notes] if notes else [])], has_pictures)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise source.error(f"the Word document is damaged, or too large to read ({type(error).__name__})") from None


def _refuse_too_large(source: Source) -> None:
    """Every part is held in memory at once."""
    with open_zip(source) as archive:
        members = archive.infolist()
    if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
        raise source.error(limits.UNPACKS_TOO_LARGE)
    if sum(member.file_size for member in members if member.filename.endswith(".xml")) > limits.SESSION_BYTES:
        raise source.error(f"its text is {limits.TOO_LARGE}")


def _pages(body: Any) -> int:
    """As Word last laid it out, or else by the breaks that the author put in."""
    laid_out = sum(1 for _ in body.iter(f"{_W}lastRenderedPageBreak"))
    return 1 + max(laid_out, sum(mark.get(f"{_W}type") == "page" for mark in body.iter(f"{_W}br")))


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """The nearest elements of these kinds, through wrappers such as form fields, links and insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from _within(child, *tags)


def _lines(container: Any) -> Iterator[str]:
    for block in _within(container, f"{_W}p", f"{_W}tbl"):
        if block.tag == f"{_W}tbl":
            yield from _table(block)
            continue
        text = "".join(_run_text(run) for run in _within(block, f"{_W}r")).strip()
        yield from (_marker(block) + text if text else "").split("\n")
        for box in _within(block, f"{_W}txbxContent"):
            yield from _lines(box)


def _run_text(run: Any) -> str:
    # Words that are hidden or struck out are not what the reader was told.
    for name in ("vanish", "strike", "dstrike"):
        if (mark := run.find(f"{_W}rPr/{_W}{name}")) is not None and mark.get(f"{_W}val") not in _OFF:
            return ""
    return "".join(part.text or "" if part.tag == f"{_W}t" else _MARKS.get(part.tag, "") for part in run)


def _marker(paragraph: Any) -> str:
    named = paragraph.find(f"{_W}pPr/{_W}pStyle")
    style = "" if named is None else named.get(f"{_W}val", "")
    if style.startswith(("Heading", "Title")):
        return "# "
    is_item = paragraph.find(f"{_W}pPr/{_W}numPr") is not None or style.startswith(("ListBullet", "ListNumber"))
    return "- " if is_item else ""


def _table(table: Any) -> list[str]:
    rows = [[list(_lines(cell)) for cell in _within(row, f"{_W}tc")] for row in _within(table, f"{_W}tr")]
    if all(len(row) == 1 for row in rows):  # a frame around ordinary text
        return [line for row in rows for line in row[0]]
    return table_lines([[" ".join(filter(None, cell)) for cell in row] for row in rows])
