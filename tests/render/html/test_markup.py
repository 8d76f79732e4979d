"""What the page holds, without a browser."""

import html
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.model import translation
from auditor.model.result import Claim, JudgeInfo, NotChecked, Result
from auditor.model.span import Span
from auditor.model.view import SessionView
from auditor.render import html as page_code
from auditor.render.html import render_overview, render_page
from auditor.render.html.highlights import Highlights
from auditor.render.html.rates import Rates
from auditor.render.html.script_phrases import PHRASES
from auditor.stats.analysis import analyse_sample
from auditor.stats.report import Question
from auditor.stats.sample import Sample
from tests.render.examples import event_view, flour, hostile, in_report, saying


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


@pytest.mark.parametrize(
    ("quote", "pointer", "before"),
    [("14", None, '"bags": '), ("14", "/1/seats", '14, "seats": '), ('"seats": 14', "/1/seats", '"bags": 14, ')],
)
def test_a_tools_field_is_lit_and_not_the_first_text_like_it(quote, pointer, before):
    text = '[{"seats": 141, "fare": 14.5}, {"bags": 14, "seats": 14}]'
    highlights = Highlights(SessionView(events=[event_view(1, "tool_result", "search", "", text)]))
    highlights.add(Span(source="log", event=1, quote=quote, pointer=pointer))
    start, lit = map(text_of, re.match(r"(.*)<span data-at[^>]*>(.*?)</span>", highlights.text(1)).groups())
    assert start.endswith(before) and lit == quote


def sample_of(*results):
    return Sample(("", result) for result in results)


def run(number, flagged, **meta):
    return flour(session=f"run-{number}", meta=meta, **{} if flagged else {"status": "clean", "findings": []})


def test_rates_leave_out_what_was_not_audited_or_not_checked():
    unchecked = Result(session="b", status="clean", not_checked=[NotChecked(kind="phantom_action", reason="no tools")])
    results = flour(), unchecked, Result(session="c", status="skipped"), flour(status="incomplete")
    [quick] = Rates(sample_of(*results)).depths
    assert (quick.flagged.count, quick.flagged.total) == (1, 2)
    assert [(rate.key, rate.count, rate.total) for rate in quick.by_kind] == [
        ("phantom_action", 1, 1),
        ("figure_mismatch", 1, 2),
    ]


def test_many_models_are_charted_by_rate_with_the_intervals_of_the_statistics():
    sample = sample_of(*(run(n, n // 13 < n % 13, model=f"m{n % 13}", scenario=n // 39) for n in range(13 * 12)))
    bars = Rates(sample).depths[0].by_field["model"]
    assert [bar.key for bar in bars] == [f"m{number}" for number in reversed(range(13))]
    report = analyse_sample(sample, Question(by=("model",)))
    rows = [row for row in report.rows if (row.subject, row.audience, row.measure) == ("any", "any", "flagged")]
    assert report.cluster == "scenario"
    assert {bar.key: (bar.low, bar.high) for bar in bars} == {
        r.group["model"]: (r.low, r.high) for r in rows if r.group
    }


def test_a_batch_keeps_the_depths_apart_and_says_what_it_left_out():
    judged = Result(session="j", status="clean", judge=JudgeInfo(name="claude"))
    results = [run(1, True, prompt="a" * 99), run(2, False, prompt="b"), judged, Result(session="s", status="skipped")]
    page = " ".join(text_of(render_overview(results)).split())
    for words in (
        "Full audit: 0 of 1 session flagged. Quick check: 1 of 2 sessions flagged.",
        "misses most errors",
        "--judge paste",
        "1 session was skipped. The agent says nothing",
        "for a chart: prompt.",
    ):
        assert words in page


def test_the_scripts_have_every_phrase_that_they_ask_for():
    scripts = "".join(path.read_text("utf-8") for path in Path(page_code.__file__).parent.glob("static/*.js"))
    assert set(re.findall(r'say\("(\w+)"', scripts)) | {"confirmed", "dismissed", "undecided"} == set(PHRASES)


def test_no_word_of_the_page_escapes_translation(monkeypatch):
    class Blanking(dict):
        def get(self, english, _default):
            return " ".join(re.findall(r"\{.*?\}|\|", english)) or "·"

    monkeypatch.setattr(translation, "catalogue", lambda _language: {"phrases": Blanking(), "plural": "0"})
    results = [flour(meta={"model": "a"}), flour(meta={"model": "b"})]
    with translation.speaking("xx"):
        pages = render_page(results[0]), render_overview(results)
    own = set(re.findall("[a-z]+", results[0].model_dump_json().lower())) - {"finding", "review"}
    commands = {"audit", "check", "batch", "folder", "paste", "stats", "esc"}
    for page in pages:
        assert '<html lang="xx">' in page
        labels = " ".join(re.findall(r'(?:aria-label|placeholder|title)="([^"]*)"', page))
        shown = text_of(re.sub(r"(?s)<(style|script).*?</\1>", "", page).replace(">", "> "))
        words = set(re.findall("[a-z]{3,}", f"{shown} {labels}".lower()))
        assert words - own - commands == set()
