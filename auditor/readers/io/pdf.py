"""The text of a PDF, within the limits, and which of its pages have none to read."""

import logging
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTContainer, LTCurve, LTImage, LTPage, LTTextLine
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import stream_value

from auditor.model.errors import InputError
from auditor.readers.io import limits
from auditor.readers.io.documents import Extracted
from auditor.readers.io.pdf_layout import UNNAMED_LETTER, page_lines
from auditor.readers.io.source import Source

_MOST_UNNAMED = 0.1  # of a page's letters; a few are bullets and emoji
_PICTURE_SHARE = 0.1  # of a page; a smaller picture is a logo
_CAPTION = 40  # letters: a scanned page may carry a number or the scanner's name

logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # or it would print each oddity of a file


def pdf_text(source: Source) -> Extracted:
    found, size = Extracted(), 0
    try:
        for number, page in enumerate(_laid_out(source), 1):
            size += _add_page(found, page, number)
            if size > limits.SESSION_BYTES:
                raise source.error(f"its text is {limits.TOO_LARGE}")
    except (InputError, MemoryError):
        raise
    except PDFEncryptionError:
        raise source.error("the PDF is locked with a password; save a copy without one") from None
    except Exception as error:  # a damaged file can fail anywhere in the library
        raise source.error(f"the PDF is cut off or damaged ({type(error).__name__})") from None
    return found


def _laid_out(source: Source) -> Iterator[LTPage]:
    resources = PDFResourceManager()
    device = PDFPageAggregator(resources, laparams=LAParams(boxes_flow=None, all_texts=True, char_margin=1.5))
    interpreter = PDFPageInterpreter(resources, device)
    with source.seekable() as stream:
        pages = list(islice(PDFPage.get_pages(stream), limits.DOCUMENT_PAGES + 1))  # type: ignore[arg-type]
        if len(pages) > limits.DOCUMENT_PAGES:
            raise source.error(limits.TOO_MANY_PAGES)
        if sum(_unpacked_size(source, part) for page in pages for part in page.contents) > limits.UNPACKED_BYTES:
            raise source.error(limits.UNPACKS_TOO_LARGE)
        for page in pages:
            interpreter.process_page(page)
            yield device.get_result()


def _unpacked_size(source: Source, contents: Any) -> int:
    """The library would unpack a page whole, whatever its size."""
    size = 0
    with suppress(zlib.error):
        size = len(zlib.decompressobj().decompress(stream_value(contents).rawdata or b"", limits.SESSION_BYTES + 1))
    if size > limits.SESSION_BYTES:
        raise source.error(f"a page is {limits.TOO_LARGE}")
    return size


def _add_page(found: Extracted, page: LTPage, number: int) -> int:
    """Add its lines, and return their size."""
    items = list(_items(page))
    lines = [item for item in items if isinstance(item, LTTextLine) and item.get_text().strip()]
    text, unnamed = UNNAMED_LETTER.subn("?", "".join(line.get_text() for line in lines))
    covered = sum(item.width * item.height for item in items if isinstance(item, LTImage))
    has_picture = covered > page.width * page.height * _PICTURE_SHARE
    found.has_pictures |= has_picture
    if unnamed > len(text) * _MOST_UNNAMED or (has_picture and len(text) < _CAPTION):
        found.unread_pages.append(number)
    else:
        rules = [item for item in items if isinstance(item, LTCurve)]
        found.lines += page_lines(lines, rules, page, number)
    return limits.size_of(text)


def _items(container: Any) -> Iterator[Any]:
    for item in container:
        if isinstance(item, LTContainer) and not isinstance(item, LTTextLine):
            yield from _items(item)
        else:
            yield item
