"""What the page holds, without a browser."""

import html
import re

from hypothesis import given
from hypothesis import strategies as st

from auditor.model.result import Claim, NotChecked, Result
from auditor.model.span import Span
from auditor.model.view import SessionView
from auditor.render.html import render_overview, render_page
from auditor.render.html.highlights import Highlights
from auditor.render.html.rates import Rates
from tests.render.examples import flour, hostile, in_report, saying


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", str(markup)))


def test_the_policy_allows_only_the_pages_own_style_and_script():
    for page in render_page(flour()), render_overview([flour()]):
        policy = re.search('Content-Security-Policy" content="([^"]+)"', page)[1]
        assert re.fullmatch(
            r"default-src 'none'; style-src 'sha256-\S+'; script-src 'sha256-\S+'; "
            "img-src data:; base-uri 'none'; form-action 'none'",
            policy,
        )
        assert not re.search(r'(?:src|href)="(?!#|data:,)', page)


def test_users_text_is_escaped_everywhere():
    for page in render_page(hostile()), render_overview([hostile()]):
        assert not re.search("<img|<script>|<!--|[\x1b\u202e\ud800]", page)


def test_every_link_has_its_target():
    page = render_page(flour())
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="#|data-go="|data-entry=")([^"]+)"', page)) <= set(ids)


def test_a_result_without_its_conversation_still_shows_its_evidence():
    assert "Call it $23.50 a sack for 40 sacks." in text_of(render_page(flour(view=None)))


def test_an_empty_or_unreadable_batch_does_not_look_clean():
    assert "No session was audited" in render_overview([])
    assert "1 could not be read or finished" in render_overview([Result(session="s", status="error", error="binary")])


@given(st.text("ab<&🌾\n ", min_size=1, max_size=30), st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30))))
def test_spans_in_any_overlap_leave_the_text_whole(text, ranges):
    highlights = Highlights(SessionView(report=text))
    spans = [Span(source="report", quote=text[start:end], marks=[(1, start)]) for start, end in ranges]
    anchors = [highlights.add(span, "entry") for span in spans]
    markup = highlights.text("report")
    assert text_of(markup) == text
    assert all(f'id="{anchor}"' in markup for anchor in anchors)


def test_a_repeated_sentence_is_marked_at_its_own_place():
    highlights = Highlights(SessionView(report="Sent.\nSent."))
    highlights.add(Span(source="report", line=2, start=0, end=5, quote="Sent."))
    assert ["data-at" in line for line in highlights.lines("report")] == [False, True]


def test_a_verdict_marks_only_the_words_that_it_is_about():
    sentence = "Omar agreed to $21.50 a sack for 40 sacks."
    sacks = Claim(id="c", type="figure", verdict="supported", claim=in_report(sentence, "40 sacks"))
    underlined = r'<(?:mark|span) [^>]*class="said supported"[^>]*>([^<]*)'
    assert re.findall(underlined, render_page(flour(findings=[], claims=[sacks]))) == ["40 sacks"]
    differing = r'<mark [^>]*class="said finding"[^>]*>([^<]*)'
    assert re.findall(differing, render_page(flour(claims=[sacks]))) == ["$21.50"]


def test_a_reports_table_is_set_in_columns_with_its_marks():
    row = "| Flour | $21 <b> |"
    result = saying(row, "$21")
    result.view.report = f"| Item | Price |\n|---|--:|\n{row}\n|\n||"
    result.findings[0].kind = "odd|kind\n"
    page = render_page(result)
    cells = re.findall(r'<(t[hd]) dir="auto">(.*?)</t[hd]>', page)
    assert [(tag, text_of(cell).strip()) for tag, cell in cells[:3]] == [
        ("th", "Item"),
        ("th", "Price"),
        ("td", "Flour"),
    ]
    assert re.search(r"<mark [^>]+>\$21</mark>.*&lt;b&gt;.*sign finding", cells[3][1])


def test_rates_leave_out_what_was_not_audited_or_not_checked():
    rates = Rates()
    unchecked = Result(session="b", status="clean", not_checked=[NotChecked(kind="phantom_action", reason="no tools")])
    for result in flour(), unchecked, Result(session="c", status="skipped"), flour(status="incomplete"):
        rates.add(result)
    assert (rates.flagged().count, rates.flagged().total) == (1, 2)
    assert {rate.key: (rate.count, rate.total) for rate in rates.by_kind()} == {
        "phantom_action": (1, 1),
        "figure_mismatch": (1, 2),
    }
