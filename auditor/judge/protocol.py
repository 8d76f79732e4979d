"""What a judge is, and how one is consulted. A judge only answers: whatever it says is verified out here."""

from dataclasses import dataclass, field
from typing import Protocol

from auditor.judge.answer import Answer
from auditor.judge.answer_cache import AnswerCache
from auditor.judge.opinion import Opinion
from auditor.judge.prompt import JudgeQuestion, correction
from auditor.model.translation import say, speaking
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
    try:
        answer = await judge.answer(question.request)
    except NoAnswer as failure:
        return Outcome(failure=failure)
    first = cache.verify_and_keep(answer, question, is_last=False)
    if not first.objections:
        return Outcome(first)
    with speaking(question.language):
        return await _corrected(answer, first, judge, question, cache)


async def _corrected(
    answer: Answer, first: Opinion, judge: Judge, question: JudgeQuestion, cache: AnswerCache
) -> Outcome:
    """A first answer with mere slips is used if no better one comes: what slipped is already marked as open."""
    again = question.request.followed_by(answer.model_dump_json(exclude_defaults=True), correction(first.objections))
    warnings = [say("The judge had to correct its answer. At first {fault}.", fault=f.for_user) for f in first.faults]
    uncorrected = say("Some of the judge's answer failed verification, and is not relied on.")
    try:
        second = cache.verify_and_keep(await judge.answer(again), question, warnings)
    except NoAnswer as failure:
        if first.faults:
            return Outcome(first, failure)
        return Outcome(first + Opinion(warnings=[uncorrected, say("No correction came: {cause}", cause=failure)]))
    if second.faults and not first.faults:
        return Outcome(cache.verify_and_keep(answer, question, [uncorrected]))
    return Outcome(second)
