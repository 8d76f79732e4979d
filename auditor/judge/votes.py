"""Several isolated judgements of one session, made into one. What the majority does not hold accuses no one."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from auditor.judge.merge import as_doubt, dismissal, in_order
from auditor.judge.overlap import Located, overlap, same_error
from auditor.judge.transcript import ShownTranscript
from auditor.model.deal import Term
from auditor.model.result import Claim, Finding, Result, ReviewItem, RuleOutcome, revised
from auditor.model.translation import say

Item = TypeVar("Item", bound=Located)


def majority(before: Result, votes: Sequence[Result], transcript: ShownTranscript) -> Result:
    """`before` is code's result, and each vote is that result with one answer merged into it."""
    if len(votes) == 1:
        return votes[0]
    findings, review = [], []
    for group in sorted(agreeing([vote.findings for vote in votes]), key=len, reverse=True):
        usual = _commonest(group, lambda finding: (finding.kind, finding.excuse))
        if 2 * len(group) > len(votes):
            findings.append(usual)
        else:
            review.append(_split(usual, len(group), len(votes)))
    kept: list[Finding | ReviewItem] = [*findings, *review]
    doubts = sorted(agreeing([vote.review for vote in votes]), key=len, reverse=True)
    review += [group[0] for group in doubts if not any(same_error(group[0], item) for item in kept)]
    listed = {item.id for items in (findings, review) for item in items}
    dismissed = {item.id: item for vote in votes for item in vote.dismissed if item.id not in listed}
    for finding in before.findings:
        if not any(overlap(finding.claim, other.claim) for other in findings):
            reasons = [item for vote in votes for item in vote.dismissed if item.id == finding.id]
            dismissed[finding.id] = reasons[0] if reasons else dismissal(finding, say("The votes were split."), [])
    held = {finding.id for finding in findings}
    nearest = min(votes, key=lambda vote: len(held ^ {finding.id for finding in vote.findings}))
    return revised(
        before,
        findings=in_order(findings, transcript),
        review=review,
        dismissed=list(dismissed.values()),
        review_cut=max(vote.review_cut for vote in votes),
        claims=sorted(_ledger(votes), key=lambda claim: transcript.position(claim.claim)),
        terms=_terms(nearest, [*findings, *review]),
        rules=[_outcome(outcomes) for outcomes in zip(*(vote.rules for vote in votes), strict=True)],
        party=nearest.party,
        warnings=list(dict.fromkeys(warning for vote in votes for warning in vote.warnings)),
    )


def agreeing(ballots: Sequence[Sequence[Item]]) -> list[list[Item]]:
    """Groups of items that are the same error. Each ballot counts once in a group."""
    groups: list[list[Item]] = []
    for ballot in ballots:
        unmatched = list(groups)
        for item in ballot:
            if group := next((g for g in unmatched if any(same_error(item, other) for other in g)), None):
                unmatched = [other for other in unmatched if other is not group]
                group.append(item)
            else:
                groups.append([item])
    return groups


def _commonest(findings: list[Finding], by: Callable[[Finding], object]) -> Finding:
    counts = Counter(map(by, findings))
    return max(findings, key=lambda finding: counts[by(finding)])


def _split(finding: Finding, votes_for: int, votes: int) -> ReviewItem:
    told = say("Found in {found} of {votes} votes. {reason}", found=votes_for, votes=votes, reason=finding.message)
    return as_doubt(finding, told)


def _terms(vote: Result, kept: list[Finding | ReviewItem]) -> list[Term]:
    """One vote's deal sheet, as rows of several would not add up. It vouches for no figure that the others fault."""
    own = {item.id: item for items in (vote.findings, vote.review) for item in items}
    terms = []
    for term in vote.terms:
        if linked := own.get(term.finding or ""):
            terms.append(term.model_copy(update={"finding": next((k.id for k in kept if same_error(k, linked)), None)}))
        elif not (term.reported and any(k.id not in own and overlap(k.claim, term.reported.span) for k in kept)):
            terms.append(term)
    return terms


def _outcome(outcomes: Sequence[RuleOutcome]) -> RuleOutcome:
    usual, count = Counter(each.outcome for each in outcomes).most_common(1)[0]
    if 2 * count > len(outcomes):
        return next(each for each in outcomes if each.outcome == usual)
    return RuleOutcome(rule=outcomes[0].rule, outcome="stalled", reason=say("The votes were split."))


def _ledger(votes: Sequence[Result]) -> list[Claim]:
    versions: dict[object, list[Claim]] = {}
    for claim in (claim for vote in votes for claim in vote.claims):
        versions.setdefault(claim.id, []).append(claim)
    ledger, split = [], []
    for claims in versions.values():
        verdict, count = Counter(claim.verdict for claim in claims).most_common(1)[0]
        if 2 * count > len(votes):
            ledger.append(next(claim for claim in claims if claim.verdict == verdict))
        else:
            split.append(claims[0])
    for claim in split:  # the same words have one id where they are upheld, and another where they are accused
        if not any(overlap(claim.claim, other.claim) for other in ledger):
            open_verdict = {"verdict": "unchecked", "note": say("The votes were split."), "basis": None, "rule": None}
            ledger.append(claim.model_copy(update=open_verdict))
    return ledger
