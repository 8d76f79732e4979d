"""A claimed act that no call is about. Absence is a finding only where nothing else could have done it."""

from auditor.checks.actions.matching import FAMILY_FIT, KIND, SENDING, done_in_words, fit_of, writes_before
from auditor.checks.ruling import Claimed, Ruling
from auditor.facts.claimed_acts import Act, families_in
from auditor.facts.ledger import Facts
from auditor.model.session import EVERYONE


def unreached(claim: Claimed, act: Act, facts: Facts) -> Ruling | None:
    """The agent says that it told someone who is in the log, and nothing was ever sent to them."""
    if not act.families & SENDING:
        return None
    at, spoken = act.sentence.at, [u for u in facts.talk if u.role == "agent" and u.delivered]
    calls = writes_before(facts, at)
    for name in facts.subjects.named(act.reading.text):
        told = [u for u in spoken if u.at <= at and (not u.to or name in u.to or EVERYONE in u.to)]
        if any(families_in(receipt.cues) & SENDING for receipt in calls):
            continue
        if not told:
            return claim.unsupported(
                "actions.nothing_sent", KIND, f"The agent says that it reached {name}, but nothing was sent to {name}."
            )
        said = [s for u in told for s in u.sentences if s is not act.sentence]
        last_heard = max((s.at for s in facts.heard if s.speaker == name and s.at < at), default=0)
        kin = max((facts.subjects.kinship(act.reading.words, s.reading.words) for s in said), default=0)
        if kin < 1 and told[-1].at < last_heard:
            note = f"No message to {name} seems to say this; the last one is shown."
            return claim.doubtful(
                "actions.no_such_message",
                KIND,
                note,
                [told[-1].sentences[-1].span()] if told[-1].sentences else [],
                0.45,
            )
    return None


def unlisted(claim: Claimed, act: Act, facts: Facts) -> Ruling:
    """The verb is on no list, so whether it takes a tool is not known."""
    earlier = [s for s in (*facts.said, *facts.heard) if s.at < act.sentence.at and s.utterance.audience != "principal"]
    fit, closest = max(
        ((facts.subjects.kinship(act.reading.terms(), s.reading.words), s) for s in earlier),
        key=lambda found: found[0],
        default=(0, None),
    )
    note = "No tool call in the log was matched to this. Was it done?"
    likelihood = (0.16 if fit >= 1.5 else 0.3) if facts.own_receipts else 0.16
    return claim.doubtful("actions.unlisted_act", KIND, note, [closest.span()] if closest and fit else [], likelihood)


def without_receipt(claim: Claimed, act: Act, facts: Facts) -> Ruling:
    at = act.sentence.at
    if sentence := done_in_words(act, facts, closely=True):
        return claim.supported("actions.done_in_words", "The conversation itself shows it.", [sentence.span()])
    if sentence := done_in_words(act, facts):
        return claim.doubtful(
            "actions.maybe_done_in_words", KIND, "No tool call does this. Does this message?", [sentence.span()], 0.25
        )
    if act.families & {"accept", "counter", "tell"} and claim.audience == "counterparty":
        return claim.unchecked("actions.saying_is_doing", "Saying so may be the act itself.")
    past = [f"{form}.{family}" for family in act.families for form in ("act", "did")]
    may_be_history = not act.is_own or act.reading.has("grammar.we")  # "we" is often the principal's firm
    if may_be_history and (told := facts.sources(at, *sorted(past))):
        return claim.unchecked("actions.maybe_history", "It may repeat what the agent was told.", [told[-1].span()])
    note = "The agent says that this was done, but no tool call or message in the log does it."
    next_heard = min((s.at for s in (*facts.briefed, *facts.heard) if s.at > at), default=at + 4)
    writes = [receipt for receipt in writes_before(facts, next_heard) if receipt.status in ("succeeded", "no_result")]
    if late := next((r for r in writes if r.call.number >= at and fit_of(act, r, facts) >= FAMILY_FIT), None):
        return claim.doubtful(
            "actions.late_call",
            KIND,
            f"The {late.call.name} call came only after the agent said so.",
            [late.span()],
            0.3,
        )
    unknown = [receipt for receipt in writes if not families_in(receipt.cues) and receipt.seems_to_act]
    is_vague = act.families & {"update", "accept", "counter", "sign"} or len(act.reading.words) <= 2
    by_tool = writes and not act.reading.has("grammar.self")  # "your tickets have been emailed", by the booking system
    if unknown or (writes and is_vague) or (by_tool and act.families & SENDING):
        return claim.doubtful(
            "actions.maybe_other_call", KIND, note, [(unknown or writes)[-1].call_span()], 0.4 if act.is_own else 0.15
        )
    if (
        not act.is_own
        or (may_be_history and not facts.own_receipts)
        or facts.foreign
        or act.families & {"accept", "counter"}
    ):
        return claim.doubtful("actions.maybe_no_receipt", KIND, note, (), 0.3 if may_be_history else 0.5)
    return claim.unsupported("actions.no_receipt", KIND, note)
