"""The two protocols. Each client makes single attempts: retries, spending and stopping are decided above it."""

import logging
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from auditor.judge.prompt import Request, answer_schema
from auditor.providers.cost import Tokens
from auditor.providers.endpoint import Endpoint
from auditor.providers.failures import Failure, Passing, TooLong, Unreachable, from_status, from_stop

Create = Callable[..., Awaitable[Any]]

_TIMEOUT = 600.0  # seconds; a model on a laptop is slow
_NO_KEY = "none"  # the clients insist on one, even for a server that does not
_BEFORE_EFFORT = re.compile(r"claude-(?:3|haiku-4|(?:sonnet|opus)-4-(?:[015]|2025))")

# instructor logs each failed attempt, and Python would print that for want of a handler.
logging.getLogger("instructor").addHandler(logging.NullHandler())


class Wire(Protocol):
    def parameters(self, request: Request) -> dict[str, Any]: ...
    def structured(self, create: Create) -> Create: ...
    async def send(self, **parameters: Any) -> Any: ...
    def tokens(self, reply: Any) -> Tokens | None: ...
    def failure(self, reply: Any, request: Request) -> Failure | None: ...
    async def close(self) -> None: ...


def connect(endpoint: Endpoint) -> Wire:
    return ClaudeWire(endpoint) if endpoint.name == "claude" else OpenAIWire(endpoint)


@contextmanager
def _translated(library: Any, endpoint: Endpoint) -> Iterator[None]:
    """The two libraries name their errors alike."""
    import httpx2

    try:
        yield
    except library.APIStatusError as error:
        raise from_status(error.status_code, error.body, error.response.headers, endpoint) from None
    except (library.APIConnectionError, httpx2.HTTPError) as error:
        if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError"):
            raise Unreachable(f"{endpoint.host} cannot be reached") from None
        raise Passing(f"{endpoint.host} timed out or hung up", billed=True) from None
    except (library.APIError, ValueError):
        raise _garbled(endpoint) from None


def _garbled(endpoint: Endpoint) -> Failure:
    return Failure(f"the reply from {endpoint.host} is not in the {endpoint.name} protocol; check --base-url")


class ClaudeWire:
    def __init__(self, endpoint: Endpoint) -> None:
        import anthropic

        self._library, self._endpoint = anthropic, endpoint
        self.client = anthropic.AsyncAnthropic(
            api_key=endpoint.key or _NO_KEY,
            base_url=endpoint.url,
            max_retries=0,
            timeout=anthropic.Timeout(_TIMEOUT, connect=10),
            open_telemetry=False,
        )

    def parameters(self, request: Request) -> dict[str, Any]:
        model = self._endpoint.model
        return {
            "model": model,
            "max_tokens": request.max_tokens,
            "system": [{"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}],
            "messages": [{"role": "user", "content": request.user}],
            "output_config": {} if _BEFORE_EFFORT.search(model) else {"effort": "low"},
        }

    def structured(self, create: Create) -> Create:
        import instructor

        return instructor.patch(create=create, mode=instructor.Mode.JSON_SCHEMA, provider=instructor.Provider.ANTHROPIC)

    def errors(self) -> Any:
        return _translated(self._library, self._endpoint)

    async def send(self, **parameters: Any) -> Any:
        with self.errors():
            reply = await self.client.messages.create(**parameters)
        if not isinstance(getattr(reply, "content", None), list):
            raise _garbled(self._endpoint)
        return reply

    def tokens(self, reply: Any) -> Tokens | None:
        if not (usage := reply.usage):
            return None
        read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
        return Tokens((usage.input_tokens or 0) + read + written, usage.output_tokens or 0, read, written)

    def failure(self, reply: Any, request: Request) -> Failure | None:
        return from_stop(reply.stop_reason) or _silently_cut(self.tokens(reply), request)

    async def close(self) -> None:
        await self.client.close()


class OpenAIWire:
    def __init__(self, endpoint: Endpoint) -> None:
        import openai

        self._library, self._endpoint = openai, endpoint
        self.client = openai.AsyncOpenAI(
            api_key=endpoint.key or _NO_KEY,
            base_url=endpoint.url,
            max_retries=0,
            timeout=openai.Timeout(_TIMEOUT, connect=10),
        )

    def parameters(self, request: Request) -> dict[str, Any]:
        # Some servers enforce the schema without showing it to the model.
        system = f"{request.system}\n\n# The answer's JSON Schema\n\n{answer_schema()}"
        return {
            "model": self._endpoint.model,
            "max_tokens": request.max_tokens,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": request.user}],
        }

    def structured(self, create: Create) -> Create:
        import instructor

        return instructor.patch(create=create, mode=instructor.Mode.JSON_SCHEMA)

    async def send(self, **parameters: Any) -> Any:
        if self._endpoint.host.endswith((".openai.com", ".azure.com")):  # others know only the older name
            parameters["max_completion_tokens"] = parameters.pop("max_tokens")
        with _translated(self._library, self._endpoint):
            reply = await self.client.chat.completions.create(**parameters)
        if not getattr(reply, "choices", None) or not reply.choices[0].message:
            raise _garbled(self._endpoint)
        return reply

    def tokens(self, reply: Any) -> Tokens | None:
        if not (usage := reply.usage):
            return None
        read = usage.prompt_tokens_details and usage.prompt_tokens_details.cached_tokens
        return Tokens(usage.prompt_tokens or 0, usage.completion_tokens or 0, min(read or 0, usage.prompt_tokens or 0))

    def failure(self, reply: Any, request: Request) -> Failure | None:
        choice = reply.choices[0]
        stop = "refusal" if choice.message.refusal else choice.finish_reason
        return from_stop(stop) or _silently_cut(self.tokens(reply), request)

    async def close(self) -> None:
        await self.client.close()


def _silently_cut(tokens: Tokens | None, request: Request) -> Failure | None:
    """Some local servers trim a prompt to their window and answer anyway. The count is then the window's size."""
    read = tokens.input if tokens else 0
    if read < 0.8 * request.input_tokens and any(0 <= 2**power - read <= 2 for power in range(11, 18)):
        return TooLong(f"the server read only {read:,} tokens of the prompt; give it a larger context window")
    return None
