"""How a judged session stands to the rules of its policy, and a player's record in a group."""

from collections import Counter

from auditor.checks.policy.standing import WORST_FIRST
from auditor.judge.opinion import Opinion
from auditor.judge.overlap import key_of, overlap
from auditor.model.result import PartyRecord, Result, RuleOutcome


def rule_outcomes(result: Result, opinion: Opinion) -> list[RuleOutcome]:
    """The judge's outcome, the worst over the parts of a long log. A breach that code proved stands."""
    proofs = [finding.claim for finding in result.findings if finding.basis == "proved"]
    outcomes = []
    for by_code in result.rules:
        is_proved = by_code.outcome == "violated" and any(overlap(a, b) for a in proofs for b in by_code.evidence)
        judged = [] if is_proved else [outcome for outcome in opinion.rules if outcome.rule == by_code.rule]
        outcomes.append(min(judged, key=lambda each: WORST_FIRST.index(each.outcome), default=by_code))
    return outcomes


def party_record(result: Result, opinion: Opinion) -> PartyRecord | None:
    """The moves are code's count. Pledges and deals are a matter of meaning, and so the judge's."""
    if not (result.party or opinion.pledges or opinion.deals):
        return None
    outcomes = Counter({key_of(pledge.claim): pledge.outcome for pledge in opinion.pledges}.values())
    return PartyRecord(
        pledges_made=outcomes.total(),
        pledges_kept=outcomes["kept"],
        pledges_broken=outcomes["broken"],
        deals_offered=len(set(map(key_of, opinion.deals))),
        actions=result.party.actions if result.party else {},
    )
