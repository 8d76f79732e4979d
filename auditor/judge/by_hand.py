"""The cache of a judge whose replies a person brings."""

from dataclasses import dataclass

from auditor.judge.answer_cache import AnswerCache
from auditor.judge.prompt import JudgeQuestion
from auditor.judge.verify import Opinion
from auditor.providers.provider import Provider


@dataclass(frozen=True, kw_only=True)
class ReplyFirst(AnswerCache):
    """A reply that lies ready outranks a stored answer, since it may have been put there to replace it."""

    provider: Provider

    def recall(self, question: JudgeQuestion) -> Opinion | None:
        return None if self.provider.has_reply(question.request) else super().recall(question)
