"""How each maker's API spells a reply and an error, for `judge_server.py`."""

import json
import re

SIGNATURE = "c2lnbmVk"  # of the model's thinking, which some APIs want back with a tool's result


def _tokens(asked, reply):
    sent = len((asked.system + "".join(asked.turns)).encode()) // 4
    return reply.input_tokens or sent, reply.output_tokens or len(reply.text) // 4


def message(asked, reply):
    content = [{"type": "text", "text": reply.text}] if reply.text else []
    if reply.calls:
        content.insert(0, {"type": "thinking", "thinking": "", "signature": SIGNATURE})
    for n, (name, arguments) in enumerate(reply.calls):
        content.append({"type": "tool_use", "id": f"call_{n}", "name": name, "input": arguments})
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": asked.body.get("model", ""),
        "content": content,
        "stop_reason": "tool_use" if reply.calls else reply.stop,
        "usage": dict(zip(("input_tokens", "output_tokens"), _tokens(asked, reply), strict=True)),
    }


def _completion(asked, reply):
    sent, written = _tokens(asked, reply)
    said = {"role": "assistant", "content": reply.text}
    for n, (name, arguments) in enumerate(reply.calls):
        function = {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}
        call = {"id": f"call_{n}", "type": "function", "function": function, "extra_content": {"signature": SIGNATURE}}
        said.setdefault("tool_calls", []).append(call)
    stop = {"end_turn": "stop", "max_tokens": "length", "refusal": "content_filter"}[reply.stop]
    return {
        "id": "chat_1",
        "object": "chat.completion",
        "created": 0,
        "model": asked.body["model"],
        "choices": [{"index": 0, "message": said, "finish_reason": "tool_calls" if reply.calls else stop}],
        "usage": {"prompt_tokens": sent, "completion_tokens": written, "total_tokens": sent + written},
    }


def _gemini(asked, reply):
    parts = [{"text": reply.text}] if reply.text else []
    parts += [
        {"functionCall": {"name": name, "args": args}, "thoughtSignature": SIGNATURE} for name, args in reply.calls
    ]
    stop = {"end_turn": "STOP", "max_tokens": "MAX_TOKENS", "refusal": "SAFETY"}[reply.stop]
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": stop}],
        "usageMetadata": dict(zip(("promptTokenCount", "candidatesTokenCount"), _tokens(asked, reply), strict=True)),
    }


def _ollama(asked, reply):
    calls = [{"function": {"name": name, "arguments": arguments}} for name, arguments in reply.calls]
    return {
        "model": asked.body["model"],
        "message": {"role": "assistant", "content": reply.text, **({"tool_calls": calls} if calls else {})},
        "done": True,
        "done_reason": {"end_turn": "stop", "max_tokens": "length"}[reply.stop],
        **dict(zip(("prompt_eval_count", "eval_count"), _tokens(asked, reply), strict=True)),
    }


def error(reply):
    types = {400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error"}
    inner = {"type": types.get(reply.status, "api_error"), "message": reply.text or "no"}
    if reply.code:
        inner |= {"code": reply.code, "details": {"error_code": reply.code}}
    return {"type": "error", "error": inner}


def _google_error(reply):
    return {"error": {"code": reply.status, "message": reply.text or "no", "details": [{"reason": reply.code}]}}


_ROUTES = {
    r"(/anthropic)?/v1/messages": (message, error),
    r"/model/[^/]+/invoke": (message, lambda reply: {"message": reply.text or "no"}),
    r"/v1/projects/[^/]+/locations/[^/]+/publishers/anthropic/models/[^/]+:rawPredict": (message, _google_error),
    r"(/v1|/openai/v1|/openai/deployments/[^/]+)/chat/completions": (_completion, error),
    r"/v1(beta)?/models/[^/]+:generateContent": (_gemini, _google_error),
    r"/api/chat": (_ollama, lambda reply: {"error": reply.text or "no"}),
}


def protocol_at(route):
    """(how a reply is spelled, how an error is), or None for a route that no maker has."""
    return next((protocol for pattern, protocol in _ROUTES.items() if re.fullmatch(pattern, route)), None)
