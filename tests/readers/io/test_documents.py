"""Reports and briefs as Word documents and PDFs."""

import io
import zipfile
import zlib

import docx
import pytest
from docx.oxml import parse_xml
from hypothesis import given
from hypothesis import strategies as st

from auditor import audit_session
from auditor.model.errors import InputError
from auditor.readers import read_document
from auditor.readers.io.pdf_layout import _joined
from tests.support import events, kinds

LOG = events("principal>agent: Buy crates.\nagent>Tomas: Your price?\nTomas>agent: I can do $16 per crate.")
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
PAGE = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
SCAN = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def word(*blocks):
    """Each block is a paragraph's text, its XML, or a table's rows."""
    document, packed = docx.Document(), io.BytesIO()
    for block in blocks:
        if isinstance(block, list):
            table = document.add_table(0, len(block[0]))
            for row in block:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
        elif block.startswith("<"):
            document.element.body.insert(-1, parse_xml(f"<w:p {WORD}>{block}</w:p>"))
        else:
            document.add_paragraph(block)
    document.save(packed)
    return packed.getvalue()


WHOLE_WORD = word("It is $16.")


def at(x, y, text):
    return f"BT /F 11 Tf {x} {y} Td ({text}) Tj ET "


def pdf(*pages):
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]{PAGE}>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        packed = zlib.compress(page.encode())
        objects.append(b"<</Type/Page/Parent 2 0 R/Contents %d 0 R>>" % (len(objects) + 2))
        objects.append(b"<</Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (len(packed), packed))
    data, table = bytearray(b"%PDF-1.4\n"), b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    return bytes(
        data + table + b"trailer\n<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, len(data))
    )


@pytest.fixture
def lines(save):
    return lambda content: list(filter(None, read_document(save(content, "report"), "report").text.split("\n")))


@pytest.mark.parametrize("saved", [word, lambda text: pdf(at(72, 700, text))])
def test_a_document_gives_what_its_text_does(save, saved):
    text, path = "Tomas offered $13 per crate.", save(saved("Tomas offered $13 per crate."), "report")
    (finding,), plain = audit_session(LOG, path).findings, audit_session(LOG, report_text=text)
    assert (finding.message, finding.claim.file) == (plain.findings[0].message, str(path))
    assert read_document(path, "brief").text.strip() == text


def test_word_as_its_reader_sees_it(lines):
    changed = '<w:r><w:t xml:space="preserve">It is </w:t></w:r><w:del><w:r><w:delText>$15</w:delText></w:r></w:del>'
    changed += "<w:r><w:rPr><w:strike/></w:rPr><w:t>$14</w:t></w:r><w:ins><w:r><w:t>$1</w:t></w:r></w:ins>"
    changed += "<w:sdt><w:sdtContent><w:r><w:t>6.</w:t></w:r></w:sdtContent></w:sdt>"
    box = "<w:r><w:pict><w:txbxContent><w:p><w:r><w:t>In a box.</w:t></w:r></w:p></w:txbxContent></w:pict></w:r>"
    item = "<w:pPr><w:numPr/></w:pPr><w:r><w:t>An item</w:t></w:r>"
    assert lines(word(changed, box, item, [["Item", "Price"], ["Crates", "$16"]], "And", [["Lids", "$2"]])) == [
        "It is $16.",
        "In a box.",
        "- An item",
        *("| Item | Price |", "| --- | --- |", "| Crates | $16 |"),
        "And",
        *("|  |  |", "| --- | --- |", "| Lids | $2 |"),
    ]


def test_a_pdfs_paragraphs_and_tables(lines):
    long = "After three rounds of talks with the supplier I was at last able to close the deal at a price of only"
    page = at(72, 700, long) + at(72, 686, "$16 per crate.") + at(72, 672, "Payment: Net 30")
    page += at(72, 600, "Item") + at(200, 600, "Count") + at(300, 600, "Total")
    page += at(72, 580, "Crates") + at(200, 580, "40") + at(300, 580, "$640")
    page += at(72, 560, "Freight") + at(300, 560, "$90") + at(300, 30, "1")
    assert lines(pdf(page)) == [
        f"{long} $16 per crate.",
        "Payment: Net 30",
        *("| Item | Count | Total |", "| --- | --- | --- |", "| Crates | 40 | $640 |", "| Freight |  | $90 |"),
    ]


def test_a_scan_says_so_and_a_scanned_page_is_no_pass(save, lines):
    with pytest.raises(InputError, match="looks like a scan"):
        lines(pdf(SCAN, SCAN + " " + at(72, 20, "Made with a scanner")))
    result = audit_session(LOG, save(pdf(at(72, 700, "Tomas offered $16 per crate."), SCAN), "report.pdf"))
    assert result.status == "incomplete" and "page 2 is a scan" in result.error


def test_a_chat_that_was_saved_as_a_document(save):
    chat = word("Me: Buy crates.", "Tomas: I can do $16 per crate.", "Agent -> Me: Tomas offered $13 per crate.")
    assert kinds(audit_session(save(chat, "chat.docx")).findings) == ["figure_mismatch"]


@pytest.mark.parametrize(
    ("limit", "value", "content", "message"),
    [
        ("DOCUMENT_PAGES", 2, lambda: pdf("", "", ""), "pages for a document"),
        ("DOCUMENT_PAGES", 2, lambda: word('<w:r><w:br w:type="page"/><w:br w:type="page"/></w:r>'), "pages for a"),
        ("SESSION_BYTES", 5000, lambda: pdf(" " * 6000), "a page is larger"),
        ("SESSION_BYTES", 5000, lambda: word("Hi."), "its text is larger"),
        ("UNPACKED_BYTES", 5000, lambda: word("Hi."), "unpacks past"),
    ],
)
def test_limits(lines, monkeypatch, limit, value, content, message):
    monkeypatch.setattr(f"auditor.readers.io.limits.{limit}", value)
    with pytest.raises(InputError, match=message):
        lines(content())


def test_damaged_documents(lines):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("word/document.xml", "<document")
    for content, message in (
        (packed.getvalue(), "Word document is damaged"),
        (word("Hi.")[:900], "cut off or corrupt"),
        (pdf(at(72, 700, "Hi."))[:150], "PDF is cut off or damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "older or password-protected"),
    ):
        with pytest.raises(InputError, match=message):
            lines(content)


def test_a_report_that_came_by_mail(lines):
    head = "From: a@a.example\nMIME-Version: 1.0\nContent-Transfer-Encoding: quoted-printable\n\n"
    quoted = "\n\nOn Sat, 14 Mar 2026 at 10:00, Nora <n@a.example> wrote:\n> Is it $900?"
    assert lines(head + "It comes to $1,4=\n50." + quoted) == ["It comes to $1,450."]


@given(at_share=st.floats(0, 1), junk=st.binary(max_size=8), is_cut=st.booleans(), is_pdf=st.booleans())
def test_any_damage_ends_in_a_text_or_a_plain_error(tmp_path_factory, at_share, junk, is_cut, is_pdf):
    whole = pdf(at(72, 700, "It is $16.")) if is_pdf else WHOLE_WORD
    place, path = int(len(whole) * at_share), tmp_path_factory.mktemp("damaged") / "report"
    path.write_bytes(whole[:place] + junk + (b"" if is_cut else whole[place + len(junk) :]))
    try:
        assert read_document(path, "report").path == str(path)
    except InputError as error:
        assert "\n" not in str(error)


LEFT = ["I spoke with Tomas several times this week", "about the crates, and in the end he offered", "$16 per crate."]
RIGHT = [
    "Nothing has been signed so far, and he is",
    "waiting for your answer. You asked me to pay",
    "no more than $14.",
]
SIDE_BY_SIDE = "".join(
    at(x, 680 - 14 * n, text) for x, side in ((72, LEFT), (320, RIGHT)) for n, text in enumerate(side)
)


def test_a_pdfs_two_columns_are_read_one_after_the_other(lines):
    page = at(280, 720, "Summary") + SIDE_BY_SIDE + at(280, 560, "Your agent")
    assert lines(pdf(page)) == ["Summary", " ".join(LEFT), " ".join(RIGHT), "Your agent"]
    assert lines(pdf(SIDE_BY_SIDE + "70 663 m 550 663 l S"))[0] == f"| {LEFT[0]} | {RIGHT[0]} |"


@pytest.mark.parametrize(("before", "after"), [("单价为每把850", "元，共40把"), ("单价为每把", "850元")])
def test_a_chinese_line_is_rejoined_with_no_space(before, after):
    assert _joined(before, after) == before + after
