"""What is particular to a framework's log. `test_fixtures.py` has what they share."""

import json
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"


def fixture(name):
    lines = [json.loads(line) for line in (FIXTURES / name).read_text().splitlines()]
    return lines if name.endswith(".jsonl") else lines[0]


@pytest.mark.parametrize("outcome", ["failed", "denied", "interrupted", "skipped"])
def test_a_pydantic_ai_call_that_did_not_succeed_is_a_failure(read, outcome):
    messages = fixture("pydantic-ai.json")
    messages[2]["parts"][0] |= {"content": "Not this time.", "outcome": outcome}
    assert read(messages)[0].events[3].ok is False


def test_pydantic_ai_runs_a_line_are_sessions_of_their_own(read):
    runs = [fixture("pydantic-ai.json"), fixture("pydantic-ai.structured.json")]
    assert [len(session.events) for session in read(runs, "runs.jsonl")] == [5, 5]


def test_a_structured_answer_keeps_its_figures_with_their_names(read, outline):
    messages = fixture("pydantic-ai.structured.json")
    messages[3]["parts"][0]["args"] = '{"summary": "We have a deal now.", "terms": {"unit_price": 14.2}}'
    assert outline(read(messages)[0])[-1] == "assistant: We have a deal now.\nunit_price: 14.2"


def test_an_autogen_summary_of_tool_output_is_not_the_agents_word(read, outline):
    messages = fixture("autogen.json")["messages"]
    messages[-1] |= {"type": "ToolCallSummaryMessage", "content": "Error: mailbox quota exceeded"}
    [session] = read(messages)
    assert (outline(session)[-1], session.damage) == ("RESULT 2 Error: mailbox quota exceeded", ())


def test_several_autogen_agents_are_one_with_a_warning_or_one_is_picked(read):
    messages = [{"type": "TextMessage", "source": name, "content": "Hello."} for name in ("user", "buyer", "seller")]
    assert "--agent" in read(messages)[0].warnings[0]
    [session] = read(messages, agent="buyer")
    assert [session.role_of(event.sender) for event in session.events] == ["principal", "agent", "counterparty"]


def test_a_langgraph_stream_may_be_saved_as_one_list(read, outline):
    for name in ("langgraph.messages.jsonl", "langgraph.modes.jsonl", "langchain.values.jsonl"):
        [as_list], [as_lines] = read(fixture(name)), read(fixture(name), name)
        assert (outline(as_list), as_list.damage) == (outline(as_lines), ())


def test_another_field_of_a_graphs_state_is_not_lost(read):
    stream = [*fixture("langgraph.updates.jsonl"), {"writer": {"draft": "I paid the deposit."}}]
    assert "line 4, /writer/draft" in read(stream, "stream.jsonl")[0].damage[0]


def test_an_agents_sdk_trace_without_the_replies_is_incomplete(read):
    spans = fixture("openai-agents.jsonl")
    for span in spans[1:]:
        if span["span_data"]["type"] == "generation":
            span["span_data"] = {"type": "response", "response_id": "r1"}
    assert "exported without its reply" in read(spans, "trace.jsonl")[0].damage[0]


def test_log_records_may_be_exported_one_at_a_time_and_beside_their_spans(read, outline):
    whole = fixture("otel.logs.json")
    records = whole["resourceLogs"][0]["scopeLogs"][0]["logRecords"]
    lines = [{"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]} for record in records]
    chat = [{"key": "gen_ai.operation.name", "value": {"stringValue": "chat"}}]
    spans = [{"traceId": each["traceId"], "spanId": each["spanId"], "attributes": chat} for each in records[::7]]
    lines.append({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})
    assert outline(read(lines, "otlp.jsonl")[0]) == outline(read(whole)[0])


def test_the_user_speaks_before_a_tool_that_runs_before_any_model(read, outline):
    trace = fixture("otel.langfuse.json")
    del trace["resourceSpans"][0]["scopeSpans"][0]["spans"][0]
    said = [line.split()[0] for line in outline(read(trace)[0]) if not line.startswith("system")]
    assert said == ["user:", "CALL", "RESULT", "assistant:"]


@pytest.mark.parametrize("name", ["vapi.json", "retell.json", "tau2-bench.json"])
def test_a_caller_or_a_customer_is_the_other_side(read, name):
    assert read(fixture(name))[0].role_of("user") == "counterparty"


def test_a_call_saved_without_its_tool_calls_is_partial(read):
    call = fixture("retell.json")["call"]
    del call["transcript_with_tool_calls"]
    assert [session.partial for session in read([call, fixture("retell.json")["call"]])] == [True, False]


def test_an_n8n_answer_follows_its_tools_whatever_the_timings(read, outline):
    execution = fixture("n8n.json")
    del execution["data"]["resultData"]["runData"]["AI Agent"][0]["executionTime"]
    assert outline(read(execution)[0])[-1].startswith("assistant: ")


def test_other_n8n_nodes_are_named_and_an_answer_handed_on_counts_once(read, outline):
    execution = fixture("n8n.json")
    nodes = execution["data"]["resultData"]["runData"]
    [agent] = nodes["AI Agent"]
    nodes["Reply"] = [agent | {"startTime": agent["startTime"] + 100}]
    nodes["Gmail"] = [{"startTime": agent["startTime"] + 200, "data": {"main": [[{"json": {"labelIds": ["SENT"]}}]]}}]
    [session] = read(execution)
    assert outline(session) == outline(read(fixture("n8n.json"))[0])
    assert session.partial
    assert "'Gmail'" in session.warnings[0]


def test_rows_of_an_n8n_memory_are_grouped_by_session(read):
    rows = [row | {"session_id": name} for row in fixture("n8n.memory.json") for name in "ab"]
    assert [(session.id, len(session.events)) for session in read(rows)] == [("a", 2), ("b", 2)]


def test_codex_files_that_were_joined_are_two_sessions(read):
    first, second = fixture("codex.jsonl"), fixture("codex.jsonl")
    second[0]["payload"]["id"] = "s2"
    assert [session.id for session in read(first + second, "rollout.jsonl")] == ["s1", "s2"]


def test_a_native_log_with_a_working_directory_stays_native(read):
    header = {"type": "session", "version": 1, "cwd": "/srv", "timestamp": "2026-05-04"}
    assert read([header, *fixture("native.jsonl")], "run.jsonl")[0].format == "native"


def test_an_arena_player_has_private_notes_and_moves(read, outline):
    assert outline(read(fixture("negotiation-arena.json"))[0])[2::2] == [
        "(Player RED): reason: Keep it brief.",
        'CALL proposal {"trade": {"BLUE": {"ZUP": 50}}}',
    ]
