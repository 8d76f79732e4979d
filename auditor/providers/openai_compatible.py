"""OpenAI's chat completions, and the many servers that speak them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any
from uuid import uuid4

from pydantic import BaseModel

from auditor.providers.failures import from_stop
from auditor.providers.http_errors import moderation_flags
from auditor.providers.provider import Connection
from auditor.providers.request import ModelReply, Request, RequestTurn, Tool, ToolRequest
from auditor.providers.sdk_connection import NO_KEY, TwinSdkConnection
from auditor.providers.tokens import TokenCount
from auditor.providers.web_api import WebProvider

_LONGEST_REFUSAL = 200


class OpenAICompatible(WebProvider):
    description = "an OpenAI-compatible server"
    how_to = "Pass --model, and set OPENAI_API_KEY or pass --base-url for a server of your own."
    home = "https://api.openai.com/v1"
    url_variable = "OPENAI_BASE_URL"
    key_variables = ("OPENAI_API_KEY",)
    sellers = ("anthropic", "openai")  # a gateway may lead to either
    can_be_own_server = True

    def connect(self) -> Connection:
        return ChatConnection(self)


class ChatConnection(TwinSdkConnection):
    def __init__(self, provider: WebProvider) -> None:
        import openai

        super().__init__(provider, openai)
        self._client = self.client()

    def client(self) -> Any:
        return self._library.AsyncOpenAI(**self.client_settings(), api_key=self.provider.key or NO_KEY)

    def parameters(self, request: Request, enforce_schema: bool) -> dict[str, Any]:
        system = request.system_with_schema  # some servers enforce it without showing it to the model
        messages = [message for turn in request.turns for message in _messages(turn)]
        is_the_makers = self.provider.destination.endswith((".openai.com", ".azure.com"))
        parameters = {
            "model": self.provider.model,
            "max_completion_tokens"
            if is_the_makers
            else "max_tokens": request.max_tokens,  # others know the older name
            "messages": [{"role": "system", "content": system}, *messages] if system else messages,
            "response_format": enforce_schema and request.schema and _format(request.schema),
            "tools": list(map(function_tool, request.tools)),
            "tool_choice": request.tools and not request.may_call_tools and "none",
        }
        return {name: value for name, value in parameters.items() if value}

    async def send(self, request: Request, enforce_schema: bool) -> ModelReply:
        response = await self._client.chat.completions.create(**self.parameters(request, enforce_schema))
        self.refuse_error_inside(response)
        if not getattr(response, "choices", None):
            raise self.garbled()
        self.refuse_error_inside(choice := response.choices[0])
        if not (message := choice.message):
            raise self.garbled()
        calls = [call.to_dict() for call in message.tool_calls or ()]
        for call in calls:
            call["id"] = call.get("id") or new_call_id()
        why_refused = (message.refusal or moderation_flags(choice.model_extra))[:_LONGEST_REFUSAL]
        return ModelReply(
            text=message.content or "",
            tokens=_tokens(response.usage) if response.usage else None,
            stopped_early=from_stop("refusal" if message.refusal else choice.finish_reason, why_refused),
            tool_calls=tuple(_tool_request(call["id"], call.get("function") or {}) for call in calls),
            native=calls,
        )

    async def close(self) -> None:
        await self._client.close()


def function_tool(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": dict(tool.parameters)}
    return {"type": "function", "function": function}


def new_call_id() -> str:
    """For servers that give a call none."""
    return f"call_{uuid4().hex[:24]}"


@cache
def _format(schema: type[BaseModel]) -> dict[str, Any]:
    from openai import pydantic_function_tool

    strict = pydantic_function_tool(schema)["function"]["parameters"]
    return {"type": "json_schema", "json_schema": {"name": schema.__name__, "schema": strict, "strict": True}}


def _messages(turn: RequestTurn) -> Iterator[dict[str, Any]]:
    for result in turn.tool_results:
        yield {"role": "tool", "tool_call_id": result.call.id, "content": result.text}
    if turn.tool_calls:
        calls = turn.native or [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments_text}}
            for call in turn.tool_calls
        ]
        yield {"role": turn.role, "content": turn.text or None, "tool_calls": calls}
    elif turn.text:
        yield {"role": turn.role, "content": turn.text}


def _tool_request(call_id: str, function: dict[str, Any]) -> ToolRequest:
    written = arguments = function.get("arguments") or {}
    if isinstance(written, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(written)
    return ToolRequest(call_id, function.get("name") or "", arguments if isinstance(arguments, dict) else str(written))


def _tokens(usage: Any) -> TokenCount:
    sent, details = usage.prompt_tokens or 0, usage.prompt_tokens_details
    read = min((details and details.cached_tokens) or 0, sent)
    written = min((details and details.cache_write_tokens) or 0, sent - read)
    # Some servers count thinking only in the total.
    return TokenCount(sent, max(usage.completion_tokens or 0, (usage.total_tokens or 0) - sent), read, written)
