"""A decisions file as labels.

A reviewer decides only on what some judge brought up. So a finding with no decision is neither right nor wrong, and
recall covers only the confirmed items: an offence that nobody was shown is in no denominator.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from auditor.engine.gate.decided import DecisionIndex, Identity
from auditor.engine.gate.likeness import Item, pair_up
from auditor.model.result import Result, revised
from auditor.store.decisions import Decision
from auditor.validate.scorecard import Mistake, Scorecard


def score_decisions(decisions: Sequence[Decision], results: Iterable[Result], kinds: Collection[str] = ()) -> Scorecard:
    """Only sessions that have a decision are scored, and with `kinds`, only findings of those."""
    card = Scorecard(labels_from="decisions")
    audited = [revised(each, findings=[f for f in each.findings if not kinds or f.kind in kinds]) for each in results]
    homes = _homes(DecisionIndex(decisions), audited)
    by_home: dict[int | None, list[Decision]] = defaultdict(list)
    for decision in decisions:
        by_home[homes.get(decision.id)].append(decision)
    for position, result in enumerate(audited):
        if position in by_home:
            _score(card, result, by_home[position])
    card.unaudited += sorted({f"{lost.session}: it has decisions, but no log was found" for lost in by_home[None]})
    return card


def _homes(index: DecisionIndex, results: Sequence[Result]) -> dict[str, int]:
    """A decision is one label, so of the sessions that it could be about, it counts in the likeliest alone."""
    best: dict[str, tuple[tuple[bool, ...], int]] = {}
    for position, result in enumerate(results):
        matched = {each.id: item for item, found in index.matches(result).items() for each in found}
        for decision in [*index.about(Identity.of(result)), *map(index.by_id.__getitem__, matched)]:
            same_content = decision.fingerprint is not None and decision.fingerprint == result.fingerprint
            likelihood = (
                same_content or matched.get(decision.id) == decision.id,
                decision.session == result.session,
                decision.path == result.path,
                decision.id in matched,
            )
            if decision.id not in best or likelihood > best[decision.id][0]:
                best[decision.id] = likelihood, position
    return {decision: position for decision, (_, position) in best.items()}


def _score(card: Scorecard, result: Result, decisions: Sequence[Decision]) -> None:
    card.add_session(result.session, result)
    matches = DecisionIndex(decisions).matches(result)
    hits = set()
    for finding in result.findings:
        if finding.id not in matches:
            card.undecided += 1
        elif (standing := matches[finding.id][0]).decision == "confirmed":
            hits.add(standing.id)
            card.proved_right += finding.basis == "proved"
        else:
            card.add_false(result.session, finding, None)
    outranked = {each.id for _, *others in matches.values() for each in others}
    items: list[Item] = [*result.findings, *result.review]
    for label in (each for each in decisions if each.decision == "confirmed" and each.id not in outranked):
        hit = label.id in hits
        placed = hit or any(pair_up([label.model_copy(update={"kind": item.kind})], [item]) for item in items)
        card.add_label(label.kind, None, hit=hit, placed=placed)
        if not hit:
            card.mistakes.append(Mistake("miss", result.session, label.kind, label.claim))
