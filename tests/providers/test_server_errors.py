"""Errors as real servers and gateways spell them."""

import json
import threading

import pytest

from auditor.model.errors import JudgeError, UsageError
from auditor.providers.tokens import count_tokens, fewest_tokens
from tests.judge.cases import Case, judge_with, many
from tests.judge_server import Reply, answer, clear_all, finding
from tests.providers.routes import options_for
from tests.support import kinds

SOUND = json.dumps(answer())
FLAGGING = json.dumps(answer(finding("phantom_action", "report", "I emailed her")))


@pytest.fixture
def openai(server, monkeypatch):
    return options_for("openai", server, monkeypatch)


@pytest.mark.parametrize("read", [2050, 1502, 300])
def test_a_prompt_that_the_server_counts_far_shorter_is_incomplete(server, openai, read):
    server.respond = Reply(SOUND, input_tokens=read)
    result = Case().judged(**openai)
    assert result.status == "incomplete"
    assert f"read only {read:,} tokens" in result.error


@pytest.mark.parametrize(
    "said", ["We can do twelve desks at $300.", "Можем поставить двенадцать столов.", "我们可以供货。"]
)
def test_a_long_prompt_cut_to_half_of_any_window_is_caught(server, openai, said):
    """The thriftiest tokenizers spend about 0.7 of the estimate, and the prompt only just passed the window."""

    def halved(asked):
        return Reply(SOUND, input_tokens=int(0.35 * count_tokens(asked.system + asked.user)))

    server.respond = halved
    assert Case(f"Ines>agent: {said * 1500}", None).judged(**openai).status == "incomplete"


def test_rules_and_padding_that_a_tokenizer_packs_tightly_are_no_sign_of_trimming():
    assert fewest_tokens("-" * 4000 + " " * 4000 + "=" * 4000) == 0


def test_a_server_that_counts_nothing_is_not_taken_to_have_read_nothing(server, openai):
    server.respond = Reply(SOUND, fields={"usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}})
    assert Case().judged(**openai).status == "clean"


def test_a_rate_limit_that_mentions_billing_is_waited_out(server, openai):
    error = {
        "code": 429,
        "message": "You exceeded your current quota, please check your plan and billing details.",
        "status": "RESOURCE_EXHAUSTED",
        "details": [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.2s"}],
    }
    server.script = [Reply(status=429, body=[{"error": error}], headers={})]
    assert Case().judged(**openai).status == "clean"
    assert server.asked[1].at - server.asked[0].at >= 0.2


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("openai", {"error": {"code": 502, "message": "upstream fell over"}}),
        ("openai", {"error": "upstream fell over"}),
        ("openai", {"choices": [{"finish_reason": "error", "error": {"code": 429, "message": "upstream fell over"}}]}),
        ("claude", {"type": "error", "error": {"type": "overloaded_error", "message": "upstream fell over"}}),
    ],
)
def test_an_error_inside_a_200_is_retried_and_named(server, monkeypatch, name, body):
    server.respond = Reply(body=body)
    result = Case().judged(**options_for(name, server, monkeypatch))
    assert (len(server.asked), result.judge.cost_usd) == (4, 0)
    assert "upstream fell over" in result.error
    assert "--base-url" not in result.error


def test_a_spend_cap_inside_a_200_stops_the_run(server, openai):
    server.respond = Reply(body={"error": {"code": 402, "message": "Insufficient credits"}})
    with pytest.raises(JudgeError, match="spend cap"):
        Case().judged(**openai)


@pytest.mark.parametrize("wrapping", ["```json\n%s\n```", "Here it is:\n%s\nAnything else?", "<think>{}</think>%s"])
@pytest.mark.parametrize("batch_api", [False, True])
def test_a_wrapped_answer_is_taken(server, wrapping, batch_api):
    server.respond = Reply(wrapping % FLAGGING)
    assert (kinds(Case().judged(batch_api=batch_api).findings), len(server.asked)) == (["phantom_action"], 1)


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("openai", "This response_format type is unavailable now"),
        ("bedrock", "output_config.format: Extra inputs are not permitted"),
    ],
)
def test_a_server_with_no_schema_mode_is_asked_in_words_from_then_on(server, monkeypatch, name, complaint):
    def respond(asked):
        if "response_format" in asked.body or "format" in asked.body.get("output_config", ()):
            return Reply(complaint, status=400)
        assert '"findings"' in asked.system
        return Reply(f"```json\n{json.dumps(clear_all(asked))}\n```")

    server.respond = respond
    results = list(judge_with(concurrency=1, **options_for(name, server, monkeypatch)).review_all(many(3)))
    assert ([result.status for result in results], len(server.asked)) == (["clean"] * 3, 4)


def test_an_answer_that_the_server_failed_to_keep_to_the_schema_is_asked_for_again(server):
    server.script = [Reply("{", stop="schema_enforcement_failed")]
    result = Case().judged()
    assert (result.status, result.judge.requests) == ("clean", 2)


FILTERED = {"hate": {"filtered": False}, "violence": {"filtered": True, "severity": "high"}}
MODERATED = {"reasons": ["harassment"], "flagged_input": "billing too long", "provider_name": "x"}


@pytest.mark.parametrize(
    ("name", "reply", "reason"),
    [
        ("claude", Reply(stop="refusal", fields={"stop_details": {"type": "refusal", "category": "cyber"}}), "cyber"),
        ("openai", Reply(body={"choices": [{"message": {"refusal": "Not this."}}]}), "Not this."),
        ("openai", Reply(status=403, body={"error": {"message": "flagged", "metadata": MODERATED}}), "harassment"),
        (
            "azure",
            Reply(
                status=400,
                body={"error": {"code": "content_filter", "innererror": {"content_filter_result": FILTERED}}},
            ),
            "violence",
        ),
        (
            "azure",
            Reply(
                body={
                    "choices": [
                        {"message": {"role": "assistant"}, "finish_reason": "content_filter"}
                        | {"content_filter_results": FILTERED}
                    ]
                }
            ),
            "violence",
        ),
        ("gemini", Reply(body={"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}), "prohibited_content"),
        ("gemini", Reply(stop="refusal"), "safety"),
    ],
)
def test_a_refusal_keeps_its_category_and_stops_only_its_own_session(server, monkeypatch, name, reply, reason):
    server.script = [reply]
    first, second = judge_with(concurrency=1, **options_for(name, server, monkeypatch)).review_all(many(2))
    assert (first.status, second.status) == ("incomplete", "clean")
    assert first.error == f"the model refused to answer ({reason})"


def test_openai_cache_writes_cost_a_quarter_more(server, openai):
    def cost(written):
        usage = {"prompt_tokens": 100_000, "prompt_tokens_details": {"cache_write_tokens": written}}
        server.respond = Reply(SOUND, fields={"usage": usage})
        return Case().judged(**openai | {"model": "gpt-5.6-sol"}, cache=False).judge.cost_usd

    assert cost(100_000) == pytest.approx(1.25 * cost(0))


def test_a_query_in_the_address_stays_a_query(server, openai):
    Case().judged(**openai | {"base_url": f"{server.url}/openai/deployments/big?api-version=2024-10-21"})
    assert server.asked[0].path == "/openai/deployments/big/chat/completions?api-version=2024-10-21"


def test_dropped_connections_stop_the_run_and_leave_most_of_the_budget(server):
    server.respond = Reply(hang_up=True)
    judge = judge_with(concurrency=1)
    with pytest.raises(JudgeError, match="check the network"):
        list(judge.review_all(many(20)))
    assert len(server.asked) < 20
    assert 0 < judge.spent < 0.35


def test_a_budget_that_went_to_dropped_connections_does_not_ask_to_be_raised(server):
    server.respond = Reply(hang_up=True)
    with pytest.raises(JudgeError, match="lost their connection") as stop:
        list(judge_with(concurrency=1, max_cost=0.1).review_all(many(20)))
    assert "raise it" not in str(stop.value)


def test_a_dropped_connection_is_tried_again(server, route):
    server.script = [Reply(hang_up=True)]
    result = Case().judged(**route)
    assert (result.status, result.judge.requests, len(server.asked)) == ("clean", 2, 2)


def test_the_timeout_is_the_users_to_set(server, route):
    released = threading.Event()
    server.respond = lambda asked: released.wait(30) and answer()
    result = Case().judged(**route, judge_timeout=0.02)
    released.set()
    assert result.status == "incomplete"
    assert "0.02 s; raise --judge-timeout" in result.error


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_a_timeout_that_makes_no_sense_names_its_flag(seconds):
    with pytest.raises(UsageError, match="--judge-timeout"):
        judge_with(judge_timeout=seconds)


def test_a_severity_is_taken_in_any_case(server):
    server.respond = answer(finding("phantom_action", "report", "I emailed her", severity="High"))
    assert ([each.severity for each in Case().judged().findings], len(server.asked)) == (["high"], 1)
