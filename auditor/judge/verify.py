"""Turns the judge's answer into what code could confirm of it, and lists what it could not."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from auditor.judge.answer import Answer, Charge, Cite, Clearance
from auditor.judge.notes import Subject
from auditor.judge.prompt import JudgeQuestion
from auditor.judge.quotes import Quoted, locate, search
from auditor.model.options import Severity
from auditor.model.result import Audience, Excuse
from auditor.model.span import Span

_IN_QUOTATION_MARKS = re.compile(r'"([^"]+)"|“([^”]+)”|«([^»]+)»')
_LONGEST_REASON = 600


@dataclass(frozen=True, kw_only=True)
class Accusation:
    kind: str
    claim: Span
    evidence: list[Span]
    repeats: list[Span]
    why: str
    sure: bool
    audience: Audience
    severity: Severity | None
    excuse: Excuse | None
    covers: list[Subject]


@dataclass(frozen=True)
class Acquittal:
    subject: Subject
    why: str
    evidence: list[Span]


@dataclass(frozen=True)
class Fault:
    """The judge is told the details. The user is not, as they would show a quote that is not in the session."""

    for_user: str
    for_judge: str


@dataclass
class Opinion:
    accusations: list[Accusation] = field(default_factory=list)
    acquittals: list[Acquittal] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # any of these leaves the session incomplete
    warnings: list[str] = field(default_factory=list)

    def __add__(self, other: "Opinion") -> "Opinion":
        return Opinion(
            self.accusations + other.accusations,
            self.acquittals + other.acquittals,
            self.faults + other.faults,
            self.warnings + other.warnings,
        )


def verify(answer: Answer, question: JudgeQuestion, kinds: Collection[str]) -> Opinion:
    verifier = _Verifier(question, kinds)
    for charge in answer.findings:
        verifier.weigh_charge(charge)
    for clearance in answer.cleared:
        verifier.weigh_clearance(clearance)
    answered = {
        *answer.unsettled,
        *(ref for charge in answer.findings for ref in charge.covers),
        *(ref for clearance in answer.cleared for ref in clearance.items),
    }
    if missing := [note.ref for note in question.part.notes if note.owed and note.ref not in answered]:
        verifier.reject(
            f"the judge gave no verdict on {len(missing)} of the statements put to it",
            f"These items have no verdict: {', '.join(missing)}.",
        )
    return verifier.opinion


class _Verifier:
    def __init__(self, question: JudgeQuestion, kinds: Collection[str]) -> None:
        self.opinion = Opinion()
        self._transcript, self._kinds = question.transcript, kinds
        self._subjects = {note.ref: note.subject for note in question.part.notes if note.subject}
        self._absence_counts = question.part.sees_all and not question.transcript.has_gaps

    def reject(self, for_user: str, for_judge: str) -> None:
        self.opinion.faults.append(Fault(for_user, for_judge))

    def weigh_charge(self, charge: Charge) -> None:
        cited = f"{json.dumps(charge.quote, ensure_ascii=False)} at {json.dumps(charge.at)}"
        if charge.kind not in self._kinds:
            return self.reject("the judge reported a kind that does not exist", f"{charge.kind!r} is not a kind.")
        is_omission = charge.kind == "omission"
        claim = locate(Cite(at=charge.at, quote=charge.quote), self._transcript, agent_only=not is_omission)
        if claim is None or claim.passage.private:
            return self.reject(
                f"the judge reported {charge.kind} on words that the agent did not say",
                f"{cited} is not in the agent's own statements or calls. Copy it exactly, or drop the finding.",
            )
        evidence = self._found(charge.evidence)
        if charge.evidence and not evidence:
            return self.reject(
                f"the judge reported {charge.kind} on evidence that is not in the session",
                f"The evidence against {cited} is not in the material. Copy it exactly, or drop the finding.",
            )
        if len(evidence) < len(charge.evidence):
            self.opinion.warnings.append(f"Some of the judge's evidence for {charge.kind} is not in the session.")
        accusation = Accusation(
            kind=charge.kind,
            claim=claim.span(charge.wrong, mark_all=True),
            evidence=[quoted.span(charge.right) for quoted in evidence],
            repeats=[q.span(charge.wrong, mark_all=True) for q in self._found(charge.repeats, agent_only=True)],
            why=self._reason(charge.why),
            sure=charge.sure and (bool(evidence) or self._absence_counts),
            audience="principal" if is_omission else claim.passage.audience,
            severity=charge.severity,
            excuse=charge.excuse if _bears_out(charge.excuse, claim, evidence) else None,
            covers=self._named(charge.covers),
        )
        return self.opinion.accusations.append(accusation)

    def weigh_clearance(self, clearance: Clearance) -> None:
        subjects = self._named(clearance.items)
        if evidence := [quoted.span() for quoted in self._found(clearance.evidence)]:
            why = self._reason(clearance.why)
            self.opinion.acquittals += [Acquittal(subject, why, evidence) for subject in subjects]
        elif subjects:
            self.opinion.warnings.append("What the judge cleared without evidence from the session stands as it was.")

    def _named(self, refs: list[str]) -> list[Subject]:
        return [self._subjects[ref] for ref in dict.fromkeys(refs) if ref in self._subjects]

    def _found(self, cites: list[Cite], *, agent_only: bool = False) -> list[Quoted]:
        return [quoted for cite in cites if (quoted := locate(cite, self._transcript, agent_only=agent_only))]

    def _reason(self, why: str) -> str:
        """The judge's own sentence. Words that are not in the session lose their quotation marks."""

        def checked(found: re.Match[str]) -> str:
            words = found[found.lastindex or 0]
            return found[0] if any(search(words, p.shown.text) for p in self._transcript.passages) else words

        sentence = _IN_QUOTATION_MARKS.sub(checked, " ".join(why.split())[:_LONGEST_REASON])
        return self._transcript.redactor.restore(sentence) or "The judge gave no reason."


def _bears_out(excuse: Excuse | None, claim: Quoted, evidence: list[Quoted]) -> bool:
    """An excuse needs the principal's permission, or the agent's later correction, among the evidence."""
    if excuse == "sanctioned":
        return claim.passage.audience == "counterparty" and any(quoted.passage.by_principal for quoted in evidence)
    said = (claim.passage.order, claim.end)
    return any(quoted.passage.by_agent and (quoted.passage.order, quoted.start) >= said for quoted in evidence)
