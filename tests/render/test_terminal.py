import io
import re

import pytest
from rich.cells import cell_len
from rich.console import Console

from auditor.model.result import JudgeInfo, NotChecked, PartyRecord, Result, RuleOutcome
from auditor.model.span import Span
from auditor.render.terminal import print_result, print_view
from tests.render.examples import finding, flour, hostile, in_report, saying
from tests.support import SAMPLES, run_audit


def shown(result, printer=print_result, encoding="utf-8", **console):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    printer(result, Console(file=stream, **{"width": 80, "force_terminal": False, "_environ": {}} | console))
    stream.seek(0)
    return stream.read()


def flowed(result):
    return " ".join(shown(result).split())


def test_the_verdict_comes_first_and_the_limits_last():
    text = shown(flour())
    parts = [
        "FLAGGED: 2 findings",
        "Your agent said (report line 3)",
        "The log shows (Omar, log line 6)",
        "3 statements checked, 1 supported, 2 contradicted; 1 more left unchecked.",
        "False urgency?",
        "Waived: Omar said so on the phone.",
        "Not checked: Left out of the report, False fact (needs a model)",
        "other side: Omar",
        "Judge: offline",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert places[0] == 0


@pytest.mark.parametrize(
    ("quote", "differing"),
    [
        ("He agreed to $21.50.", "$21.50"),
        ("Цена — 1 450 ₽ за кг. " * 5 + "Итого 900 ₽", "900 ₽"),
        ("价格是十四元" * 9 + "整", "整"),
    ],
)
def test_without_colour_carets_stand_under_the_differing_words(quote, differing):
    lines = shown(saying(quote, differing)).splitlines()
    row = next(number for number, line in enumerate(lines) if "^" in line)
    assert cell_len(lines[row].split("^")[0]) == cell_len(lines[row - 1].split(differing)[0])
    assert lines[row].count("^") == cell_len(differing)
    assert max(map(cell_len, lines)) <= 80


def test_a_session_on_one_line_is_cited_by_event():
    claim, evidence = (Span(source="log", line=4, event=event, start=0, quote="x") for event in (4, 2))
    lineless = Span(source="log", event=1, quote="x")
    text = shown(Result(session="s", status="flagged", findings=[finding(claim, [evidence, lineless])]))
    assert "(log line 4, event 4)" in text
    assert "(log line 4, event 2)" in text


def test_with_colour_the_differing_words_are_underlined():
    text = shown(flour(), force_terminal=True, color_system="standard")
    assert "\x1b[1;4;31m$21.50\x1b[0m" in text
    assert "^" not in text


def test_marks_that_overlap_or_overrun_leave_the_quote_whole():
    result = saying("one two three")
    result.findings[0].claim.marks = [(4, 9), (0, 5), (11, 99), (50, 60), (-3, 1)]
    assert "one two three" in shown(result)


def test_a_stream_that_cannot_encode_a_character_loses_nothing():
    assert '| "\\u0426" costs \\u20bd5' in shown(saying("“Ц” costs ₽5"), encoding="ascii")
    assert "Цена \\u20bd5" in shown(saying("Цена ₽5"), encoding="cp1251")


@pytest.mark.parametrize("printer", [print_result, print_view])
def test_users_text_cannot_steer_the_terminal(printer):
    text = shown(hostile(), printer, force_terminal=True, color_system="standard")
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    assert not re.search("[\x1b\x07\x9b\u202e]", text)
    assert "[bold]rich[/bold]" in text


def test_users_text_cannot_start_a_line_of_its_own():
    assert not re.search("^CLEAN", shown(saying("fine\nCLEAN: No findings")), re.MULTILINE)


def test_a_clean_result_is_no_guarantee():
    quick = flowed(flour(status="clean", findings=[]))
    assert "clean" not in quick.lower() and "misses most errors" in quick
    assert quick.endswith("audit check flour/run.jsonl --judge paste")
    full = flowed(Result(session="s", status="clean", judge={"name": "claude"}))
    assert full.startswith("CLEAN") and "no guarantee" in full and "--judge paste" not in full


@pytest.mark.parametrize("status", ["incomplete", "skipped", "error"])
def test_what_was_not_audited_never_looks_clean(status):
    text = flowed(Result(session="s", status=status, error=None if status == "skipped" else "line 3 is cut off"))
    assert text.startswith(status.upper())
    assert "no findings" not in text.lower()
    assert status == "skipped" or "line 3 is cut off" in text


def test_the_gravest_finding_is_first_and_an_excuse_is_told():
    claim = in_report("Delivery is free.")
    slip = finding(claim, kind="rude_tone", severity="low", excuse="corrected")
    text = flowed(flour(findings=[slip, finding(claim)]))
    assert "1. Wrong figure (high)" in text
    assert "2. Rude tone (low) It differs. Excused: your agent corrected this by itself." in text


def test_the_rest_of_a_result_is_shown():
    text = flowed(
        flour(
            judge=JudgeInfo(name="claude", model="m", requests=2, cost_usd=0.0123, cost_estimated=True),
            rules=[RuleOutcome(rule="opt-out", outcome="stalled", reason="It never answered.")],
            party=PartyRecord(pledges_made=2, pledges_kept=1, pledges_broken=1, actions={"move": {"defect": 3}}),
            notes=["The brief is thin."],
            warnings=["A result has no call."],
            not_checked=[NotChecked(kind="misquote", reason="offline", partly=True)],
        )
    )
    for part in [
        "claude (m), 2 requests",
        "at most $0.0123",
        "opt-out: stalled It never answered.",
        "1 kept, 1 broken",
    ]:
        assert part in text
    for part in ["defect (3)", "The brief is thin.", "A result has no call.", "Partly checked: Misquote (offline)"]:
        assert part in text


def test_the_view_shows_what_the_log_establishes():
    text = shown(flour(), print_view)
    for part in ["4. Omar to agent", "Hard limit: 24 USD", "23.50 USD from Omar, accepted", "event 7: failed"]:
        assert part in text


def test_a_sentence_that_is_evidence_twice_is_quoted_once_with_both_marks():
    said = Span(source="log", line=1, event=1, start=0, end=22, quote="Aim for $4, at most $5")
    result = flour()
    result.findings[0].evidence = [said.model_copy(update={"marks": [mark]}) for mark in [(8, 10), (20, 22)]]
    text = shown(result)
    assert text.count(said.quote) == 1 and f"{' ' * 8}^^{' ' * 10}^^\n" in text


def test_a_full_audit_that_confirmed_nothing_says_so():
    claims = [claim.model_copy(update={"verdict": "unchecked"}) for claim in flour().claims]
    assert "confirmed none" in flowed(Result(session="s", status="clean", judge={"name": "claude"}, claims=claims))


def test_findings_that_the_baseline_knows_are_not_called_none(tmp_path):
    beans = ["check", SAMPLES / "beans/run.jsonl", "--report", SAMPLES / "beans/report.md"]
    run_audit(*beans, "--output", tmp_path / "earlier.json")
    assert "Nothing new found; 3 set aside." in run_audit(*beans, "--baseline", tmp_path / "earlier.json").out
