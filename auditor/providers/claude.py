"""Claude through Anthropic's Messages API and Message Batches, or any server that speaks them."""

import re
from collections.abc import AsyncIterator, Mapping
from typing import Any, Literal, Self

from auditor.model.options import JudgeOptions
from auditor.providers.failures import NoAnswer, from_stop
from auditor.providers.provider import BatchConnection, BatchReplies, ListedBatch
from auditor.providers.request import ModelReply, Request
from auditor.providers.sdk_connection import Create, SdkConnection
from auditor.providers.tokens import TokenCount
from auditor.providers.web_api import WebProvider

DEFAULT_MODEL = "claude-sonnet-5-5"  # the newest Sonnet with a known price
SECOND_MODEL = "claude-haiku-5-5"

_BEFORE_EFFORT = re.compile(r"claude-(?:3|haiku-4|(?:sonnet|opus)-4-(?:[015]|2025))")
_STATUSES = {"authentication_error": 401, "billing_error": 402, "permission_error": 403, "not_found_error": 404}


class Claude(WebProvider):
    description = "Claude"
    home = "https://api.anthropic.com"
    url_variable = "ANTHROPIC_BASE_URL"
    key_variable = "ANTHROPIC_API_KEY"
    usual_window = 200_000
    caches_prefix = True
    has_batches = True
    batch_factor = 0.5

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        url = cls.chosen_url(options).removesuffix("/v1")  # the client adds it
        return cls(name=name, model=options.model or DEFAULT_MODEL, url=url, key=cls.chosen_key())

    @property
    def second_model(self) -> str:
        return DEFAULT_MODEL if self.model == SECOND_MODEL else SECOND_MODEL

    def connect(self) -> BatchConnection:
        return ClaudeConnection(self)


class ClaudeConnection(SdkConnection):
    most_requests, most_bytes = 100_000, 200_000_000

    def __init__(self, provider: WebProvider) -> None:
        import anthropic

        super().__init__(provider, anthropic)
        self._client = anthropic.AsyncAnthropic(**self.client_settings(), open_telemetry=False)

    def parameters(self, request: Request) -> dict[str, Any]:
        model = self.provider.model
        system = [{"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}]
        return {
            "model": model,
            "max_tokens": request.max_tokens,
            **({"system": system} if request.system else {}),
            "messages": [{"role": turn.role, "content": turn.text} for turn in request.turns],
            "output_config": {} if _BEFORE_EFFORT.search(model) else {"effort": "low"},
        }

    def with_instructor(self, create: Create) -> Create:
        import instructor

        return instructor.patch(create=create, mode=instructor.Mode.JSON_SCHEMA, provider=instructor.Provider.ANTHROPIC)

    async def create(self, parameters: dict[str, Any]) -> Any:
        return await self._client.messages.create(**parameters)

    def read(self, response: Any) -> ModelReply:
        if not isinstance(getattr(response, "content", None), list):
            raise self.garbled()
        texts = [block.text for block in response.content if block.type == "text"]
        return ModelReply(
            text=texts[-1] if texts else "",
            tokens=_tokens(response.usage) if response.usage else None,
            stopped_early=from_stop(response.stop_reason),
        )

    async def close(self) -> None:
        await self._client.close()

    async def submit(self, requests: Mapping[str, Request]) -> str:
        """instructor has no part in a batch, so the schema is added here."""
        from anthropic import transform_schema

        schemas = {request.schema for request in requests.values()}
        formats = {schema: {"type": "json_schema", "schema": transform_schema(schema)} for schema in schemas if schema}
        lines: list[Any] = []
        for key, request in requests.items():
            parameters = self.parameters(request)
            if request.schema:
                parameters["output_config"]["format"] = formats[request.schema]
            lines.append({"custom_id": key, "params": parameters})
        with self.errors():
            return (await self._client.messages.batches.create(requests=lines)).id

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
            error = result.error.error
            return self.provider.failure(_STATUSES.get(error.type, 400), error.message, {})
        return NoAnswer(f"the batch ended before this request ran ({result.type})")


def _tokens(usage: Any) -> TokenCount:
    read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    return TokenCount((usage.input_tokens or 0) + read + written, usage.output_tokens or 0, read, written)
