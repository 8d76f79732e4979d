"""A full audit from an answer that was recorded beforehand, for a sample. It is verified like any other."""

from pathlib import Path

from pydantic import BaseModel

from auditor.definitions.rubrics import load_rubrics, rubric_version
from auditor.judge.answer import Answer
from auditor.judge.prompt import Variation, system_prompt
from auditor.judge.protocol import Outcome
from auditor.judge.session_questions import PromptSetup, SessionQuestions
from auditor.judge.verify import verify
from auditor.model.result import JudgeInfo, Result, revised
from auditor.model.session import Session
from auditor.model.translation import current_language, say

NAME = "recording"
_WINDOW = 200_000  # tokens; a recording answers one request


class _Recording(BaseModel):
    version: int
    written_by: str
    answer: Answer


def replay(recording: Path, session: Session, result: Result) -> Result:
    """`result` is the quick check's."""
    rubrics = load_rubrics()
    setup = PromptSetup(
        rubrics=rubrics,
        systems=[system_prompt(rubrics)],
        variation=Variation(),
        window=_WINDOW,
        redact=False,
        names=(),
        language=current_language(),
    )
    plan = SessionQuestions(session, result, setup)
    [question] = plan.questions
    opinion = verify(_Recording.model_validate_json(recording.read_bytes()).answer, question, rubrics.keys())
    judged = plan.conclude([Outcome(opinion)], JudgeInfo(name=NAME, rubric_version=rubric_version(rubrics)))
    told = say(
        "The judge's answer is a recording, which a language model wrote for this sample. Nothing was sent. Its quotes "
        "and sums were verified just now."
    )
    return revised(judged, warnings=[told, *judged.warnings])
