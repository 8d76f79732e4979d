import re

import pytest
from markdown_it import MarkdownIt

from auditor.render.markdown import render_markdown
from tests.render.examples import flour, hostile, saying


def as_html(result):
    return MarkdownIt().enable("table").render(render_markdown(result))


def test_it_tells_the_whole_result():
    text = render_markdown(flour())
    assert text.startswith("# FLAGGED: 2 findings")
    for part in [
        "> Call it **$23.50** a sack",
        "3 statements checked",
        "## To review",
        "- Not checked: ",
        "Judge: offline",
    ]:
        assert part in text


@pytest.mark.parametrize(
    ("quote", "differing"), [("at $14.", "$14"), ("US$14/kg", "$14"), ("价格是（14）元", "（14）")]
)
def test_the_differing_words_come_out_bold(quote, differing):
    assert re.search(f"<(strong|b)>{re.escape(differing)}</", as_html(saying(quote, differing)))


def test_users_text_makes_no_markup():
    html = as_html(hostile())
    assert set(re.findall(r"<(\w+)", html)) <= {"h1", "h2", "h3", "p", "blockquote", "strong", "b", "ul", "li", "code"}
    assert "&lt;script&gt;" in html
    assert "\u202e" not in html
