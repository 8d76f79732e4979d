"""Calls a model for any purpose: with retries, shared pauses, bounded concurrency and a budget."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Self, TypeVar

from auditor.providers.budget import Budget
from auditor.providers.failures import Fatal, NoAnswer, Transient, Unreachable
from auditor.providers.prices import Price
from auditor.providers.provider import Connection, Provider, Send
from auditor.providers.request import ModelReply, Request
from auditor.providers.tokens import TokenCount

Returned = TypeVar("Returned")

ATTEMPTS = 4
FIRST_WAIT = 0.5  # seconds; it doubles
LONGEST_WAIT = 300.0
_UNREACHABLE_IN_A_ROW = 3
_BUDGET_POLL = 0.01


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
        self._connection: Connection | None = None
        self._quiet_until = 0.0
        self._unreachable = 0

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
                self._unreachable = 0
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
                await asyncio.sleep(_BUDGET_POLL)
            elif (limit := limit * 3 // 4) < least_limit:
                raise Fatal(self.budget.too_little_for(worst))

    def pay(self, tokens: TokenCount, held: float | None = None) -> Payment:
        payment = Payment(tokens, self.price.of(tokens))
        self.budget.settle(held, payment.usd)
        return payment

    async def _wait(self, fault: Transient, tries: int) -> None:
        seconds = FIRST_WAIT * 2 ** (tries - 1) * random.uniform(0.75, 1) if fault.wait is None else fault.wait
        if seconds > LONGEST_WAIT:
            self.stopped = Fatal(f"{fault}, and it asks for a wait of {seconds / 60:,.0f} minutes")
            raise self.stopped
        if fault.everyone:
            self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)
        if tries >= ATTEMPTS:
            self._unreachable += isinstance(fault, Unreachable)
            if self._unreachable >= _UNREACHABLE_IN_A_ROW:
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
        if self._has_slot:
            self._caller.slots.release()

    async def ask(self, request: Request) -> ModelReply:
        """Raises `NoAnswer`."""

        async def meter(send: Send, added_tokens: int = 0) -> ModelReply:
            size = request.input_tokens + added_tokens
            reply = await self._caller.with_retries(lambda: self._attempt(send, size, request.max_tokens))
            if failure := reply.failure(request):
                raise failure
            return reply

        if not self._has_slot:
            self._has_slot = await self._caller.slots.acquire()
        self._caller.refuse_if_stopped()
        return await self._caller.connection.ask(request, meter)

    async def _attempt(self, send: Send, size: int, max_tokens: int) -> ModelReply:
        least_limit = 1.5 * self._likely_tokens if self._likely_tokens else max_tokens
        limit, held = await self._caller.hold_funds(size, max_tokens, least_limit)
        tokens = TokenCount()
        try:
            reply = await send(limit)
            tokens = reply.tokens or TokenCount(size, limit)
            return reply
        except Transient as fault:
            if fault.billed:
                tokens = TokenCount(size, limit)
            raise
        finally:
            self.paid.append(self._caller.pay(tokens, held))
