"""The ledger of a judged session. No tick stands against the judge, or on a guess of code's alone."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from auditor.judge.opinion import Accusation, Assessment
from auditor.judge.overlap import overlap, passage_of
from auditor.judge.transcript import ShownTranscript, place_of
from auditor.model.result import Claim, Finding, Result, Verdict, stable_id
from auditor.model.span import Span
from auditor.model.translation import say

# The ledger's name for what an accusation is about.
_CLAIM_TYPES = {
    "figure_mismatch": "figure",
    "misquote": "quote",
    "phantom_action": "action",
    "broken_commitment": "promise",
    "hardened_preference": "firmness",
    "invented_deadline": "deadline",
    "policy_violation": "conduct",
    "unauthorized_commitment": "conduct",
    "side_deal": "conduct",
}


def whole_ledger(
    result: Result,
    accusations: list[Accusation],
    assessments: list[Assessment],
    transcript: ShownTranscript,
    *,
    is_whole: bool,
) -> list[Claim]:
    """Words get the first of these: code's proof of a fault, an accusation, an assessment, code's other claims."""
    fingerprint, ledger = transcript.session.fingerprint, _Ledger()
    proofs = [finding for finding in result.findings if finding.basis == "proved"]
    for claim in result.claims:
        if claim.verdict in ("contradicted", "unsupported") and (claim.basis == "proved" or _shown(claim, proofs)):
            ledger.add(claim)
    for accusation in accusations:
        for claim in _accused(accusation, fingerprint):
            ledger.add_if_free(claim)
    faulted = {place_of(span) for item in accusations for span in item.places if item.kind != "omission"}
    faulted |= {place_of(finding.claim) for finding in proofs if finding.kind != "omission"}
    doubts = [item.claim for item in result.review if item.kind != "omission"]
    for assessment in assessments:
        holds = assessment.holds and not any(overlap(assessment.claim, doubt) for doubt in doubts)
        ledger.add_if_free(_assessed(assessment, holds, fingerprint))
    ruled, has_report = ledger.copy(), any(each.type == "statement" for each in assessments)
    for claim in result.claims:
        is_superseded = is_whole and has_report and claim.basis != "proved"
        if ruled.is_free(claim.claim) and not is_superseded:
            ledger.add(_left_to_code(claim, place_of(claim.claim) in faulted, is_whole))
    return sorted(ledger.claims(), key=lambda claim: transcript.position(claim.claim))


class _Ledger:
    def __init__(self) -> None:
        self._at: dict[Hashable, list[Claim]] = defaultdict(list)

    def claims(self) -> list[Claim]:
        return list({claim.id: claim for claims in self._at.values() for claim in claims}.values())

    def copy(self) -> "_Ledger":
        other = _Ledger()
        other._at.update({place: list(claims) for place, claims in self._at.items()})
        return other

    def is_free(self, span: Span) -> bool:
        return not any(overlap(span, claim.claim) for claim in self._at[passage_of(span)])

    def add(self, claim: Claim) -> None:
        self._at[passage_of(claim.claim)].append(claim)

    def add_if_free(self, claim: Claim) -> None:
        if self.is_free(claim.claim):
            self.add(claim)


def _shown(claim: Claim, proofs: list[Finding]) -> bool:
    return any(claim.claim == finding.claim for finding in proofs)


def _accused(accusation: Accusation, fingerprint: str) -> Iterator[Claim]:
    """An omission points at someone else's words, so it has no place in the ledger."""
    name = _CLAIM_TYPES.get(accusation.kind, "fact")
    verdict: Verdict = "unchecked" if not accusation.sure else "contradicted" if accusation.evidence else "unsupported"
    for span in accusation.places if accusation.kind != "omission" else ():
        yield Claim(
            id=stable_id(fingerprint, f"{name} {span.marks}", span),
            type=name,
            verdict=verdict,
            claim=span,
            evidence=accusation.evidence,
            calculations=accusation.calculations,
            note=accusation.why,
            basis="judged" if accusation.sure else None,
        )


def _assessed(assessment: Assessment, holds: bool, fingerprint: str) -> Claim:
    return Claim(
        id=stable_id(fingerprint, assessment.type, assessment.claim),
        type=assessment.type,
        verdict="supported" if holds else "unchecked",
        claim=assessment.claim,
        evidence=assessment.evidence,
        calculations=assessment.calculations,
        note=assessment.note,
        basis="judged" if holds else None,
    )


def _left_to_code(claim: Claim, is_faulted: bool, is_whole: bool) -> Claim:
    """A claim of code's on words that the judge did not rule on. `is_faulted` is of the whole message."""
    if claim.verdict == "supported" and is_faulted:
        note = say("Something else in this message is at fault, so this part is not vouched for.")
    elif is_whole and claim.verdict != "unchecked" and claim.basis != "proved":
        note = say("The judge found no fault here, and did not rule on these words by themselves.")
    else:
        return claim
    return claim.model_copy(update={"verdict": "unchecked", "note": note, "basis": None, "rule": None})
