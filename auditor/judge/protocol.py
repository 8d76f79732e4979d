"""What a judge is, and how one is consulted. A judge only answers: whatever it says is verified out here."""

from dataclasses import dataclass, field
from typing import Protocol

from auditor.judge.answer import Answer
from auditor.judge.answer_cache import AnswerCache
from auditor.judge.prompt import JudgeQuestion, correction
from auditor.judge.verify import Opinion
from auditor.providers.caller import Payment
from auditor.providers.failures import NoAnswer
from auditor.providers.request import Request


class Judge(Protocol):
    async def answer(self, request: Request) -> Answer:
        """Raises `NoAnswer`, with the cause in words for the user."""


@dataclass
class Outcome:
    """What came of a question. It can have both an opinion and a failure: what was verified is kept."""

    opinion: Opinion | None = None
    failure: NoAnswer | None = None
    cached: bool = False
    paid: list[Payment] = field(default_factory=list)


async def consult(judge: Judge, question: JudgeQuestion, cache: AnswerCache) -> Outcome:
    """The cache is asked first. An answer that fails verification gets one chance of correction."""
    if known := cache.recall(question):
        return Outcome(known, cached=True)
    opinion = None
    try:
        answer = await judge.answer(question.request)
        opinion = cache.verify_and_keep(answer, question)
        if faults := opinion.faults:
            again = question.request.followed_by(
                answer.model_dump_json(exclude_defaults=True), correction(fault.for_judge for fault in faults)
            )
            warnings = [f"The judge had to correct its answer. At first {fault.for_user}." for fault in faults]
            opinion = cache.verify_and_keep(await judge.answer(again), question, warnings)
    except NoAnswer as failure:
        return Outcome(opinion, failure)
    return Outcome(opinion)
