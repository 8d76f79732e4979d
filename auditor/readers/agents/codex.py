"""Codex: its rollout files, and the events that `codex exec --json` prints."""

from collections.abc import Iterator

from auditor.readers.agents.content_blocks import content_turns, item_turns, thoughts
from auditor.readers.agents.event_lines import Line, read_lines
from auditor.readers.agents.messages import message_turns
from auditor.readers.agents.turns import ChatTurn
from auditor.readers.io.json_values import Fields, fields, label, word
from auditor.readers.log_input import LogInput
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER, Transcript

BOOKKEEPING = ("replacement_history", "ghost_commit")
_HARNESS_OPENINGS = ("<environment_context>", "<user_instructions>", "<turn_aborted>", "# AGENTS.md instructions")
# These events show progress, or repeat an item in another layout.
_PROGRESS = (
    *("exec_", "patch_", "mcp_", "web_search_", "token_", "turn_", "task_started", "agent_reasoning", "plan_"),
    *("error", "stream_error", "warning", "background_event", "thread_", "context_", "entered_", "item_"),
)
_TOOL_ITEMS = {"command_execution": "command", "file_change": "changes", "web_search": "query"}


def read(log: LogInput) -> Iterator[Transcript]:
    return read_lines(log, _understand)


def _understand(line: Fields) -> Line:
    kind, payload = word(line.get("type")), fields(line.get("payload"))
    if kind == "session_meta":
        meta = {"version": payload.get("cli_version"), "date": payload.get("timestamp")}
        return Line(session=label(payload.get("id")), meta=meta, is_bookkeeping=True)
    if kind == "turn_context":
        return Line(meta={"model": payload.get("model")}, is_bookkeeping=True)
    if kind == "response_item":
        return Line([_as_meant(turn) for turn in message_turns(payload)])
    if kind == "compacted":
        return Line(thoughts(payload.get("message")))
    if kind == "event_msg":
        return Line(is_bookkeeping=word(payload.get("type")).startswith(_PROGRESS))
    if kind == "item.completed":
        return _printed_item(fields(line.get("item")))
    is_progress = kind.startswith(("item.", "turn.", "thread.", "error"))
    return Line(session=label(line.get("thread_id")), is_bookkeeping=is_progress)


def _as_meant(turn: ChatTurn) -> ChatTurn:
    if turn.kind == "say" and turn.role == USER and turn.data.startswith(_HARNESS_OPENINGS):
        turn.role = SYSTEM
    return turn


def _printed_item(item: Fields) -> Line:
    kind = word(item.get("type"))
    if kind == "agent_message":
        return Line(content_turns(item.get("text"), ASSISTANT))
    if kind in ("reasoning", "plan"):
        return Line(thoughts(item.get("text")))
    if kind == "mcp_tool_call":
        return Line(item_turns({**item, "name": item.get("tool"), "output": item.get("result")}, kind))
    if field := _TOOL_ITEMS.get(kind):
        id, status = label(item.get("id")), word(item.get("status"))
        output = {key: item[key] for key in ("status", "exit_code", "aggregated_output") if key in item}
        result = ChatTurn("result", data=output, id=id, ok=False if status in ("failed", "declined") else None)
        return Line([ChatTurn("call", data={field: item.get(field)}, name=kind, id=id), *([result] if output else [])])
    return Line(is_bookkeeping=kind in ("todo_list", "error"))
