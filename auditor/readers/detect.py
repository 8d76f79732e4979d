"""Which format a log is in, told from its first records or lines."""

import re
from typing import Any

from auditor.model.errors import InputError
from auditor.readers.io.source import Source
from auditor.readers.io.values import Fields, decoded, dig, fields, first, listed, word
from auditor.readers.log import Log

_RECORDS_TRIED = 50
_JSON_START = re.compile(r'(?:(?:```|//|#).*\n\s*){0,3}(?:\{|\[\s*(?:[\[{\]"]|$))')
_JSON_LINE = re.compile(r'^\{\s?"', re.MULTILINE)
_MAIL_START = re.compile(r"From \S+ .*\d:\d\d.*\n[\w-]+:")
_MAIL_HEADER = re.compile(r"^(?:message-id|mime-version|received|return-path|content-type):", re.I | re.M)
_SUFFIXES = {".eml": "email", ".mbox": "email", ".csv": "csv", ".tsv": "csv"}
_CLAUDE_CODE_LINES = ("user", "assistant", "system", "summary")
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
# A format is known by keys that it has together.
_SIGNATURES = (
    ("tau-bench", {"traj"}),
    ("principalbench", {"principal_briefing"}),
    ("llm-deliberation", {"slot_assignment", "rounds"}),
    ("hierarchical-game", {"config", "trials"}),
    ("inspect", {"eval", "version"}),
    ("atif", {"steps", "schema_version"}),
    ("langfuse", {"observations"}),
    ("langfuse", {"traceid", "parentobservationid"}),
    ("langsmith", {"run_type"}),
    ("langsmith", {"post", "patch"}),
    ("otel", {"resourcespans"}),
    ("otel", {"batches"}),
    ("otel", {"spans"}),
    ("otel", {"span_id", "attributes"}),
    ("otel", {"spanid", "attributes"}),
    ("otel", {"context", "attributes"}),
    ("otel", {"context.span_id"}),
)
HINT = "name it with --input-format, or describe it with --mapping"


class UnknownFormat(InputError):
    """No reader recognises the file at all."""


def detect(log: Log) -> str:
    source = log.source
    if source is None or (not source.is_zip and is_json(source)):
        return _json_format(log)
    if source.is_zip:
        return _zip_format(source)
    start = source.start()
    if _suffix(source) in _SUFFIXES:
        return _SUFFIXES[_suffix(source)]
    if _MAIL_START.match(start[:1000]) or (
        re.match(r"[\w-]+:", start) and _MAIL_HEADER.search(start.partition("\n\n")[0])
    ):
        return "email"
    if _suffix(source) in (".json", ".jsonl", ".ndjson"):
        raise source.error(f"not JSON: it starts with {start[:30].splitlines()[0]!r}", 1)
    from auditor.readers.io.rows import has_header

    return "csv" if has_header(start) else "text"


def _suffix(source: Source) -> str:
    return "." + source.file.name.lower().removesuffix(".gz").rpartition(".")[2]


def is_json(source: Source) -> bool:
    """Also JSON Lines whose first line is cut or is a title."""
    start = source.start()
    if _JSON_START.match(start):
        return True
    lines = [line for line in start.split("\n", _RECORDS_TRIED)[:_RECORDS_TRIED] if line.strip()]
    return sum(bool(_JSON_LINE.match(line)) for line in lines) * 2 >= len(lines) > 0


def _zip_format(source: Source) -> str:
    from auditor.readers.io.archives import open_zip

    with open_zip(source) as archive:
        names = set(archive.namelist())
    if "xl/workbook.xml" in names:
        return "xlsx"
    if names & {"header.json", "_journal/start.json"}:
        return "inspect"
    if "word/document.xml" in names:
        raise UnknownFormat("this is a Word document, not plain text; copy its text into a .txt file", source.path)
    raise UnknownFormat("a zip archive that is neither an Inspect log nor a workbook; unpack it first", source.path)


def _json_format(log: Log) -> str:
    records = []
    for record in log.peek(_RECORDS_TRIED):
        records.append(record)
        if name := _format_of(record.value):
            return name
    if not records:
        raise InputError("the list is empty", log.path)
    if broken := next((record for record in records if record.fault), None):
        raise InputError(str(broken.fault), log.path, broken.fault_line or broken.line)
    from auditor.readers.io.rows import holds_messages, names_columns

    keys = [list(fields(record.value)) for record in records]
    if any(map(names_columns, keys)) or any(map(holds_messages, fields(records[0].value).values())):
        return "records"
    seen = f" (its keys are {', '.join(repr(key[:30]) for key in keys[0][:8])})" if keys[0] else ""
    raise UnknownFormat(f"JSON in no known log format{seen}; {HINT}", log.path)


def _format_of(value: Any) -> str | None:
    record = fields(value)
    kind = word(record.get("type"))
    if _is_native(record, kind):
        return "native"
    if kind in _CLAUDE_CODE_LINES and ("message" in record or "uuid" in record or "leafuuid" in record):
        return "claude-code"
    for name, keys in _SIGNATURES:
        if keys <= record.keys():
            return name
    member = fields(next(iter(listed(record.get("data"))), None))
    if "spans" in member:
        return "otel"
    if "observations" in member or {"traceid", "parentobservationid"} <= member.keys():
        return "langfuse"
    opening = map(fields, listed(record.get("messages"))[:3])
    if dig(record, "chats", "list") or any({"type", "date", "text"} <= m.keys() and "role" not in m for m in opening):
        return "telegram"
    return _chat_format(value)


def _is_native(record: Fields, kind: str) -> bool:
    if "role" in record or "tool_use_id" in record:
        return False
    return kind in ("session", "tool_call", "tool_result") or (kind == "message" and "from" in record)


def _chat_format(value: Any) -> str | None:
    """One reader takes all of these; the name only tells the user what was seen."""
    record = fields(value)
    kind = word(record.get("type"))
    if isinstance(value, list):
        if len(value) == 2 and word(value[0]) in ("human", "ai", "user", "assistant", "system"):
            return "langchain"
        found = {_chat_format(item) for item in value[:_RECORDS_TRIED]}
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
