"""Claude through Anthropic's Messages API and Message Batches, or any server that speaks them."""

import re
from collections.abc import AsyncIterator, Mapping
from functools import cache
from typing import Any, Literal, Self

from pydantic import BaseModel

from auditor.model.options import JudgeOptions
from auditor.model.translation import say
from auditor.providers.failures import NoAnswer, from_stop
from auditor.providers.http_errors import HttpError
from auditor.providers.provider import BatchReplies, Connection, ListedBatch
from auditor.providers.request import ModelReply, Request, RequestTurn, ToolRequest
from auditor.providers.sdk_connection import NO_KEY, TwinSdkConnection
from auditor.providers.tokens import TokenCount
from auditor.providers.web_api import WebProvider

DEFAULT_MODEL = "claude-sonnet-5-5"  # the newest Sonnet with a known price
SECOND_MODEL = "claude-haiku-5-5"

_BEFORE_EFFORT = re.compile(r"claude-(?:3|haiku-4|(?:sonnet|opus)-4(?:-[015]|[-@]2025))")


class ClaudeAnywhere(WebProvider):
    """What is the same on every cloud."""

    default_model = DEFAULT_MODEL
    usual_window = 200_000
    caches_prefix = True


class Claude(ClaudeAnywhere):
    description = "Claude"
    how_to = "Set ANTHROPIC_API_KEY."
    home = "https://api.anthropic.com"
    url_variable = "ANTHROPIC_BASE_URL"
    key_variables = ("ANTHROPIC_API_KEY",)
    sellers = ("anthropic", "openai")  # a gateway may lead to either
    can_be_own_server = True
    has_batches = True
    batch_factor = 0.5

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        return cls.at(cls.chosen_url(options, cls.home).removesuffix("/v1"), name, options)  # the client adds it

    @property
    def second_model(self) -> str:
        return DEFAULT_MODEL if self.model == SECOND_MODEL else SECOND_MODEL

    def connect(self) -> Connection:
        return ClaudeConnection(self)


class MessagesConnection(TwinSdkConnection):
    """`client` names one of anthropic's clients."""

    def __init__(self, provider: WebProvider, client: str, **credentials: Any) -> None:
        import anthropic

        super().__init__(provider, anthropic)
        self._client = getattr(anthropic, client)(**self.client_settings(), **credentials, open_telemetry=False)

    async def send(self, request: Request, enforce_schema: bool) -> ModelReply:
        return self.read(await self._client.messages.create(**self.parameters(request, enforce_schema)))

    def parameters(self, request: Request, enforce_schema: bool) -> dict[str, Any]:
        model = self.provider.model
        output: dict[str, Any] = {} if _BEFORE_EFFORT.search(model) else {"effort": "low"}
        if enforce_schema and request.schema:
            output["format"] = _format(request.schema)
        system = request.system if enforce_schema else request.system_with_schema
        parameters = {
            "model": model,
            "max_tokens": request.max_tokens,
            "system": system and [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
            "messages": [
                {"role": turn.role, "content": content} for turn in request.turns if (content := _content(turn))
            ],
            "output_config": output,
            "tools": [
                {"name": tool.name, "description": tool.description, "input_schema": dict(tool.parameters)}
                for tool in request.tools
            ],
            "tool_choice": request.tools and not request.may_call_tools and {"type": "none"},
        }
        return {name: value for name, value in parameters.items() if value}

    def read(self, response: Any) -> ModelReply:
        self.refuse_error_inside(response)
        if not isinstance(blocks := getattr(response, "content", None), list):
            raise self.garbled()
        details = response.stop_details
        calls = tuple(ToolRequest(block.id, block.name, block.input) for block in blocks if block.type == "tool_use")
        return ModelReply(
            text="\n".join(block.text for block in blocks if block.type == "text"),
            tokens=_tokens(response.usage) if response.usage else None,
            stopped_early=from_stop(response.stop_reason, details and (details.category or details.explanation)),
            tool_calls=calls,
            native=[block.to_dict() for block in blocks] if calls else None,
        )

    async def close(self) -> None:
        await self._client.close()


class ClaudeConnection(MessagesConnection):
    most_requests, most_bytes = 100_000, 200_000_000

    def __init__(self, provider: WebProvider) -> None:
        super().__init__(provider, "AsyncAnthropic", api_key=provider.key or NO_KEY)

    async def submit(self, requests: Mapping[str, Request]) -> str:
        lines = [{"custom_id": key, "params": self.parameters(request, True)} for key, request in requests.items()]
        with self.errors():
            return str((await self._client.messages.batches.create(requests=lines)).id)

    async def newest_first(self) -> AsyncIterator[ListedBatch]:
        with self.errors():
            async for batch in self._client.messages.batches.list(limit=100):
                size = sum(dict(batch.request_counts).values())
                yield ListedBatch(id=batch.id, created_at=batch.created_at.timestamp(), size=size)

    async def replies(self, batch_id: str) -> BatchReplies | Literal["running", "gone"]:
        from anthropic import NotFoundError

        batches = self._client.messages.batches
        with self.errors():
            try:
                if (await batches.retrieve(batch_id)).processing_status != "ended":
                    return "running"
                lines = await batches.results(batch_id)
                return {line.custom_id: self._batch_reply(line.result) async for line in lines}
            except NotFoundError:
                return "gone"

    def _batch_reply(self, result: Any) -> ModelReply | NoAnswer:
        if result.type == "succeeded":
            return self.read(result.message)
        if result.type == "errored":
            return HttpError.inside_a_success(result.error.to_dict()).meaning(self.provider)
        return NoAnswer(say("the batch ended before this request ran ({reason})", reason=result.type))


@cache
def _format(schema: type[BaseModel]) -> dict[str, Any]:
    from anthropic import transform_schema

    return {"type": "json_schema", "schema": transform_schema(schema)}


def _content(turn: RequestTurn) -> Any:
    """Empty for a turn in which nothing was said, which the API would reject."""
    if turn.native:
        return turn.native
    text = turn.text if turn.text.strip() else ""
    results = [
        {"type": "tool_result", "tool_use_id": result.call.id, "content": result.text, "is_error": result.failed}
        for result in turn.tool_results
    ]
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments_object}
        for call in turn.tool_calls
    ]
    return [*results, *([{"type": "text", "text": text}] if text else []), *calls] if results or calls else text


def _tokens(usage: Any) -> TokenCount:
    read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    return TokenCount((usage.input_tokens or 0) + read + written, usage.output_tokens or 0, read, written)
