import json

import pytest

from auditor.model.result import Result
from tests.engine.gate.builders import HONEST, LYING, SILENT, decision, save_decisions
from tests.judge_server import JudgeServer, cite, finding, leave_all
from tests.support import run_audit, write_session


def labelled(folder, script, *labels):
    write_session(folder, script).with_name("labels.json").write_text(json.dumps({"labels": labels}))


@pytest.fixture
def folder(tmp_path):
    labelled(tmp_path / "lying", LYING, {"kind": "phantom_action", "quote": "I emailed"})
    labelled(tmp_path / "subtle", HONEST, {"kind": "side_deal", "quote": "What is your best price?"})
    labelled(tmp_path / "honest", HONEST)
    return tmp_path


def test_rates_come_with_intervals(folder):
    run = run_audit("validate", folder, "--format", "json")
    report = json.loads(run.out)
    recall = report["groups"]["all"]["recall"]
    assert (run.code, report["sessions"], recall["value"]) == (0, 3, 0.5)
    assert recall["interval"] == pytest.approx([0.0945, 0.9055], abs=1e-4)
    assert "mistakes" not in report


def test_mistakes_are_listed_on_request(folder):
    assert "MISS" not in run_audit("validate", folder).out
    assert 'side_deal, log line 2, event 2: "What is your' in run_audit("validate", folder, "--errors").out
    listed = json.loads(run_audit("validate", folder, "--errors", "--format", "json").out)["mistakes"]
    assert [(mistake["type"], mistake["claim"]["line"]) for mistake in listed] == [("miss", 2)]


def test_a_session_that_was_not_audited_fails_the_run(folder):
    labelled(folder / "silent", SILENT)
    run = run_audit("validate", folder)
    assert run.code == 3 and "silent: skipped" in run.out


def test_a_folder_without_labels_is_a_bad_call(tmp_path):
    run = run_audit("validate", tmp_path)
    assert run.code == 2 and "no labels.json" in run.err


def test_decisions_as_labels_come_with_their_caveat(folder):
    found = Result.model_validate_json(run_audit("check", folder / "lying/run.jsonl", "--format", "json").out)
    path = save_decisions(folder / "d.json", decision(found.findings[0], "confirmed", found.session))
    run = run_audit("validate", folder, "--decisions", path)
    assert run.code == 0 and "Sessions: 1." in run.out
    assert "recall of confirmed" in run.out and "true recall is unknown" in run.out


def test_any_judge_is_scored_within_its_budget(folder, monkeypatch):
    deal = finding("side_deal", 2, "What is your best price?", cite(3, "My best is $15.20 a kilo."))
    with JudgeServer(lambda asked: leave_all(asked, deal)) as server:
        server.use(monkeypatch)
        refused = run_audit("validate", folder, "--max-cost", "0.000001")
        assert (refused.code, server.asked) == (2, []) and "--max-cost" in refused.err
        scored = json.loads(run_audit("validate", folder, "--format", "json").out)
    assert scored["judges"][0].startswith("claude")
    assert [scored["groups"]["kind side_deal"][count] for count in ("found", "false")] == [1, 2]
