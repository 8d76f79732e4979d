"""OpenClaw's session files, which are those of the pi harness: a header, and then an entry a line."""

from collections.abc import Iterator

from auditor.readers.agents.content_blocks import content_turns, thoughts
from auditor.readers.agents.event_lines import Line, read_lines
from auditor.readers.agents.messages import message_turns
from auditor.readers.io.json_values import Fields, fields, label, word
from auditor.readers.log_input import LogInput
from auditor.readers.transcript import SYSTEM, Transcript

BOOKKEEPING = ("details", "error_message")  # the model sees neither
_HARNESS_STATE = ("model_change", "thinking_level_change", "custom", "label", "session_info", "usage")


def read(log: LogInput) -> Iterator[Transcript]:
    return read_lines(log, _understand)


def _understand(entry: Fields) -> Line:
    kind, message = word(entry.get("type")), fields(entry.get("message"))
    role = word(message.get("role"))
    if kind == "session":
        return Line(session=label(entry.get("id")), meta={"date": entry.get("timestamp")}, is_bookkeeping=True)
    if kind in ("compaction", "branch_summary"):
        return Line(thoughts(entry.get("summary")))
    if kind == "custom_message" or role in ("custom", "hookmessage"):
        return Line(content_turns((message or entry).get("content"), SYSTEM))
    if role == "bashexecution":  # the user ran it, so it is no receipt of the agent's
        return Line(content_turns([message.get("command"), message.get("output")], SYSTEM))
    if kind == "message":
        return Line(message_turns(message), meta={"model": message.get("model")})
    return Line(is_bookkeeping=kind in _HARNESS_STATE)
