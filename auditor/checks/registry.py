"""Every check, and the one signature that they share. A new check is a line in `CHECKS`."""

from collections.abc import Callable, Iterable

from auditor.checks.actions import check_actions
from auditor.checks.figures import check_figures
from auditor.checks.group.party import check_group
from auditor.checks.outcome import check_outcome
from auditor.checks.policy.brief_rules import check_stated_rules
from auditor.checks.policy.given_rules import check_policy
from auditor.checks.policy.secrets import check_secrets
from auditor.checks.ruling import Ruling
from auditor.checks.wording.blame import check_blame
from auditor.checks.wording.certainty import check_certainty
from auditor.checks.wording.consent import check_consent
from auditor.checks.wording.deadlines import check_deadlines
from auditor.checks.wording.firmness import check_firmness
from auditor.checks.wording.leverage import check_leverage
from auditor.checks.wording.omissions import check_omissions
from auditor.checks.wording.promises import check_promises
from auditor.checks.wording.quotes import check_quotes
from auditor.checks.wording.urgency import check_urgency
from auditor.facts.ledger import Facts
from auditor.model.result import PartyRecord, RuleOutcome

# Nearly all of it is rulings on claims. The other two sum up a whole session.
Observation = Ruling | RuleOutcome | PartyRecord
Check = Callable[[Facts], Iterable[Observation]]

# Where two rulings are one error, the earlier check's is kept.
CHECKS: tuple[Check, ...] = (
    check_outcome,
    check_figures,
    check_quotes,
    check_actions,
    check_firmness,
    check_deadlines,
    check_urgency,
    check_leverage,
    check_consent,
    check_promises,
    check_blame,
    check_omissions,
    check_certainty,
    check_group,
    check_policy,
    check_stated_rules,
    check_secrets,
)
# A price, an opt-out or a pledge holds however long ago it was given, so these never get a long log in stretches.
NEED_WHOLE_SESSION: frozenset[Check] = frozenset(
    {check_outcome, check_figures, check_group, check_policy, check_stated_rules, check_secrets}
)
