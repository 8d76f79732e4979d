"""Gets one verified answer to one request: from the cache, or from the model within the budget."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from pydantic import BaseModel, ValidationError

from auditor.judge.answer import Answer
from auditor.judge.cache import Shelf, digest
from auditor.judge.estimate import count_tokens
from auditor.judge.prompt import Request, answer_schema, correction
from auditor.judge.verify import Opinion, verify
from auditor.model.errors import InputError
from auditor.providers.cost import Budget, Price, Tokens
from auditor.providers.endpoint import Endpoint
from auditor.providers.failures import Failure, Fatal, Passing, Unreachable
from auditor.providers.wire import Wire, connect

Returned = TypeVar("Returned")

ATTEMPTS = 4
FIRST_WAIT = 0.5  # seconds; it doubles
LONGEST_WAIT = 300.0
MALFORMED = "the judge's answer was not in the required form"
_UNREACHABLE_IN_A_ROW = 3
_BUDGET_POLL = 0.01


@dataclass
class Outcome:
    """What came of a request. It can have both an opinion and a failure: what was verified is kept."""

    opinion: Opinion | None = None
    failure: Failure | None = None
    cached: bool = False
    paid: list[tuple[Tokens, float]] = field(default_factory=list)


class _Stored(BaseModel):
    answer: Answer
    warnings: list[str]


@dataclass(frozen=True, kw_only=True)
class Account:
    """What every way of asking shares."""

    endpoint: Endpoint
    price: Price
    budget: Budget
    shelf: Shelf | None
    kinds: Collection[str]

    def key(self, request: Request) -> str:
        where = (self.endpoint.name, self.endpoint.url, self.endpoint.model)
        return digest(*where, answer_schema(), request.system, request.user, request.repeat)

    def recall(self, request: Request) -> Outcome | None:
        """A stored answer is verified again, as it is applied to this session's own text and places."""
        if self.shelf and (record := self.shelf.read(self.key(request))):
            with suppress(ValidationError):
                stored = _Stored.model_validate(record)
                opinion = verify(stored.answer, request, self.kinds) + Opinion(warnings=stored.warnings)
                return None if opinion.faults else Outcome(opinion, cached=True)
        return None

    def weigh(self, answer: Answer, request: Request, warnings: Sequence[str] = ()) -> Opinion:
        """Verify an answer, and store it if it is sound."""
        opinion = verify(answer, request, self.kinds) + Opinion(warnings=list(warnings))
        if self.shelf and not opinion.faults:
            stored = _Stored(answer=answer.model_copy(update={"workings": ""}), warnings=list(warnings))
            try:
                self.shelf.write(self.key(request), stored.model_dump())
            except OSError as error:
                opinion.warnings.append(f"The answer could not be cached in {self.shelf.folder}: {error.strerror}.")
        return opinion


class Asker:
    """Lives on one event loop, for one run over many sessions."""

    def __init__(self, account: Account, concurrency: int) -> None:
        self.account = account
        self.fatal: Failure | None = None
        self._slots = asyncio.Semaphore(concurrency)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._quiet_until = 0.0
        self._unreachable = 0

    @cached_property
    def wire(self) -> Wire:
        """Made on first use: a run that the cache answers loads no client."""
        return connect(self.account.endpoint)

    async def close(self) -> None:
        if "wire" in vars(self):
            await self.wire.close()

    async def ask_all(self, requests: list[Request]) -> list[Outcome]:
        return await asyncio.gather(*map(self._ask, requests))

    async def _ask(self, request: Request) -> Outcome:
        outcome = Outcome()
        async with self._turns.setdefault(self.account.key(request), asyncio.Lock()):  # a duplicate waits for its twin
            try:
                if known := self.account.recall(request):
                    return known
                async with self._slots:
                    await self._converse(request, outcome)
            except InputError as error:
                outcome.failure = self.fatal = Fatal(str(error))
            except Failure as failure:
                outcome.failure = failure
        return outcome

    async def _converse(self, request: Request, outcome: Outcome) -> None:
        """An answer that fails verification gets one chance of correction."""
        self._stop_if_fatal()
        parameters = self.wire.parameters(request)
        answer = await self._parsed(parameters, request, outcome)
        outcome.opinion = first = self.account.weigh(answer, request)
        if first.faults:
            parameters["messages"] += [
                {"role": "assistant", "content": answer.model_dump_json(exclude_defaults=True)},
                {"role": "user", "content": correction(fault.for_judge for fault in first.faults)},
            ]
            warnings = [f"The judge had to correct its answer. At first {fault.for_user}." for fault in first.faults]
            outcome.opinion = self.account.weigh(await self._parsed(parameters, request, outcome), request, warnings)

    async def _parsed(self, parameters: dict[str, Any], request: Request, outcome: Outcome) -> Answer:
        from instructor.core import InstructorRetryException

        async def create(**sent: Any) -> Any:
            reply = await self.patiently(lambda: self._attempt(sent, request, outcome))
            if failure := self.wire.failure(reply, request):
                raise failure
            return reply

        # No `context=`: with one, instructor would evaluate the log as a template.
        ask = self.wire.structured(create)
        try:
            answer: Answer = await ask(response_model=Answer, max_retries=1, **parameters)
        except InstructorRetryException as error:
            if isinstance(cause := error.__cause__, Failure):
                raise cause from None
            raise Failure(
                MALFORMED if error.failed_attempts else f"the client failed: {type(cause).__name__}"
            ) from None
        return answer

    async def patiently(self, attempt: Callable[[], Awaitable[Returned]]) -> Returned:
        """The clients' own retries would ignore the budget, retry a spend cap, and wait without limit."""
        tries = 0
        while True:
            try:
                returned = await attempt()
            except Fatal as fault:
                self.fatal = self.fatal or fault
                raise
            except Passing as fault:
                tries += 1
                await self._wait(fault, tries)
            else:
                self._unreachable = 0
                return returned

    async def _wait(self, fault: Passing, tries: int) -> None:
        seconds = FIRST_WAIT * 2 ** (tries - 1) * random.uniform(0.75, 1) if fault.wait is None else fault.wait
        if seconds > LONGEST_WAIT:
            self.fatal = Fatal(f"{fault}, and it asks for a wait of {seconds / 60:,.0f} minutes")
            raise self.fatal
        if fault.everyone:
            self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)
        if tries >= ATTEMPTS:
            self._unreachable += isinstance(fault, Unreachable)
            if self._unreachable >= _UNREACHABLE_IN_A_ROW:
                self.fatal = self.fatal or fault
            raise fault
        await asyncio.sleep(seconds)

    async def _attempt(self, sent: dict[str, Any], request: Request, outcome: Outcome) -> Any:
        price, budget = self.account.price, self.account.budget
        corrections = [turn for turn in sent["messages"] if turn["role"] != "system"][1:]
        size = request.input_tokens + sum(count_tokens(str(turn["content"])) for turn in corrections)
        limit, held = await self._funds(size, request)
        tokens = Tokens()
        try:
            reply = await self.wire.send(**sent | {"max_tokens": limit})
            tokens = self.wire.tokens(reply) or Tokens(size, limit)
            return reply
        except Passing as fault:
            tokens = Tokens(size, limit) if fault.billed else tokens
            raise
        finally:
            budget.settle(held, usd := price.of(tokens))
            outcome.paid.append((tokens, usd))

    async def _funds(self, size: int, request: Request) -> tuple[int, float]:
        """Wait until the request may leave. Near the cap it gets a shorter answer limit, if that is likely to do."""
        price, budget, limit = self.account.price, self.account.budget, request.max_tokens
        while True:
            self._stop_if_fatal()
            if (pause := self._quiet_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            elif budget.hold(worst := price.at_worst(size, limit)):
                return limit, worst
            elif budget.busy:
                await asyncio.sleep(_BUDGET_POLL)
            elif (limit := limit * 3 // 4) < 1.5 * request.likely_output_tokens:
                raise Fatal(budget.too_little_for(worst))

    def _stop_if_fatal(self) -> None:
        if self.fatal:
            raise Fatal(str(self.fatal))
