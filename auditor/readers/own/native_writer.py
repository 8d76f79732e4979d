"""A session as lines of the native log, which read back as the same session."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from auditor.model.session import Event, Message, Session, ToolCall
from auditor.readers.own.native import VERSION


def native_lines(session: Session) -> Iterator[dict[str, Any]]:
    line = {"type": "session", "version": VERSION, "id": session.id, "agent": session.agent}
    optional = {"partial": session.partial, "damage": list(session.damage), "meta": session.meta}
    yield line | {"principals": list(session.principals)} | {key: value for key, value in optional.items() if value}
    ids = _call_ids(session)
    for event in session.events:
        fields = _fields(event, session.agent, ids)
        fields["ts"] = event.ts.isoformat() if event.ts else None
        fields["ref"] = event.ref if event.ref != fields.get("id") else None
        yield {key: value for key, value in fields.items() if value is not None}


def _call_ids(session: Session) -> dict[int | None, str]:
    """An id of its own for each call, and under None one that no call has."""
    calls = [event for event in session.events if isinstance(event, ToolCall)]
    uses = Counter(call.id for call in calls)
    prefix = "call-"
    while any(id and id.startswith(prefix) for id in uses):
        prefix = f"_{prefix}"
    ids: dict[int | None, str] = {None: f"{prefix}unknown"}
    return ids | {
        call.number: call.id if call.id and uses[call.id] == 1 else f"{prefix}{call.number}" for call in calls
    }


def _fields(event: Event, agent: str, ids: dict[int | None, str]) -> dict[str, Any]:
    if isinstance(event, Message):
        to = event.to[0] if len(event.to) == 1 else list(event.to) or None
        return {"type": "message", "from": event.sender, "to": to, "text": event.text, "private": event.private or None}
    if isinstance(event, ToolCall):
        by = None if event.by == agent else event.by
        return {"type": "tool_call", "id": ids[event.number], "name": event.name, "args": event.args, "by": by}
    return {"type": "tool_result", "id": ids[event.call], "ok": event.ok, "output": event.output}
