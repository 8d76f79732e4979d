"""What a provider's file supplies. It makes single attempts: retries, spending and stopping are the caller's."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, Protocol, Self

from auditor.model.errors import UsageError
from auditor.model.options import JudgeOptions
from auditor.providers.failures import NoAnswer
from auditor.providers.prices import Price
from auditor.providers.request import ModelReply, Request

UNKNOWN_MODEL = "unknown"  # behind a chat window or a program

# One call to the model, given the most tokens that it may answer with.
Send = Callable[[int], Awaitable[ModelReply]]


class Missing(UsageError):
    """A provider is not set up."""

    def __init__(self, provider: str, what: str) -> None:
        super().__init__(f"the provider {provider} needs {what}")
        self.what = what


class Meter(Protocol):
    async def __call__(self, send: Send, added_tokens: int = 0) -> ModelReply:
        """Runs `send` within the budget, again if it fails in passing, and returns only a reply that is whole.

        `added_tokens` is what the provider sends beyond the request, as when it asks for a malformed answer again.
        """


class Connection(Protocol):
    """Lives on one event loop."""

    async def ask(self, request: Request, meter: Meter) -> ModelReply:
        """Every call to the model goes through `meter`. With a schema, the reply is `parsed`. Raises `NoAnswer`."""

    async def close(self) -> None: ...


@dataclass(frozen=True, kw_only=True)
class ListedBatch:
    id: str
    created_at: float
    size: int


BatchReplies = Mapping[str, ModelReply | NoAnswer]


class BatchConnection(Connection, Protocol):
    """Many requests at once, cheaper and answered later."""

    most_requests: int  # in one batch
    most_bytes: int

    async def submit(self, requests: Mapping[str, Request]) -> str:
        """Returns the batch's id. Its replies come under the same keys, as text."""

    def newest_first(self) -> AsyncIterator[ListedBatch]: ...

    async def replies(self, batch_id: str) -> BatchReplies | Literal["running", "gone"]: ...


@dataclass(frozen=True, kw_only=True)
class Provider(ABC):
    """A model and the way to it. Making one contacts nothing and loads no client."""

    description: ClassVar[str]
    how_to: ClassVar[str]  # turn it on, in a sentence
    usual_window: ClassVar[int] = 32_000  # tokens, for a model that the price list does not know
    caches_prefix: ClassVar[bool] = False  # a repeated system prompt is paid for in full only once
    has_batches: ClassVar[bool] = False  # its connection is a BatchConnection
    model_can_reroute: ClassVar[bool] = False  # the model's name can change where the text goes
    by_hand: ClassVar[bool] = False  # a person carries the text, so a reply may be long in coming
    caveat: ClassVar[str] = ""  # a warning for every result that it answers

    name: str
    model: str

    @classmethod
    @abstractmethod
    def configured(cls, name: str, options: JudgeOptions) -> Self:
        """From the options and its own variables. Raises `UsageError` for a setting that makes no sense."""

    @classmethod
    def lacks(cls, name: str) -> str | None:
        """What this machine would still need, beside a model's name. Nothing is contacted."""
        try:
            cls.configured(name, JudgeOptions(model=UNKNOWN_MODEL)).require_ready()
        except UsageError as error:
            return error.what if isinstance(error, Missing) else str(error)
        return None

    @property
    @abstractmethod
    def address(self) -> str:
        """With the name and the model, it tells this provider's cached answers from all others."""

    @property
    @abstractmethod
    def destination(self) -> str:
        """Where the text goes, as the user is told. It holds no secret."""

    @property
    def second_model(self) -> str | None:
        """Another model that is sure to be there, to compare this one with."""
        return None

    def has_reply(self, request: Request) -> bool:
        """Whether a reply lies ready without asking."""
        return False

    @abstractmethod
    def require_ready(self) -> None:
        """Raises `UsageError` if something is missing that only sending needs, such as a key."""

    @abstractmethod
    def price(self, *, batched: bool = False) -> Price: ...

    @abstractmethod
    def connect(self) -> Connection: ...
