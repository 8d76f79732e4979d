"""Free-form chat with tools, through each real client."""

import json
from dataclasses import replace

import pytest

from auditor.providers.failures import NoAnswer
from auditor.providers.request import Request, RequestTurn, Tool, ToolAnswer, ToolRequest
from tests.judge_server import Reply
from tests.model_protocols import SIGNATURE
from tests.providers.routes import ask, options_for

TERMS = {"type": "object", "properties": {"price": {"type": "integer", "minimum": 1}}, "required": ["price"]}
PROPOSE = Tool("propose", "Make an offer.", {"type": "object", "properties": {"terms": TERMS}})
WALK_AWAY = Tool("walk_away", "Leave.", {"type": "object", "properties": {}})
OPENING = Request(
    system="Sell a lamp.", turns=(RequestTurn("user", "How much?"),), max_tokens=500, tools=(PROPOSE, WALK_AWAY)
)
OFFER = {"terms": {"price": 70}}


def going_on(turn, *results, text="", **fields):
    return replace(OPENING, turns=(*OPENING.turns, turn, RequestTurn("user", text, tool_results=results)), **fields)


def test_calls_come_back_and_their_results_go_on(server, route):
    server.script = [Reply("Let me see.", calls=[("propose", OFFER), ("walk_away", {})]), Reply("Sold.")]
    reply, _ = ask(route, OPENING)
    first, second = reply.tool_calls
    assert [(call.name, call.arguments) for call in reply.tool_calls] == [("propose", OFFER), ("walk_away", {})]
    assert (reply.text, bool(first.id), first.id != second.id) == ("Let me see.", True, True)
    assert json.dumps(TERMS) in json.dumps(server.asked[0].body["tools"])

    last, _ = ask(route, going_on(reply.turn, ToolAnswer(first, "sent"), ToolAnswer(second, "too late", failed=True)))
    assert (last.text, last.tool_calls) == ("Sold.", ())
    sent = json.dumps(server.asked[1].messages)
    assert sent.index("Let me see.") < sent.index("price") < sent.index('"sent"') < sent.index("too late")
    assert sent.count(first.id) == sent.count(second.id) == 2
    assert (SIGNATURE in sent) == (route["judge"] != "ollama")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "claude",
            [
                {"role": "assistant", "content": [{"type": "tool_use", "id": "c1", "name": "propose", "input": OFFER}]},
                {
                    "role": "user",
                    "content": [
                        {"type": "tool_result", "tool_use_id": "c1", "content": "no", "is_error": True},
                        {"type": "text", "text": "Report."},
                    ],
                },
            ],
        ),
        (
            "openai",
            [
                {
                    "role": "assistant",
                    "content": None,
                    "tool_calls": [
                        {
                            "id": "c1",
                            "type": "function",
                            "function": {"name": "propose", "arguments": json.dumps(OFFER)},
                        }
                    ],
                },
                {"role": "tool", "tool_call_id": "c1", "content": "no"},
                {"role": "user", "content": "Report."},
            ],
        ),
        (
            "gemini",
            [
                {
                    "role": "user",
                    "parts": [
                        {"functionResponse": {"id": "c1", "name": "propose", "response": {"error": "no"}}},
                        {"text": "Report."},
                    ],
                }
            ],
        ),
        (
            "ollama",
            [
                {
                    "role": "assistant",
                    "content": "",
                    "tool_calls": [{"id": "c1", "function": {"name": "propose", "arguments": OFFER}}],
                },
                {"role": "tool", "tool_name": "propose", "tool_call_id": "c1", "content": "no"},
                {"role": "user", "content": "Report."},
            ],
        ),
    ],
)
def test_a_history_written_by_hand_is_spelled_as_the_api_wants(server, monkeypatch, name, expected):
    call, server.respond = ToolRequest("c1", "propose", OFFER), Reply("No deal.")
    request = going_on(RequestTurn("assistant", tool_calls=(call,)), ToolAnswer(call, "no", True), text="Report.")
    ask(options_for(name, server, monkeypatch), request)
    assert server.asked[0].messages[-len(expected) :] == expected


def test_calls_can_be_ruled_out(server, route):
    server.respond = Reply("No deal.")
    ask(route, replace(OPENING, may_call_tools=False))
    body = server.asked[0].body
    assert "none" in json.dumps(body.get("tool_choice") or body.get("toolConfig")).lower() or "tools" not in body


def test_a_turn_in_which_nothing_was_said_is_left_out(server, route):
    server.script = [Reply(""), Reply("Yes?")]
    ask(route, going_on(ask(route, OPENING)[0].turn, text="Hello?"))
    assert server.asked[1].turns == ["How much?", "Hello?"]


@pytest.mark.parametrize("written", ['{"terms": ', "[70]"])
def test_arguments_that_are_no_object_come_as_the_model_wrote_them(server, monkeypatch, written):
    server.respond = Reply(calls=[("propose", written)])
    reply, _ = ask(options_for("openai", server, monkeypatch), OPENING)
    assert reply.tool_calls[0].arguments == written


def test_tools_and_their_results_count_toward_the_budget():
    call = ToolRequest("c1", "propose", OFFER)
    longer = going_on(RequestTurn("assistant", tool_calls=(call,)), ToolAnswer(call, "word " * 1000))
    assert replace(OPENING, tools=()).input_tokens < OPENING.input_tokens < longer.input_tokens - 1000


@pytest.mark.parametrize("reply", [Reply("$7", stop="max_tokens"), Reply(status=400)])
def test_a_failure_does_not_speak_of_a_judge(server, route, reply):
    server.respond = reply
    with pytest.raises(NoAnswer, match="the model's"):
        ask(route, OPENING)
