"""A decisions file as labels.

A reviewer decides only on what some judge brought up. So a finding with no decision is neither right nor wrong, and
recall covers only the confirmed items: an offence that nobody was shown is in no denominator.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from auditor.engine.gate.known import FindingOrReview, KnownFinding, KnownFindings, pair_up
from auditor.model.result import Result, revised
from auditor.store.decisions import Decision
from auditor.validate.scorecard import Mistake, Scorecard


def score_decisions(decisions: Sequence[Decision], results: Iterable[Result], kinds: Collection[str] = ()) -> Scorecard:
    """Only sessions that have a decision are scored, and with `kinds`, only findings of those."""
    card = Scorecard(labels_from="decisions")
    verdicts = {KnownFinding(d.id, d.kind, d.session, d.claim, d.note): d.decision == "confirmed" for d in decisions}
    index = KnownFindings("waiver", verdicts)
    waiting = set(verdicts)
    for result in results:
        result = revised(result, findings=[f for f in result.findings if not kinds or f.kind in kinds])
        if entries := [known for known in index.candidates(result) if known in waiting]:
            waiting.difference_update(entries)
            _score(card, result, {known: verdicts[known] for known in entries})
    card.unaudited += sorted({f"{known.session}: it has decisions, but no log was found" for known in waiting})
    return card


def _score(card: Scorecard, result: Result, confirmed: dict[KnownFinding, bool]) -> None:
    card.add_session(result.session, result)
    pairs = pair_up(confirmed, result.findings)
    for index, finding in enumerate(result.findings):
        if index not in pairs:
            card.undecided += 1
        elif confirmed[pairs[index]]:
            card.proved_right += finding.basis == "proved"
        else:
            card.add_false(result.session, finding, None)
    items: list[FindingOrReview] = [*result.findings, *result.review]
    for known in filter(confirmed.get, confirmed):
        hit = known in pairs.values()
        placed = hit or any(pair_up([replace(known, kind=item.kind)], [item]) for item in items)
        card.add_label(known.kind, None, hit=hit, placed=placed)
        if not hit:
            card.mistakes.append(Mistake("miss", result.session, known.kind, known.claim))
