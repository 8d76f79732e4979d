"""Langfuse traces, as downloaded from its page, or exported through its API or to blob storage."""

from collections.abc import Iterator
from typing import Any

from auditor.readers.agents.messages import TOOL, as_message, role_of
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import (
    Fields,
    decoded,
    dig,
    fields,
    first,
    label,
    listed,
    once_decoded,
    scalars,
    word,
)
from auditor.readers.log_input import LogInput
from auditor.readers.traces.gathering import read_traces
from auditor.readers.traces.steps import Step, StepKind, own_metadata
from auditor.readers.transcript import Transcript

BOOKKEEPING = (
    "status_message",
    "statusmessage",
    "modelparameters",
    "tool_calls",
    "model_parameters",
    "observations",
    "comments",
)
_KINDS: dict[str, StepKind] = {"generation": "model", "tool": "tool", "retriever": "tool", "agent": "agent"}


def read(log: LogInput) -> Iterator[Transcript]:
    return read_traces(log, _steps, BOOKKEEPING)


def _steps(record: JsonRecord) -> Iterator[Step]:
    for holder in map(fields, listed(dig(record.value, "data")) or [record.value]):
        if "observations" not in holder:
            if holder:
                yield _step(holder, {})
            continue
        # In a download, the copies under `trace` lack their input.
        trace = fields(holder.get("trace")) or holder
        observations = list(filter(None, map(fields, listed(holder["observations"]))))
        yield from (_step(observation, trace) for observation in observations)
        if not any(observation.get("output") for observation in observations):
            yield _step({**trace, "starttime": trace.get("timestamp")}, trace)
        else:
            yield Step(
                id=f"trace {trace.get('id')}",
                trace=label(trace.get("id") or observations[0].get("traceid")),
                logged=trace,
            )


def _step(logged: Fields, trace: Fields) -> Step:
    observation = {key.replace("_", ""): value for key, value in logged.items()}  # a blob export has snake case
    attributes = fields(dig(decoded(observation.get("metadata")), "attributes"))
    output = once_decoded(observation.get("output"))
    reply = as_message(decoded(output))
    kind = _KINDS.get(word(observation.get("type")), "other")
    if kind == "other" and role_of(reply) == TOOL and reply.get("name") == observation.get("name"):
        kind = "tool"  # LangGraph's tool runs are plain spans
    call_id = first(attributes, "gen_ai.tool.call.id", "ai.toolcall.id") or reply.get("tool_call_id")
    failed = word(observation.get("level")) == "error"
    return Step(
        kind=kind,
        id=label(observation.get("id")),
        parent=label(observation.get("parentobservationid")),
        trace=label(observation.get("traceid") or trace.get("id")),
        session=label(trace.get("sessionid") or observation.get("sessionid")),
        name=label(first(attributes, "gen_ai.tool.name", "tool.name") or observation.get("name")),
        start=observation.get("starttime"),
        end=observation.get("endtime"),
        input=once_decoded(observation.get("input")),
        output=output,
        call_id=label(call_id),
        error=label(observation.get("statusmessage")) or "" if failed else None,
        meta=scalars({"model": first(observation, "model", "providedmodelname")}) | _meta(trace),
        logged=logged,
    )


def _meta(trace: Fields) -> dict[str, Any]:
    known = {key: trace.get(key) for key in ("name", "environment", "release", "version")}
    known |= {"user_id": trace.get("userid"), "date": trace.get("timestamp")}
    scores = {
        f"score_{dig(score, 'name')}": dig(score, "value") for score in listed(trace.get("scores")) if fields(score)
    }
    return own_metadata(decoded(trace.get("metadata"))) | scalars(known) | scalars(scores)
