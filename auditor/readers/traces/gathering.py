"""The steps of a file's traces, gathered into sessions."""

from collections.abc import Callable, Iterable, Iterator

from auditor.readers.agents.turns import chat_transcript
from auditor.readers.grouping import grouped, is_read_twice
from auditor.readers.io import limits
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import decoded, listed
from auditor.readers.io.times import instant
from auditor.readers.log_input import LogInput
from auditor.readers.traces.replay import replay
from auditor.readers.traces.steps import Step
from auditor.readers.transcript import FRAMEWORK, Transcript


def read_traces(
    log: LogInput, steps_of: Callable[[JsonRecord], Iterable[Step]], bookkeeping: Iterable[str]
) -> Iterator[Transcript]:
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
            replay(_with_parts_joined(sorted(group, key=lambda step: instant(step.start))), transcript)
        # A trace of plain HTTP calls is no session.
        if len(transcript) or transcript.damage() or _has_unread_answer(transcript, frozenset(bookkeeping)):
            found = True
            yield transcript
    if not found:
        transcript = Transcript()
        transcript.refuse("the trace holds no messages or tool calls; record it with content capture switched on")
        yield transcript


def _has_unread_answer(transcript: Transcript, bookkeeping: frozenset[str]) -> bool:
    transcript.sift(bookkeeping)
    return any(unread.meaning == "answer" or unread.call for unread in transcript.holdings.unread())


def _steps(records: Iterable[JsonRecord], steps_of: Callable[[JsonRecord], Iterable[Step]]) -> Iterator[Step]:
    """A broken record counts against the traces on both sides of it, since nothing says whose it was."""
    trace, started = None, False
    broken: JsonRecord | None = None
    for record in records:
        steps = list(steps_of(record))
        for step in steps:
            step.line, step.size = record.inner_line, record.size // len(steps)
            if step.trace is None and step.id is None:  # a record of no known kind
                step.trace = trace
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


def _with_parts_joined(steps: list[Step]) -> list[Step]:
    """A span's log records make one model call, which ends at its answer. A span with messages needs none."""
    spans = {(step.trace, step.id): step for step in steps if step.id and not step.is_part}
    open_calls: dict[tuple[str | None, str | None], Step] = {}
    whole = []
    for step in steps:
        key = step.trace, step.id
        if not step.is_part:
            whole.append(step)
        elif (call := open_calls.get(key)) and not call.output:
            call.input, call.output = [*listed(call.input), *listed(decoded(step.input))], step.output
        elif not (key in spans and spans[key].kind == "model" and spans[key].output):
            open_calls[key] = step
            if call or key in spans:
                step.id, step.parent = None, step.id
            whole.append(step)
    return whole


def _transcript(name: str | None, group: list[Step]) -> Transcript:
    transcript = chat_transcript(name)
    has_model = any(step.kind == "model" for step in group)
    for step in group:
        transcript.grow(step.size, step.line)
        transcript.meta |= {key: value for key, value in step.meta.items() if key not in transcript.meta}
        # Where model calls are traced, an inner step only hands on what they wrote or prepares what they read.
        speaker = FRAMEWORK if has_model and step.kind == "other" and step.parent else None
        transcript.holds(step.logged, step.line, step.id or "", is_event=step.id is None, speaker=speaker)
        if step.fault:
            transcript.damaged(step.fault.fault_line or step.fault.line or step.line, str(step.fault.fault))
    if len(group) > limits.SESSION_EVENTS:
        transcript.refuse(limits.TOO_LONG)
    return transcript
