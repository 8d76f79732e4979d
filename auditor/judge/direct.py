"""Puts each question to a provider's model as it comes. `batches.py` is the other way."""

import asyncio
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from auditor.judge.answer import Answer
from auditor.judge.answer_cache import AnswerCache
from auditor.judge.prompt import JudgeQuestion
from auditor.judge.protocol import Outcome, consult
from auditor.model.errors import InputError
from auditor.providers.caller import Caller, ModelCalls
from auditor.providers.failures import Fatal
from auditor.providers.request import Request


@dataclass(frozen=True)
class ModelJudge:
    """Any provider's model as a `Judge`."""

    calls: ModelCalls

    async def answer(self, request: Request) -> Answer:
        answer = (await self.calls.ask(request)).parsed
        assert isinstance(answer, Answer)
        return answer


class DirectAsker:
    def __init__(self, caller: Caller, cache: AnswerCache) -> None:
        self._caller, self._cache = caller, cache
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def ask_all(self, questions: list[JudgeQuestion]) -> list[Outcome]:
        return await asyncio.gather(*map(self._ask, questions))

    async def _ask(self, question: JudgeQuestion) -> Outcome:
        async with self._locks.setdefault(self._cache.key(question), asyncio.Lock()):  # a duplicate waits for its twin
            with ModelCalls(self._caller, question.likely_output_tokens) as calls:
                try:
                    outcome = await consult(ModelJudge(calls), question, self._cache)
                except InputError as error:  # a cache that a newer version wrote
                    self._caller.stop(failure := Fatal(str(error)))
                    outcome = Outcome(failure=failure)
        return replace(outcome, paid=calls.paid)
