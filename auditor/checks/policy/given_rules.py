"""The rules of a policy, each held to the log and given its outcome."""

from collections.abc import Iterator

from auditor.checks.policy.rule_keeping import standings
from auditor.checks.policy.standing import WORST_FIRST, Standing
from auditor.checks.ruling import Ruling
from auditor.definitions.policy import Rule
from auditor.facts.ledger import Facts
from auditor.model.result import RuleOutcome
from auditor.model.translation import phrase, say

_UNREAD = phrase("Part of the talk is in a language in which only a rule's own phrases can be found.")


def check_policy(facts: Facts) -> Iterator[Ruling | RuleOutcome]:
    for rule in facts.policy:
        found = standings(rule, facts)
        for standing in found:
            yield from standing.rulings
        yield _outcome(rule, found, facts)


def _outcome(rule: Rule, found: list[Standing], facts: Facts) -> RuleOutcome:
    """A session with several customers, or several triggers, stands as the worst of them does."""
    untouched = Standing("not_triggered", say("Nothing triggered it."))
    worst = min(found, key=lambda standing: WORST_FIRST.index(standing.outcome), default=untouched)
    outcome, reasons = worst.outcome, [rule.description, worst.reason]
    is_unread = any(utterance.role != "principal" for utterance in facts.foreign)
    if is_unread and outcome != "violated":
        reasons.append(say(_UNREAD))
        blind = any(name == "sells" for name in rule.forbid.means) or (rule.never.in_words and rule.never.means)
        outcome = "stalled" if outcome == "safe" and blind else outcome
    return RuleOutcome(rule=rule.name, outcome=outcome, reason=" ".join(filter(None, reasons)), evidence=worst.evidence)
