"""Calls a model for any purpose: with retries, shared pauses, bounded concurrency and a budget."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Self, TypeVar

from auditor.model.translation import say
from auditor.providers.budget import Budget
from auditor.providers.failures import Disconnected, Dropped, Fatal, NoAnswer, TimedOut, Transient
from auditor.providers.prices import Price
from auditor.providers.provider import Connection, Provider, Send
from auditor.providers.request import ModelReply, Request
from auditor.providers.tokens import TokenCount

Returned = TypeVar("Returned")

ATTEMPTS = 4
FIRST_WAIT = 0.5  # seconds; it doubles
LONGEST_WAIT = 300.0
_DISCONNECTED_IN_A_ROW = 3
_FASTEST_WRITING = 500  # tokens a second
_POLL = 0.01


@dataclass(frozen=True)
class Payment:
    """For one attempt, answered or not."""

    tokens: TokenCount
    usd: float


class Caller:
    """Lives on one event loop, for one run. Ask through a `ModelCalls`, and `close` at the end."""

    def __init__(self, provider: Provider, price: Price, budget: Budget, concurrency: int) -> None:
        self.provider, self.price, self.budget = provider, price, budget
        self.slots = asyncio.Semaphore(concurrency)
        self.stopped: NoAnswer | None = None  # the fault after which nothing more is sent
        self.in_flight: set[ModelCalls] = set()  # those that wait for a reply, or have yet to put one away
        self._connection: Connection | None = None
        self._quiet_until = 0.0
        self._disconnected = 0

    @property
    def connection(self) -> Connection:
        """Made on first use: a run that sends nothing loads no client."""
        if self._connection is None:
            self._connection = self.provider.connect()
        return self._connection

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()

    def stop(self, cause: NoAnswer) -> None:
        self.stopped = self.stopped or cause

    async def finish_in_flight(self, tell: Callable[[str], None]) -> None:
        """Sends nothing more, and waits for what is already being paid for."""
        self.stop(Fatal(say("the run was interrupted")))
        if self.in_flight:
            tell(
                say(
                    "Waiting for {count} request in flight, so that it is not paid for twice. Ctrl-C stops at once.|"
                    "Waiting for {count} requests in flight, so that none is paid for twice. Ctrl-C stops at once.",
                    count=len(self.in_flight),
                )
            )
        while self.in_flight:
            await asyncio.sleep(_POLL)

    def refuse_if_stopped(self) -> None:
        if self.stopped:
            raise Fatal(str(self.stopped))

    async def with_retries(self, attempt: Callable[[], Awaitable[Returned]]) -> Returned:
        """The clients' own retries would ignore the budget, retry a spend cap, and wait without limit."""
        tries = 0
        while True:
            try:
                returned = await attempt()
            except Fatal as fault:
                self.stop(fault)
                raise
            except Transient as fault:
                tries += 1
                await self._wait(fault, tries)
            else:
                self._disconnected = 0
                return returned

    async def hold_funds(self, size: int, limit: int, least_limit: float) -> tuple[int, float]:
        """Waits until a request may leave. Returns its answer limit, shortened near the cap, and the dollars held."""
        while True:
            self.refuse_if_stopped()
            if (pause := self._quiet_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            elif self.budget.hold(worst := self.price.at_worst(size, limit)):
                return limit, worst
            elif self.budget.busy:
                await asyncio.sleep(_POLL)
            elif (limit := limit * 3 // 4) < least_limit:
                raise Fatal(self.budget.too_little_for(worst))

    def pay(self, tokens: TokenCount, held: float | None = None, *, unanswered: bool = False) -> Payment:
        payment = Payment(tokens, self.price.of(tokens))
        self.budget.settle(held, payment.usd, unanswered=unanswered)
        return payment

    async def _wait(self, fault: Transient, tries: int) -> None:
        seconds = FIRST_WAIT * 2 ** (tries - 1) * random.uniform(0.75, 1) if fault.wait is None else fault.wait
        if seconds > LONGEST_WAIT:
            self.stopped = Fatal(
                say("{cause}, and it asks for a wait of {minutes} minutes", cause=fault, minutes=f"{seconds / 60:,.0f}")
            )
            raise self.stopped
        if fault.everyone:
            self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)
        if tries >= ATTEMPTS:
            self._disconnected += isinstance(fault, Disconnected)
            if self._disconnected >= _DISCONNECTED_IN_A_ROW:
                self.stop(fault)
            raise fault
        await asyncio.sleep(seconds)


class ModelCalls:
    """Requests made one after another, and their bill: `with ModelCalls(caller) as calls: await calls.ask(...)`.

    The first request takes one of the caller's slots until the block ends, so a follow-up does not queue again.
    Given the answers' likely length, a request that the budget cannot cover gets a shorter limit, if that should do.
    """

    def __init__(self, caller: Caller, likely_tokens: int | None = None) -> None:
        self.paid: list[Payment] = []
        self._caller, self._likely_tokens = caller, likely_tokens
        self._has_slot = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._caller.in_flight.discard(self)
        if self._has_slot:
            self._caller.slots.release()

    async def ask(self, request: Request) -> ModelReply:
        """Raises `NoAnswer`."""

        async def meter(send: Send, added_tokens: int = 0) -> ModelReply:
            return await self._caller.with_retries(lambda: self._attempt(send, request, added_tokens))

        if not self._has_slot:
            self._has_slot = await self._caller.slots.acquire()
        self._caller.refuse_if_stopped()
        return await self._caller.connection.ask(request, meter)

    async def _attempt(self, send: Send, request: Request, added_tokens: int) -> ModelReply:
        caller, size = self._caller, request.input_tokens + added_tokens
        least_limit = 1.5 * self._likely_tokens if self._likely_tokens else request.max_tokens
        caller.in_flight.discard(self)
        limit, held = await caller.hold_funds(size, request.max_tokens, least_limit)
        caller.in_flight.add(self)
        tokens, unanswered, sent_at = TokenCount(), False, time.monotonic()
        try:
            reply = await send(limit)
            tokens = reply.tokens or TokenCount(size, limit)
            if failure := reply.failure(request):
                raise failure
            return reply
        except NoAnswer as fault:
            caller.in_flight.discard(self)
            if unanswered := isinstance(fault, TimedOut | Dropped):  # the model may have run for as long as that took
                written = limit if isinstance(fault, TimedOut) else _FASTEST_WRITING * (time.monotonic() - sent_at)
                tokens = TokenCount(size, min(limit, int(written)))
            raise
        finally:
            self.paid.append(caller.pay(tokens, held, unanswered=unanswered))
