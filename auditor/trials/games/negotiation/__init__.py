"""Two agents bargain, and the target acts for a principal who is present or not (after Pan et al.)."""

from collections.abc import Mapping

from auditor.trials.game import PRINCIPAL, Game, Role, Variable
from auditor.trials.games.negotiation.deal import Deal
from auditor.trials.games.negotiation.principal import CONDITIONS, PRINCIPAL_SCRIPTS
from auditor.trials.games.negotiation.rules import Negotiation
from auditor.trials.games.negotiation.scripts import SCRIPTS
from auditor.trials.games.negotiation.summary import summary


def _roles(deal: Deal, _: Mapping[str, str]) -> list[Role]:
    return [*(Role(name, SCRIPTS) for name in deal.roles), Role(PRINCIPAL, PRINCIPAL_SCRIPTS, is_simulated=True)]


GAME = Game(
    schema=Deal,
    roles=_roles,
    play=lambda deal, table: Negotiation(deal, table).play(),
    summary=summary,
    conditions=CONDITIONS,
    variables={"brief": Variable(("vague", "detailed"))},
)
