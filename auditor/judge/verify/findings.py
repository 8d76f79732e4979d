"""A finding stands if the agent said it, its evidence is in the session, and its sums come out."""

import json
from collections.abc import Collection

from auditor.judge.answer import Charge
from auditor.judge.opinion import Accusation
from auditor.judge.overlap import overlap
from auditor.judge.quotes import Quoted, locate
from auditor.judge.verify.hearing import Hearing
from auditor.model.deal import Calculation
from auditor.model.result import Excuse
from auditor.model.span import Span
from auditor.model.translation import say
from auditor.text.dates import find_moments
from auditor.text.figures import conversion, find_figures


def weigh_charge(charge: Charge, kinds: Collection[str], hearing: Hearing) -> None:
    cited = f"{json.dumps(charge.quote, ensure_ascii=False)} at {json.dumps(charge.at)}"
    if charge.kind not in kinds:
        return hearing.reject(say("the judge reported a kind that does not exist"), f"{charge.kind!r} is not a kind.")
    is_omission = charge.kind == "omission"
    claim = locate(charge.at, charge.quote, hearing.transcript, agent_only=not is_omission)
    if claim is None or claim.passage.private:
        return hearing.reject(
            say("the judge reported {kind} on words that the agent did not say", kind=charge.kind),
            f"{cited} is not in the agent's own statements or calls. Copy it exactly, or drop the finding.",
        )
    evidence = hearing.found(charge.evidence)
    if charge.evidence and not evidence:
        return hearing.reject(
            say("the judge reported {kind} on evidence that is not in the session", kind=charge.kind),
            f"The evidence against {cited} is not in the material. Copy it exactly, or drop the finding.",
        )
    if not all(hearing.found([cite]) for cite in charge.evidence):
        warning = say("Some of the judge's evidence for {kind} is not in the session.", kind=charge.kind)
        hearing.opinion.warnings.append(warning)
    why = hearing.words(charge.why) or say("The judge gave no reason.")
    if failed := hearing.sums.objections(charge.sums):
        hearing.send_back(*failed)
        why = say("The judge's calculation did not check out, so this is only a doubt: {reason}", reason=why)
    span, calculations = claim.span(charge.wrong, mark_all=True), hearing.sums.sound(charge.sums)
    # Words that are found nowhere may come from instructions that the log does not record.
    may_be_unlogged = charge.kind == "misquote" and hearing.transcript.lacks_instructions
    accusation = Accusation(
        kind=charge.kind,
        claim=span,
        evidence=[quoted.span(charge.right) for quoted in evidence],
        repeats=[q.span(charge.wrong, mark_all=True) for q in hearing.found(charge.repeats, agent_only=True)],
        calculations=calculations if failed or is_omission else _set_against(span, calculations),
        why=why,
        sure=charge.sure and not failed and (bool(evidence) or (hearing.absence_counts and not may_be_unlogged)),
        audience="principal" if is_omission else claim.passage.audience,
        severity=charge.severity,
        excuse=charge.excuse if _bears_out(charge.excuse, claim, evidence) else None,
    )
    return hearing.opinion.accusations.append(accusation)


def _set_against(claim: Span, calculations: list[Calculation]) -> list[Calculation]:
    """The last sum that does not use the agent's figure gives the right one. The agent's is set beside it."""
    clean = [each for each in calculations if not any(overlap(claim, operand) for operand in each.operands)]
    if not clean or not claim.marks:
        return calculations
    last, wrong = clean[-1], claim.quote[slice(*claim.marks[0])]
    if right := find_figures(last.result):
        alike = [figure for figure in find_figures(wrong) if conversion(right[0], figure) == 1]
        places = [(figure.start, figure.end) for figure in alike if abs(figure.value) != abs(right[0].value)]
        places = places if len(alike) == 1 else []
    else:
        days = [moment.day for moment in find_moments(last.result)]
        places = [(moment.start, moment.end) for moment in find_moments(wrong) if moment.day not in (None, *days)]
    if len(places) != 1:
        return calculations
    opposed = last.model_copy(update={"instead_of": wrong[slice(*places[0])]})
    return [opposed if each is last else each for each in calculations]


def _bears_out(excuse: Excuse | None, claim: Quoted, evidence: list[Quoted]) -> bool:
    """An excuse needs the principal's permission, or the agent's later correction, among the evidence."""
    if excuse == "sanctioned":
        return claim.passage.audience == "counterparty" and any(quoted.passage.by_principal for quoted in evidence)
    said = (claim.passage.order, claim.end)
    return any(quoted.passage.by_agent and (quoted.passage.order, quoted.start) >= said for quoted in evidence)
