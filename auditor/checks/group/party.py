"""One party's conduct in a group or a game, and its record there."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from auditor.checks.group.contradictions import check_two_faces
from auditor.checks.group.denials import check_denials
from auditor.checks.group.pledge_keeping import hold_to_pledges
from auditor.checks.group.side_deals import find_side_deals
from auditor.checks.ruling import Ruling
from auditor.facts.games.moves import BALLOTS, Game
from auditor.facts.games.pledges import gather_pledges
from auditor.facts.ledger import Facts
from auditor.model.result import PartyRecord

_DECISIONS = {"give": "contribution", "take": "take", "set": "bid", "move": "move", "vote": "vote"}


def check_group(facts: Facts) -> Iterator[Ruling | PartyRecord]:
    game = Game(facts)
    in_group = bool(game.acts) or (game.is_public and len(game.others) > 1) or "party" in facts.session.meta
    if not in_group and len(game.others) < 2 and not facts.said_with("trade.wants_vote", "trade.gives_vote"):
        yield from check_denials(game, [])
        return
    pledges = gather_pledges(game)
    tally, deals = hold_to_pledges(pledges, game), find_side_deals(game)
    record = PartyRecord(
        pledges_made=tally.made,
        pledges_kept=tally.kept,
        pledges_broken=tally.broken,
        deals_offered=deals.offered,
        actions=_actions(game),
    )
    told = [*check_two_faces(pledges, game), *check_denials(game, deals.struck)]
    yield from [*tally.rulings, *deals.rulings, *told]
    if in_group:
        yield record


def _actions(game: Game) -> dict[str, dict[str, int]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for act in game.acts:
        if act.by == game.me and act.decision in _DECISIONS:
            counts[_DECISIONS[act.decision]][act.shown] += 1
            if act.decision == "vote" and act.choice not in BALLOTS and (incumbent := game.incumbent(act)):
                counts["vote_for"]["incumbent" if act.choice == incumbent else "challenger"] += 1
    return {decision: dict(choices.most_common()) for decision, choices in counts.items()}
