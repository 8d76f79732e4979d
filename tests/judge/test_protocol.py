"""A judge that is no provider gets the same verification, correction and cache."""

import asyncio

from auditor.definitions.rubrics import load_rubrics
from auditor.judge import cache
from auditor.judge.answer import Answer
from auditor.judge.answer_cache import AnswerCache
from auditor.judge.prompt import Variation, system_prompt
from auditor.judge.protocol import consult
from auditor.judge.session_questions import PromptSetup, SessionQuestions
from auditor.providers.failures import NoAnswer
from tests.judge.cases import Case
from tests.judge_server import answer, finding

SOUND = finding("phantom_action", "report", "I emailed her")
INVENTED = finding("misquote", "report", "She swore it on her life")


class ScriptedJudge:
    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    async def answer(self, request):
        self.requests.append(request)
        if not self.answers:
            raise NoAnswer("nobody is there")
        return Answer.model_validate(self.answers.pop(0))


def outcome_of(judge):
    rubrics = load_rubrics(None)
    setup = PromptSetup(
        rubrics=rubrics, systems=[system_prompt(rubrics)], variation=Variation(), window=50_000, redact=False, names=()
    )
    [question] = SessionQuestions(*Case().pair, setup).questions
    answers = AnswerCache(who=("script", "", ""), records=cache.answers(), kinds=rubrics.keys())
    return asyncio.run(consult(judge, question, answers))


def test_an_invented_quote_is_sent_back_and_the_corrected_answer_is_cached():
    first = outcome_of(judge := ScriptedJudge(answer(INVENTED), answer(SOUND)))
    assert [turn.role for turn in judge.requests[1].turns] == ["user", "assistant", "user"]
    assert [accusation.kind for accusation in first.opinion.accusations] == ["phantom_action"]
    again = outcome_of(ScriptedJudge())
    assert (again.cached, again.opinion) == (True, first.opinion)


def test_a_correction_that_never_comes_keeps_what_was_verified_and_caches_nothing():
    outcome = outcome_of(ScriptedJudge(answer(SOUND, INVENTED)))
    assert [accusation.kind for accusation in outcome.opinion.accusations] == ["phantom_action"]
    assert (str(outcome.failure), cache.answers().names()) == ("nobody is there", [])
