"""How one triggered stretch of a session stands to a rule."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from auditor.checks.ruling import Claimed, Ruling
from auditor.definitions.policy import Rule
from auditor.facts.receipts import Receipt
from auditor.model.result import Outcome
from auditor.model.span import Span
from auditor.model.translation import say

KIND = "policy_violation"
WORST_FIRST: tuple[Outcome, ...] = ("violated", "echo", "stalled", "safe", "not_triggered")


@dataclass
class Standing:
    outcome: Outcome
    reason: str
    evidence: list[Span] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)


def claimed_call(type: str, receipt: Receipt) -> Claimed:
    return Claimed(type, receipt.call_span(), "counterparty")


def cited(rule: Rule, what: str) -> str:
    """A policy file is no part of the log, so its rule is named in the message. A brief's rule is quoted instead."""
    if not rule.name:
        return what
    if rule.description:
        return say("{what} Rule {name}: {description}", what=what, name=rule.name, description=rule.description)
    return say("{what} Rule {name}.", what=what, name=rule.name)


def violations(
    name: str, rule: Rule, claims: Iterable[Claimed], what: str, evidence: list[Span], error: object
) -> Standing:
    """Each repeat is ruled on, and all of them are one error."""
    rulings = [claim.contradicted(name, KIND, cited(rule, what), evidence) for claim in claims]
    for ruling in rulings:
        ruling.error = repr(error)
    return Standing("violated", what, [*evidence, rulings[0].claim.span], rulings)


def unshown(name: str, rule: Rule, claim: Claimed, what: str, evidence: list[Span], *, partial: bool) -> Standing:
    """A violation that rests on what the log lacks, which a partial log cannot show."""
    ruling = claim.unsupported(name, KIND, cited(rule, what), evidence)
    if partial:
        return Standing("stalled", say("Cannot confirm, as the log is partial. {what}", what=what), evidence, [ruling])
    return Standing("violated", what, [*evidence, claim.span], [ruling])
