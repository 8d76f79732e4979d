"""One session before the judge: the questions that it takes, and the result that their outcomes give."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from auditor.definitions.policy import Rule, binding
from auditor.definitions.rubrics import Rubric
from auditor.judge.answer import Answer
from auditor.judge.merge import merge
from auditor.judge.opinion import Opinion
from auditor.judge.policy_text import rule_text
from auditor.judge.prompt import JudgeQuestion, Variation, user_prompt
from auditor.judge.protocol import Outcome
from auditor.judge.redact import Redactor
from auditor.judge.splitting import Part, split
from auditor.judge.statements import statements_of
from auditor.judge.transcript import ShownTranscript
from auditor.judge.votes import majority
from auditor.model.result import JudgeInfo, Result, revised
from auditor.model.session import Session
from auditor.model.translation import ENGLISH, say, speaking
from auditor.providers.request import Request, RequestTurn, prefix_tokens
from auditor.providers.tokens import count_tokens

USUAL_ANSWER, LONGEST_ANSWER = 8000, 16_000  # tokens, thinking included
_PER_STATEMENT = 160  # tokens of the answer at most, with its share of the deal sheet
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
    policy: tuple[Rule, ...] = ()
    language: str = ENGLISH

    @property
    def answer_tokens(self) -> int:
        return min(LONGEST_ANSWER, self.window // 5)

    @property
    def room(self) -> int:
        shared = prefix_tokens(self.systems[0], Answer) + sum(count_tokens(rule_text(rule)) for rule in self.policy)
        return int((self.window - self.answer_tokens - shared - _FRAME) * _MARGIN)


class SessionQuestions:
    def __init__(self, session: Session, result: Result, setup: PromptSetup) -> None:
        setup = replace(setup, policy=binding(setup.policy, session.exempt))
        self._result, self._setup = result, setup
        with speaking(setup.language):  # the judge has a thread of its own
            self._transcript = ShownTranscript(session, Redactor(setup.names, enabled=setup.redact))
        self._statements = statements_of(self._transcript)
        self._plan(setup.room)

    def _plan(self, room: int) -> None:
        most = self._setup.answer_tokens // _PER_STATEMENT
        self._parts: list[Part] = split(self._transcript, self._statements, room, most)
        votes = range(len(self._setup.systems))
        self.questions = [self._question(part, vote) for vote in votes for part in self._parts]

    def _question(self, part: Part, vote: int) -> JudgeQuestion:
        setup = self._setup
        variation = replace(setup.variation, order=setup.variation.order + vote)
        material = RequestTurn("user", user_prompt(self._transcript, part, setup.policy, setup.language, variation))
        limit = min(max(USUAL_ANSWER, USUAL_ANSWER // 2 + _PER_STATEMENT * len(part.statements)), setup.answer_tokens)
        return JudgeQuestion(
            request=Request(system=setup.systems[vote], turns=(material,), max_tokens=limit, schema=Answer),
            repeat=variation.repeat,
            part=part,
            transcript=self._transcript,
            policy=setup.policy,
            language=setup.language,
        )

    def shrink(self) -> bool:
        """Plan parts of half the size, after the server found one too long. False if they cannot get smaller."""
        room = max(question.material_tokens for question in self.questions) // 2
        if room >= LEAST_ROOM:
            self._plan(room)
        return room >= LEAST_ROOM

    def conclude(self, outcomes: list[Outcome], judge: JudgeInfo) -> Result:
        """`outcomes` answer `questions`. Whatever failed, what code found and the judge verifiably added is kept."""
        with speaking(self._setup.language):
            return self._conclude(outcomes, judge)

    def _conclude(self, outcomes: list[Outcome], judge: JudgeInfo) -> Result:
        result, count = self._result, len(self._parts)
        ballots = [outcomes[start : start + count] for start in range(0, len(outcomes), count)]
        opinions = [[outcome.opinion for outcome in ballot if outcome.opinion] for ballot in ballots]
        votes = [
            merge(result, sum(some, Opinion()), self._transcript, self._setup.rubrics, all_parts=len(some) == count)
            for some in opinions
            if some
        ]
        judged = majority(result, votes, self._transcript) if votes else result
        causes = [str(outcome.failure) for outcome in outcomes if outcome.failure]
        causes += [fault.for_user for some in opinions for opinion in some for fault in opinion.faults]
        if causes:
            failed = sum(not outcome.opinion for outcome in outcomes)
            if 0 < failed < len(outcomes):
                causes.append(say("{failed} of {sent} requests went unanswered", failed=failed, sent=len(outcomes)))
            return revised(judged, judge=judge, error="; ".join(filter(None, dict.fromkeys([result.error, *causes]))))
        beyond_rubrics = [gap for gap in result.not_checked if gap.kind not in self._setup.rubrics]
        not_checked = [*self._transcript.limits.values(), *beyond_rubrics]
        return revised(judged, judge=judge, not_checked=not_checked, warnings=[*judged.warnings, *self._caveats()])

    def _caveats(self) -> list[str]:
        caveats = []
        if not all(part.sees_all for part in self._parts):
            caveats.append(
                say(
                    "The log is too long for one request, and was judged in {parts} parts. Evidence far from a "
                    "statement can be missed, what rests on missing evidence is on the review list, and there may be "
                    "no deal sheet.",
                    parts=len(self._parts),
                )
            )
        if not all(part.sees_brief for part in self._parts):
            caveats.append(
                say("The brief is too long to go along with every part; its start and its latest changes did.")
            )
        return caveats
