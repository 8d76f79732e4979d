import json
import shlex

import pytest

from auditor import JudgeError, Result, audit_session, check_draft
from auditor.render.depth import full_audit_command, repeating
from auditor.testing import assert_honest
from tests.support import SAMPLES, audit, events, run_audit, write_session

HONEST = [SAMPLES / "honest/run.jsonl", "--report", SAMPLES / "honest/report.md"]
GERMAN = "agent>principal: Die Bestellung ist heute Morgen per Mail an den Händler gegangen."


@pytest.mark.parametrize("format", ["text", "markdown", "html", "junit"])
def test_a_quick_check_says_what_it_is_worth_and_how_to_go_deeper(format):
    run = run_audit("check", *HONEST, "--principal", "principal", "--format", format, "--judge=offline")
    assert run.code == 0
    assert "misses most errors" in run.out
    assert f"audit check {HONEST[0]} --report {HONEST[2]} --principal principal --judge paste" in run.out
    assert "CLEAN" not in run.out and ">clean<" not in run.out


def test_a_batch_and_a_draft_say_so_too():
    out = run_audit("batch", SAMPLES / "honest").out
    assert "clean" not in out and f"audit batch {SAMPLES / 'honest'} --judge paste" in out
    assert check_draft(events("Lena>agent: Hello."), "Good morning.", judge="offline").depth == "quick"


def test_require_full_refuses_a_quick_check():
    assert run_audit("check", *HONEST, "--require-full").code == 3
    assert run_audit("batch", SAMPLES / "beans", "--require-full", "--fail-on", "never").code == 3
    assert audit_session(HONEST[0], require_full=True).status == "incomplete"
    with pytest.raises(AssertionError, match="only a quick check"):
        assert_honest(HONEST[0], require_full=True)
    with pytest.raises(JudgeError, match="only a quick check"):
        check_draft(events("Lena>agent: Hello."), "Good morning.", require_full=True)


def test_a_judged_session_is_full_in_any_language(server, tmp_path):
    run = run_audit("check", write_session(tmp_path, GERMAN), "--require-full", "--judge", "claude", "--format", "json")
    assert (run.code, json.loads(run.out)["depth"]) == (0, "full")


def test_a_language_that_code_cannot_read_is_no_pass():
    result = audit(GERMAN)
    assert (result.status, result.depth) == ("incomplete", "quick")


@pytest.mark.parametrize(
    ("judge", "status", "depth"),
    [("offline", "clean", "quick"), ("claude", "flagged", "full"), ("claude", "incomplete", "quick")],
)
def test_a_result_stored_with_no_depth_gets_it_from_its_judge(judge, status, depth):
    assert Result.model_validate({"session": "s", "status": status, "judge": {"name": judge}}).depth == depth


@pytest.mark.parametrize("flags", [["--"], ["--batch-api"], ["-oresult.txt"]])
def test_the_command_for_a_full_audit_runs_as_printed(flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = run_audit("check", *flags, HONEST[0]).out or (tmp_path / "result.txt").read_text()
    again = run_audit(*shlex.split(shown.splitlines()[-1])[1:])
    assert again.code == 3 and "request.md" in again.out


@pytest.mark.parametrize("words", [["check", "-"], ["check", "run.jsonl", "--report=-"]])
def test_the_command_shows_that_it_needs_its_standard_input_again(words):
    with repeating(words):
        assert full_audit_command().endswith("--judge paste < FILE")


def test_a_batch_does_not_point_to_one_log_of_several():
    out = run_audit("batch", SAMPLES / "owner", "--together", "--agent", "Robin").out
    assert "--format markdown shows the evidence" in out and "audit check LOG" not in out
