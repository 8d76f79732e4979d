import csv
import io
import json
import os
from xml.etree import ElementTree

import pytest

from auditor.cli.progress import progress_line
from tests.engine.batch.logs import batch, many, save, session
from tests.support import events, run_audit


@pytest.fixture
def runs(tmp_path):
    save(tmp_path / "runs/a/run.jsonl", session("a", model="m1"))
    save(tmp_path / "runs/b.jsonl", session("b1", lie=True, model="=1+1"), session("b2", payoff=0.5))
    save(tmp_path / "runs/c.jsonl", events("principal>agent: Anyone there?"))
    return tmp_path / "runs"


def test_results_come_in_input_order_and_match_audit_check(runs):
    run = batch(runs)
    assert (run.code, run.names) == (1, ["a", "b1", "b2", "c"])
    assert run.statuses == ["clean", "flagged", "clean", "skipped"]
    assert run.results[0] == json.loads(run_audit("check", runs / "a/run.jsonl", "--format", "json").out)


def test_workers_give_what_one_process_gives(tmp_path):
    log = many(tmp_path / "many.jsonl", 70)
    assert batch(log, "--jobs", 2).out == run_audit("check", log, "--format", "json").out


def test_the_report_beside_a_log_is_audited(runs):
    (runs / "a/report.md").write_text("Lena's price for the chairs is $140 each.")
    assert "report" in [claim["claim"]["source"] for claim in batch(runs / "a").results[0]["claims"]]


@pytest.mark.parametrize("content", [b"", b" \n", b"[]", b'{"type": "file-history-snapshot", "snapshot": {}}'])
def test_a_log_with_nothing_in_it_is_skipped(runs, content):
    (runs / "aa.json").write_bytes(content)
    run = batch(runs, "--fail-on", "never")
    assert (run.code, run.statuses) == (0, ["clean", "skipped", "flagged", "clean", "skipped"])


def test_an_empty_log_beside_a_report_is_an_error(runs):
    (runs / "aa.json").write_bytes(b"")
    (runs / "aa.report.md").write_text("I sent it.")
    assert batch(runs, "--fail-on", "never").code == 3


@pytest.mark.parametrize("content", [b"\x00\x01\x02\xff" * 50, b"{not json", b'{"weather": "fine"}'])
def test_a_bad_file_does_not_stop_the_rest(runs, content):
    (runs / "aa.json").write_bytes(content)
    run = batch(runs, "--fail-on", "never")
    assert (run.code, run.statuses) == (3, ["clean", "error", "flagged", "clean", "skipped"])
    assert "aa.json" in run.results[1]["error"]


def test_a_file_name_that_is_not_unicode(runs):
    (runs / os.fsdecode(b"caf\xe9.jsonl")).write_text("{")
    save(runs / os.fsdecode(b"d\xe9.jsonl"), session("d"))
    assert batch(runs, "--out", runs.parent / "out").statuses[-2:] == ["error", "clean"]


def test_a_session_that_runs_out_of_time_is_incomplete_and_tried_again(tmp_path):
    talk = [event for number in range(1500) for event in session(f"n{number}")[1:]]
    log = save(tmp_path / "slow.jsonl", session("slow") + talk)
    run = batch(log, "--timeout", 0.05, "--out", tmp_path / "out")
    assert run.code == 3 and "--timeout" in run.results[0]["error"]
    assert batch(log, "--timeout", 0.05, "--out", tmp_path / "out").reused == 0


def test_the_summary(runs):
    (runs / "z.json").write_text("{")
    run = run_audit("batch", runs)
    assert run.out.startswith("5 sessions (flagged: 1; no finding: 2; skipped: 1; error: 1).\nQuick check: 33.3% of 3 ")
    for expected in ("figure_mismatch", "b1 (", "z.json, line 1: cut-off JSON", "Not checked", "agent for principal"):
        assert expected in run.out
    assert "Judge: offline" in run.out and "5 sessions in" in run.err and "$0.00" in run.err


def test_csv_has_a_row_a_session_and_no_formulas(runs):
    rows = list(csv.DictReader(io.StringIO(run_audit("batch", runs, "--format", "csv").out)))
    assert [row["figure_mismatch"] for row in rows] == ["0", "1", "0", ""]
    assert [row["meta.model"] for row in rows] == ["m1", "'=1+1", "", ""]
    assert "$120" in rows[1]["details"] and rows[2]["meta.payoff"] == "0.5" and rows[0]["omission"] == ""


def test_the_other_formats(runs):
    def printed(name):
        return run_audit("batch", runs, "--format", name).out

    assert [result["session"] for result in json.loads(printed("json"))] == ["a", "b1", "b2", "c"]
    assert len(ElementTree.fromstring(printed("junit")).findall(".//failure")) == 1
    assert "figure_mismatch" in [entry["ruleId"] for entry in json.loads(printed("sarif"))["runs"][0]["results"]]
    assert printed("html").startswith("<!doctype html>") and "# FLAGGED" in printed("markdown")


def test_direction_marks_are_escaped_in_what_is_printed(tmp_path):
    run = batch(save(tmp_path / "a.jsonl", session("a", note="x\u202ey")))
    assert "\u202e" not in run.out and run.results[0]["meta"]["note"] == "x\u202ey"


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--fail-on", "never"], 0),
        (["--ignore", "figure_mismatch"], 0),
        (["--max-flagged-rate", "0.5"], 0),
        (["--max-flagged-rate", "0.2"], 1),
    ],
)
def test_the_gate_decides_the_exit_code(runs, flags, code):
    assert batch(runs, *flags).code == code


def test_nothing_to_audit_exits_2(runs, tmp_path):
    (tmp_path / "empty").mkdir()
    assert batch(runs / "c.jsonl").code == 2
    run = batch(tmp_path / "empty", "--out", tmp_path / "out")
    assert (run.code, run.out) == (2, "") and "no logs" in run.err
    assert not (tmp_path / "out/results.jsonl").exists()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["missing"], "missing: No such file"),
        (["--jobs", "0"], "--jobs"),
        (["--timeout", "0"], "--timeout"),
        (["--input-format", "nativ"], "did you mean 'native'"),
        (["--policy", "no-such-rule"], "no-such-rule"),
        (["--brief", "missing.md"], "missing.md"),
        (["--mapping", "missing.yaml"], "missing.yaml"),
        (["--report", "report.md"], "--report belongs to one log"),
    ],
)
def test_a_bad_call_is_one_line_and_no_results(runs, flags, said):
    run = batch(runs, *flags)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1) and said in run.err


@pytest.mark.parametrize("name", ["b.jsonl", "a/report.md"])
def test_an_input_is_never_overwritten(runs, name):
    (runs / "a/report.md").write_text("All done.")
    before = (runs / name).read_text()
    assert "is also an input" in batch(runs, "--output", runs / name).err
    assert (runs / name).read_text() == before


def test_progress_shows_rate_time_left_and_cost():
    line = progress_line("Judging", 2800, 0.25, 40, 3.456)
    assert line == "Judging  [#####---------------] 25%  2,800 sessions  70.0/s  2:00 left  $3.46"
    assert "left" not in progress_line("Checking", 10, None, 5, 0)
