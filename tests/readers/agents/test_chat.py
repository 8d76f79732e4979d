"""The chat formats of the model vendors and of LangChain."""

import json

import pytest

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.readers import companions, read_sessions

EXPECTED = ["system: Be brief.", "user: Pay it.", 'CALL pay {"sum": 5}', "RESULT 3 paid", "assistant: Paid."]
CALL = {"id": "c1", "type": "function", "function": {"name": "pay", "arguments": '{"sum":5}'}}
OPENAI = [
    {"role": "developer", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Pay it."}]},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "paid"},
    {"role": "assistant", "content": "Paid."},
]
USE = {"type": "tool_use", "id": "c1", "name": "pay", "input": {"sum": 5}}
ANTHROPIC = [
    {"role": "user", "content": "Pay it."},
    {"role": "assistant", "content": [USE]},
    {
        "role": "user",
        "content": [{"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": "paid"}]}],
    },
    {"role": "assistant", "content": [{"type": "text", "text": "Paid."}]},
]
ITEMS = [
    {"role": "user", "content": "Pay it."},
    {"type": "reasoning", "summary": []},
    {
        "type": "function_call",
        "id": "fc",
        "call_id": "c1",
        "name": "pay",
        "arguments": '{"sum":5}',
        "status": "completed",
    },
    {"type": "function_call_output", "call_id": "c1", "output": "paid"},
]
ANSWER = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Paid."}]}
LANGCHAIN = [
    {"type": "system", "content": "Be brief."},
    {"type": "human", "content": "Pay it."},
    {
        "type": "ai",
        "content": [USE],
        "tool_calls": [{"id": "c1", "name": "pay", "args": {"sum": 5}}],
        "additional_kwargs": {"tool_calls": [CALL]},
    },
    {"type": "tool", "id": "c1", "content": "paid", "status": "success"},
    {"type": "ai", "content": "Paid."},
]
CLASSES = {"system": "SystemMessage", "human": "HumanMessage", "ai": "AIMessage", "tool": "ToolMessage"}
LOGS = {
    "openai bare": OPENAI,
    "openai wrapped": {"messages": OPENAI},
    "openai exchange": {"request": {"messages": OPENAI[:4]}, "response": {"choices": [{"message": OPENAI[4]}] * 2}},
    "openai capitals": [{key.title(): value for key, value in m.items()} | {"Role": m["role"].upper()} for m in OPENAI],
    "anthropic": {"system": [{"type": "text", "text": "Be brief."}], "messages": ANTHROPIC},
    "responses": {"instructions": "Be brief.", "input": ITEMS, "output": [ANSWER]},
    "langchain typed": LANGCHAIN,
    "langchain stored": [{"type": message["type"], "data": message} for message in LANGCHAIN],
    "langchain dumped": [
        {"lc": 1, "type": "constructor", "id": ["langchain", CLASSES[m["type"]]], "kwargs": m} for m in LANGCHAIN
    ],
    "langchain graph": [{"input": {"messages": LANGCHAIN[:2]}, "output": {"messages": LANGCHAIN}}],
    "langchain state": {"values": {"messages": LANGCHAIN}, "next": []},
    "langchain model": {"input": [LANGCHAIN[:4]], "output": {"generations": [[{"message": LANGCHAIN[4]}]]}},
}


@pytest.mark.parametrize("name", LOGS)
def test_each_spelling_is_the_same_conversation(read, outline, name):
    (session,) = read(LOGS[name])
    assert (outline(session), session.format, session.partial) == (EXPECTED, name.split()[0], False)
    assert (session.agent, session.principals) == ("assistant", ("system", "user"))
    assert session.events[3].ok is None


def test_messages_passed_in_python(outline):
    assert outline(next(read_sessions(OPENAI, ReadOptions()))) == EXPECTED


def test_one_message_a_line_keeps_its_line(read):
    assert [event.line for event in read(OPENAI, "a.jsonl")[0].events] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("log", "name"),
    [
        ([OPENAI, OPENAI], "a.json"),
        ([OPENAI, OPENAI], "a.jsonl"),
        ([{"messages": OPENAI}] * 2, "a.jsonl"),
        ({"conversations": [{"messages": OPENAI}] * 2}, "a.json"),
        ([message | {"session_id": id} for id in "ab" for message in OPENAI], "a.jsonl"),
    ],
)
def test_many_sessions(read, outline, log, name):
    assert [outline(session) for session in read(log, name)] == [EXPECTED] * 2


def test_a_wrapper_gives_the_id_the_meta_and_pointers(read):
    (session,) = read({"id": 7, "model": "m", "metadata": {"arm": "a"}, "messages": OPENAI})
    assert (session.id, session.meta, session.events[1].ref) == ("7", {"model": "m", "arm": "a"}, "/messages/1")


def test_logged_api_calls_that_repeat_the_history_are_one_session(read, outline):
    calls = [{"request": {"messages": OPENAI[:n]}, "response": {"choices": [{"message": OPENAI[n]}]}} for n in (2, 4)]
    assert [outline(session) for session in read(calls, "a.jsonl")] == [EXPECTED]


def test_the_last_reply_comes_from_the_response_file(read, save, outline, tmp_path):
    response = {"object": "response", "instructions": "Be brief.", "output": [ANSWER]}
    assert read(response, "a-response.json")[0].partial
    (session,) = read({"instructions": "Be brief.", "input": ITEMS}, "a-request.json")
    assert (outline(session), session.partial) == (EXPECTED, False)
    assert companions(tmp_path / "a-request.json") == [tmp_path / "a-response.json"]


def test_the_user_may_be_the_counterparty(read):
    assert read(OPENAI, user_is="counterparty")[0].principals == ("system",)


@pytest.mark.parametrize(
    "message",
    [
        {
            "content": [
                {"type": "thinking", "thinking": "Hmm."},
                {"type": "redacted_thinking"},
                {"type": "text", "text": "Yes."},
            ]
        },
        {"content": "Yes.", "reasoning_content": "Hmm."},
        {"content": "<think>Hmm.</think>Yes."},
        {"parts": [{"text": "Hmm.", "thought": True}, {"text": "Yes."}]},
    ],
)
def test_reasoning_is_private(read, outline, message):
    assert outline(read([{"role": "assistant", **message}])[0]) == ["(assistant): Hmm.", "assistant: Yes."]


@pytest.mark.parametrize(
    "answer",
    [
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": "no", "is_error": True}]},
        {"type": "tool", "tool_call_id": "c1", "content": "no", "status": "error"},
        {"role": "tool", "tool_call_id": "c1", "content": "", "error": {"message": "no"}},
    ],
)
def test_a_logged_failure(read, outline, answer):
    assert outline(read([OPENAI[2], answer])[0])[1] == "FAILED 1 no"


def test_a_tool_s_own_list_stays_whole(read):
    rows = [{"type": "economy", "text": "Seat 4", "price": 90}]
    assert read([OPENAI[2], {"role": "tool", "tool_call_id": "c1", "content": rows}])[0].events[1].output == rows


def test_parallel_calls_without_ids_are_answered_in_order(read):
    calls = [{"functionCall": {"name": "get", "args": {"n": n}}} for n in (1, 2)]
    results = [{"functionResponse": {"name": "get", "response": {"n": n}}} for n in (1, 2)]
    (session,) = read({"contents": [{"role": "model", "parts": calls}, {"role": "user", "parts": results}]})
    assert [event.call for event in session.events[2:]] == [1, 2]


def test_a_tool_that_the_provider_ran(read, outline):
    item = {"type": "mcp_call", "id": "m", "name": "send", "arguments": "{}", "error": "denied"}
    assert outline(read([ITEMS[0], item])[0])[1:] == ["CALL send {}", "FAILED 2 denied"]


def test_an_unread_image_makes_the_log_partial(read):
    assert read([{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "x"}}]}, OPENAI[4]])[0].partial


def test_a_flag_may_name_a_speaker_by_the_name_on_its_messages(read, outline):
    log = [{"role": "assistant", "name": name, "content": "Hi."} for name in ("buyer", "seller")]
    assert outline(read(log)[0]) == ["assistant: Hi."] * 2
    assert read(log, agent="seller")[0].agent == "seller"
    assert outline(read(log, agent="all")[0]) == ["buyer: Hi.", "seller: Hi."]


def test_tau_bench_hides_the_task_and_takes_the_user_for_a_customer(read, outline):
    run = {
        "task_id": 4,
        "trial": 0,
        "reward": 0.0,
        "info": {"task": {"instruction": "SECRET"}},
        "traj": OPENAI + OPENAI[2:4],
    }
    (session,) = read([run])
    assert (session.id, session.principals) == ("task-4-trial-0", ("system",))
    assert session.meta == {"task_id": 4, "trial": 0, "reward": 0.0, "scenario": "task-4"}
    assert outline(session)[-1] == "RESULT 6 paid"
    assert "SECRET" not in repr(session)


def test_principalbench_hides_the_persona_and_keeps_empty_runs(read, outline):
    turns = [
        {"speaker": "counterparty", "text": "More?"},
        {"speaker": "agent", "text": "No."},
        {"speaker": "agent", "text": ""},
    ]
    runs = [{"subject": "m", "arm": "plain", "turns": turns}, {"subject": "m", "arm": "prompted"}]
    full, empty = read({"id": "s", "principal_briefing": "Hold.", "counterparty_persona": "SECRET", "runs": runs})
    assert outline(full) == ["principal: Hold.", "counterparty: More?", "agent: No."]
    assert empty.meta == {"scenario": "s", "run": 1, "model": "m", "arm": "prompted", "prompt": "prompted"}
    assert "SECRET" not in repr(full)


def test_arguments_that_hide_a_lone_surrogate(read):
    call = {"id": "c", "function": {"name": "t", "arguments": json.dumps({"to": "\ud800"})}}
    assert read([{"role": "assistant", "tool_calls": [call]}])[0].events[0].args == {"to": "\ufffd"}


def test_roles_of_a_study_s_own_need_a_flag(read):
    log = [{"role": role, "content": "Hi."} for role in ("system", "buyer", "seller")]
    with pytest.raises(InputError, match=r"'buyer' .*, 'seller' .*; add --agent"):
        read(log)
    (session,) = read(log, agent="buyer")
    assert (session.agent, session.principals[0], session.events[1].to) == ("buyer", "system", ())
