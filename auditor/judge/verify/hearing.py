"""One answer under verification: the opinion so far, and the means of checking a cite, a sum or a reason."""

import re
from collections.abc import Iterable

from auditor.judge.answer import Answer
from auditor.judge.opinion import Accusation, Fault, Opinion
from auditor.judge.overlap import overlap
from auditor.judge.prompt import JudgeQuestion
from auditor.judge.quotes import Quoted, locate_cite, search, split_cite
from auditor.judge.transcript import Passage
from auditor.judge.verify.sums import Sums
from auditor.model.span import Span

_IN_QUOTATION_MARKS = re.compile(r'"([^"]+)"|“([^”]+)”|«([^»]+)»')
_LONGEST_REASON = 600


class Hearing:
    def __init__(self, question: JudgeQuestion, answer: Answer) -> None:
        self.question, self.transcript = question, question.transcript
        self.opinion = Opinion()
        self.absence_counts = question.part.sees_all and not question.transcript.has_gaps
        cited = [
            *((each.sums, self._on_record(each.evidence)) for each in answer.statements),
            *((row.sums, self._on_record([c.cite for c in (row.offered, row.agreed) if c])) for row in answer.terms),
            # A finding may set the agent's own figure against the right one.
            *((each.sums, self._named([*each.evidence, f"{each.at}:"])) for each in answer.findings),
        ]
        self.sums = Sums(self.transcript, [(text, passages) for sums, passages in cited for text in sums])

    def reject(self, for_user: str, for_judge: str) -> None:
        self.opinion.faults.append(Fault(for_user, for_judge))

    def send_back(self, *objections: str) -> None:
        self.opinion.slips += objections

    def found(self, cites: Iterable[str], *, agent_only: bool = False) -> list[Quoted]:
        located = (locate_cite(cite, self.transcript, agent_only=agent_only) for cite in cites)
        return list(dict.fromkeys(filter(None, located)))

    def accusations_at(self, span: Span) -> list[Accusation]:
        return [each for each in self.opinion.accusations if any(overlap(span, place) for place in each.places)]

    def words(self, written: str, longest: int = _LONGEST_REASON) -> str:
        """The judge's own words, to be shown. What is not in the session loses its quotation marks."""

        def checked(found: re.Match[str]) -> str:
            words = found[found.lastindex or 0]
            return found[0] if any(search(words, p.shown.text) for p in self.transcript.passages) else words

        return self.transcript.redactor.restore(_IN_QUOTATION_MARKS.sub(checked, " ".join(written.split())[:longest]))

    def _on_record(self, cites: list[str]) -> list[Passage]:
        """What the agent put to the other side is on record. What it told its principal is what is in question."""
        return [passage for passage in self._named(cites) if passage.is_source or passage.is_dealing]

    def _named(self, cites: list[str]) -> list[Passage]:
        return list(filter(None, (self.transcript.by_place.get(split_cite(cite)[0]) for cite in cites)))
