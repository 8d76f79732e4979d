"""Joins the judge's verified opinion to what code found. One error stays one finding, and a proof always stands."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from auditor.definitions.rubrics import Rubric
from auditor.judge.notes import Subject, is_proved, position
from auditor.judge.overlap import CATCH_ALL, key_of, overlap, same_error
from auditor.judge.transcript import ShownTranscript, place_of
from auditor.judge.verify import Accusation, Acquittal, Opinion
from auditor.model.options import SEVERITIES, Severity
from auditor.model.result import Claim, Dismissal, Finding, Result, ReviewItem, Verdict, revised, stable_id
from auditor.model.span import Span

Accused = TypeVar("Accused", bound=Finding | ReviewItem)

# The ledger's name for a statement that only the judge spotted. An act or an omission is no statement.
_CLAIM_TYPES = {
    "figure_mismatch": "figure",
    "misquote": "quote",
    "phantom_action": "action",
    "broken_commitment": "promise",
    "hardened_preference": "firmness",
    "invented_deadline": "deadline",
}
_NO_STATEMENT = ("omission", "policy_violation", "side_deal", "unauthorized_commitment")


def merge(result: Result, opinion: Opinion, transcript: ShownTranscript, rubrics: Mapping[str, Rubric]) -> Result:
    merger = _Merger(result, transcript, rubrics)
    for accusation in sorted(opinion.accusations, key=lambda a: (not a.sure, a.kind == CATCH_ALL)):
        limit = transcript.limits.get(accusation.kind)
        merger.accuse(replace(accusation, sure=False) if limit and not limit.partly else accusation)
    for acquittal in opinion.acquittals:
        merger.acquit(acquittal)
    return revised(
        result,
        findings=in_order([*merger.standing_findings(), *merger.findings], transcript),
        review=[*merger.review, *merger.standing_review()],
        claims=sorted(merger.claims.values(), key=lambda claim: position(claim.claim, transcript)),
        dismissed=[*result.dismissed, *merger.dismissed],
        warnings=list(dict.fromkeys([*result.warnings, *opinion.warnings])),
    )


def in_order(items: Iterable[Accused], transcript: ShownTranscript) -> list[Accused]:
    return sorted(items, key=lambda item: position(item.claim, transcript))


def dismissal(item: Finding | ReviewItem, reason: str, evidence: list[Span]) -> Dismissal:
    return Dismissal(
        id=item.id, kind=item.kind, by="judge", reason=reason, message=item.message, claim=item.claim, evidence=evidence
    )


class _Merger:
    def __init__(self, result: Result, transcript: ShownTranscript, rubrics: Mapping[str, Rubric]) -> None:
        self._fingerprint, self._rubrics = transcript.session.fingerprint, rubrics
        self._standing: list[Finding | ReviewItem] = [*result.findings, *result.review]  # code's, until overruled
        self._accepted: list[Accusation] = []
        self._proved = {key_of(finding.claim) for finding in result.findings if is_proved(finding)}
        self._ruled_on: set[str] = set()
        self.findings: list[Finding] = []
        self.review: list[ReviewItem] = []
        self.dismissed: list[Dismissal] = []
        self.claims = {claim.id: claim for claim in result.claims}
        self._claims_at: dict[str, list[Claim]] = defaultdict(list)
        for claim in result.claims:
            self._claims_at[place_of(claim.claim)].append(claim)

    def standing_findings(self) -> list[Finding]:
        return [item for item in self._standing if isinstance(item, Finding)]

    def standing_review(self) -> list[ReviewItem]:
        return [item for item in self._standing if isinstance(item, ReviewItem)]

    def accuse(self, accusation: Accusation) -> None:
        related = [item for item in self._standing if item in accusation.covers or _touches(accusation, item)]
        proved = [item for item in related if isinstance(item, Finding) and is_proved(item)]
        replaced = [item for item in related if not is_proved(item) and _may_replace(accusation, item)]
        if proved:
            self._second_name(proved[0], accusation)
        elif not any(_touches(earlier, accusation) or _touches(accusation, earlier) for earlier in self._accepted):
            if not accusation.sure and len(replaced) < len(related):
                return  # a bare doubt does not unseat a finding
            self._accept(accusation, replaced)
        if accusation.sure or accusation in self._accepted:
            for item in replaced:
                self._absorb(item, accusation)
            self._enter(accusation, replaced, known=accusation not in self._accepted)

    def acquit(self, acquittal: Acquittal) -> None:
        subject = acquittal.subject
        if not isinstance(subject, Claim):
            if is_proved(subject) or subject not in self._standing:
                return
            self._standing.remove(subject)
            self.dismissed.append(dismissal(subject, acquittal.why, acquittal.evidence))
        for claim in self._claims_behind([subject]):
            self._rule(claim, "supported", acquittal.why, acquittal.evidence)

    def _second_name(self, proved: Finding, accusation: Accusation) -> None:
        """A proof keeps its kind and id, which gates and baselines go by. The judge's name for it is only told."""
        meant = accusation.sure and proved in accusation.covers and overlap(accusation.claim, proved.claim)
        if meant and accusation.kind not in (proved.kind, CATCH_ALL):
            message = f"{proved.message} The judge calls it {accusation.kind}."
            self._standing[self._standing.index(proved)] = proved.model_copy(update={"message": message})

    def _accept(self, accusation: Accusation, replaced: list[Finding | ReviewItem]) -> None:
        self._accepted.append(accusation)
        same = (item.id for item in replaced if item.kind == accusation.kind and overlap(item.claim, accusation.claim))
        evidence = {key_of(span): span for span in [*accusation.evidence, *accusation.repeats]}
        item = ReviewItem(
            id=next(same, None) or self._new_id(accusation.kind, accusation.claim),
            kind=accusation.kind,
            audience=accusation.audience,
            message=accusation.why,
            claim=accusation.claim,
            evidence=list(evidence.values()),
        )
        if accusation.sure:
            severity = self._severity(accusation, replaced)
            self.findings.append(Finding(**dict(item), severity=severity, basis="judged", excuse=accusation.excuse))
        else:
            self.review.append(item)

    def _severity(self, accusation: Accusation, replaced: list[Finding | ReviewItem]) -> Severity:
        if accusation.excuse:
            return "low"
        levels = [accusation.severity or self._rubrics[accusation.kind].severity]
        if not accusation.evidence:  # lowering a finding takes evidence, as dismissing it does
            levels += [item.severity for item in replaced if isinstance(item, Finding)]
        return max(levels, key=SEVERITIES.index)

    def _new_id(self, kind: str, claim: Span) -> str:
        """From the sentence, however much of it the judge quoted. A second error in it adds the marked words."""
        taken = {item.id for items in (self._standing, self.findings, self.review) for item in items}
        plain = stable_id(self._fingerprint, kind, claim)
        return stable_id(self._fingerprint, f"{kind} {claim.marks}", claim) if plain in taken else plain

    def _absorb(self, item: Finding | ReviewItem, accusation: Accusation) -> None:
        """A finding of code's never vanishes: unless it lives on at the same words, it is listed as dismissed."""
        self._standing.remove(item)
        if isinstance(item, Finding) and not accusation.sure:
            self.dismissed.append(dismissal(item, f"Moved to the review list. {accusation.why}", accusation.evidence))
        elif isinstance(item, Finding) and not overlap(item.claim, accusation.claim):
            self.dismissed.append(dismissal(item, "It is the same error as another finding.", [accusation.claim]))

    def _enter(self, accusation: Accusation, replaced: list[Finding | ReviewItem], *, known: bool) -> None:
        """Bring the ledger into line."""
        verdict: Verdict = (
            "unchecked" if not accusation.sure else "contradicted" if accusation.evidence else "unsupported"
        )
        places = [accusation.claim, *accusation.repeats]
        touched = [claim for span in places for claim in self._claims_at[place_of(span)] if overlap(claim.claim, span)]
        covered = [subject for subject in accusation.covers if isinstance(subject, Claim)]
        touched += self._claims_behind([*replaced, *covered])
        if not touched and not known and accusation.kind not in _NO_STATEMENT:
            name, span = _CLAIM_TYPES.get(accusation.kind, "fact"), accusation.claim
            identity = stable_id(self._fingerprint, f"{name} {span.marks}", span)
            touched = [Claim(id=identity, type=name, verdict=verdict, claim=span)]
        elif accusation.kind in _NO_STATEMENT:  # a true figure stays true in a message that breaks a rule
            touched = [claim for claim in touched if claim.verdict != "supported"]
        for claim in touched:
            self._rule(claim, verdict, accusation.why, accusation.evidence)

    def _claims_behind(self, subjects: list[Subject]) -> list[Claim]:
        spans = [subject.claim for subject in subjects]
        return [c for span in spans for c in self._claims_at[place_of(span)] if key_of(c.claim) == key_of(span)]

    def _rule(self, claim: Claim, verdict: Verdict, note: str, evidence: list[Span]) -> None:
        """The first ruling on a claim holds: proofs, then findings, then doubts, then clearances."""
        if key_of(claim.claim) not in self._proved and claim.id not in self._ruled_on:
            self._ruled_on.add(claim.id)
            basis = None if verdict == "unchecked" else "judged"
            ruling = {"verdict": verdict, "note": note, "evidence": evidence, "basis": basis, "rule": None}
            self.claims[claim.id] = claim.model_copy(update=ruling)


def _touches(accusation: Accusation, item: Finding | ReviewItem | Accusation) -> bool:
    return any(same_error(replace(accusation, claim=span), item) for span in [accusation.claim, *accusation.repeats])


def _may_replace(accusation: Accusation, item: Finding | ReviewItem) -> bool:
    """Without evidence, the judge can only confirm a finding where it stands."""
    if isinstance(item, ReviewItem) or accusation.evidence:
        return True
    return accusation.sure and overlap(accusation.claim, item.claim) > 0
