"""What a model is asked and what it replies, in no provider's terms."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, Literal

from pydantic import BaseModel

from auditor.model.translation import say
from auditor.providers.failures import NoAnswer, TooLong
from auditor.providers.tokens import TokenCount, count_tokens, fewest_tokens

_SMALLEST_WINDOW = 512  # tokens


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Any]  # the JSON Schema of an object


@dataclass(frozen=True)
class ToolRequest:
    """A model's call of a tool. Nothing has checked its name or its arguments."""

    id: str
    name: str
    arguments: Mapping[str, Any] | str  # the model's own text, where that is no JSON object

    @property
    def arguments_object(self) -> dict[str, Any]:
        """For the APIs that take nothing but an object."""
        return {} if isinstance(self.arguments, str) else dict(self.arguments)

    @property
    def arguments_text(self) -> str:
        given = self.arguments
        return given if isinstance(given, str) else json.dumps(dict(given), ensure_ascii=False)


@dataclass(frozen=True)
class ToolAnswer:
    call: ToolRequest
    text: str
    failed: bool = False


@dataclass(frozen=True)
class RequestTurn:
    """An assistant's turn may call tools. The user's turn after it must then answer every call, and needs no text."""

    role: Literal["user", "assistant"]
    text: str = ""
    tool_calls: tuple[ToolRequest, ...] = ()
    tool_results: tuple[ToolAnswer, ...] = ()
    native: Any = field(default=None, compare=False, repr=False)  # see `ModelReply.turn`


@dataclass(frozen=True, kw_only=True)
class Request:
    system: str
    turns: tuple[RequestTurn, ...]
    max_tokens: int
    schema: type[BaseModel] | None = None  # without one, the answer is free text
    tools: tuple[Tool, ...] = ()  # only with free text
    may_call_tools: bool = True  # False asks for words, in a conversation that has used the tools

    @property
    def prefix_tokens(self) -> int:
        return prefix_tokens(self.system, self.schema)

    @cached_property
    def input_tokens(self) -> int:
        tools = (f"{tool.name} {tool.description} {json.dumps(dict(tool.parameters))}" for tool in self.tools)
        return self.prefix_tokens + sum(map(count_tokens, (*tools, *self._texts())))

    @property
    def fewest_input_tokens(self) -> int:
        """Servers differ in whether they count a schema or tools, so those are left out."""
        return sum(map(fewest_tokens, (self.system, *self._texts())))

    @property
    def system_with_schema(self) -> str:
        """For a server that does not show the model the schema, whether or not it enforces it."""
        if self.schema is None:
            return self.system
        return f"{self.system}\n\n# The answer's JSON Schema\n\n{schema_text(self.schema)}"

    def followed_by(self, answer: str, message: str) -> "Request":
        return replace(self, turns=(*self.turns, RequestTurn("assistant", answer), RequestTurn("user", message)))

    def _texts(self) -> Iterator[str]:
        for turn in self.turns:
            yield turn.text
            yield from (f"{call.name} {call.arguments_text}" for call in turn.tool_calls)
            yield from (result.text for result in turn.tool_results)


@dataclass(frozen=True, kw_only=True)
class ModelReply:
    text: str
    tokens: TokenCount | None = None  # None where the server gave no count
    stopped_early: NoAnswer | None = None
    parsed: BaseModel | None = None  # in the request's schema
    tool_calls: tuple[ToolRequest, ...] = ()
    native: Any = field(default=None, compare=False, repr=False)

    @property
    def turn(self) -> RequestTurn:
        """To go on with the same provider. It keeps the signed thinking that some want back with a tool's result."""
        return RequestTurn("assistant", self.text, self.tool_calls, native=self.native)

    def failure(self, request: Request) -> NoAnswer | None:
        """Why the reply must not be trusted, though it may parse."""
        if self.tokens and _was_trimmed(request, self.tokens.input):
            cause = say(
                "the server read only {read} tokens of a prompt of about {sent}; give it a larger context window",
                read=f"{self.tokens.input:,}",
                sent=f"{request.input_tokens:,}",
            )
            return TooLong(cause)
        return self.stopped_early


def _was_trimmed(request: Request, read: int) -> bool:
    """Some servers cut a prompt to their window, or to half of it, and answer anyway. A count of 0 is no count."""
    if request.input_tokens < _SMALLEST_WINDOW or not 0 < read < 0.8 * request.input_tokens:
        return False
    is_a_usual_window = any(abs(2**power - read) <= 2 for power in range(11, 18))
    return is_a_usual_window or read < request.fewest_input_tokens


@cache
def schema_text(schema: type[BaseModel]) -> str:
    return json.dumps(schema.model_json_schema(), separators=(",", ":"))


@lru_cache
def prefix_tokens(system: str, schema: type[BaseModel] | None) -> int:
    """The size of what many requests share."""
    return count_tokens(system) + (count_tokens(schema_text(schema)) if schema else 0)
