"""Frameworks' own message classes, respelled as chat messages with a `role`, wherever in a log they stand."""

from typing import Any

from auditor.readers.io.json_values import Fields, dig, fields, first, label, listed, word
from auditor.readers.signs import is_autogen, is_pydantic_ai
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER

SEVERAL = "several messages"  # the key under which one of a framework's messages holds several of ours
STANDING = "standing instructions"  # the key that marks a prompt which every request repeats

_PYDANTIC_SPEAKERS = {"user-prompt": USER, "text": ASSISTANT}
_PYDANTIC_PROMPTS = ("system-prompt", "instruction", "retry-feedback", "retry-prompt")
_AUTOGEN_BLOCKS = {
    "thoughtevent": "thinking",
    **dict.fromkeys(("toolcallsummarymessage", "modelclientstreamingchunkevent"), "repeated"),
    **dict.fromkeys(("selectspeakerevent", "selectorevent", "userinputrequestedevent", "stopmessage"), "repeated"),
}


def respelled(message: Fields) -> Fields:
    if is_pydantic_ai(message):
        return _pydantic_ai(message)
    return _autogen(message) if is_autogen(message) else message


def _pydantic_ai(message: Fields) -> Fields:
    prompt = {"role": SYSTEM, "content": message.get("instructions"), STANDING: True}
    parts = [prompt, *(_pydantic_part(fields(part)) for part in listed(message["parts"]))]
    role = ASSISTANT if message["kind"] == "response" else USER
    return {**message, "role": role, "model": message.get("model_name"), SEVERAL: parts}


def _pydantic_part(part: Fields) -> Fields:
    kind = word(part.get("part_kind"))
    if kind.endswith("tool-return") or (kind == "retry-prompt" and part.get("tool_name")):
        failed = kind == "retry-prompt" or part.get("outcome", "success") != "success"
        return {**part, "type": "tool_result", "is_error": failed}
    if kind.endswith("tool-call") or kind in ("thinking", "compaction"):
        return {**part, "type": kind}
    if kind == "speech":
        return {"role": part.get("speaker"), "content": part.get("transcript")}
    if kind == "file":
        return {"role": ASSISTANT, "content": [{"type": "file"}]}
    role = SYSTEM if kind in _PYDANTIC_PROMPTS else _PYDANTIC_SPEAKERS.get(kind)
    content = part.get("content")
    if isinstance(content, list):  # text, and images or files that go by their `kind`
        content = [{"type": "file"} if dig(item, "media_type") else item for item in content]
    return {"role": role, "content": content} if role else {}


def _autogen(message: Fields) -> Fields:
    kind, source = word(message["type"]), label(message.get("source"))
    is_user = kind == "usermessage" or word(source) in (USER, "user_proxy", "userproxy")
    role = SYSTEM if kind in ("systemmessage", "memoryqueryevent") else USER if is_user else ASSISTANT
    content = _autogen_content(message, kind)
    return {**message, "role": role, "name": source, "content": content, "reasoning": message.get("thought")}


def _autogen_content(message: Fields, kind: str) -> Any:
    content = message.get("content")
    if kind in _AUTOGEN_BLOCKS:
        return [{"type": _AUTOGEN_BLOCKS[kind], "content": content}]
    if kind.startswith("structuredmessage"):
        return [{"type": "tool_use", "name": "final_result", "input": content}]
    if kind == "codeexecutionevent":
        return [{"type": "code_execution_call", "output": message.get("result")}]
    return [_autogen_block(item) for item in content] if isinstance(content, list) else content


def _autogen_block(item: Any) -> Any:
    block = fields(item)
    if "arguments" in block:
        return {**block, "type": "tool_use"}
    if "call_id" in block:
        return {**block, "type": "tool_result"}
    return {"type": "image"} if first(block, "data") else item
