"""Ollama through its own API, which unlike its OpenAI-compatible one takes the size of the window.

The `ollama` package is not used: it cannot forbid trimming a prompt, and it drops the inner fields of a tool's schema.
"""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel

from auditor.model.options import JudgeOptions
from auditor.providers.failures import NoAnswer, from_stop
from auditor.providers.http_errors import HttpError
from auditor.providers.openai_compatible import function_tool, new_call_id
from auditor.providers.prices import Price
from auditor.providers.provider import Connection
from auditor.providers.request import ModelReply, Request, RequestTurn, ToolRequest
from auditor.providers.sdk_connection import CONNECT_SECONDS, SdkConnection
from auditor.providers.tokens import TokenCount
from auditor.providers.web_api import WebProvider, setting

_PORT = 11434
_CLOUD = "ollama.com"


@dataclass(frozen=True, kw_only=True)
class Ollama(WebProvider):
    description = "Ollama"
    how_to = "Start Ollama, or set OLLAMA_HOST, and pass --model with a name from `ollama list`."
    home = f"http://127.0.0.1:{_PORT}"
    url_variable = "OLLAMA_HOST"
    key_variables = ("OLLAMA_API_KEY",)
    can_be_own_server = True
    model_can_reroute = True  # a local server passes a `:cloud` model's requests on

    window: int

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        url = re.sub(r"/(?:v1|api)$", "", cls.chosen_url(options, cls.home))
        return cls.at(url, name, options, window=options.context_tokens or cls.usual_window)

    @classmethod
    def given_url(cls, options: JudgeOptions) -> str:
        """As Ollama reads its variable: the scheme, the host and the port may each be left out."""
        given = super().given_url(options).rstrip("/")
        if given and "://" not in given:
            host = f"127.0.0.1{given}" if given.startswith(":") else given
            given = f"http://{host}" if re.search(r":\d+(?:/|$)", host) else f"http://{host}:{_PORT}"
        return given.replace("//0.0.0.0", "//127.0.0.1")  # where it listens, which not every system can call

    @classmethod
    def lacks(cls, name: str) -> str | None:
        if setting(cls.url_variable) or shutil.which("ollama"):
            return super().lacks(name)
        return f"the program ollama, or {cls.url_variable}"

    @property
    def _is_passed_on(self) -> bool:
        return self.model.lower().endswith((":cloud", "-cloud"))

    @property
    def destination(self) -> str:
        return f"{_CLOUD} (through {super().destination})" if self._is_passed_on else super().destination

    def require_other_credentials(self) -> None:
        """It wants none."""

    def price(self, *, batched: bool = False) -> Price:
        return Price(free=not self._is_passed_on and urlsplit(self.url).hostname != _CLOUD)

    def connect(self) -> Connection:
        return OllamaConnection(self)


class _Function(BaseModel):
    name: str
    arguments: dict[str, Any] | None = None


class _Call(BaseModel):
    id: str = ""
    function: _Function


class _Message(BaseModel):
    content: str = ""
    tool_calls: list[_Call] = []


class _Response(BaseModel):
    message: _Message | None = None
    error: Any = None
    done_reason: str | None = None
    prompt_eval_count: int = 0
    eval_count: int = 0


class OllamaConnection(SdkConnection):
    provider: Ollama

    def __init__(self, provider: Ollama) -> None:
        import httpx2

        super().__init__(provider)
        self._http = httpx2.AsyncClient(
            base_url=provider.url,
            headers={"authorization": f"Bearer {provider.key}"} if provider.key else {},
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        )

    async def send(self, request: Request, enforce_schema: bool) -> ModelReply:
        system = [{"role": "system", "content": text}] if (text := request.system_with_schema) else []
        body: dict[str, Any] = {
            "model": self.provider.model,
            "messages": [*system, *(message for turn in request.turns for message in _messages(turn))],
            "options": {"num_ctx": self.provider.window, "num_predict": request.max_tokens},
            "stream": False,
            # By default, whatever does not fit the window is dropped without a word.
            "truncate": False,
            "shift": False,
        }
        if enforce_schema and request.schema:
            body["format"] = request.schema.model_json_schema()
        if request.tools and request.may_call_tools:
            body["tools"] = list(map(function_tool, request.tools))
        sent = await self._http.post("/api/chat", json=body)
        response = _Response.model_validate_json(sent.raise_for_status().content)
        self.refuse_error_inside(response)
        if not response.message:
            raise self.garbled()
        return ModelReply(
            text=response.message.content,
            tokens=TokenCount(response.prompt_eval_count, response.eval_count),
            stopped_early=from_stop(response.done_reason),
            tool_calls=tuple(
                ToolRequest(call.id or new_call_id(), call.function.name, call.function.arguments or {})
                for call in response.message.tool_calls
            ),
        )

    def failure(self, error: Exception) -> NoAnswer | None:
        import httpx2

        if not isinstance(error, httpx2.HTTPStatusError):
            return None
        try:
            body = error.response.json()
        except ValueError:
            body = error.response.text
        return HttpError(error.response.status_code, body, error.response.headers).meaning(self.provider)

    async def close(self) -> None:
        await self._http.aclose()


def _messages(turn: RequestTurn) -> Iterator[dict[str, Any]]:
    for result in turn.tool_results:
        yield {"role": "tool", "tool_name": result.call.name, "tool_call_id": result.call.id, "content": result.text}
    calls = [
        {"id": call.id, "function": {"name": call.name, "arguments": call.arguments_object}} for call in turn.tool_calls
    ]
    if turn.text or calls:
        yield {"role": turn.role, "content": turn.text, **({"tool_calls": calls} if calls else {})}
