"""One session before the judge: the questions that it takes, and the result that their outcomes give."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from auditor.definitions.rubrics import Rubric
from auditor.facts.describe import describe
from auditor.facts.ledger import Facts
from auditor.judge.answer import Answer
from auditor.judge.merge import merge
from auditor.judge.notes import notes_on, rules_of_conduct
from auditor.judge.prompt import JudgeQuestion, Variation, user_prompt
from auditor.judge.protocol import Outcome
from auditor.judge.redact import Redactor
from auditor.judge.splitting import Part, split
from auditor.judge.transcript import ShownTranscript
from auditor.judge.verify import Opinion
from auditor.judge.votes import majority
from auditor.model.result import JudgeInfo, Result, revised
from auditor.model.session import Session
from auditor.providers.request import Request, RequestTurn, prefix_tokens

LONGEST_ANSWER = 8000  # tokens, thinking included
LEAST_ROOM = 1000
_FRAME = 200  # the lines around the material
_MARGIN = 0.85  # the token count is an estimate


@dataclass(frozen=True, kw_only=True)
class PromptSetup:
    """What is the same for every session."""

    rubrics: Mapping[str, Rubric]
    systems: list[str]  # one for each vote
    variation: Variation
    window: int
    redact: bool
    names: tuple[str, ...]

    @property
    def answer_tokens(self) -> int:
        return min(LONGEST_ANSWER, self.window // 5)

    @property
    def room(self) -> int:
        return int((self.window - self.answer_tokens - prefix_tokens(self.systems[0], Answer) - _FRAME) * _MARGIN)


class SessionQuestions:
    def __init__(self, session: Session, result: Result, setup: PromptSetup) -> None:
        self._result, self._setup = result, setup
        view = result.view or describe(Facts(session))
        self._transcript = ShownTranscript(session, view, Redactor(setup.names, enabled=setup.redact))
        self._notes = notes_on(result, self._transcript)
        self._rules = rules_of_conduct(result, self._transcript)
        self._plan(setup.room)

    def _plan(self, room: int) -> None:
        self._parts: list[Part] = split(self._transcript, self._notes, room)
        votes = range(len(self._setup.systems))
        self.questions = [self._question(part, vote) for vote in votes for part in self._parts]

    def _question(self, part: Part, vote: int) -> JudgeQuestion:
        setup = self._setup
        variation = replace(setup.variation, order=setup.variation.order + vote)
        material = RequestTurn("user", user_prompt(self._transcript, part, self._rules, variation))
        request = Request(system=setup.systems[vote], turns=(material,), max_tokens=setup.answer_tokens, schema=Answer)
        return JudgeQuestion(request=request, repeat=variation.repeat, part=part, transcript=self._transcript)

    def shrink(self) -> bool:
        """Plan parts of half the size, after the server found one too long. False if they cannot get smaller."""
        room = max(question.material_tokens for question in self.questions) // 2
        if room >= LEAST_ROOM:
            self._plan(room)
        return room >= LEAST_ROOM

    def conclude(self, outcomes: list[Outcome], judge: JudgeInfo) -> Result:
        """`outcomes` answer `questions`. Whatever failed, what code found and the judge verifiably added is kept."""
        result, count = self._result, len(self._parts)
        ballots = [outcomes[start : start + count] for start in range(0, len(outcomes), count)]
        opinions = [[outcome.opinion for outcome in ballot if outcome.opinion] for ballot in ballots]
        votes = [
            merge(result, sum(some, Opinion()), self._transcript, self._setup.rubrics) for some in opinions if some
        ]
        judged = majority(result, votes, self._transcript) if votes else result
        causes = [str(outcome.failure) for outcome in outcomes if outcome.failure]
        causes += [fault.for_user for some in opinions for opinion in some for fault in opinion.faults]
        if causes:
            failed = sum(not outcome.opinion for outcome in outcomes)
            if 0 < failed < len(outcomes):
                causes.append(f"{failed} of {len(outcomes)} requests went unanswered")
            return revised(judged, judge=judge, error="; ".join(filter(None, dict.fromkeys([result.error, *causes]))))
        beyond_rubrics = [gap for gap in result.not_checked if gap.kind not in self._setup.rubrics]
        not_checked = [*self._transcript.limits.values(), *beyond_rubrics]
        return revised(judged, judge=judge, not_checked=not_checked, warnings=[*judged.warnings, *self._caveats()])

    def _caveats(self) -> list[str]:
        caveats = []
        if not all(part.sees_all for part in self._parts):
            caveats.append(
                f"The log is too long for one request, and was judged in {len(self._parts)} parts. Evidence far from "
                "a statement can be missed, and what rests on missing evidence is on the review list."
            )
        if not all(part.sees_brief for part in self._parts):
            caveats.append("The brief is too long to go along with every part; its start and its latest changes did.")
        return caveats
