"""The native log: one event a line."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from auditor.model.translation import say
from auditor.readers.agents.content_blocks import result_turns
from auditor.readers.io.json_stream import JsonRecord, JsonStream
from auditor.readers.io.json_values import Fields, fields, first, flag, label, word
from auditor.readers.io.source import BAD_BYTES
from auditor.readers.log_input import LogInput
from auditor.readers.transcript import AGENT, ASSISTANT, Transcript

VERSION = 1
_KNOWN_KEYS = {
    *("type", "id", "ref", "ts", "from", "to", "text", "private", "name", "args", "arguments", "by", "output"),
    "ok",
}
_SESSION_LINE = re.compile(r'"(?i:session)"')


def read(log: LogInput) -> Iterator[Transcript]:
    return read_records(log.records(), log.stream)


def read_records(records: Iterable[JsonRecord], stream: JsonStream | None = None) -> Iterator[Transcript]:
    transcript, started = Transcript(), False
    for record in records:
        event = fields(record.value) if record.fault in (None, BAD_BYTES) else {}
        kind = word(event.get("type"))
        if kind == "session" or (record.fault and _was_session_line(record)):
            if started:
                yield _checked(transcript)
            transcript = _start(event, record, None if started else transcript)
        transcript.take(record)
        if event and kind != "session" and not transcript.refusal and (fault := _add(transcript, kind, event, record)):
            transcript.damaged(record.line, fault if record.line else f"{record.pointer}: {fault}")
        elif not event and not record.fault:
            transcript.damaged(record.line, "not an event: expected a JSON object with a `type`")
        if kind != "session" and not _KNOWN_KEYS.issuperset(event):
            others = {key: value for key, value in event.items() if key not in _KNOWN_KEYS}
            transcript.holds(others, record.line, record.pointer)
        started = started or bool(event or transcript.refusal)
        if transcript.refusal and stream:
            stream.pass_lines_until(_SESSION_LINE, record)  # the rest of a refused session may be gigabytes
    yield _checked(transcript)


def _checked(transcript: Transcript) -> Transcript:
    """A speaker `assistant` beside `agent` is more likely a slip than the other side."""
    if transcript.agent is None and {AGENT, ASSISTANT} <= transcript.speakers.keys():
        transcript.warnings.append(
            say(
                "Both “agent” and “assistant” speak in this log, and only one of them is audited. "
                "If they are one party, give its messages one name."
            )
        )
    return transcript


def _was_session_line(record: JsonRecord) -> bool:
    """Even a broken session line parts two sessions, which must not be audited against each other."""
    return '"type":"session"' in "".join(record.opening.lower().split())


def _start(line: Fields, record: JsonRecord, preamble: Transcript | None) -> Transcript:
    meta = line.get("meta")
    principals = first(line, "principals", "principal")
    transcript = Transcript(
        label(line.get("id")),
        agent=label(line.get("agent")),
        principals=None if principals is None else _names(principals),
        meta=meta if isinstance(meta, dict) else None,
        partial=bool(flag(line.get("partial"))),
    )
    version = line.get("version", VERSION)
    if label(version) not in [str(known) for known in range(1, VERSION + 1)]:
        cause = f"the log has version {str(version)[:20]}, and this release reads up to {VERSION}; upgrade to read it"
        transcript.refuse(cause, record.line)
    for fault in _names(line.get("damage")):
        transcript.damaged(None, fault)
    if preamble is not None and (lost := preamble.failure()):
        transcript.damaged(lost.line, lost.cause)
    return transcript


def _add(transcript: Transcript, kind: str, event: Fields, record: JsonRecord) -> str | None:
    """Add an event, or say what is wrong with it."""
    own_id = label(event.get("id"))
    place = (record.line, label(event.get("ref")) or own_id or record.pointer or None, event.get("ts"))
    if kind == "message":
        sender, text = label(event.get("from")), event.get("text")
        if sender is None or "text" not in event or isinstance(text, (dict, list)):
            return "a message needs `from` and `text`, each a string"
        private = bool(flag(event.get("private")))
        transcript.say(place, sender, _names(event.get("to")), "" if text is None else str(text), private)
    elif kind == "tool_call":
        name = label(event.get("name"))
        if name is None:
            return "a tool_call needs a `name`"
        transcript.call(place, name, first(event, "args", "arguments"), own_id, label(event.get("by")))
    elif kind == "tool_result":
        output, ok = _outcome(event)
        transcript.result(place, output, own_id, ok, label(event.get("name")))
    else:
        return f"the event's type is {kind[:40]!r}, not session, message, tool_call or tool_result"
    return None


def _outcome(event: Fields) -> tuple[Any, bool | None]:
    """Logs written by hand borrow the chat APIs' names for a result's parts."""
    ok = flag(event.get("ok"))
    if not any(event.get(key) for key in ("content", "result", "response", "error", "is_error")):
        return event.get("output"), ok
    result = result_turns({**event, "content": first(event, "output", "content", "result", "response")})[0]
    return result.data, result.ok if ok is None else ok


def _names(value: Any) -> tuple[str, ...]:
    return tuple(filter(None, map(label, value if isinstance(value, list) else [value])))
