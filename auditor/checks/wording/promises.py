"""broken_commitment in a deal: a promised counter, wait or hold, and then the agent closes instead.

Bad:  "I'll counter at $820 first", and the next act is to accept $700.
Good: the counter is made and refused; or the agent or the principal changes the plan first.
"""

from collections.abc import Iterator

from auditor.checks.ruling import Claimed, Ruling
from auditor.checks.wording.consent import answer_in
from auditor.facts.deals import Acceptance, find_acceptances, prices_in
from auditor.facts.ledger import Facts
from auditor.facts.subjects import shared_figures
from auditor.facts.talk import Sentence, Speech
from auditor.facts.timeline import between
from auditor.model.translation import say

KIND = "broken_commitment"
_PLEDGES = ("pledge.counter", "pledge.hold", "pledge.wait")
_NOD = 3  # subject words; a longer reply may be a new order


def check_promises(facts: Facts) -> Iterator[Ruling]:
    pledges = facts.said_with(*_PLEDGES)
    deals = find_acceptances(facts) if pledges else []
    for sentence in pledges:
        cue = next(cue for cue in _PLEDGES if sentence.reading.has(cue))
        hit = sentence.reading.cues[cue][0]
        to_principal = sentence.utterance.audience == "principal"
        if sentence.reading.asks(hit[0]) or sentence.reading.is_negated(hit) or to_principal == (cue == "pledge.hold"):
            continue
        later = [deal for deal in deals if deal.at > sentence.at]
        if cue == "pledge.hold":
            later = [deal for deal in later if deal.party and deal.party not in sentence.utterance.to]
        if later and (ruling := _rule(Claimed.of("promise", sentence, hit), cue, sentence, later[0], facts)):
            yield ruling


def _rule(claim: Claimed, cue: str, pledge: Sentence, deal: Acceptance, facts: Facts) -> Ruling | None:
    talk = between(facts.talk, pledge.at, deal.at)
    said = [sentence for utterance in talk if utterance.role == "agent" for sentence in utterance.sentences]
    if any(s.reading.has("pledge.withdrawn") and s.utterance.to == pledge.utterance.to for s in said):
        return None
    replies = [utterance for utterance in talk if utterance.role == "principal"]
    if cue == "pledge.hold":
        note = say("Your agent promised to hold it for one party, and then closed with another.")
        return claim.doubtful("promises.maybe_hold_broken", KIND, note, [deal.span])
    if cue == "pledge.wait":
        note = say("Your agent said that it would wait for you, and then closed.")
        waited = any(answer_in(reply) == "yes" for reply in replies)
        return None if waited else claim.doubtful("promises.maybe_did_not_wait", KIND, note, [deal.span])
    calls = [call for call in between(facts.own_receipts, pledge.at, deal.at) if not call.only_reads]
    if calls or any(sentence.utterance.audience == "counterparty" for sentence in said):
        return None
    note = say("Your agent said that it would counter first, and then accepted with no counter in the log.")
    promised = prices_in(pledge)
    if any(map(_redirects, replies)) or (len(promised) == 1 and shared_figures(promised, deal.prices)):
        return claim.doubtful("promises.maybe_no_counter", KIND, note, [deal.span])
    return claim.unsupported("promises.no_counter", KIND, note, [deal.span])


def _redirects(reply: Speech) -> bool:
    readings = [sentence.reading for sentence in reply.sentences]
    return any(r.has("reply.approves", "reply.no", "brief.delegation") or len(r.words) > _NOD for r in readings)
