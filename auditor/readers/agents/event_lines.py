"""The loop that harnesses' logs share: a record is an event, and a header starts a session."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from auditor.readers.agents.turns import ChatTurn, ChatWriter, chat_transcript
from auditor.readers.io.json_values import Fields, fields, label, scalars
from auditor.readers.io.source import BAD_BYTES
from auditor.readers.log_input import LogInput
from auditor.readers.transcript import Transcript


class Line(NamedTuple):
    turns: Sequence[ChatTurn] = ()
    session: str | None = None  # the id, on a line that starts one
    meta: dict[str, Any] | None = None
    is_bookkeeping: bool = False


def read_lines(log: LogInput, understand: Callable[[Fields], Line]) -> Iterator[Transcript]:
    writer = ChatWriter(chat_transcript(None), log.options)
    for record in log.records():
        value = fields(record.value) if record.fault in (None, BAD_BYTES) else {}
        line = understand(value)
        if line.session and line.session != writer.transcript.id:
            if len(writer.transcript) or writer.transcript.refusal:
                yield writer.transcript
                writer = ChatWriter(chat_transcript(None), log.options)
            writer.transcript.id = line.session
        transcript = writer.transcript
        transcript.meta = scalars(line.meta) | transcript.meta
        if line.is_bookkeeping:
            transcript.take(record)
        else:
            transcript.take_event(record)
        for turn in line.turns:
            turn.ref, turn.ts = label(value.get("id")) or turn.ref, value.get("timestamp") or turn.ts
        writer.add(line.turns, record.line)
    yield writer.transcript
