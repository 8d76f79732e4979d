"""Gemini through Google's own API."""

import re
from typing import Any, Self

from auditor.model.options import JudgeOptions
from auditor.providers.failures import NoAnswer, from_stop, refusal
from auditor.providers.http_errors import HttpError
from auditor.providers.openai_compatible import new_call_id
from auditor.providers.provider import Connection
from auditor.providers.request import ModelReply, Request, RequestTurn, ToolRequest
from auditor.providers.sdk_connection import SdkConnection
from auditor.providers.tokens import TokenCount
from auditor.providers.web_api import WebProvider

_REFUSALS = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII")
_STOPS = {"MALFORMED_FUNCTION_CALL": "error"}  # worth another try
_UNSIGNED = b"skip_thought_signature_validator"  # Google's mark for a call that did not come from the model


class Gemini(WebProvider):
    description = "Gemini"
    how_to = "Install the `gemini` extra, set GEMINI_API_KEY, and pass --model."
    home = "https://generativelanguage.googleapis.com"
    url_variable = "GOOGLE_GEMINI_BASE_URL"
    key_variables = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    sellers = ("google",)
    usual_window = 200_000

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        url = re.sub(r"/v1(?:beta)?(?:/openai)?$", "", cls.chosen_url(options, cls.home))  # the client adds it
        return cls.at(url, name, options)

    def require_ready(self) -> None:
        super().require_ready()
        self.require_extra("google.genai", "gemini")

    def connect(self) -> Connection:
        return GeminiConnection(self)


class GeminiConnection(SdkConnection):
    def __init__(self, provider: WebProvider) -> None:
        import httpx2
        from google import genai

        super().__init__(provider)
        # Left to itself the library takes aiohttp, and then sends a dropped request again outside the budget.
        self._http = httpx2.AsyncClient(timeout=None)
        settings: Any = {"base_url": provider.url, "httpx_async_client": self._http, "retry_options": {"attempts": 1}}
        # Said outright, since a variable could otherwise turn the client to Vertex AI.
        self._client: Any = genai.Client(vertexai=False, api_key=provider.key, http_options=settings)

    async def send(self, request: Request, enforce_schema: bool) -> ModelReply:
        config: dict[str, Any] = {
            "system_instruction": request.system_with_schema or None,
            "max_output_tokens": request.max_tokens,
            "automatic_function_calling": {"disable": True},
        }
        if enforce_schema and request.schema:
            config["response_mime_type"] = "application/json"
            config["response_json_schema"] = request.schema.model_json_schema()
        if request.tools:
            functions = [
                {"name": tool.name, "description": tool.description, "parameters_json_schema": dict(tool.parameters)}
                for tool in request.tools
            ]
            config["tools"] = [{"function_declarations": functions}]
            config["tool_config"] = {"function_calling_config": {"mode": "AUTO" if request.may_call_tools else "NONE"}}
        contents = [
            {"role": "model" if turn.role == "assistant" else "user", "parts": parts}
            for turn in request.turns
            if (parts := _parts(turn))
        ]
        model = self.provider.model
        return self._read(await self._client.aio.models.generate_content(model=model, contents=contents, config=config))

    def _read(self, response: Any) -> ModelReply:
        tokens = _tokens(response.usage_metadata) if response.usage_metadata else None
        if not response.candidates:
            if not (blocked := response.prompt_feedback and response.prompt_feedback.block_reason):
                raise self.garbled()
            return ModelReply(text="", tokens=tokens, stopped_early=refusal(blocked.value.lower()))
        candidate = response.candidates[0]
        parts = (candidate.content and candidate.content.parts) or []
        calls = [part.function_call for part in parts if part.function_call]
        for call in calls:
            call.id = call.id or new_call_id()
        return ModelReply(
            text="".join(part.text for part in parts if part.text and not part.thought),
            tokens=tokens,
            stopped_early=_stop(candidate.finish_reason.value if candidate.finish_reason else ""),
            tool_calls=tuple(ToolRequest(call.id, call.name or "", call.args or {}) for call in calls),
            native=parts if calls else None,
        )

    def failure(self, error: Exception) -> NoAnswer | None:
        from google.genai.errors import APIError

        if not isinstance(error, APIError):
            return None
        return HttpError(error.code, error.details, getattr(error.response, "headers", {})).meaning(self.provider)

    async def close(self) -> None:
        await self._http.aclose()
        self._client.close()


def _parts(turn: RequestTurn) -> list[Any]:
    if turn.native:
        return list(turn.native)
    parts: list[Any] = []
    for result in turn.tool_results:
        response = {"error" if result.failed else "output": result.text}
        parts.append({"function_response": {"id": result.call.id, "name": result.call.name, "response": response}})
    if turn.text:
        parts.append({"text": turn.text})
    for call in turn.tool_calls:
        function = {"id": call.id, "name": call.name, "args": call.arguments_object}
        parts.append({"function_call": function, "thought_signature": _UNSIGNED})
    return parts


def _stop(reason: str) -> NoAnswer | None:
    return refusal(reason.lower()) if reason in _REFUSALS else from_stop(_STOPS.get(reason, reason.lower()) or None)


def _tokens(usage: Any) -> TokenCount:
    written = (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
    return TokenCount(usage.prompt_token_count or 0, written, usage.cached_content_token_count or 0)
