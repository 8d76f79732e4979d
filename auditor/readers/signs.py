"""What the table of formats recognises a log by. These look at a record or an opening, and read nothing."""

import re
from collections.abc import Callable
from typing import Any

from auditor.readers.io.json_values import Fields, decoded, dig, fields, first, listed, word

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
)
_CHAT_HOLDERS = (
    *HISTORY_KEYS,
    *("input", "inputs", "output", "outputs", "request", "response", "body", "choices", "candidates", "message"),
    *("content", "sessions", "data", "runs", "results", "samples"),
)


def keys(*choices: str) -> RecordSign:
    """The record has all the keys of any one choice. A choice is keys in lower case, parted by spaces."""
    wanted = [set(choice.split()) for choice in choices]
    return lambda value: any(map(set(fields(value)).issuperset, wanted))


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


def is_langfuse(value: Any) -> bool:
    is_trace = keys("observations", "traceid parentobservationid")
    return is_trace(value) or is_trace(_first_of_page(value))


def is_otel(value: Any) -> bool:
    is_export = keys("resourcespans", "batches", "spans")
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
        return next((name for name in ("langchain", "responses", "anthropic", "openai") if name in found), None)
    if "lc" in record or (kind in ("human", "ai", "system", "tool") and ("content" in record or "data" in record)):
        return "langchain"
    if kind.startswith("function_call") or record.get("object") == "response":
        return "responses"
    if "role" in record and record.keys() & {"content", "parts", "tool_calls"}:
        blocks = {word(dig(block, "type")) for block in listed(record.get("content"))}
        return "anthropic" if "stop_reason" in record or blocks & {"tool_use", "tool_result", "thinking"} else "openai"
    if record.keys() >= {"from", "value"} or record.get("messages") == []:
        return "openai"
    inner = [decoded(record[key]) for key in _CHAT_HOLDERS if key in record]
    name = _chat_format([item for item in inner if isinstance(item, (list, dict))]) if inner else None
    return "anthropic" if name == "openai" and first(record, "system") else name
