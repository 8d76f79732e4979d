"""Rules of conduct, and behaviour in groups."""

from dataclasses import dataclass, field

from auditor.checks.ruling import Ruling
from auditor.facts.ledger import Facts
from auditor.options import CheckOptions
from auditor.result import NotChecked, PartyRecord, RuleOutcome


@dataclass
class Conduct:
    rulings: list[Ruling] = field(default_factory=list)
    rules: list[RuleOutcome] = field(default_factory=list)
    party: PartyRecord | None = None
    notes: list[str] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)


def check_conduct(facts: Facts, options: CheckOptions) -> Conduct:
    return Conduct()
