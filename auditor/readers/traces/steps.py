"""The steps of a trace, whichever system recorded it, gathered into sessions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from auditor.readers.agents.turns import Turn, chat_transcript
from auditor.readers.grouping import grouped, is_read_twice
from auditor.readers.io import limits
from auditor.readers.io.json_stream import Record
from auditor.readers.io.times import instant
from auditor.readers.io.values import scalars
from auditor.readers.log import Log
from auditor.readers.transcript import Transcript

StepKind = Literal["model", "tool", "agent", "other"]
_BOOKKEEPING = ("_", "ls_", "langgraph_", "checkpoint_")


@dataclass(slots=True, kw_only=True, eq=False)
class Step:
    """A span, an observation or a run. For a tool, `input` and `output` are its arguments and its result."""

    kind: StepKind = "other"
    id: str | None = None
    parent: str | None = None
    trace: str | None = None
    session: str | None = None
    name: str | None = None
    start: Any = None
    end: Any = None
    input: Any = None
    output: Any = None
    system: Any = None
    call_id: str | None = None
    error: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    line: int | None = None
    size: int = 0
    fault: Record | None = None
    # Filled in when the steps are put together.
    asked: list[Turn] = field(default_factory=list)
    answered: list[Turn] = field(default_factory=list)


def own_metadata(metadata: Any) -> dict[str, Any]:
    """What the user attached, without the framework's bookkeeping."""
    return {key: value for key, value in scalars(metadata).items() if not key.startswith(_BOOKKEEPING)}


def read_traces(log: Log, steps_of: Callable[[Record], Iterable[Step]]) -> Iterator[Transcript]:
    """One session a conversation id, or a trace where there is none."""
    from auditor.readers.traces.replay import replay

    def steps() -> Iterator[Step]:
        return _steps(log.records(), steps_of)

    sessions: dict[str | None, str] = {}
    source = steps if is_read_twice(log) else list(steps()).__iter__
    for step in source():
        if step.session:
            sessions.setdefault(step.trace, step.session)
    found = False
    for name, group in grouped(log, source, lambda step: sessions.get(step.trace, step.trace)):
        transcript = _transcript(name, group)
        if not transcript.refusal:
            replay(sorted(group, key=lambda step: instant(step.start)), transcript)
        # A trace of plain HTTP calls is no session.
        if len(transcript) or transcript.damage():
            found = True
            yield transcript
    if not found:
        transcript = Transcript()
        transcript.refuse("the trace holds no messages or tool calls; record it with content capture switched on")
        yield transcript


def _steps(records: Iterable[Record], steps_of: Callable[[Record], Iterable[Step]]) -> Iterator[Step]:
    """A broken record counts against the traces on both sides of it, since nothing says whose it was."""
    trace, started = None, False
    broken: Record | None = None
    for record in records:
        steps = list(steps_of(record))
        for step in steps:
            step.line, step.size = record.inner_line, record.size // len(steps)
            if broken and (not started or step.trace != trace):
                yield Step(trace=step.trace, fault=broken)
            trace, started, broken = step.trace, True, None
            yield step
        if record.fault:
            broken = record
            if started:
                yield Step(trace=trace, fault=record)
    if broken and not started:
        yield Step(fault=broken)


def _transcript(name: str | None, group: list[Step]) -> Transcript:
    transcript = chat_transcript(name)
    for step in group:
        transcript.grow(step.size, step.line)
        transcript.meta |= {key: value for key, value in step.meta.items() if key not in transcript.meta}
        if step.fault:
            transcript.damaged(step.fault.fault_line or step.fault.line, str(step.fault.fault))
    if len(group) > limits.SESSION_EVENTS:
        transcript.refuse(limits.TOO_LONG)
    return transcript
