"""Chat messages, and the requests and responses that hold them, as turns."""

from typing import Any

from auditor.readers.agents.content_blocks import (
    as_answers,
    call_turn,
    content_turns,
    is_block_type,
    item_turns,
    result_turns,
    thoughts,
)
from auditor.readers.agents.dialects import SEVERAL, STANDING, respelled
from auditor.readers.agents.turns import ChatTurn
from auditor.readers.io.json_values import Fields, decoded, dig, fields, first, label, listed, word
from auditor.readers.signs import HISTORY_KEYS
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER

TOOL = "tool"
ROLES = {
    **dict.fromkeys(("assistant", "ai", "model", "agent", "gpt", "bot", "aimessage", "aimessagechunk"), ASSISTANT),
    **dict.fromkeys(("user", "human", "humanmessage"), USER),
    **dict.fromkeys(("system", "developer", "systemmessage"), SYSTEM),
    **dict.fromkeys(
        ("tool", "function", "ipython", "observation", "toolmessage", "functionmessage", "toolresult"), TOOL
    ),
}
_SYSTEM_KEYS = ("system", "instructions", "system_prompt", "system_instruction", "systeminstruction")
_REPLY_KEYS = ("choices", "candidates", "generations")
_OUTPUT_KEYS = (*_REPLY_KEYS, "output", "outputs", "response", "completion", "body", "message", "content", "text")
_TIME_KEYS = ("timestamp", "ts", "created_at", "createdat", "time")


def as_message(value: Any) -> Fields:
    """The message out of LangChain's wrappers, with a `role` if it is one."""
    message = fields(value)
    if "role" in message:
        return message
    if "kwargs" in message and listed(message.get("id")):
        inner = fields(message["kwargs"])
        return {"role": message["id"][-1], **inner} if word(message["id"][-1]) in ROLES or "role" in inner else inner
    kind = word(message.get("type"))
    if kind in ROLES and isinstance(message.get("data"), dict):
        return {"role": kind, **fields(message["data"])}
    if kind in ROLES and ("content" in message or "tool_calls" in message):
        return {"role": kind, **message}
    if "from" in message and "value" in message:  # ShareGPT
        return {"role": message["from"], "content": message["value"]}
    return respelled(message)


def role_of(message: Fields) -> str | None:
    spelled = label(message.get("role"))
    return ROLES.get(word(spelled), spelled)


def is_message(message: Fields) -> bool:
    return "role" in message or is_block_type(word(message.get("type")))


def message_turns(message: Fields, pointer: str | None = None) -> list[ChatTurn]:
    """The turns of one message, or of one item of the Responses API."""
    role = role_of(message)
    if SEVERAL in message:
        turns = [turn for part in listed(message[SEVERAL]) for turn in message_turns(fields(part))]
    elif role is None:
        turns = item_turns(message, word(message.get("type")))
    elif role == TOOL:
        turns = _tool_turns(message)
    else:
        turns = _speaker_turns(message, role)
    ref, ts = label(message.get("id")) or pointer, first(message, *_TIME_KEYS)
    speaker = label(message.get("name")) if role in (ASSISTANT, USER) else None
    turns = as_answers(turns)
    for turn in turns:
        turn.ref, turn.ts, turn.speaker = ref, ts, speaker
        turn.is_standing |= STANDING in message
    return turns


def _tool_turns(message: Fields) -> list[ChatTurn]:
    content = first(message, "content", "parts")
    if message.get("artifact"):  # what a LangChain tool keeps from the model
        return [*_tool_turns({**message, "artifact": None}), ChatTurn("left", data=message["artifact"])]
    if dig(content, "function", "parameters") is not None:  # Langfuse lists a tool's definition as a message
        return []
    if any(is_block_type(word(dig(part, "type"))) or dig(part, "function_response") for part in listed(content)):
        return content_turns(content, USER)
    return result_turns({**message, "content": content} if "parts" in message else message)


def _speaker_turns(message: Fields, role: str) -> list[ChatTurn]:
    extra = fields(message.get("additional_kwargs"))
    content = first(message, "content", "parts", "contents", "text", "message", "refusal")
    content = dig(message, "audio", "transcript") if content is None else content
    turns = content_turns(dig(content, "parts") or content, role)
    if not any(turn.kind == "think" for turn in turns):
        turns[:0] = thoughts(
            first(message, "reasoning_content", "reasoning", "thinking") or extra.get("reasoning_content")
        )
    # One call may be written in up to three places.
    legacy = message.get("function_call") or extra.get("function_call")
    calls = listed(decoded(first(message, "tool_calls", "toolcalls"))) or listed(extra.get("tool_calls"))
    in_content = {turn.id for turn in turns if turn.kind == "call"}
    return turns + [call for call in map(call_turn, calls or ([legacy] if legacy else [])) if call.id not in in_content]


def turns_in(value: Any, role: str, pointer: str | None = None) -> list[ChatTurn]:
    """Every turn in a request, a response or a list of messages. Bare text is taken as said by `role`."""
    if isinstance(value, str):
        return content_turns(value, role)
    if isinstance(value, list):
        if len(value) == 2 and word(value[0]) in ROLES and isinstance(value[1], str):  # LangChain's (role, text)
            return message_turns({"role": value[0], "content": value[1]}, pointer)
        return [turn for index, item in enumerate(value) for turn in turns_in(item, role, _below(pointer, index))]
    holder = as_message(value)
    if is_message(holder):
        return message_turns(holder, pointer)
    if body := first(holder, "inputbodyjson", "outputbodyjson"):  # Bedrock's invocation log
        return turns_in(body, role, pointer)
    if "toolcallid" in holder:
        return [call_turn(holder)]
    if word(holder.get("type")) == "text":
        return content_turns(value, role)
    return _system_turns(holder, pointer) + _held_turns(holder, role, pointer)


def _system_turns(holder: Fields, pointer: str | None) -> list[ChatTurn]:
    key = next((key for key in _SYSTEM_KEYS if holder.get(key)), None)
    prompt = holder[key] if key else dig(holder, "config", "system_instruction")
    turns = content_turns(dig(prompt, "parts") or prompt, SYSTEM)
    for turn in turns:
        turn.ref = _below(pointer, key or "config")
    return turns


def _held_turns(holder: Fields, role: str, pointer: str | None) -> list[ChatTurn]:
    turns: list[ChatTurn] = []
    for keys, speaker in (((*HISTORY_KEYS, "input", "inputs", "request", "prompt"), USER), (_OUTPUT_KEYS, ASSISTANT)):
        key = next((key for key in keys if holder.get(key)), None)
        if key is None:
            continue
        value, below = decoded(holder[key]) if key in HISTORY_KEYS else holder[key], _below(pointer, key)
        if key in _REPLY_KEYS:  # the others are alternatives that nobody was shown
            value = listed(value)[:1]
        turns = joined(turns, turns_in(value, role if key in ("message", "content", "text") else speaker, below))
    return turns


def joined(history: list[ChatTurn], later: list[ChatTurn]) -> list[ChatTurn]:
    """A history and what followed it, which may begin by repeating it. A repeated system prompt counts once."""
    prompts = {turn.data for turn in history if turn.role == SYSTEM}
    new_prompts = [turn for turn in later if turn.role == SYSTEM and turn.data not in prompts]
    said, rest = ([turn for turn in turns if turn.role != SYSTEM] for turns in (history, later))
    if not history:
        return later
    if said and starts_with(rest, said):
        rest = rest[len(said) :]
    return new_prompts + history + rest


def starts_with(turns: list[ChatTurn], opening: list[ChatTurn]) -> bool:
    return len(turns) >= len(opening) and all(
        (one.kind, one.role, one.data) == (other.kind, other.role, other.data)
        for one, other in zip(turns, opening, strict=False)
    )


def _below(pointer: str | None, key: str | int) -> str | None:
    return None if pointer is None else f"{pointer}/{key}"
