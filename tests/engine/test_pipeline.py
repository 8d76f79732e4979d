import json

import pytest

from auditor import UsageError, audit_session, audit_sessions
from tests.engine.batch.logs import batch, many, session
from tests.judge_server import JudgeServer, Reply, leave_all
from tests.support import run_audit


@pytest.fixture
def server(monkeypatch):
    with JudgeServer(leave_all) as server:
        yield server.use(monkeypatch)


def checked(*arguments):
    run = run_audit("check", *arguments, "--format", "jsonl")
    return run.code, [json.loads(line) for line in run.out.splitlines()]


def test_over_budget_a_collection_is_refused_and_one_log_keeps_what_code_found(server):
    with pytest.raises(UsageError, match="Nothing was sent"):
        list(audit_sessions(session("a", lie=True), max_cost=0.0001))
    one = audit_session(session("a", lie=True), max_cost=0.0001)
    assert (one.status, len(one.findings), server.asked) == ("incomplete", 1, [])


def test_check_and_batch_give_the_same_judged_results(server, tmp_path):
    log = many(tmp_path / "a.jsonl", 3)
    flags = ("--no-cache", "--concurrency", 1, "--severity", "figure_mismatch=low")
    assert checked(log, *flags) == (0, batch(log, *flags).results)


def test_when_the_judge_stops_no_session_of_a_log_is_dropped(server, tmp_path):
    server.respond = Reply(status=401)
    code, results = checked(many(tmp_path / "a.jsonl", 16), "--no-cache", "--concurrency", 1)
    assert (code, [result["status"] for result in results], len(server.asked)) == (3, ["incomplete"] * 16, 1)
    assert results[15]["findings"]
