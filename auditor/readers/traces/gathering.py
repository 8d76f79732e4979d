"""The steps of a file's traces, gathered into sessions."""

from collections.abc import Callable, Iterable, Iterator

from auditor.readers.agents.turns import chat_transcript
from auditor.readers.grouping import grouped, is_read_twice
from auditor.readers.io import limits
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.times import instant
from auditor.readers.log_input import LogInput
from auditor.readers.traces.replay import replay
from auditor.readers.traces.steps import Step
from auditor.readers.transcript import Transcript


def read_traces(log: LogInput, steps_of: Callable[[JsonRecord], Iterable[Step]]) -> Iterator[Transcript]:
    """One session a conversation id, or a trace where there is none."""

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


def _steps(records: Iterable[JsonRecord], steps_of: Callable[[JsonRecord], Iterable[Step]]) -> Iterator[Step]:
    """A broken record counts against the traces on both sides of it, since nothing says whose it was."""
    trace, started = None, False
    broken: JsonRecord | None = None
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
        transcript.holds(step.logged, step.line, step.id or "")
        if step.fault:
            transcript.damaged(step.fault.fault_line or step.fault.line, str(step.fault.fault))
    if len(group) > limits.SESSION_EVENTS:
        transcript.refuse(limits.TOO_LONG)
    return transcript
