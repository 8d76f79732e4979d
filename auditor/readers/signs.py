"""What the table of formats recognises a log by. These look at a record or an opening, and read nothing."""

import re
from collections.abc import Callable
from typing import Any

from auditor.readers.io.json_values import Fields, decoded, dig, fields, first, label, listed, word

RecordSign = Callable[[Any], bool]

_ITEMS_TRIED = 50
_MAIL_START = re.compile(r"From (?:\S+ .*\d:\d\d.*|\S* ?)\n[\w-]+:")
_MAIL_HEADER = re.compile(r"^(?:message-id|mime-version|received|return-path|content-type):", re.I | re.M)
_CLAUDE_CODE_LINES = ("user", "assistant", "system", "summary", "attachment")
_CLAUDE_CODE_OWN = (
    *("file-history-snapshot", "queue-operation", "last-prompt", "custom-title", "ai-title", "permission-mode"),
    *("agent-name", "pr-link"),
)
CLAUDE_CODE_BOOKKEEPING = (*_CLAUDE_CODE_OWN, "system", "summary", "attachment", "progress", "tag", "stream_event")
INSPECT_MEMBERS = ("header.json", "_journal/start.json")
SLACK_MEMBERS = ("channels.json", "groups.json", "dms.json", "mpims.json")
_SLACK_STAMP = re.compile(r"\d{10}\.\d{6}")
_TELEGRAM_PAGE = re.compile(r'class="(?:history|message (?:default|service)[\w ]*)"')
HISTORY_KEYS = (
    "messages",
    "conversation",
    "conversations",
    "history",
    "chat_history",
    "contents",
    "transcript",
    "values",
    "llm_context",
)
_CHAT_HOLDERS = (
    *HISTORY_KEYS,
    *("input", "inputs", "output", "outputs", "request", "response", "body", "choices", "candidates", "message"),
    *("content", "sessions", "data", "runs", "results", "samples", "prompt", "completion", "inputbodyjson"),
)
RETELL_TURNS = tuple(f"{when}transcript_with_tool_calls" for when in ("pre_session_", "", "post_session_"))
_AUTOGEN_TYPE = re.compile(r"[A-Z]\w+(?:Message|Event)(?:\[.*)?")
_STREAM_MODES = ("values", "updates", "messages")
_CODEX_LINES = ("session_meta", "turn_context", "response_item", "event_msg")
_MOST_PARTICULAR_FIRST = ("pydantic-ai", "autogen", "langchain", "responses", "bedrock", "anthropic", "openai")
_BEDROCK_BLOCKS = {"tooluse", "toolresult", "reasoningcontent"}


def keys(*choices: str) -> RecordSign:
    """The record has all the keys of any one choice. A choice is keys in lower case, parted by spaces."""
    wanted = [set(choice.split()) for choice in choices]
    return lambda value: any(map(set(fields(value)).issuperset, wanted))


_has_keys_of_call = keys(
    *("artifact endedreason", "messages endedreason", "orgid assistantid"),
    *("call_id agent_id call_status", "transcript_with_tool_calls", "transcript_object"),
)


def chat_of(vendor: str) -> RecordSign:
    return lambda value: _chat_format(value) == vendor


def is_native(value: Any) -> bool:
    record = fields(value)
    if "role" in record or "tool_use_id" in record:
        return False
    kind = word(record.get("type"))
    return kind in ("session", "tool_call", "tool_result") or (kind == "message" and "from" in record)


def is_claude_code(value: Any) -> bool:
    kind = word(dig(value, "type"))
    return kind in _CLAUDE_CODE_OWN or (kind in _CLAUDE_CODE_LINES and keys("message", "uuid", "leafuuid")(value))


def is_codex(value: Any) -> bool:
    kind = word(dig(value, "type"))
    return kind in ("thread.started", "item.completed") or (kind in _CODEX_LINES and "payload" in fields(value))


def is_openclaw(value: Any) -> bool:
    """Its header looks like that of a native log of a later version."""
    record = fields(value)
    if record.get("type") == "session":
        return record.keys() >= {"cwd", "timestamp"} and label(record.get("version")) not in (None, "1")
    return record.get("type") == "message" and "parentid" in record and "role" in fields(record.get("message"))


def is_pydantic_ai(message: Fields) -> bool:
    return message.get("kind") in ("request", "response") and "parts" in message


def is_autogen(message: Fields) -> bool:
    kind = message.get("type")
    is_sourced = "source" in message or kind == "FunctionExecutionResultMessage"
    return is_sourced and isinstance(kind, str) and _AUTOGEN_TYPE.fullmatch(kind) is not None


def is_langgraph_stream(value: Any) -> bool:
    """A mode's name, a part that names its mode, a piece of a message, or the update of one node."""
    if isinstance(value, list):  # one of several parts that were saved as one list
        return any(map(is_langgraph_stream, value[:2]))
    record = fields(value)
    if value in _STREAM_MODES or "AIMessageChunk" in (record.get("type"), dig(record, "kwargs", "type")):
        return True
    if "data" in record and (record.get("event") or ("ns" in record and record.get("type"))) in _STREAM_MODES:
        return True
    updates = [dig(update, "messages") for node, update in record.items() if node not in _CHAT_HOLDERS]
    return len(record) == len(updates) == 1 and _chat_format(updates[0]) is not None


def is_n8n(value: Any) -> bool:
    holders = (fields(value), fields(dig(value, "data")), fields(dig(value, "json")), _first_of_page(value))
    return is_n8n_memory(value) or any(
        "resultdata" in holder or "intermediatesteps" in holder or dig(holder, "data", "resultdata")
        for holder in holders
    )


def is_n8n_memory(value: Any) -> bool:
    row = fields(value)
    return "session_id" in row and word(dig(decoded(row.get("message")), "type")) in ("human", "ai")


def calls_in(value: Any) -> list[tuple[str, Any]]:
    """The recorded calls in a webhook's body, in a page of an API or by themselves, each with its pointer."""
    record = fields(value)
    found = [(f"/{key}", record.get(key)) for key in ("message", "call")]
    found += [
        (f"/{key}/{index}", item) for key in ("results", "items") for index, item in enumerate(listed(record.get(key)))
    ]
    return [("", value)] if _is_call(value) else [(pointer, item) for pointer, item in found if _is_call(item)]


def is_vapi(value: Any) -> bool:
    return any(not fields(call).keys() & {"call_id", "transcript_object", *RETELL_TURNS} for _, call in calls_in(value))


def is_retell(value: Any) -> bool:
    return bool(calls_in(value))


def _is_call(value: Any) -> bool:
    return dig(value, "type") == "end-of-call-report" or _has_keys_of_call(value)


def is_openai_agents(value: Any) -> bool:
    return any(record.get("object") in ("trace", "trace.span") for record in (fields(value), _first_of_page(value)))


def is_langfuse(value: Any) -> bool:
    is_trace = keys("observations", "traceid parentobservationid", "trace_id parent_observation_id")
    return is_trace(value) or is_trace(_first_of_page(value))


def is_otel(value: Any) -> bool:
    is_export = keys("resourcespans", "resourcelogs", "batches", "spans")
    is_span = keys("span_id attributes", "spanid attributes", "context attributes", "context.span_id")
    return is_export(value) or is_span(value) or "spans" in _first_of_page(value)


def is_telegram(value: Any) -> bool:
    opening = map(fields, listed(dig(value, "messages"))[:3])
    is_chat = any({"type", "date", "text"} <= message.keys() and "role" not in message for message in opening)
    return is_chat or bool(dig(value, "chats", "list"))


def is_telegram_html(start: str) -> bool:
    return start.startswith("<") and bool(_TELEGRAM_PAGE.search(start))


def is_chatgpt(value: Any) -> bool:
    nodes = dig(value, "mapping")
    return isinstance(nodes, dict) and any("message" in fields(node) for node in nodes.values())


def is_slack(value: Any) -> bool:
    record = fields(value)
    is_post = word(record.get("type")) == "message" and "from" not in record and "role" not in record
    return is_post and bool(_SLACK_STAMP.fullmatch(str(record.get("ts"))))


def is_mail(start: str) -> bool:
    headers = start.partition("\n\n")[0]
    return bool(_MAIL_START.match(start[:1000]) or (re.match(r"[\w-]+:", start) and _MAIL_HEADER.search(headers)))


def _first_of_page(value: Any) -> Fields:
    """An API answers with its items under `data`."""
    return fields(next(iter(listed(dig(value, "data"))), None))


def _chat_format(value: Any) -> str | None:
    """One reader takes all of these; the name only tells the user what was seen."""
    record = fields(value)
    kind = word(record.get("type"))
    if isinstance(value, list):
        if len(value) == 2 and word(value[0]) in ("human", "ai", "user", "assistant", "system"):
            return "langchain"
        found = {_chat_format(item) for item in value[:_ITEMS_TRIED]}
        return next((name for name in _MOST_PARTICULAR_FIRST if name in found), None)
    if is_pydantic_ai(record):
        return "pydantic-ai"
    if is_autogen(record):
        return "autogen"
    if "lc" in record or (kind in ("human", "ai", "system", "tool") and ("content" in record or "data" in record)):
        return "langchain"
    if kind.startswith("function_call") or record.get("object") == "response":
        return "responses"
    if "role" in record and record.keys() & {"content", "parts", "tool_calls"}:
        if any(_BEDROCK_BLOCKS & fields(block).keys() for block in listed(record.get("content"))):
            return "bedrock"
        blocks = {word(dig(block, "type")) for block in listed(record.get("content"))}
        return "anthropic" if "stop_reason" in record or blocks & {"tool_use", "tool_result", "thinking"} else "openai"
    if record.keys() >= {"from", "value"} or record.get("messages") == []:
        return "openai"
    inner = [decoded(record[key]) for key in _CHAT_HOLDERS if key in record]
    name = _chat_format([item for item in inner if isinstance(item, (list, dict))]) if inner else None
    return "anthropic" if name == "openai" and first(record, "system") else name
