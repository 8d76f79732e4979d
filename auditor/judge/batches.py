"""Puts questions to a model in batches. Each is written down before it is sent, so a restart never sends it twice."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import cast

from auditor.judge.answer import Answer
from auditor.judge.answer_cache import AnswerCache
from auditor.judge.cache import digest, submissions
from auditor.judge.prompt import JudgeQuestion, prompt_digest
from auditor.judge.protocol import Outcome
from auditor.judge.verify import Opinion
from auditor.model.errors import InputError
from auditor.model.translation import say
from auditor.providers.caller import Caller, Payment
from auditor.providers.failures import Fatal, NoAnswer, Transient
from auditor.providers.provider import BatchConnection, BatchReplies
from auditor.providers.request import ModelReply
from auditor.providers.tokens import TokenCount
from auditor.providers.wrapped import Unusable, extract_answer

FIRST_POLL, LONGEST_POLL = 0.5, 60.0  # seconds
ARRIVAL = 300.0  # seconds in which a submission whose receipt was lost may still turn up
_CLOCK_SKEW = 3600.0
_MOST_SUBMISSIONS = 2


@dataclass
class Submission:
    name: str
    size: int
    keys: list[str]  # of the answers that are still to be collected
    sent_at: float
    id: str | None = None  # None until the server's receipt is on disk
    ruled_out: list[str] = field(default_factory=list)
    prompt: str | None = None  # the digest of the instructions that it was sent with; None in a record of 0.1.0


class BatchAsker:
    """There is no second try within a run: an answer that fails is not cached, and the next run asks again."""

    def __init__(self, caller: Caller, cache: AnswerCache) -> None:
        self._caller, self._cache = caller, cache
        self._records = submissions()
        self._wanted: dict[str, JudgeQuestion] = {}
        self._replies: dict[str, ModelReply | NoAnswer] = {}
        self._unbilled: dict[str, list[Payment]] = {}
        self._tries: Counter[str] = Counter()

    async def ask_all(self, questions: list[JudgeQuestion]) -> list[Outcome]:
        keys = [self._cache.key(question) for question in questions]
        self._replies = {}
        known: list[Opinion | None] = [None] * len(questions)
        try:
            known = [self._cache.recall(question) for question in questions]
            self._wanted = {
                key: question for key, question, found in zip(keys, questions, known, strict=True) if not found
            }
            await self._gather()
        except NoAnswer as failure:
            self._caller.stop(failure)
        except InputError as error:
            self._caller.stop(Fatal(str(error)))
        except OSError as error:
            self._caller.stop(Fatal(f"{self._records.folder} cannot be written: {error.strerror}"))
        outcomes = []
        for key, question, found in zip(keys, questions, known, strict=True):
            outcome = Outcome(found, cached=True) if found else self._outcome(key, question)
            outcome.paid = self._unbilled.pop(key, [])  # of sessions that share an answer, the first bears its cost
            outcomes.append(outcome)
        return outcomes

    @property
    def _connection(self) -> BatchConnection:
        return cast(BatchConnection, self._caller.connection)  # the provider `has_batches`

    async def _gather(self) -> None:
        while self._wanted:
            if earlier := next((s for s in self._submissions() if not self._wanted.keys().isdisjoint(s.keys)), None):
                await self._collect(earlier)
            else:
                self._caller.refuse_if_stopped()
                self._refuse_if_another_prompt_waits()
                await self._submit(self._affordable())

    def _submissions(self) -> Iterator[Submission]:
        for name in self._records.names():
            if record := self._records.read(name):
                yield Submission(**record)

    def _refuse_if_another_prompt_waits(self) -> None:
        """Its keys cannot be matched to today's requests, so it may hold these very sessions."""
        if older := next((each for each in self._submissions() if each.prompt != prompt_digest()), None):
            raise Fatal(
                f"a batch that another version of this program sent ({older.id or 'no id yet'}) is not collected, and "
                "may hold these sessions. Nothing was sent. Collect it by running the same command with that version, "
                "or give it up with `audit cache clear --batches`"
            )

    def _affordable(self) -> list[str]:
        """As many as the budget covers at their worst. The rest follow once the real cost is known."""
        keys: list[str] = []
        left, room = max(self._caller.budget.left, 0), self._connection.most_bytes
        for key, question in self._wanted.items():
            request = question.request
            left -= (worst := self._caller.price.at_worst(request.input_tokens, request.max_tokens))
            room -= 2 * len("".join([request.system, *(turn.text for turn in request.turns)]).encode())
            if left < 0 or (keys and room < 0) or len(keys) == self._connection.most_requests:
                break
            keys.append(key)
        if not keys:
            raise Fatal(self._caller.budget.too_little_for(worst))
        return keys

    async def _submit(self, keys: list[str]) -> None:
        submission = Submission(digest(*keys), len(keys), keys, time.time(), prompt=prompt_digest())

        async def attempt() -> None:
            try:
                self._records.write(submission.name, asdict(submission), replace=False)
                submission.id = await self._connection.submit({key: self._wanted[key].request for key in keys})
                self._save(submission)
            except FileExistsError:  # the same command, running beside this one, was first
                if not self._records.read(submission.name):
                    raise Fatal(
                        f"a record in {self._records.folder} is damaged; run `audit cache clear --batches`"
                    ) from None
            except NoAnswer as failure:
                if isinstance(failure, Transient) and not failure.turned_away:
                    return  # it may have arrived: collecting it will tell
                self._records.remove(submission.name)
                raise

        self._tries[submission.name] += 1
        if self._tries[submission.name] > _MOST_SUBMISSIONS:
            raise Fatal(say("{host} keeps losing the batch", host=self._caller.provider.destination))
        await self._caller.with_retries(attempt)

    async def _collect(self, submission: Submission) -> None:
        batch_id = submission.id or await self._find(submission)
        replies = await self._wait_for(batch_id) if batch_id else None
        if replies is None:  # it never arrived, or the server has since deleted it
            return self._records.remove(submission.name)
        if not submission.id and replies.keys().isdisjoint(submission.keys):
            submission.ruled_out.append(batch_id or "")
            return self._save(submission)
        submission.id, taken = batch_id, self._wanted.keys() & submission.keys
        for key in taken:
            self._receive(key, replies.get(key) or NoAnswer(say("the batch holds no answer to this request")))
        submission.keys = [key for key in submission.keys if key not in taken]
        return self._save(submission) if submission.keys else self._records.remove(submission.name)

    async def _find(self, submission: Submission) -> str | None:
        """A batch of the right size and age that no record claims. Its replies will show whether it is ours."""

        async def look() -> str | None:
            claimed = {
                *submission.ruled_out,
                *(other.id for other in self._submissions() if other.name != submission.name),
            }
            async for batch in self._connection.newest_first():
                if batch.created_at < submission.sent_at - _CLOCK_SKEW:
                    break
                if batch.id not in claimed and batch.size == submission.size:
                    return batch.id
            return None

        for pause in _pauses():
            if (found := await self._caller.with_retries(look)) or time.time() > submission.sent_at + ARRIVAL:
                break
            await asyncio.sleep(pause)
        return found

    async def _wait_for(self, batch_id: str) -> BatchReplies | None:
        for pause in _pauses():
            replies = await self._caller.with_retries(lambda: self._connection.replies(batch_id))
            if replies != "running":
                break
            await asyncio.sleep(pause)
        return None if isinstance(replies, str) else replies

    def _receive(self, key: str, reply: ModelReply | NoAnswer) -> None:
        """Pay for it and cache it now, before its record goes."""
        question = self._wanted.pop(key)
        if isinstance(reply, ModelReply):
            at_most = TokenCount(question.request.input_tokens, question.request.max_tokens)
            self._unbilled[key] = [self._caller.pay(reply.tokens or at_most)]
        self._replies[key] = reply
        if isinstance(failure := self._outcome(key, question).failure, Fatal):
            self._caller.stop(failure)

    def _outcome(self, key: str, question: JudgeQuestion) -> Outcome:
        reply = self._replies.get(key, self._caller.stopped)
        if not isinstance(reply, ModelReply):
            return Outcome(failure=reply)
        if failure := reply.failure(question.request):
            return Outcome(failure=failure)
        try:
            return Outcome(self._cache.verify_and_keep(extract_answer(reply.text, Answer), question))
        except Unusable as unusable:
            return Outcome(failure=unusable)

    def _save(self, submission: Submission) -> None:
        self._records.write(submission.name, asdict(submission))


def _pauses() -> Iterator[float]:
    pause = FIRST_POLL
    while True:
        yield pause
        pause = min(pause * 1.5, LONGEST_POLL)
