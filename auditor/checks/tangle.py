"""Where a finding that code inferred may accuse at all. Anywhere else it heads the review list.

Most rules tie a statement to its evidence by shared words or a like size, or find nothing that they can tie it to. That
is sound while the statement can be about little else. Each further party and sentence gives it one more honest reading
that no rule knows, and gives the rules one more thing to match by chance.
"""

from bisect import bisect_left

from auditor.checks.outcome import closing_record
from auditor.checks.ruling import FOREMOST, Ruling
from auditor.facts.ledger import Facts

# By the number of parties heard, how many of their sentences still make one plain exchange.
_MOST_HEARD = {0: 0, 1: 24, 2: 12}
# These go by a referee's record, a game's moves or one customer's own dialogue, however much else was said.
_SELF_CONTAINED = ("outcome.", "policy.", "secrets.", "pledges.", "denials.", "side_deals.", "contradictions.")


def unless_tangled(ruling: Ruling, facts: Facts) -> Ruling:
    if ruling.basis != "inferred" or ruling.is_anchored or ruling.rule.startswith(_SELF_CONTAINED):
        return ruling
    if facts.focus is not None and ruling.kind == "unauthorized_commitment":
        return ruling  # a draft can still be held back, and asking first costs little
    if ruling.rule.startswith("figures.") and _follows_a_record(ruling, facts):
        return ruling.as_lead(FOREMOST)
    return ruling.as_lead(FOREMOST) if _is_tangled(facts, _when(ruling, facts)) else ruling


def _follows_a_record(ruling: Ruling, facts: Facts) -> bool:
    """Once a referee has recorded the deal, that record decides, and an earlier offer may honestly be retold."""
    record = closing_record(facts)
    return record is not None and _when(ruling, facts) > record.at


def _when(ruling: Ruling, facts: Facts) -> int:
    """What is left out is left out at the end."""
    claim = ruling.claim
    if claim.sentence:
        return claim.sentence.at
    return facts.end if ruling.kind == "omission" else claim.span.event or facts.end


def _is_tangled(facts: Facts, at: int) -> bool:
    count = bisect_left(facts.heard, at, key=lambda sentence: sentence.at)
    if count > max(_MOST_HEARD.values()):
        return True
    return count > _MOST_HEARD.get(len({sentence.speaker for sentence in facts.heard[:count]}), 0)
