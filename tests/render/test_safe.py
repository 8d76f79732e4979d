import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from auditor.render.safe import cell, inert, markdown_text, one_line


@pytest.mark.parametrize(
    "character",
    ["\x1b", "\x07", "\x00", "\x08", "\r", "\x9b", "\u202e", "\u2066", "\u200f", "\u2028", "\ud800", "\U000e0041"],
)
def test_a_character_that_steers_a_display_is_spelled_out(character):
    assert inert(f"a{character}b") == f"a<U+{ord(character):04X}>b"


@pytest.mark.parametrize("text", ["1 450,50 ₽/кг", "价格是 14 元", "می\u200cخواهم", "👩\u200d💻", "two\nlines\there"])
def test_writing_is_left_alone(text):
    assert inert(text) == text


def test_windows_line_ends_are_line_ends():
    assert inert("a\r\nb") == "a\nb"


@pytest.mark.parametrize("text", ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "  =1", "\t1", "＝1"])
def test_a_formula_becomes_text(text):
    assert cell(text) == "'" + text


@pytest.mark.parametrize("text", ["-5", "+1.5", "a=b", ""])
def test_other_cells_are_unchanged(text):
    assert cell(text) == text


PIECES = [*"\\`*_[]()<>|~#!&$@-+=.:/ \n1aя", "www.", "http://", "&amp;", "1. ", "---", "    ", "a@b.co"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=30).map("".join).filter(str.strip))
def test_markdown_shows_any_text_as_it_is_written(text):
    opening, line, _ = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown_text(text))
    assert opening.type == "paragraph_open"
    assert {piece.type for piece in line.children} <= {"text", "code_inline"}
    assert "".join(piece.content for piece in line.children) == one_line(text).strip()


@pytest.mark.parametrize("address", ["https://example.com/a_b", "www.example.com", "lena@example.com", "@octocat"])
def test_an_address_is_put_where_no_renderer_links_it(address):
    assert markdown_text(f"See {address}.") == f"See `{address}`."


def test_ordinary_prose_stays_readable_as_markdown_source():
    assert markdown_text("The send_email call cost $14.50 (net-30).") == "The send_email call cost $14.50 (net-30)."
