"""LangSmith runs, as exported or as uploaded in `post` and `patch` halves."""

from collections.abc import Iterator
from typing import Any

from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, dig, fields, first, label, listed, scalars, word
from auditor.readers.log_input import LogInput
from auditor.readers.traces.gathering import read_traces
from auditor.readers.traces.steps import Step, StepKind, own_metadata
from auditor.readers.transcript import Transcript

BOOKKEEPING = ("extra", "serialized", "events", "error", "child_runs", "inputs_preview", "outputs_preview")
_KINDS: dict[str, StepKind] = {"llm": "model", "tool": "tool", "retriever": "tool"}


def read(log: LogInput) -> Iterator[Transcript]:
    return read_traces(log, _steps, BOOKKEEPING)


def _steps(record: JsonRecord) -> Iterator[Step]:
    holder = fields(record.value)
    runs: dict[Any, dict[str, Any]] = {}
    halves = listed(holder.get("post")) + listed(holder.get("patch")) or listed(holder.get("runs")) or [record.value]
    for run in _with_children(halves):
        name = label(first(run, "dotted_order", "id")) or len(runs)
        runs.setdefault(name, {}).update({key: value for key, value in run.items() if value})
    return map(_step, runs.values())


def _with_children(values: list[Any]) -> Iterator[Fields]:
    for run in filter(None, map(fields, values)):
        yield run
        yield from _with_children(listed(run.get("child_runs")))


def _step(run: Fields) -> Step:
    metadata = fields(dig(run, "extra", "metadata"))
    kind, output = _KINDS.get(word(run.get("run_type")), "other"), run.get("outputs")
    if kind == "tool" and fields(output).keys() == {"output"}:
        output = dig(output, "output")
    return Step(
        kind=kind,
        id=label(run.get("id")),
        parent=label(run.get("parent_run_id")),
        trace=label(run.get("trace_id")),
        session=label(first(metadata, "thread_id", "session_id", "conversation_id")),
        name=label(run.get("name")),
        start=run.get("start_time"),
        end=run.get("end_time"),
        input=run.get("inputs"),
        output=output,
        error=label(run.get("error")),
        logged=run,
        meta=own_metadata(metadata)
        | scalars({"model": metadata.get("ls_model_name"), "project": run.get("session_name")}),
    )
