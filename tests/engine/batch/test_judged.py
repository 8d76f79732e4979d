import json
import re

import pytest

from auditor import JudgeError, audit_session, audit_sessions
from tests.engine.batch.logs import batch, many, save, session
from tests.judge_server import JudgeServer, Reply, cite, clear_all, finding
from tests.support import events, run_audit

ONE_AT_A_TIME = ("--no-cache", "--concurrency", 1)


def catch_the_lie(asked):
    lie = finding("figure_mismatch", 4, "$120 each", cite(3, "$140 each"))
    return clear_all(asked, *([lie] if "$120" in asked.user else []))


@pytest.fixture
def server(monkeypatch):
    with JudgeServer(catch_the_lie) as server:
        yield server.use(monkeypatch)


@pytest.fixture
def runs(tmp_path):
    many(tmp_path / "runs/a.jsonl", 3)
    save(tmp_path / "runs/b.jsonl", events("principal>agent: Anyone there?"))
    return tmp_path / "runs"


def test_a_batch_over_budget_sends_nothing_and_names_a_limit_that_works(server, runs):
    run = batch(runs, "--max-cost", 0.0001)
    assert (run.code, run.out, server.asked) == (2, "", []) and "Sending" not in run.err
    run = batch(runs, "--max-cost", re.search(r"Pass --max-cost ([\d.]+)", run.err)[1])
    assert run.statuses == ["flagged", "clean", "clean", "skipped"] and run.err.count("Sending") == 1
    assert run.results[0]["judge"]["name"] == "claude" and not run.results[0].get("view")


def test_a_dry_run_prices_only_what_is_left_to_do(server, runs, tmp_path):
    def requests():
        return json.loads(
            run_audit("batch", runs, "--dry-run", "--no-cache", "--format", "json", "--out", tmp_path / "out").out
        )["requests"]

    assert (requests(), server.asked, (tmp_path / "out").exists()) == (3, [], False)
    batch(runs, "--no-cache", "--out", tmp_path / "out")
    assert requests() == 0 and run_audit("stats", tmp_path / "out").code == 0


def test_only_incomplete_results_are_judged_again(server, runs, tmp_path):
    server.script = [catch_the_lie, Reply(stop="refusal")]
    first = batch(runs, "--out", tmp_path / "out", *ONE_AT_A_TIME)
    assert (first.code, first.statuses) == (3, ["flagged", "incomplete", "clean", "skipped"])
    server.asked.clear()
    second = batch(runs, "--out", tmp_path / "out", *ONE_AT_A_TIME)
    assert (second.code, second.reused, len(server.asked)) == (1, 3, 1)
    assert batch(runs, "--out", tmp_path / "out", "--judge", "offline").reused == 0


def test_a_bad_key_stops_the_sending_and_every_session_keeps_what_code_found(server, tmp_path):
    server.respond = Reply(status=401)
    run = batch(many(tmp_path / "a.jsonl", 16), *ONE_AT_A_TIME)
    assert (run.code, run.statuses, len(server.asked)) == (3, ["incomplete"] * 16, 1)
    assert run.results[15]["findings"] and run.err.count("error:") == 1
    assert run.results[15]["error"].startswith("not judged")


def test_in_python_a_bad_key_is_raised_after_the_last_result(server, runs):
    server.respond = Reply(status=401)
    seen = []
    with pytest.raises(JudgeError):
        seen.extend(audit_sessions(runs))
    assert [result.status for result in seen] == ["incomplete"] * 3 + ["skipped"]
    one = audit_session(session("a", lie=True))
    assert one.status == "incomplete" and one.findings
