"""The Message Batches API. Each submission is written down before it is sent, so a restart never sends it twice."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import anthropic
from pydantic import ValidationError

from auditor.judge.answer import Answer
from auditor.judge.asking import MALFORMED, Account, Asker, Outcome
from auditor.judge.cache import digest, submissions
from auditor.judge.prompt import Request
from auditor.model.errors import InputError
from auditor.providers.cost import Tokens
from auditor.providers.failures import Failure, Fatal, Passing, Unreachable, from_status
from auditor.providers.wire import ClaudeWire

MOST_REQUESTS, MOST_BYTES = 100_000, 200_000_000  # in one batch
FIRST_POLL, LONGEST_POLL = 0.5, 60.0  # seconds
ARRIVAL = 300.0  # seconds in which a submission whose receipt was lost may still turn up
_CLOCK_SKEW = 3600.0
_MOST_SUBMISSIONS = 2
_STATUSES = {"authentication_error": 401, "billing_error": 402, "permission_error": 403, "not_found_error": 404}


@dataclass
class Submission:
    name: str
    size: int
    keys: list[str]  # of the answers that are still to be collected
    sent_at: float
    id: str | None = None  # None until the server's receipt is on disk
    ruled_out: list[str] = field(default_factory=list)


class BatchAsker(Asker):
    """There is no second try within a run: an answer that fails is not cached, and the next run asks again."""

    def __init__(self, account: Account) -> None:
        super().__init__(account, concurrency=1)
        self._shelf = submissions()
        self._wanted: dict[str, Request] = {}
        self._replies: dict[str, tuple[Any, list[tuple[Tokens, float]]]] = {}
        self._tries: Counter[str] = Counter()

    async def ask_all(self, requests: list[Request]) -> list[Outcome]:
        keys = [self.account.key(request) for request in requests]
        self._replies = {}
        known: list[Outcome | None] = [None] * len(requests)
        try:
            known = [self.account.recall(request) for request in requests]
            self._wanted = {
                key: request for key, request, found in zip(keys, requests, known, strict=True) if not found
            }
            await self._gather()
        except Failure as failure:
            self.fatal = self.fatal or failure
        except InputError as error:
            self.fatal = Fatal(str(error))
        except OSError as error:
            self.fatal = Fatal(f"{self._shelf.folder} cannot be written: {error.strerror}")
        billed: set[str] = set()
        return [found or self._outcome(key, r, billed) for key, r, found in zip(keys, requests, known, strict=True)]

    @property
    def _claude(self) -> ClaudeWire:
        assert isinstance(self.wire, ClaudeWire)
        return self.wire

    async def _gather(self) -> None:
        while self._wanted:
            if earlier := next((s for s in self._submissions() if not self._wanted.keys().isdisjoint(s.keys)), None):
                await self._collect(earlier)
            else:
                self._stop_if_fatal()
                await self._submit(self._affordable())

    def _submissions(self) -> Iterator[Submission]:
        for name in self._shelf.names():
            if record := self._shelf.read(name):
                yield Submission(**record)

    def _affordable(self) -> list[str]:
        """As many as the budget covers at their worst. The rest follow once the real cost is known."""
        keys: list[str] = []
        left, room = max(self.account.budget.left, 0), MOST_BYTES
        for key, request in self._wanted.items():
            left -= (worst := self.account.price.at_worst(request.input_tokens, request.max_tokens))
            room -= 2 * len((request.system + request.user).encode())
            if left < 0 or (keys and room < 0) or len(keys) == MOST_REQUESTS:
                break
            keys.append(key)
        if not keys:
            raise Fatal(self.account.budget.too_little_for(worst))
        return keys

    async def _submit(self, keys: list[str]) -> None:
        submission = Submission(digest(*keys), len(keys), keys, time.time())
        output = {"format": {"type": "json_schema", "schema": anthropic.transform_schema(Answer)}}
        requests: list[Any] = [{"custom_id": key, "params": self.wire.parameters(self._wanted[key])} for key in keys]
        for request in requests:
            request["params"]["output_config"] |= output

        async def attempt() -> None:
            try:
                self._shelf.write(submission.name, asdict(submission), replace=False)
                with self._claude.errors():
                    submission.id = (await self._claude.client.messages.batches.create(requests=requests)).id
                self._save(submission)
            except FileExistsError:  # the same command, running beside this one, was first
                if not self._shelf.read(submission.name):
                    raise Fatal(
                        f"a record in {self._shelf.folder} is damaged; run `audit cache clear --batches`"
                    ) from None
            except Failure as failure:
                if isinstance(failure, Passing) and not (failure.everyone or isinstance(failure, Unreachable)):
                    return  # it may have arrived: collecting it will tell
                self._shelf.remove(submission.name)
                raise

        self._tries[submission.name] += 1
        if self._tries[submission.name] > _MOST_SUBMISSIONS:
            raise Fatal(f"{self.account.endpoint.host} keeps losing the batch")
        await self.patiently(attempt)

    async def _collect(self, submission: Submission) -> None:
        batch_id = submission.id or await self._find(submission)
        results = await self._results(batch_id) if batch_id else None
        if results is None:  # it never arrived, or the server has since deleted it
            return self._shelf.remove(submission.name)
        if not submission.id and results.keys().isdisjoint(submission.keys):
            submission.ruled_out.append(batch_id or "")
            return self._save(submission)
        submission.id, taken = batch_id, self._wanted.keys() & submission.keys
        for key in taken:
            self._receive(key, results.get(key))
        submission.keys = [key for key in submission.keys if key not in taken]
        return self._save(submission) if submission.keys else self._shelf.remove(submission.name)

    async def _find(self, submission: Submission) -> str | None:
        """A batch of the right size and age that no record claims. Its results will show whether it is ours."""

        async def look() -> str | None:
            claimed = {
                *submission.ruled_out,
                *(other.id for other in self._submissions() if other.name != submission.name),
            }
            with self._claude.errors():
                async for batch in self._claude.client.messages.batches.list(limit=100):
                    if batch.created_at.timestamp() < submission.sent_at - _CLOCK_SKEW:
                        break
                    if batch.id not in claimed and sum(dict(batch.request_counts).values()) == submission.size:
                        return batch.id
            return None

        for pause in _pauses():
            if (found := await self.patiently(look)) or time.time() > submission.sent_at + ARRIVAL:
                break
            await asyncio.sleep(pause)
        return found

    async def _results(self, batch_id: str) -> dict[str, Any] | None:
        batches = self._claude.client.messages.batches

        async def fetch() -> dict[str, Any] | bool:
            """The results, or whether to go on waiting for them."""
            with self._claude.errors():
                try:
                    if (await batches.retrieve(batch_id)).processing_status != "ended":
                        return True
                    return {line.custom_id: line.result async for line in await batches.results(batch_id)}
                except anthropic.NotFoundError:
                    return False

        for pause in _pauses():
            if (results := await self.patiently(fetch)) is not True:
                break
            await asyncio.sleep(pause)
        return results if isinstance(results, dict) else None

    def _receive(self, key: str, result: Any) -> None:
        """Pay for it and cache it now, before its record goes."""
        request, outcome = self._wanted.pop(key), Outcome()
        if result is not None and result.type == "succeeded":
            tokens = self.wire.tokens(result.message) or Tokens(request.input_tokens, request.max_tokens)
            outcome.paid.append((tokens, self.account.price.of(tokens)))
            self.account.budget.settle(None, outcome.paid[0][1])
        self._replies[key] = result, outcome.paid
        if isinstance(failure := self._outcome(key, request, set()).failure, Fatal):
            self.fatal = self.fatal or failure

    def _outcome(self, key: str, request: Request, billed: set[str]) -> Outcome:
        """Sessions with the same text share one answer, and the first of them bears its cost."""
        if key not in self._replies:
            return Outcome(failure=self.fatal)
        result, paid = self._replies[key]
        outcome = Outcome(failure=self._failure(result, request), paid=[] if key in billed else paid)
        billed.add(key)
        if not outcome.failure:
            texts = [block.text for block in result.message.content if block.type == "text"]
            try:
                outcome.opinion = self.account.weigh(Answer.model_validate_json("".join(texts[-1:])), request)
            except ValidationError:
                outcome.failure = Failure(MALFORMED)
        return outcome

    def _failure(self, result: Any, request: Request) -> Failure | None:
        if result is None:
            return Failure("the batch holds no answer to this request")
        if result.type == "errored":
            error = result.error.error
            return from_status(_STATUSES.get(error.type, 400), error.message, {}, self.account.endpoint)
        if result.type != "succeeded":
            return Failure(f"the batch ended before this request ran ({result.type})")
        return self.wire.failure(result.message, request)

    def _save(self, submission: Submission) -> None:
        self._shelf.write(submission.name, asdict(submission))


def _pauses() -> Iterator[float]:
    pause = FIRST_POLL
    while True:
        yield pause
        pause = min(pause * 1.5, LONGEST_POLL)
