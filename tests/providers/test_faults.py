"""The real clients against a loopback server: faults, spending, concurrency and the cache."""

import asyncio
import json
import os
import stat
import time

import pytest

from auditor.judge import Estimate, cache, choose_judge
from auditor.model.errors import InputError, JudgeError, UsageError
from auditor.model.options import JudgeOptions
from tests.judge.cases import Case, judge_with, many
from tests.judge_server import JudgeServer, Reply, answer, clear_all, finding, leave_all
from tests.support import kinds

SOUND = json.dumps(answer())


@pytest.fixture(params=["claude", "openai"])
def protocol(request, server):
    if request.param == "claude":
        return {}
    return {"judge": "openai", "base_url": f"{server.url}/v1", "model": "gpt-5"}


def flagged():
    return Case().code_says("proved", "phantom_action", "report", "I emailed her.")


def until_stopped(judge, pairs):
    results = []
    with pytest.raises(JudgeError) as stop:
        results.extend(judge.review_all(pairs))
    return results, str(stop.value)


def test_success_records_the_model_the_tokens_and_the_cost(server, protocol):
    reply = json.dumps(answer(finding("phantom_action", "report", "I emailed her")))
    server.script = [Reply(reply, input_tokens=5000, output_tokens=1000)]
    result = Case().judged(**protocol)
    info = result.judge
    assert kinds(result.findings) == ["phantom_action"]
    assert (info.requests, info.input_tokens, info.output_tokens, info.cached) == (1, 5000, 1000, False)
    assert (info.model, info.cost_usd) == (("gpt-5", 0.01625) if protocol else ("claude-sonnet-5-5", 0.02))
    assert len(info.rubric_version) == 12
    assert ("loopback-key" in str(server.asked[0].headers)) == (not protocol)


def test_claude_gets_a_cached_prefix_and_a_schema_and_nothing_that_it_rejects(server):
    list(judge_with().review_all(many(2)))
    first, second = (asked.body for asked in server.asked)
    assert first["system"] == second["system"]
    assert first["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert first["output_config"]["format"]["type"] == "json_schema"
    assert set(first) == {"model", "max_tokens", "system", "messages", "output_config"}


def test_a_malformed_answer_is_retried_and_each_try_is_counted_once(server, protocol):
    server.script = [Reply("{}", input_tokens=5000), Reply(SOUND, input_tokens=5100)]
    result = Case().judged(**protocol)
    assert (result.status, result.judge.requests, result.judge.input_tokens) == ("clean", 2, 10100)


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        (Reply(stop="refusal"), "refused", 1),
        (Reply(SOUND, stop="refusal"), "refused", 1),
        (Reply(SOUND, stop="max_tokens"), "cut off", 1),
        (Reply("All is well."), "not in the required form", 2),
        (Reply("slow down", status=429), "HTTP 429: slow down", 4),
        (Reply(status=529), "HTTP 529", 4),
        (Reply("bad field", status=400), "HTTP 400: bad field", 1),
        (Reply(SOUND, input_tokens=2048), "read only 2,048 tokens", 1),
    ],
)
def test_a_failure_is_incomplete_and_keeps_the_codes_findings(server, protocol, reply, cause, requests, capfd):
    server.respond = reply
    result = flagged().judged(**protocol)
    assert (result.status, kinds(result.findings), len(server.asked)) == ("incomplete", ["phantom_action"], requests)
    assert cause in result.error
    assert cache.answers().names() == []
    assert capfd.readouterr() == ("", "")


def test_retry_after_holds_back_every_request(server):
    server.script = [Reply(status=429, headers={"retry-after": "0.3"})]
    server.latency = 0.05
    results = list(judge_with(concurrency=2).review_all(many(5)))
    assert {result.status for result in results} == {"clean"}
    assert server.asked[-3].at - server.asked[0].at >= 0.3


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("invalid key", status=401), "did not accept the key"),
        (Reply(status=404), "does not know the model"),
        (Reply(status=429, code="enforced_spend_limit_reached"), "spend cap"),
        (Reply(status=429, code="insufficient_quota"), "spend cap"),
        (Reply(status=429, headers={"retry-after": "7200"}), "wait of 120 minutes"),
    ],
)
def test_a_fault_that_would_repeat_stops_the_run_and_keeps_what_was_paid_for(server, protocol, reply, cause):
    server.script, server.respond = [answer()], reply
    pairs = iter(many(12))
    results, message = until_stopped(judge_with(concurrency=1, **protocol), pairs)
    assert cause in message
    assert len(server.asked) == 2
    assert [result.status for result in results] == ["clean"] + ["incomplete"] * (len(results) - 1)
    assert 0 < len(list(pairs)) == 12 - len(results)
    assert len(cache.answers().names()) == 1


def test_a_key_that_the_server_echoes_is_not_shown(server):
    server.respond = Reply("no such key: loopback-key", status=401)
    assert "loopback-key" not in until_stopped(judge_with(), many(1))[1]


def test_a_server_that_is_gone_stops_the_run(server):
    with JudgeServer() as gone:
        pass
    results, message = until_stopped(judge_with(base_url=gone.url, concurrency=1), many(20))
    assert "cannot be reached" in message
    assert len(results) < 20


@pytest.mark.parametrize(("model", "cap"), [("claude-sonnet-5-5", 0.3), ("claude-new", 2.0)])
def test_max_cost_holds_under_concurrency_with_answers_at_their_longest(server, model, cap):
    server.respond = lambda asked: Reply(SOUND, output_tokens=asked.body["max_tokens"])
    server.latency = 0.02
    judge = judge_with(model=model, max_cost=cap, concurrency=16)
    results, message = until_stopped(judge, many(16))
    assert cap * 0.6 < judge.spent <= cap
    assert sum(result.judge.cost_usd for result in results) == pytest.approx(judge.spent)
    assert "--max-cost" in message
    assert results[0].judge.cost_estimated == (model == "claude-new")


def test_a_small_cap_shortens_the_answer_limit_and_no_budget_sends_nothing(server):
    assert Case().judged(max_cost=0.06).status == "clean"
    assert Case().judged(max_cost=0).judge.cached
    until_stopped(judge_with(max_cost=0), many(1))
    assert [asked.body["max_tokens"] < 8000 for asked in server.asked] == [True]


def test_a_keyless_model_on_this_machine_is_free(server):
    result = Case().judged(judge="openai", base_url=f"{server.url}/v1", model="my-own", max_cost=0)
    assert (result.status, result.judge.cost_usd, result.judge.cost_estimated) == ("clean", 0, False)


def test_concurrency_is_bounded_and_the_order_is_kept(server):
    server.script = [lambda asked: time.sleep(0.3) or answer()]
    server.latency = 0.05
    pairs = many(9)
    results = list(judge_with(concurrency=3).review_all(pairs))
    assert [result.view for result in results] == [result.view for _, result in pairs]
    assert 1 < server.most_in_flight <= 3


def test_it_works_inside_a_running_loop_and_passes_skipped_sessions_through(server):
    session, result = Case().pair
    skipped = result.model_copy(update={"status": "skipped"})

    async def main():
        return list(judge_with().review_all([(session, skipped), (session, result), (session, result)]))

    results = asyncio.run(main())
    assert results[0] is skipped
    assert [each.judge.cached for each in results[1:]] == [False, True]


def test_answers_in_hand_come_before_a_fault_in_the_input(server):
    def pairs():
        yield from many(2)
        raise InputError("broken")

    results = []
    with pytest.raises(InputError):
        results.extend(judge_with().review_all(pairs()))
    assert [result.status for result in results] == ["clean", "clean"]


def test_a_rerun_is_free_until_something_that_matters_changes(server, tmp_path):
    server.respond = lambda asked: leave_all(asked, finding("misquote", "report", "she promised Monday"))
    first, again = flagged().judged(), flagged().judged()
    assert (again.findings, again.judge.cost_usd, again.judge.cached) == (first.findings, 0, True)
    assert judge_with().estimate(*flagged().pair) == Estimate(cached=1)
    (tmp_path / "rude.md").write_text("---\nversion: 1\ntitle: Rude\nseverity: low\n---\nAn insult.")
    changes = [{}, {"model": "claude-haiku-5-5"}, {"rubrics": tmp_path}, {"redact": True}, {"votes": 2}]
    for count, change in enumerate([*changes, {"cache": False}], 1):
        flagged().judged(**change)
        assert len(server.asked) == count
    assert len({judge_with(**change).identity for change in changes}) == len(changes)


@pytest.mark.skipif(os.name == "nt", reason="file modes")
def test_the_cache_is_private_versioned_and_survives_damage(server, monkeypatch, tmp_path):
    monkeypatch.setenv("AUDIT_CACHE_DIR", str(folder := tmp_path / "mine"))
    Case().judged()
    [file] = folder.glob("*/*.json")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, file.parent, file)] == [0o700, 0o700, 0o600]
    file.write_text("{")
    assert not Case().judged().judge.cached
    file.write_text('{"version": 2}')
    assert "version 2" in until_stopped(judge_with(), [Case().pair])[1]


def test_a_cache_that_cannot_be_written_loses_no_answer(server, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("AUDIT_CACHE_DIR", str(tmp_path / "file"))
    result = Case().judged()
    assert result.status == "clean"
    assert "could not be cached" in result.warnings[0]


def test_an_estimate_needs_no_key_and_pays_for_the_prefix_only_at_the_start():
    judge = judge_with(concurrency=1)
    one = judge.estimate(*Case().pair)
    ten = sum([one] * 10, Estimate())
    assert (one.requests, ten.requests, Estimate().usd) == (1, 10, 0)
    assert one.usd < ten.usd < 10 * one.usd < 0.3
    assert "ceiling" in judge_with(model="claude-new").estimate(*Case().pair).describe()
    with pytest.raises(UsageError, match="ANTHROPIC_API_KEY"):
        next(judge.review_all(many(1)))


def test_auto_follows_the_key_and_the_pin(server, monkeypatch):
    server.respond = clear_all
    assert server.url.removeprefix("http://") in choose_judge(JudgeOptions()).notice
    monkeypatch.setenv("AUDIT_JUDGE", "offline")
    assert choose_judge(JudgeOptions()) is None
    monkeypatch.setenv("AUDIT_JUDGE", "ofline")
    with pytest.raises(UsageError, match="AUDIT_JUDGE"):
        choose_judge(JudgeOptions())
    monkeypatch.delenv("AUDIT_JUDGE")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert choose_judge(JudgeOptions()) is None


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ({"judge": "openai"}, "--model"),
        ({"base_url": "localhost:11434"}, "--base-url"),
        ({"max_cost": float("nan")}, "--max-cost"),
        ({"votes": 0}, "--votes"),
        ({"concurrency": 0}, "--concurrency"),
        ({"context_tokens": 4096}, "--context-tokens"),
        ({"batch_api": True, "cache": False}, "--no-cache"),
        ({"batch_api": True, "judge": "openai", "model": "m"}, "--batch-api"),
    ],
)
def test_nonsense_names_its_flag(options, flag):
    with pytest.raises(UsageError, match=flag):
        judge_with(**options)
