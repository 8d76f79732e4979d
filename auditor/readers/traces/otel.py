"""OpenTelemetry GenAI and OpenInference spans: OTLP, Tempo and Jaeger exports, and flat lists."""

from collections.abc import Iterator
from typing import Any

from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, decoded, dig, fields, first, label, listed, scalars, word
from auditor.readers.log_input import LogInput
from auditor.readers.traces.gathering import read_traces
from auditor.readers.traces.steps import Step, StepKind, own_metadata
from auditor.readers.transcript import Transcript

BOOKKEEPING = (
    *("operationname", "warnings", "process", "resource", "scope", "links", "status_message", "exception", "error"),
    *("http", "url", "db", "rpc", "net", "network", "code", "otel", "logfire", "invocation_parameters"),
    *("prompt_template", "model_request_parameters", "all_messages"),
)
_CONTAINERS = ("resourcespans", "batches", "scopespans", "instrumentationlibraryspans", "data", "spans")
_LOG_CONTAINERS = ("resourcelogs", "scopelogs", "logrecords")
_KINDS: dict[str, StepKind] = {
    **dict.fromkeys(("execute_tool", "tool", "retriever"), "tool"),
    **dict.fromkeys(("chat", "generate_content", "text_completion", "completion", "llm", "generation"), "model"),
    **dict.fromkeys(("invoke_agent", "agent"), "agent"),
}
_KIND_KEYS = (
    "gen_ai.operation.name",
    "openinference.span.kind",
    "traceloop.span.kind",
    "llm.request.type",
    "langfuse.observation.type",
)
_SESSION_KEYS = ("gen_ai.conversation.id", "session.id", "gcp.vertex.agent.session_id", "langfuse.session.id")
_MODEL_KEYS = ("gen_ai.response.model", "gen_ai.request.model", "llm.model_name", "langfuse.observation.model.name")
# Where a span may keep its messages, the most exact first. Each is a whole value or the stem of numbered keys.
_INPUTS = ("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt", "ai.prompt.messages")
_OUTPUTS = ("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion", "ai.response.text")
_RAW_INPUTS = ("gcp.vertex.agent.llm_request", "input.value", "langfuse.observation.input")
_RAW_OUTPUTS = ("gcp.vertex.agent.llm_response", "output.value", "langfuse.observation.output")
_TOOL_INPUTS = ("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "input.value", "tool_arguments")
_TOOL_OUTPUTS = ("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "output.value", "tool_response")
_LONGEST_KEY = 12


def read(log: LogInput) -> Iterator[Transcript]:
    return read_traces(log, _steps, BOOKKEEPING)


def _steps(record: JsonRecord) -> Iterator[Step]:
    if "resourcelogs" in fields(record.value):
        return _log_steps(record.value)
    return map(_step, _spans(record.value, None))


def _log_steps(value: Any) -> Iterator[Step]:
    """Each GenAI log record is a part of the model call whose span it names. An application's other logs are not."""
    records = [value]
    for key in _LOG_CONTAINERS:
        records = [member for holder in records for member in listed(dig(holder, key))]
    for entry in map(fields, records):
        attributes, body = _attributes(entry), decoded(_plain(entry.get("body")))
        name = word(entry.get("eventname") or attributes.get("event.name"))
        if name.startswith("gen_ai.") and not name.startswith("gen_ai.evaluation"):
            event = {"name": name, "attributes": attributes | dict(fields(body))}
            start = first(entry, "timeunixnano", "observedtimeunixnano")
            step = _step({**entry, "attributes": attributes, "body": body, "events": [event], "starttime": start})
            step.kind, step.is_part = "model", True
            yield step


def _spans(value: Any, session: str | None) -> Iterator[Fields]:
    holder = fields(value)
    key = next((key for key in _CONTAINERS if isinstance(holder.get(key), list)), None)
    if key is None:
        if holder:
            yield {"session_id": session, **holder}
        return
    for member in holder[key]:
        yield from _spans(member, label(holder.get("session_id")) or session)


def _step(span: Fields) -> Step:
    attributes = _attributes(span)
    context = fields(span.get("context"))
    parent = next(iter(listed(span.get("references"))), None)
    start, duration = first(span, "starttimeunixnano", "start_time", "starttime"), span.get("duration")
    step = Step(
        kind=_kind(attributes),
        id=label(first(span, "span_id", "spanid", "context.span_id") or context.get("span_id")),
        parent=label(first(span, "parent_span_id", "parentspanid", "parent_id") or dig(parent, "spanid")),
        trace=label(first(span, "trace_id", "traceid", "context.trace_id") or context.get("trace_id")),
        session=label(first(attributes, *_SESSION_KEYS) or span.get("session_id")),
        name=label(first(attributes, "gen_ai.tool.name", "tool.name", "ai.toolcall.name") or span.get("name")),
        start=start,
        end=first(span, "endtimeunixnano", "end_time", "endtime"),
        error=_error(span, attributes),
        meta=_meta(attributes),
        logged=span,
    )
    if isinstance(start, int) and isinstance(duration, int):
        step.end = start + duration
    logged_input, logged_output = _from_events(span, attributes)
    if step.kind == "tool":
        step.call_id = label(first(attributes, "gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolcall.id"))
        step.input = first(attributes, *_TOOL_INPUTS, "ai.toolcall.args", "traceloop.entity.input", *_RAW_INPUTS[2:])
        step.output = first(
            attributes, *_TOOL_OUTPUTS, "ai.toolcall.result", "traceloop.entity.output", *_RAW_OUTPUTS[2:]
        )
        step.input = step.input or dig(next(iter(logged_input), None), "content")
        step.output = dig(next(iter(logged_output), None), "content") if step.output is None else step.output
    else:
        step.system = attributes.get("gen_ai.system_instructions")
        step.input = _messages(attributes, _INPUTS) or logged_input or first(attributes, *_RAW_INPUTS)
        step.output = _messages(attributes, _OUTPUTS) or logged_output or first(attributes, *_RAW_OUTPUTS)
    return step


def _attributes(span: Fields) -> dict[str, Any]:
    """One flat map with dotted keys, from a map, a nested map, typed pairs or a table's columns."""
    raw = first(span, "attributes", "tags", "fields")
    if isinstance(raw, list):
        return {word(dig(pair, "key")): _plain(dig(pair, "value")) for pair in raw}
    columns = {key.removeprefix("attributes."): item for key, item in span.items() if key.startswith("attributes.")}
    return dict(_flat(fields(raw), "")) | columns


def _flat(values: Fields, prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        yield prefix + key, value
        if isinstance(value, dict) and prefix.count(".") < 2:
            yield from _flat(fields(value), f"{prefix}{key}.")


def _plain(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    if not isinstance(value, dict):
        return value
    kind, inner = next(iter(fields(value).items()), ("", None))
    if kind == "arrayvalue":
        return [_plain(item) for item in listed(dig(inner, "values"))]
    if kind == "kvlistvalue":
        return {str(dig(pair, "key")): _plain(dig(pair, "value")) for pair in listed(dig(inner, "values"))}
    return inner


def _kind(attributes: Fields) -> StepKind:
    named = (_KINDS.get(word(attributes.get(key))) for key in _KIND_KEYS)
    if kind := next(filter(None, named), None):
        return kind
    if "openinference.span.kind" in attributes:  # a chain has messages too, and only hands them on
        return "other"
    if "ai.toolcall.name" in attributes or "gen_ai.tool.name" in attributes:
        return "tool"
    return "model" if _messages(attributes, (*_INPUTS, _RAW_INPUTS[0])) else "other"


def _messages(attributes: Fields, stems: tuple[str, ...]) -> Any:
    for stem in stems:
        found = attributes.get(stem) or _nested(attributes, f"{stem}.")
        if found:
            return _without_wrappers(found)
    return None


def _nested(attributes: Fields, stem: str) -> Any:
    """`stem.0.tool_calls.1.name` and its like, as lists and objects."""
    root: dict[str, Any] = {}
    for key, value in attributes.items():
        if key.startswith(stem):
            *path, leaf = key.removeprefix(stem).split(".", _LONGEST_KEY)
            node = root
            for part in path:
                if not isinstance(node.get(part), dict):
                    node[part] = {}
                node = node[part]
            node[leaf] = value
    return _lists(root)


def _lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if all(key.isdecimal() for key in node):
        return [_lists(node[key]) for key in sorted(node, key=lambda key: (len(key), key))]
    return {key: _lists(item) for key, item in node.items()}


def _without_wrappers(value: Any) -> Any:
    """OpenInference puts each message under `message`, and each part under `message_content`."""
    if not isinstance(value, list):
        return value
    messages = [
        _nested(item, "message.") or item.get("message") or item
        if isinstance(item, dict) and "role" not in item
        else item
        for item in value
    ]
    return [
        {**item, "contents": [dig(part, "message_content") or part for part in item["contents"]]}
        if isinstance(item, dict) and listed(item.get("contents"))
        else item
        for item in messages
    ]


def _from_events(span: Fields, attributes: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    """Before version 1.37 of the conventions each message was a span event; later, one event may hold them all."""
    inputs, outputs = [], []
    for event in map(fields, listed(first(span, "events", "span_events", "logs"))):
        values = _attributes(event)
        name = word(first(event, "name", "event_name") or values.get("event"))
        body = fields(decoded(values.get("gen_ai.event.content"))) or values
        if name == "gen_ai.choice":
            message = decoded(body.get("message"))
            outputs.append({"role": "assistant", **(message if isinstance(message, dict) else {"content": message})})
        elif name.startswith("gen_ai.") and name.endswith(".message"):
            inputs.append({**body, "role": name.split(".")[1], "content": _blocks(body.get("content"))})
        elif name.startswith("gen_ai."):
            attributes |= values
    return inputs, outputs


def _blocks(content: Any) -> Any:
    return data if isinstance(data := decoded(content), list) else content


def _error(span: Fields, attributes: Fields) -> str | None:
    status = fields(span.get("status"))
    code = first(status, "code", "status_code") or span.get("status_code") or attributes.get("otel.status_code")
    if word(attributes.get("langfuse.observation.level")) == "error":
        return label(attributes.get("langfuse.observation.status_message")) or ""
    if code == 2 or word(code).endswith("error") or attributes.get("error") is True or attributes.get("error.type"):
        reason = first(status, "message", "description") or first(attributes, "otel.status_description", "error.type")
        return label(reason or span.get("status_message")) or ""
    return None


def _meta(attributes: Fields) -> dict[str, Any]:
    own = decoded(attributes.get("metadata"))
    known = {"model": first(attributes, *_MODEL_KEYS), "agent_name": attributes.get("gen_ai.agent.name")}
    return own_metadata(own) | scalars(known)
