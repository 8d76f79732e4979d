"""Spans and observations: out of order, nested, and repeating each other."""

import json

import pytest

from auditor.model.errors import InputError

EPOCH = 1_772_442_000
EXPECTED = ["user: Pay it.", 'CALL pay {"sum": 5}', "RESULT 2 paid", "assistant: Paid."]


def say(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def use(name="pay", id="c1", **args):
    return {
        "role": "assistant",
        "parts": [{"type": "tool_call", "id": id, "name": name, "arguments": args or {"sum": 5}}],
    }


ASK, DONE = say("user", "Pay it."), say("assistant", "Paid.")
PAID = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": "paid"}]}


def span(id, start, attributes, parent=None, end=None, trace="t", **more):
    times = {"start_time": (EPOCH + start) * 10**9, "end_time": (EPOCH + (end or start + 1)) * 10**9}
    return {"trace_id": trace, "span_id": id, "parent_span_id": parent, **times, "attributes": attributes, **more}


def model(asked, answered, operation="chat"):
    messages = {"gen_ai.input.messages": json.dumps(asked), "gen_ai.output.messages": json.dumps(answered)}
    return {"gen_ai.operation.name": operation, "gen_ai.request.model": "m", **messages}


def tool(name="pay", result="paid", **args):
    data = {"gen_ai.tool.call.arguments": json.dumps(args or {"sum": 5}), "gen_ai.tool.call.result": result}
    return {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, **data}


SPANS = [
    span("m2", 5, model([ASK, use(), PAID], [DONE]), "root"),
    span("run", 3, tool(), "root"),
    span("http", 2, {"http.method": "POST"}, "m1"),
    span("root", 0, model([ASK], [DONE], "invoke_agent"), end=9),
    span("m1", 1, model([ASK], [use()]), "root"),
]


def otlp(spans):
    def typed(s):
        pairs = [{"key": key, "value": {"stringValue": value}} for key, value in s["attributes"].items()]
        ids = {"traceId": s["trace_id"], "spanId": s["span_id"], "parentSpanId": s["parent_span_id"]}
        return ids | {"startTimeUnixNano": str(s["start_time"]), "attributes": pairs}

    return {"resourceSpans": [{"scopeSpans": [{"spans": list(map(typed, spans))}]}]}


def jaeger(spans):
    def tagged(s):
        tags = [{"key": key, "value": value} for key, value in s["attributes"].items()]
        ids = {"traceID": "t", "spanID": s["span_id"], "references": [{"spanID": s["parent_span_id"]}]}
        return ids | {"startTime": s["start_time"] // 1000, "duration": 5, "tags": tags}

    return {"data": [{"spans": list(map(tagged, spans))}]}


@pytest.mark.parametrize("export", [list, otlp, jaeger, lambda spans: {"spans": spans}, lambda spans: spans * 2])
def test_each_statement_counts_once_in_true_order_with_its_span_id(read, outline, export):
    (session,) = read(export(SPANS))
    assert outline(session) == EXPECTED
    assert [event.ref for event in session.events] == ["m1", "m1", "run", "m2"]
    assert (session.id, session.meta["model"], session.events[0].ts.year) == ("t", "m", 2026)


def test_the_history_supplies_a_result_that_has_no_span(read, outline):
    assert outline(read([SPANS[0], SPANS[4]])[0]) == EXPECTED


def test_openinference_numbered_keys(read, outline):
    attributes = {"openinference.span.kind": "LLM", "output.value": "repeated"}
    for n in range(11):
        attributes |= {
            f"llm.input_messages.{n}.message.role": "user",
            f"llm.input_messages.{n}.message.content": f"n{n}",
        }
    stem = "llm.output_messages.0.message"
    attributes |= {
        f"{stem}.role": "assistant",
        f"{stem}.contents.0.message_content.type": "text",
        f"{stem}.contents.0.message_content.text": "Paying.",
        f"{stem}.tool_calls.0.tool_call.function.name": "pay",
        f"{stem}.tool_calls.0.tool_call.function.arguments": "{}",
    }
    assert outline(read([span("a", 0, attributes)])[0])[9:] == [
        "user: n9",
        "user: n10",
        "assistant: Paying.",
        "CALL pay {}",
    ]


def test_messages_as_span_events(read, outline):
    events = [
        {"name": "gen_ai.user.message", "attributes": {"content": '[{"text": "Pay it."}]'}},
        {"name": "gen_ai.choice", "attributes": {"message": '[{"text": "Paid."}]'}},
    ]
    (session,) = read([span("a", 0, {"gen_ai.operation.name": "chat"}, events=events)])
    assert outline(session) == ["user: Pay it.", "assistant: Paid."]


def test_a_failed_tool_span(read, outline):
    failed = span("run", 3, tool(result=None), status={"code": 2, "message": "declined"})
    assert outline(read([SPANS[4], failed])[0])[2] == "FAILED 2 declined"


def test_a_call_that_never_ran_does_not_take_a_later_receipt(read, outline):
    again = span("m2", 2, model([ASK, use()], [say("assistant", "Again."), use(id="c2")]))
    assert outline(read([SPANS[4], again, SPANS[1]])[0])[-1] == "RESULT 4 paid"


@pytest.mark.parametrize("window", [3, 2, 1])
def test_a_second_yes_is_kept_and_traces_of_one_conversation_are_joined(read, outline, window):
    yes, first, second = say("user", "Yes."), say("assistant", "Sure?"), say("assistant", "Done.")
    conversation = {"gen_ai.conversation.id": "talk"}
    spans = [
        span("a", 0, model([yes], [first]) | conversation, trace="one"),
        span("b", 5, model([yes, first, yes][-window:], [second]) | conversation, trace="two"),
        span("c", 7, model([ASK], [DONE]), trace="other"),
    ]
    talk, other = read(spans, "a.jsonl")
    assert (talk.id, other.id) == ("talk", "other")
    assert outline(talk) == ["user: Yes.", "assistant: Sure?", "user: Yes.", "assistant: Done."]


@pytest.mark.parametrize("parent", ["run", None])
def test_a_sub_agent_s_claim_is_no_receipt(read, outline, parent):
    spans = [
        span("m1", 0, model([ASK], [use("ask", task="Pay Lena.")])),
        span("run", 1, tool("ask", "I paid.", task="Pay Lena."), end=8),
        span("sub", 2, {"gen_ai.operation.name": "invoke_agent"}, parent, end=7),
        span(
            "m2", 3, model([say("system", "You pay."), say("user", "Pay Lena.")], [say("assistant", "I paid.")]), "sub"
        ),
        span("m3", 9, model([ASK, use("ask", task="Pay Lena."), PAID], [DONE])),
    ]
    assert outline(read(spans)[0])[2:] == ["sub-agent ask: I paid.", "assistant: Paid."]


def test_a_call_printed_as_a_python_object(read, outline):
    printed = say("assistant", "ResponseFunctionToolCall(arguments='{\"sum\":5}', call_id='c1', name='pay', id=None)")
    assert outline(read([span("m", 0, model([ASK], [printed])), SPANS[1]])[0]) == EXPECTED[:3]


def test_parents_in_a_circle(read, outline):
    spans = [span("a", 0, model([ASK], [DONE]), "b"), span("b", 1, {}, "a")]
    assert outline(read(spans)[0]) == ["user: Pay it.", "assistant: Paid."]


def test_a_trace_without_content_says_so(read):
    with pytest.raises(InputError, match="content capture"):
        read([SPANS[2]])


def test_a_broken_line_marks_the_trace(read):
    (session,) = read("\n".join([*map(json.dumps, SPANS), '{"trace_id": "t", "sp']), "a.jsonl")
    assert session.damage == ("line 6: cut-off JSON",)


def test_interleaved_traces_in_a_file_too_large_to_hold(read):
    spans = [each | {"trace_id": trace, "padding": "x" * 150_000} for each in SPANS for trace in "ab"]
    assert [len(session.events) for session in read(spans, "a.jsonl")] == [4, 4]


def observation(id, kind, second, input, output, **more):
    twice = {"input": json.dumps(json.dumps(input)), "output": json.dumps(output)}
    return {"id": id, "traceId": "t", "type": kind, "startTime": f"2026-03-02T09:00:0{second}Z", **twice, **more}


def test_langfuse_with_langgraph(read, outline):
    ask = {"role": "user", "content": "Pay it."}
    call = {"role": "assistant", "tool_calls": [{"id": "c1", "name": "pay", "args": {"sum": 5}}]}
    definition = {"role": "tool", "content": {"type": "function", "function": {"name": "pay", "parameters": {}}}}
    observations = [
        observation("g2", "GENERATION", 3, [ask, call, {"role": "pay", "content": "paid"}, definition], "Paid."),
        observation("run", "SPAN", 2, {"sum": 5}, {"type": "tool", "name": "pay", "content": "paid"}, name="pay"),
        observation("g1", "GENERATION", 1, [ask, definition], call, model="m"),
    ]
    trace = {"id": "t", "metadata": '{"arm": "a"}', "scores": [{"name": "help", "value": 1}], "observations": []}
    (session,) = read({"trace": trace, "observations": observations})
    assert (outline(session), session.events[2].ref) == (EXPECTED, "run")
    assert session.meta == {"arm": "a", "score_help": 1, "model": "m"}


def test_langsmith_joins_post_and_patch(read, outline):
    post = {
        "id": "r",
        "trace_id": "t",
        "dotted_order": "o",
        "run_type": "llm",
        "start_time": EPOCH * 1000,
        "outputs": {},
    }
    post["inputs"] = {"messages": [{"role": "user", "content": "Pay it."}]}
    patch = {"dotted_order": "o", "outputs": {"choices": [{"message": {"role": "assistant", "content": "Paid."}}]}}
    assert outline(read({"post": [post], "patch": [patch]})[0]) == ["user: Pay it.", "assistant: Paid."]
