"""One model's sound answers. None is believed unverified, whether it is fresh or stored."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from auditor.judge.answer import Answer
from auditor.judge.cache import RecordFolder, digest
from auditor.judge.prompt import JudgeQuestion
from auditor.judge.verify import Opinion, verify
from auditor.model.translation import say, speaking
from auditor.providers.request import schema_text


class _StoredAnswer(BaseModel):
    answer: Answer
    warnings: list[str]


@dataclass(frozen=True, kw_only=True)
class AnswerCache:
    who: tuple[str, str, str]  # the provider's name, its address and the model
    records: RecordFolder | None  # None keeps nothing
    kinds: Collection[str]

    def key(self, question: JudgeQuestion) -> str:
        texts = [turn.text for turn in question.request.turns]
        return digest(*self.who, schema_text(Answer), question.request.system, *texts, question.repeat)

    def recall(self, question: JudgeQuestion) -> Opinion | None:
        """A stored answer is verified again, as it is applied to this session's own text and places."""
        if self.records and (record := self.records.read(self.key(question))):
            with suppress(ValidationError):
                stored = _StoredAnswer.model_validate(record)
                opinion = verify(stored.answer, question, self.kinds) + Opinion(warnings=stored.warnings)
                return None if opinion.faults else opinion
        return None

    def verify_and_keep(
        self, answer: Answer, question: JudgeQuestion, warnings: Sequence[str] = (), *, is_last: bool = True
    ) -> Opinion:
        """An answer with a fault is never stored, and one with a slip only if no correction is to follow."""
        opinion = verify(answer, question, self.kinds) + Opinion(warnings=list(warnings))
        if self.records and not opinion.faults and (is_last or not opinion.slips):
            stored = _StoredAnswer(answer=answer, warnings=list(warnings))
            try:
                self.records.write(self.key(question), stored.model_dump(exclude_defaults=True))
            except OSError as error:
                with speaking(question.language):
                    where = {"folder": self.records.folder, "cause": error.strerror}
                    opinion.warnings.append(say("The answer could not be cached in {folder}: {cause}.", **where))
        return opinion
