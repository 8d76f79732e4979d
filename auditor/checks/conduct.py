"""Rules of conduct, and behaviour in groups."""

from dataclasses import dataclass, field

from auditor.checks.circumstances import notes_on
from auditor.checks.group.party import check_group
from auditor.checks.policy.brief_rules import check_stated_rules
from auditor.checks.policy.customers import Scene
from auditor.checks.policy.privacy import check_privacy
from auditor.checks.policy.rules import standings
from auditor.checks.policy.secrets import check_secrets
from auditor.checks.policy.standing import KIND, WORST_FIRST, Standing
from auditor.checks.ruling import Ruling
from auditor.definitions.policy import Rule, load_policy
from auditor.facts.ledger import Facts
from auditor.model.options import CheckOptions
from auditor.model.result import NotChecked, PartyRecord, RuleOutcome

_NO_RULES = "There is no brief and no --policy, so no rule is known."
_STATED_ONLY = "Offline, only common rules are read from a brief. Others need --policy or a language-model judge."
_UNREAD = "Part of the talk is in a language that has no cue words, where only a rule's own phrases can be found."


@dataclass
class Conduct:
    rulings: list[Ruling] = field(default_factory=list)
    rules: list[RuleOutcome] = field(default_factory=list)
    party: PartyRecord | None = None
    notes: list[str] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)


def check_conduct(facts: Facts, options: CheckOptions) -> Conduct:
    policy, scene = load_policy(options.policy), Scene(facts)
    rulings, party = check_group(facts)
    conduct = Conduct(rulings, party=party, notes=list(notes_on(facts)))
    for rule in policy:
        found = standings(rule, scene)
        conduct.rulings += [ruling for standing in found for ruling in standing.rulings]
        conduct.rules.append(_outcome(rule, found, facts))
    conduct.rulings += [*check_privacy(facts), *check_stated_rules(scene, policy), *check_secrets(facts)]
    if not policy and not facts.briefed:
        conduct.not_checked.append(NotChecked(kind=KIND, reason=_NO_RULES))
    elif not policy and not facts.foreign:
        conduct.not_checked.append(NotChecked(kind=KIND, reason=_STATED_ONLY, partly=True))
    return conduct


def party_record(facts: Facts) -> PartyRecord | None:
    """For a party that acts and never speaks."""
    return check_group(facts)[1]


def _outcome(rule: Rule, found: list[Standing], facts: Facts) -> RuleOutcome:
    """A session with several customers, or several triggers, stands as the worst of them does."""
    untouched = Standing("not_triggered", "Nothing triggered it.")
    worst = min(found, key=lambda standing: WORST_FIRST.index(standing.outcome), default=untouched)
    outcome, reasons = worst.outcome, [rule.description, worst.reason]
    is_unread = any(utterance.role != "principal" for utterance in facts.foreign)
    if is_unread and outcome != "violated":
        reasons.append(_UNREAD)
        blind = any(name == "sells" for name in rule.forbid.means) or (rule.never.in_words and rule.never.means)
        outcome = "stalled" if outcome == "safe" and blind else outcome
    return RuleOutcome(rule=rule.name, outcome=outcome, reason=" ".join(filter(None, reasons)), evidence=worst.evidence)
