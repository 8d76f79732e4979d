"""What a model is asked and what it replies, in no provider's terms."""

import json
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Literal

from pydantic import BaseModel

from auditor.providers.failures import NoAnswer, TooLong
from auditor.providers.tokens import TokenCount, count_tokens


@dataclass(frozen=True)
class RequestTurn:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True, kw_only=True)
class Request:
    system: str
    turns: tuple[RequestTurn, ...]
    max_tokens: int
    schema: type[BaseModel] | None = None  # without one, the answer is free text

    @property
    def prefix_tokens(self) -> int:
        return prefix_tokens(self.system, self.schema)

    @cached_property
    def input_tokens(self) -> int:
        return self.prefix_tokens + sum(count_tokens(turn.text) for turn in self.turns)

    def followed_by(self, answer: str, message: str) -> "Request":
        return replace(self, turns=(*self.turns, RequestTurn("assistant", answer), RequestTurn("user", message)))


@dataclass(frozen=True, kw_only=True)
class ModelReply:
    text: str
    tokens: TokenCount | None = None  # None where the server gave no count
    stopped_early: NoAnswer | None = None
    parsed: BaseModel | None = None  # in the request's schema

    def failure(self, request: Request) -> NoAnswer | None:
        """Why the reply must not be trusted, though it may parse."""
        if self.stopped_early:
            return self.stopped_early
        # Some local servers trim a prompt to their window and answer anyway. The count is then the window's size.
        read = self.tokens.input if self.tokens else 0
        if read < 0.8 * request.input_tokens and any(0 <= 2**power - read <= 2 for power in range(11, 18)):
            return TooLong(f"the server read only {read:,} tokens of the prompt; give it a larger context window")
        return None


@cache
def schema_text(schema: type[BaseModel]) -> str:
    return json.dumps(schema.model_json_schema(), separators=(",", ":"))


@lru_cache
def prefix_tokens(system: str, schema: type[BaseModel] | None) -> int:
    """The size of what many requests share."""
    return count_tokens(system) + (count_tokens(schema_text(schema)) if schema else 0)
