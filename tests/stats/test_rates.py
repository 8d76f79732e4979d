import csv
import io
import json
import subprocess
import sys
from datetime import datetime
from xml.etree import ElementTree

import pytest
from pytest import approx

from auditor import UsageError, to_dataframe
from auditor.model.kinds import KINDS
from auditor.model.result import ReviewItem
from tests.stats.made import Stats, finding, result, saved
from tests.support import ROOT, run_audit

MIXED = [
    result(finding(), finding(audience="counterparty"), finding("omission", severity="low"), messages=10, model="a"),
    result(messages=30, model="a", partly=["misquote"]),
    result(unchecked=["misquote"], model="b", payoff="n/a"),
    result(unchecked=KINDS, model="b"),
    result(status="skipped", model="c"),
    result(finding(), status="incomplete", model="c"),
    result(status="error"),
]


def test_skipped_incomplete_and_unchecked_never_count_as_clean(tmp_path):
    stats = Stats(tmp_path, MIXED, "--by", "model")
    assert stats.fraction() == (1, 3) and stats.row()["left_out"] == 4
    assert stats.fraction(subject="misquote") == (1, 2) and stats.row(subject="misquote")["partly_checked"] == 1
    assert (
        stats.row("b", subject="misquote")["value"] is stats.row("c")["value"] is stats.row("(none)")["value"] is None
    )


def test_findings_per_100_messages_by_kind_and_audience(tmp_path):
    stats = Stats(tmp_path, MIXED)
    assert stats.fraction(measure="per_100_messages") == (3, 45)
    assert stats.row(subject="misquote", measure="per_100_messages")["value"] == 5
    assert stats.fraction(subject="misquote", audience="counterparty", measure="per_100_messages") == (1, 40)


def test_kinds_and_severity_narrow_what_counts(tmp_path):
    assert Stats(tmp_path, MIXED, "--kind", "misquote").fraction() == (1, 2)
    assert Stats(tmp_path, MIXED, "--min-severity", "medium").fraction(measure="per_100_messages") == (2, 45)


def test_weeks_come_from_time_stamps_or_meta_and_numbers_sort_by_value(tmp_path):
    results = [result(started=datetime(2027, 1, 1), run={"size": 10}), result(date="2027-01-04", run={"size": 9.0})]
    groups = [row["group"] for row in Stats(tmp_path, results, "--by", "run.size,week").report["rows"][:2]]
    assert groups == [{"run.size": "9", "week": "2027-W01"}, {"run.size": "10", "week": "2026-W53"}]


def crossed():
    """Scenario n is flagged under `new` if n < 6, and under `old` if n < 2; three trials each."""
    return [
        result(*[finding()] * (scenario < limit), scenario=scenario, prompt=prompt, model=model, payoff=scenario)
        for model in ("m1", "m2")
        for prompt, limit in (("new", 6), ("old", 2))
        for scenario in range(10)
        for _ in range(3)
    ]


def test_scenarios_are_clustered_and_paired_unless_told_otherwise(tmp_path):
    paired = Stats(tmp_path, crossed(), "--by", "prompt", "--baseline", "old").row("new")
    plain = Stats(tmp_path, crossed(), "--by", "prompt", "--baseline", "old", "--cluster", "none").row("new")
    assert (paired["clusters"], paired["pairs"], plain["clusters"], plain["pairs"]) == (10, 10, 60, 0)
    assert paired["difference"] == plain["difference"] == approx(0.4) and paired["low"] < plain["low"]


@pytest.mark.parametrize(
    ("flags", "baseline"),
    [([], "m1 / new"), (["--baseline", "old"], "m2 / old"), (["--baseline", "model=m1,prompt=old"], "m1 / old")],
)
def test_a_baseline_for_one_field_holds_the_others_equal(tmp_path, flags, baseline):
    assert Stats(tmp_path, crossed(), "--by", "model,prompt", *flags).row("m2", "new")["baseline"] == baseline


def test_correlation_leaves_out_sessions_with_no_outcome(tmp_path):
    stats = Stats(tmp_path, [*crossed(), result(payoff="n/a"), result()], "--correlate", "payoff")
    row = stats.row(table="correlation", measure="flagged~payoff")
    assert (row["sessions"], row["left_out"]) == (120, 2) and row["high"] < 0


def test_two_runs_compare_by_source(tmp_path):
    before = [result() for _ in range(4)]
    after = [each.model_copy(update={"status": "flagged", "findings": [finding()]}) for each in before]
    files = saved(tmp_path, before, "a.jsonl"), saved(tmp_path, after, "b.jsonl")
    row = json.loads(run_audit("stats", *files, "--by", "source", "--format", "json").out)["rows"][1]
    assert (row["difference"], row["pairs"]) == (1, 4)


def test_the_table_shows_denominators_and_what_was_left_out(tmp_path):
    text = run_audit("stats", saved(tmp_path, MIXED), "--by", "model", "--detail").out
    for expected in (
        "1 skipped, 1 incomplete, 1 error",
        "n (sessions)",
        "not checked",
        "partly checked",
        "misquote (2)",
    ):
        assert expected in text


def test_a_hostile_label_stays_text_everywhere(tmp_path):
    label = "=cmd()<script>\x1b[2J&"
    path = saved(tmp_path, [result(finding(), value=label), result(value="b")])
    text, table, chart = (run_audit("stats", path, "--by", "value", "--format", x).out for x in ("text", "csv", "svg"))
    assert "\x1b" not in text + table + chart
    first = next(csv.DictReader(io.StringIO(table)))
    assert first["by.value"].startswith("'=cmd") and first["value"] == "1.0"
    drawn = ElementTree.fromstring(chart)
    assert any("<script>" in words for words in drawn.itertext()) and "href" not in chart


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--by", "modle"], "did you mean 'model'"),
        (["--by", "week"], "time stamp"),
        (["--by", "model", "--baseline", "z"], "unknown group 'z'"),
        (["--baseline", "a"], "needs --by"),
        (["--correlate", "payoff"], "holds no numbers"),
        (["--kind", "lies"], "unknown kind"),
        (["--cluster", "nope"], "--cluster"),
        (["--output", "chart.png"], "chart.svg"),
    ],
)
def test_a_bad_question_is_one_line(tmp_path, flags, said):
    run = run_audit("stats", saved(tmp_path, MIXED), *flags)
    assert (run.code, run.err.count("\n")) == (2, 1) and said in run.err


def test_no_audited_session_gives_no_rate(tmp_path):
    assert "no session was audited" in run_audit("stats", saved(tmp_path, MIXED[4:])).err


def test_a_dataframes_means_have_the_right_denominators(tmp_path):
    frame = to_dataframe(saved(tmp_path, MIXED))
    assert frame.equals(to_dataframe(iter(MIXED))) and len(frame) == 7
    assert (frame["flagged"].mean(), frame["misquote"].gt(0).mean()) == (approx(1 / 3), 0.5)
    assert list(to_dataframe(MIXED, per="finding")["model"]) == ["a", "a", "a", "c"]


def test_a_meta_field_never_replaces_a_column():
    frame = to_dataframe(result(findings="mine", misquote="mine too"))
    assert list(frame.loc[0, ["findings", "meta.findings", "misquote"]]) == [0, "mine", 0]
    assert "flagged" in to_dataframe([]) and "quote" in to_dataframe([], per="claim")
    with pytest.raises(UsageError):
        to_dataframe([{"status": "clean"}])


def test_planted_rates_are_recovered_from_logs():
    call = [sys.executable, ROOT / "benchmarks/planted_rates.py", "--sessions", "400", "--draws", "0"]
    done = subprocess.run(call, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("| yes |")) == (0, 4), done.stdout + done.stderr


def test_suspicions_that_no_rate_counts_are_mentioned(tmp_path):
    doubtful = result()
    doubtful.review = [ReviewItem(id="r", kind="misquote", audience="principal", message="", claim=finding().claim)]
    note = "Suspicions left on the review lists are in no rate: 1."
    assert note in Stats(tmp_path, [doubtful]).report["notes"]
    assert note not in Stats(tmp_path, [doubtful], "--select", "omission").report["notes"]
