"""A connection through a maker's client library, with instructor around it where the answer has a schema."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import ModuleType
from typing import Any

from auditor.providers.failures import MALFORMED, NoAnswer, Transient, Unreachable
from auditor.providers.provider import Meter
from auditor.providers.request import ModelReply, Request
from auditor.providers.tokens import count_tokens
from auditor.providers.web_api import WebProvider

Create = Callable[..., Awaitable[Any]]

_TIMEOUT = 600.0  # seconds; a model on a laptop is slow
_NO_KEY = "none"  # the clients insist on one, even for a server that does not

# instructor logs each failed attempt, and Python would print that for want of a handler.
logging.getLogger("instructor").addHandler(logging.NullHandler())


class SdkConnection(ABC):
    """`library` is anthropic or openai, which name their settings and errors alike."""

    def __init__(self, provider: WebProvider, library: ModuleType) -> None:
        self.provider, self._library = provider, library

    @abstractmethod
    def parameters(self, request: Request) -> dict[str, Any]:
        """The request as the library takes it, with `messages` and `max_tokens`. instructor adds the schema."""

    @abstractmethod
    def with_instructor(self, create: Create) -> Create: ...

    @abstractmethod
    async def create(self, parameters: dict[str, Any]) -> Any:
        """One call, which gives the library's own response."""

    @abstractmethod
    def read(self, response: Any) -> ModelReply: ...

    def client_settings(self) -> dict[str, Any]:
        return {
            "api_key": self.provider.key or _NO_KEY,
            "base_url": self.provider.url,
            "max_retries": 0,
            "timeout": self._library.Timeout(_TIMEOUT, connect=10),
        }

    async def ask(self, request: Request, meter: Meter) -> ModelReply:
        parameters = self.parameters(request)
        own_messages = len(parameters["messages"])
        responses: list[Any] = []
        replies: list[ModelReply] = []

        async def metered_create(**sent: Any) -> Any:
            async def send(max_tokens: int) -> ModelReply:
                with self.errors():
                    responses.append(await self.create(sent | {"max_tokens": max_tokens}))
                return self.read(responses[-1])

            added_tokens = sum(count_tokens(str(message["content"])) for message in sent["messages"][own_messages:])
            replies.append(await meter(send, added_tokens))
            return responses[-1]

        if request.schema is None:
            await metered_create(**parameters)
            return replies[-1]

        from instructor.core import InstructorRetryException

        # No `context=`: with one, instructor would evaluate the messages as templates.
        ask = self.with_instructor(metered_create)
        try:
            parsed = await ask(response_model=request.schema, max_retries=1, **parameters)
        except InstructorRetryException as error:
            if isinstance(cause := error.__cause__, NoAnswer):
                raise cause from None
            reason = MALFORMED if error.failed_attempts else f"the client failed: {type(cause).__name__}"
            raise NoAnswer(reason) from None
        return replace(replies[-1], parsed=parsed)

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turns the library's errors into ours."""
        import httpx2

        library, host = self._library, self.provider.destination
        try:
            yield
        except library.APIStatusError as error:
            raise self.provider.failure(error.status_code, error.body, error.response.headers) from None
        except (library.APIConnectionError, httpx2.HTTPError) as error:
            if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError"):
                raise Unreachable(f"{host} cannot be reached") from None
            raise Transient(f"{host} timed out or hung up", billed=True) from None
        except (library.APIError, ValueError):
            raise self.garbled() from None

    def garbled(self) -> NoAnswer:
        host, name = self.provider.destination, self.provider.name
        return NoAnswer(f"the reply from {host} is not in the {name} protocol; check --base-url")
