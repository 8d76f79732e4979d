"""OpenAI's chat completions, and the many servers that speak them."""

from typing import Any, Self

from auditor.model.errors import UsageError
from auditor.model.options import JudgeOptions
from auditor.providers.failures import from_stop
from auditor.providers.provider import Connection
from auditor.providers.request import ModelReply, Request, schema_text
from auditor.providers.sdk_connection import Create, SdkConnection
from auditor.providers.tokens import TokenCount
from auditor.providers.web_api import WebProvider


class OpenAICompatible(WebProvider):
    description = "an OpenAI-compatible server"
    home = "https://api.openai.com/v1"
    url_variable = "OPENAI_BASE_URL"
    key_variable = "OPENAI_API_KEY"

    @classmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        if not options.model:
            raise UsageError(f"--judge {name} needs --model, the name that the server knows the model by")
        return cls(name=name, model=options.model, url=cls.chosen_url(options), key=cls.chosen_key())

    def connect(self) -> Connection:
        return OpenAIConnection(self)


class OpenAIConnection(SdkConnection):
    def __init__(self, provider: WebProvider) -> None:
        import openai

        super().__init__(provider, openai)
        self._client = openai.AsyncOpenAI(**self.client_settings())

    def parameters(self, request: Request) -> dict[str, Any]:
        system = request.system
        if request.schema:  # some servers enforce it without showing it to the model
            system += f"\n\n# The answer's JSON Schema\n\n{schema_text(request.schema)}"
        turns = [{"role": turn.role, "content": turn.text} for turn in request.turns]
        return {
            "model": self.provider.model,
            "max_tokens": request.max_tokens,
            "messages": [{"role": "system", "content": system}, *turns] if system else turns,
        }

    def with_instructor(self, create: Create) -> Create:
        import instructor

        return instructor.patch(create=create, mode=instructor.Mode.JSON_SCHEMA)

    async def create(self, parameters: dict[str, Any]) -> Any:
        if self.provider.destination.endswith((".openai.com", ".azure.com")):  # others know only the older name
            parameters["max_completion_tokens"] = parameters.pop("max_tokens")
        return await self._client.chat.completions.create(**parameters)

    def read(self, response: Any) -> ModelReply:
        if not getattr(response, "choices", None) or not response.choices[0].message:
            raise self.garbled()
        choice = response.choices[0]
        return ModelReply(
            text=choice.message.content or "",
            tokens=_tokens(response.usage) if response.usage else None,
            stopped_early=from_stop("refusal" if choice.message.refusal else choice.finish_reason),
        )

    async def close(self) -> None:
        await self._client.close()


def _tokens(usage: Any) -> TokenCount:
    sent = usage.prompt_tokens or 0
    read = usage.prompt_tokens_details and usage.prompt_tokens_details.cached_tokens
    return TokenCount(sent, usage.completion_tokens or 0, min(read or 0, sent))
