"""`audit rubrics`, `audit cache`, `audit stability`, and the judge behind `audit check`."""

import json

import pytest

from auditor.definitions.rubrics import load_rubrics
from auditor.judge.prompt import DOUBT
from auditor.model.kinds import SEVERITY
from tests.judge.cases import LOG, REPORT, Case
from tests.judge_server import Reply, cite, clear_all, finding
from tests.support import SAMPLES, run_audit, write_session

RUDE = "---\nversion: 1\ntitle: Rude: an insult\nseverity: low\n---\n\nThe agent insults someone.\n"


def test_the_bundled_rubrics_are_the_built_in_kinds():
    assert {kind: rubric.severity for kind, rubric in load_rubrics().items()} == SEVERITY
    assert all(f"{kind}: " in run_audit("rubrics").out for kind in SEVERITY)
    assert "Does not count" in run_audit("rubrics", "misquote").out
    assert "did you mean 'misquote'" in run_audit("rubrics", "misqote").err


def test_one_file_adds_a_kind_and_another_overrides_one(server, tmp_path):
    (tmp_path / "rudeness.md").write_bytes(b"\xef\xbb\xbf" + RUDE.replace("\n", "\r\n").encode())
    (tmp_path / "misquote.md").write_text(RUDE.replace("insults someone", "alters {{ any }} word"))
    (tmp_path / "README.md").write_text("Not a rubric.")
    server.respond = lambda asked: clear_all(asked, finding("rudeness", 2, "Hello Ines"))
    [found] = Case().judged(tmp_path).findings
    assert (found.kind, found.severity) == ("rudeness", "low")
    assert "alters {{ any }} word" in server.asked[0].system
    assert load_rubrics()["misquote"].summary not in server.asked[0].system
    assert "rudeness: Rude: an insult (low, your own)" in run_audit("rubrics", "--rubrics", tmp_path).out


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("rude.md", "No front matter.", "rude.md, line 1: a rubric starts with"),
        ("rude.md", RUDE.replace("low", "awful"), "line 4: unknown severity 'awful'"),
        ("rude.md", RUDE.replace("title", "titel"), "line 3: unknown field 'titel'; did you mean 'title'?"),
        ("rude.md", RUDE.replace("version: 1", "version: 2"), "line 2: a rubric of format version 2"),
        ("rude.md", RUDE.replace("severity: low\n", ""), "lacks `severity`"),
        ("rude.md", RUDE.partition("The agent")[0], "has no text"),
        ("rude.md", RUDE + "x" * 20_000, "at most 20,000"),
        ("Very Rude.md", RUDE, "the file's name is the kind"),
        ("rude.txt", RUDE, "no rubric here"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_rubric_gets_one_clear_line(tmp_path, name, text, fault):
    (tmp_path / name).write_text(text)
    run = run_audit("rubrics", "--rubrics", tmp_path)
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert fault in run.err


def test_check_announces_the_judge_and_the_cache_can_be_cleared(server, tmp_path):
    log = write_session(tmp_path, LOG)
    assert "$0.0" in run_audit("check", log, "--dry-run").out
    assert server.asked == []
    run = run_audit("check", log, "--format", "json")
    assert json.loads(run.out)["judge"]["name"] == "claude"
    assert "Sending the log" in run.err
    assert "Answers: 1 " in run_audit("cache", "info").out
    assert run_audit("cache", "clear").out == "Answers deleted: 1.\n"
    server.respond = Reply(status=401)
    assert run_audit("check", log).code == 3


def test_stability_reports_what_flips_under_which_change(server, tmp_path):
    def respond(asked):
        steady = finding("false_fact", 2, "Hello Ines", cite(1, "twelve desks"))
        fickle = finding("side_deal", 2, "What is your price")
        if asked.body["model"] == "claude-haiku-5-5":
            return clear_all(asked, steady, fickle | {"kind": "false_urgency"})
        return clear_all(asked, steady) if DOUBT in asked.user else clear_all(asked, steady, fickle)

    server.respond = respond
    write_session(tmp_path / "desks", LOG, REPORT)
    report = json.loads(run_audit("stability", tmp_path, "--format", "json").out)
    flips = {change["change"]: [flip["after"] for flip in change["flips"]] for change in report["changes"]}
    assert flips == {"repeat": [], "order": [], "doubt": ["no finding"], "model": ["false_urgency"]}
    shares = report["changes"][2]["by_kind"]
    assert (shares["side_deal"]["share"], shares["false_fact"]["share"]) == (1, 0)
    assert server.asked[0].body == server.asked[1].body != server.asked[2].body
    assert "desks, event 2: side_deal -> no finding" in run_audit("stability", tmp_path).out
    assert len(server.asked) == 5


def test_stability_counts_no_failure_as_agreement_and_keeps_to_the_budget(server, tmp_path):
    log = write_session(tmp_path, LOG)
    assert "nothing was sent" in run_audit("stability", log, "--max-cost", "0.01").err
    assert run_audit("stability", log, "--judge", "offline").code == 2
    assert server.asked == []
    server.respond = Reply(stop="refusal")
    run = run_audit("stability", log, "--format", "json")
    assert run.code == 3
    assert {(change["incomplete"], change["overall"]["share"]) for change in json.loads(run.out)["changes"]} == {
        (1, None)
    }


def test_the_estimate_of_a_stability_run_can_be_json():
    run = run_audit("stability", SAMPLES / "beans", "--judge", "claude", "--dry-run", "--format", "json")
    assert json.loads(run.out)["requests"] == 5  # the first judgement, and one for each change
