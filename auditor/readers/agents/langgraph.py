"""What a LangGraph graph streams, in any mix of the modes `values`, `updates` and `messages`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from auditor.model.translation import phrase, say
from auditor.readers.agents.messages import as_message, message_turns, role_of
from auditor.readers.agents.turns import ChatWriter, chat_transcript
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, dig, fields, label, listed, word
from auditor.readers.io.source import BAD_BYTES
from auditor.readers.log_input import LogInput
from auditor.readers.transcript import ASSISTANT, USER, Transcript

BOOKKEEPING = ("tool_call_chunks", "invalid_tool_calls")  # pieces of calls that are read whole
_NO_INPUT = phrase("The stream does not hold what the agent was asked, so the log counts as partial.")


def read(log: LogInput) -> Iterator[Transcript]:
    transcript = chat_transcript(None)
    # A message comes in pieces, then whole, and again in each later state. It stands where it first came.
    messages: dict[str, tuple[JsonRecord, list[Fields]]] = {}
    for record in log.records():
        transcript.take_event(record)
        if transcript.refusal:
            break
        for message, is_whole in _messages_in(record.value if record.fault in (None, BAD_BYTES) else None):
            _, pieces = messages.setdefault(label(message.get("id")) or f"#{len(messages)}", (record, []))
            if is_whole:
                pieces.clear()
            pieces.append(message)
    writer = ChatWriter(transcript, log.options)
    for record, pieces in messages.values():
        writer.add(message_turns(pieces[0] if len(pieces) == 1 else _joined(pieces)), record.inner_line)
    if not any(role_of(pieces[0]) == USER for _, pieces in messages.values()):
        transcript.incomplete_because(say(_NO_INPUT))
    yield transcript


def _messages_in(value: Any, in_state: bool = False) -> Iterator[tuple[Fields, bool]]:
    """Each message, and whether it is whole. In a state it is, even where its class is that of a piece."""
    if "role" in (message := as_message(value)):
        yield message, in_state or word(message["role"]) != "aimessagechunk"
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _messages_in(item, in_state or key == "messages")
    else:
        for item in listed(value):
            yield from _messages_in(item, in_state)


def _joined(pieces: list[Fields]) -> Fields:
    text, thought = [], []
    calls: defaultdict[str, list[Fields]] = defaultdict(list)
    for piece in pieces:
        for block in listed(piece.get("content")) or [piece.get("content")]:
            text.append(block if isinstance(block, str) else dig(block, "text"))
            thought.append(dig(block, "thinking") or dig(block, "reasoning"))
        for chunk in map(fields, listed(piece.get("tool_call_chunks"))):
            calls[label(chunk.get("index")) or label(chunk.get("id")) or ""].append(chunk)
    whole_calls = [
        {key: _concatenated([chunk.get(key) for chunk in chunks]) for key in ("id", "name", "args")}
        for chunks in calls.values()
    ]
    whole = {"content": _concatenated(text), "reasoning": _concatenated(thought), "tool_calls": whole_calls}
    return {"role": ASSISTANT, "id": pieces[0].get("id"), "name": pieces[0].get("name"), **whole}


def _concatenated(parts: list[Any]) -> str:
    return "".join(part for part in parts if isinstance(part, str))
