"""A connection through a maker's client library, with instructor around it where the answer has a schema."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl

from pydantic import BaseModel

from auditor.model.translation import say
from auditor.providers.failures import MALFORMED, Dropped, Fatal, NoAnswer, SchemaRejected, TimedOut, Unreachable
from auditor.providers.http_errors import HttpError
from auditor.providers.provider import Meter
from auditor.providers.request import ModelReply, Request, RequestTurn
from auditor.providers.web_api import WebProvider
from auditor.providers.wrapped import Unusable, extract_answer

CONNECT_SECONDS = 10.0
NO_KEY = "none"  # the clients insist on one, even for a server that does not

# instructor logs each failed attempt, and Python would print that for want of a handler.
logging.getLogger("instructor").addHandler(logging.NullHandler())


class SdkConnection(ABC):
    def __init__(self, provider: WebProvider) -> None:
        self.provider = provider
        self._enforces_schema = True  # until the server says that it cannot

    @abstractmethod
    async def send(self, request: Request, enforce_schema: bool) -> ModelReply:
        """One call. Where the server is not to enforce the request's schema, the prompt must still show it."""

    @abstractmethod
    def failure(self, error: Exception) -> NoAnswer | None:
        """What one of the library's own errors means."""

    async def ask(self, request: Request, meter: Meter) -> ModelReply:
        async def call(turns: tuple[RequestTurn, ...]) -> ModelReply:
            asked = replace(request, turns=(*request.turns, *turns))
            added_tokens = asked.input_tokens - request.input_tokens if turns else 0
            return await meter(lambda limit: self._send_in_time(replace(asked, max_tokens=limit)), added_tokens)

        if request.schema is None:
            return await call(())

        import instructor
        from instructor.core import InstructorRetryException

        schema, replies = request.schema, []

        async def create(messages: list[dict[str, Any]], **_: Any) -> Any:
            """instructor hears every provider as a chat completion. Its messages are its own follow-ups."""
            turns = tuple(RequestTurn(each["role"], each["content"]) for each in messages if each.get("content"))
            replies.append(await call(turns))
            return _as_completion(replies[-1].text, schema)

        # The log stays out of instructor's messages, which it could evaluate as templates.
        ask = instructor.patch(create=create, mode=instructor.Mode.JSON_SCHEMA)
        try:
            parsed = await ask(response_model=schema, max_retries=1, messages=[])
        except InstructorRetryException as error:
            if isinstance(cause := error.__cause__, NoAnswer):
                raise cause from None
            if error.failed_attempts:
                raise NoAnswer(say(MALFORMED)) from None
            raise NoAnswer(say("the client failed: {error}", error=type(cause).__name__)) from None
        return replace(replies[-1], parsed=parsed)

    async def _send_in_time(self, request: Request) -> ModelReply:
        """The libraries' own limit starts again with each byte, and some gateways send spaces while they wait."""
        enforce_schema = self._enforces_schema and request.schema is not None
        try:
            with self.errors():
                async with asyncio.timeout(self.provider.timeout):
                    return await self.send(request, enforce_schema)
        except SchemaRejected:
            if not enforce_schema:
                raise
        self._enforces_schema = False
        return await self._send_in_time(request)

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turns the library's errors into ours."""
        try:
            yield
        except NoAnswer:
            raise
        except Exception as error:
            if failure := self._network_failure(error) or self.failure(error):
                raise failure from None
            if isinstance(error, ValueError | AttributeError):  # the libraries pass on a reply of any shape
                raise self.garbled() from None
            raise

    def _network_failure(self, error: Exception) -> NoAnswer | None:
        import httpx2

        host = self.provider.destination
        match error.__cause__ if isinstance(error.__cause__, httpx2.RequestError) else error:
            case httpx2.ConnectError() | httpx2.ConnectTimeout() | httpx2.ProxyError():
                return Unreachable(host)
            case httpx2.TimeoutException() | TimeoutError():
                return TimedOut(host, self.provider.timeout)
            case httpx2.RequestError():
                return Dropped(host)
        return None

    def refuse_error_inside(self, response: Any) -> None:
        if error := getattr(response, "error", None):
            raise HttpError.inside_a_success({"error": error}).meaning(self.provider)

    def garbled(self) -> NoAnswer:
        host, name = self.provider.destination, self.provider.name
        return NoAnswer(
            say("the reply from {host} is not in the {name} protocol; check --base-url", host=host, name=name)
        )

    def no_credentials(self, error: Exception) -> Fatal:
        detail = " ".join(str(error).split())[:200]
        return Fatal(say("no usable credentials for {host} ({detail})", host=self.provider.destination, detail=detail))


class TwinSdkConnection(SdkConnection):
    """`library` is anthropic or openai, which name their settings and errors alike."""

    def __init__(self, provider: WebProvider, library: ModuleType) -> None:
        super().__init__(provider)
        self._library = library

    def client_settings(self) -> dict[str, Any]:
        url, _, query = self.provider.url.partition("?")
        return {
            "base_url": url,
            "default_query": dict(parse_qsl(query)),
            "max_retries": 0,
            "timeout": self._library.Timeout(self.provider.timeout, connect=CONNECT_SECONDS),
        }

    def failure(self, error: Exception) -> NoAnswer | None:
        if isinstance(error, self._library.APIStatusError):
            return HttpError(error.status_code, error.body, error.response.headers).meaning(self.provider)
        if isinstance(error, self._library.APIConnectionError):
            return Dropped(self.provider.destination)
        return self.garbled() if isinstance(error, self._library.APIError) else None


def _as_completion(text: str, schema: type[BaseModel]) -> Any:
    """What cannot be unwrapped goes on as it is, for instructor to reject and ask for again."""
    from openai.types.chat import ChatCompletion

    with suppress(Unusable):
        text = extract_answer(text, schema).model_dump_json(by_alias=True)
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
    return ChatCompletion.construct(choices=[choice])
