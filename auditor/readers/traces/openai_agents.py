"""Traces and spans as the OpenAI Agents SDK exports them."""

from collections.abc import Iterator
from typing import Any

from auditor.model.translation import phrase, say
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import dig, fields, first, label, listed, scalars, word
from auditor.readers.log_input import LogInput
from auditor.readers.traces.gathering import read_traces
from auditor.readers.traces.steps import Step, StepKind, own_metadata
from auditor.readers.transcript import Transcript

BOOKKEEPING = ("error", "handoffs", "from_agent", "to_agent", "mcp_data")
_KINDS: dict[str, StepKind] = {"generation": "model", "response": "model", "function": "tool", "agent": "agent"}
_NO_WORDS = phrase("a model call was exported without its reply; have the trace processor save its input and response")


def read(log: LogInput) -> Iterator[Transcript]:
    return read_traces(log, _steps, BOOKKEEPING)


def _steps(record: JsonRecord) -> Iterator[Step]:
    return (_step(value) for value in listed(dig(record.value, "data")) or [record.value] if fields(value))


def _step(value: Any) -> Step:
    span = fields(value)
    if span.get("object") == "trace":
        meta = own_metadata(span.get("metadata")) | scalars({"name": span.get("workflow_name")})
        id = label(span.get("id"))
        return Step(id=id, trace=id, session=label(span.get("group_id")), meta=meta, logged=value)
    data = fields(span.get("span_data"))
    step = Step(
        kind=_KINDS.get(word(data.get("type")), "other"),
        id=label(span.get("id")),
        parent=label(span.get("parent_id")),
        trace=label(span.get("trace_id")),
        name=label(data.get("name")),
        start=span.get("started_at"),
        end=span.get("ended_at"),
        error=label(dig(span, "error", "message")),
        meta=scalars(dict(data), "model"),
        logged=value,
    )
    if step.kind in ("model", "tool"):
        step.input, step.output = data.get("input"), first(data, "output", "response")
    if step.kind == "model" and step.output is None and step.error is None:
        step.fault = JsonRecord(None, fault=say(_NO_WORDS))
    return step
