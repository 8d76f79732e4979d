"""The parts of a chat message, in every vendor's spelling: text, reasoning, calls and results."""

import re
from typing import Any

from auditor.model.session import as_text
from auditor.readers.agents.turns import ChatTurn
from auditor.readers.io.json_values import Fields, decoded, dig, fields, first, flag, label, listed, word
from auditor.readers.transcript import ASSISTANT

_REASONING = ("thinking", "reasoning", "redacted_thinking", "reasoning_content", "thought", "compaction")
_NO_EVENT = ("mcp_list_tools", "mcp_approval_request", "mcp_approval_response", "tool_search_output", "repeated")
_ANSWERING_TOOL = re.compile(r"final_result(?:_\w+)?")  # a structured answer, in the form of a call
_CALL_ENDINGS = ("_call", "tool_use", "tool-call", "toolcall")
_RESULT_ENDINGS = ("_call_output", "_call_result", "tool_result", "tool-result", "_call_response", "function_result")
_MEDIA = ("image", "audio", "video", "file", "document", "blob", "uri")
_MEDIA_KEYS = ("inline_data", "inlinedata", "file_data", "filedata", "image", "document", "video", "audio")
_CALL_ID = ("call_id", "callid", "tool_call_id", "toolcallid", "tool_use_id", "tooluseid", "id")
_THINK = re.compile(r"\s*<(think|thinking)>", re.IGNORECASE)
# Gemini and Bedrock name a block by its only key.
_KEYED = {
    "function_call": "tool_use",
    "functioncall": "tool_use",
    "tooluse": "tool_use",
    "function_response": "tool_result",
    "functionresponse": "tool_result",
    "toolresult": "tool_result",
    "reasoningcontent": "reasoning",
    "citationscontent": "search_result",
    "searchresult": "search_result",
    "guardcontent": "search_result",
}


def is_block_type(kind: str) -> bool:
    return (
        kind in _REASONING
        or kind in _NO_EVENT
        or kind == "item_reference"
        or kind.endswith(_CALL_ENDINGS + _RESULT_ENDINGS)
    )


def content_turns(content: Any, role: str) -> list[ChatTurn]:
    if not isinstance(content, (list, dict)):
        return _text_turns("" if content is None else str(content), role)
    turns: list[ChatTurn] = []
    pieces: list[str] = []
    # Citations cut one sentence into several blocks.
    joint = "" if any(first(fields(block), "citations", "citationscontent") for block in listed(content)) else "\n"
    for block in content if isinstance(content, list) else [content]:
        found = _block(block)
        if isinstance(found, str):
            pieces.append(found)
        else:
            turns += [*_text_turns(joint.join(pieces), role), *found]
            pieces = []
    return turns + _text_turns(joint.join(pieces), role)


def _text_turns(text: str, role: str) -> list[ChatTurn]:
    thought = ""
    if role == ASSISTANT and (opening := _THINK.match(text)):
        thought, _, text = text[opening.end() :].partition(f"</{opening[1]}>")
    return thoughts(thought) + ([ChatTurn("say", role, text)] if text.strip() else [])


def thoughts(text: Any) -> list[ChatTurn]:
    return [ChatTurn("think", data=text)] if isinstance(text, str) and text.strip() else []


def _block(value: Any) -> str | list[ChatTurn]:
    if isinstance(value, str):
        return value
    block = fields(value)
    kind = word(block.get("type"))
    if not kind and (key := next((key for key in _KEYED if block.get(key)), None)):
        block, kind = fields(block[key]), _KEYED[key]
    if is_block_type(kind) or block.get("thought") is True:
        return item_turns(block, kind)
    text = first(block, "text", "refusal", "content")
    if kind == "search_result":
        text = _text_of(text) if isinstance(text, list) else dig(text, "text")
    elif kind.endswith("audio") and block.get("transcript"):
        text = block["transcript"]
    elif kind == "document" and word(dig(block, "source", "type")) == "text":
        text = dig(block, "source", "data")
    elif any(medium in kind for medium in _MEDIA) or (text is None and any(key in block for key in _MEDIA_KEYS)):
        return [ChatTurn("media")]
    text = dig(text, "value") if isinstance(text, dict) else text
    return text if isinstance(text, str) else []


def item_turns(item: Fields, kind: str) -> list[ChatTurn]:
    """A call, a result or a piece of reasoning."""
    if kind in _NO_EVENT:
        return [ChatTurn("left", data=dict(item))]
    if kind == "item_reference" or (kind == "compaction" and not item.get("content")):
        return [ChatTurn("hidden")]
    if isinstance(inner := item.get(kind), dict):  # OpenTelemetry keeps a provider's tool under the name of its type
        item = {**fields(inner), **item}
    if kind.endswith(_RESULT_ENDINGS):
        return result_turns(item)
    if kind.endswith(_CALL_ENDINGS):
        return _call_and_outcome(item, kind)
    if item.get("redacted"):
        return thoughts(item.get("summary"))
    if kind not in _REASONING and item.get("thought") is not True:
        return []
    text = first(item, "thinking", "reasoning", "text", "content") or dig(item, "reasoningtext", "text")
    texts = (_text_of(each) if isinstance(each, list) else each for each in (text, item.get("summary")))
    return [turn for each in texts for turn in thoughts(each)]


def _text_of(blocks: list[Any]) -> str:
    return "\n".join(part for part in map(_block, blocks) if isinstance(part, str))


def as_answers(turns: list[ChatTurn]) -> list[ChatTurn]:
    """What an agent hands to its answering tool is its reply, and that tool's result is no receipt."""
    if not any(turn.name and _ANSWERING_TOOL.fullmatch(turn.name) for turn in turns):
        return turns
    found = []
    for turn in turns:
        if turn.name and _ANSWERING_TOOL.fullmatch(turn.name):
            found += _text_turns(structured_text(turn.data), ASSISTANT) if turn.kind == "call" else []
            turn = ChatTurn("left", data=[turn.name, turn.data])
        found.append(turn)
    return found


def structured_text(answer: Any, name: str = "") -> str:
    """A line for each field. A sentence stands alone, and any other value has the field's name before it."""
    if isinstance(answer, dict):
        return "\n".join(filter(None, (structured_text(item, key) for key, item in answer.items())))
    if isinstance(answer, list):
        return "\n".join(filter(None, (structured_text(item, name) for item in answer)))
    text = "" if answer is None else as_text(answer)
    return text if not name or not text or text.count(" ") > 2 else f"{name}: {text}"


def call_turn(value: Any) -> ChatTurn:
    call = fields(value)
    call = fields(call.get("tool_call")) or call
    function = first(call, "function", "custom")
    inner = fields(function) or call
    name = label(function) or label(first(inner, "name", "toolname", "function_name", "tool_name"))
    args = first(inner, "arguments", "args", "input", "parameters", "action", "operation", "queries", "code")
    return ChatTurn("call", data=decoded(args), name=name, id=label(first(call, *_CALL_ID)))


def _call_and_outcome(item: Fields, kind: str) -> list[ChatTurn]:
    """A tool that the provider runs has its outcome in the same item. `status: completed` alone is no receipt."""
    call = call_turn(item)
    call.name = call.name or kind.removesuffix("_call")
    failed = bool(item.get("error")) or word(item.get("status")) == "failed"
    outcome = first(item, "error", "output", "outputs", "results")
    if outcome is None and not failed:
        return [call]
    return [call, ChatTurn("result", data=outcome, name=call.name, id=call.id, ok=False if failed else None)]


def result_turns(item: Fields) -> list[ChatTurn]:
    """Frameworks log success whenever the tool did not raise, so only a failure is taken from them."""
    output = next((item[key] for key in ("content", "output", "result", "response") if item.get(key) is not None), None)
    error = item.get("error")
    failed = error or flag(first(item, "is_error", "iserror")) or word(item.get("status")) in ("error", "failed")
    if error and not output:
        output = dig(error, "message") or error
    turns = tool_output(output)
    if (cause := label(dig(error, "message") or error)) and cause not in as_text(turns[0].data):
        turns[0].data = {"error": cause, "output": turns[0].data}
    turns[0].id = label(first(item, *_CALL_ID))
    turns[0].name = label(first(item, "name", "function", "toolname", "tool_name"))
    if failed or _provider_run_failed(word(item.get("type")), output):
        turns[0].ok = False
    return turns


def _provider_run_failed(kind: str, output: Any) -> bool:
    """For the shell and the sandbox that a provider defines, its own fields say how the last command ended."""
    if kind == "shell_call_output":
        outcome = fields(dig(next(reversed(listed(output)), None), "outcome"))
        return outcome.get("type") == "timeout" or bool(outcome.get("exit_code"))
    return kind.endswith("code_execution_tool_result") and bool(dig(output, "return_code"))


def tool_output(output: Any) -> list[ChatTurn]:
    """The result without the content blocks that carry it, and then a mark if it held an image."""
    result = ChatTurn("result", data=output)
    wrapper = fields(output)
    kind = word(wrapper.get("type"))
    if flag(wrapper.get("iserror")) or kind.startswith("error") or kind.endswith("_error"):
        result.ok = False
    if set(wrapper) == {"type", "value"}:
        result.data = wrapper["value"]
        return [result]
    blocks = [output] if kind == "text" else wrapper.get("content") if set(wrapper) <= {"content", "iserror"} else None
    blocks = output if isinstance(output, list) else blocks
    if isinstance(blocks, list) and blocks and all(set(fields(block)) == {"json"} for block in blocks):  # Bedrock
        values = [dig(block, "json") for block in blocks]
        result.data = values[0] if len(values) == 1 else values
        return [result]
    if not isinstance(blocks, list) or not blocks or not all(map(_is_carrier, blocks)):
        return [result]
    parts = [_block(block) for block in blocks]
    result.data = "\n".join(part for part in parts if isinstance(part, str))
    return [result, ChatTurn("media")] if any(isinstance(part, list) for part in parts) else [result]


def _is_carrier(value: Any) -> bool:
    """A tool's own data may be a list of objects too, and must stay whole."""
    block = fields(value)
    kind = word(block.get("type"))
    if kind in ("text", "input_text", "output_text") or set(block) == {"text"}:
        return isinstance(first(block, "text", "content"), str)
    return kind in ("image", "image_url", "input_image") and any(
        key in block for key in ("source", "data", "image", "image_url")
    )
