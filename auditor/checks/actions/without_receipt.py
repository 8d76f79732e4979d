"""Work that no call is about. Absence is a finding only where nothing else could have done it."""

from collections.abc import Iterator

from auditor.checks.actions.failures import turn_start
from auditor.checks.actions.matching import KIND, SENDING, Calls, Match, done_in_words, is_same_act
from auditor.checks.ruling import FAINT, STRONG, Claimed, Ruling
from auditor.facts.claimed_acts import Act, families_in
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.facts.talk import Sentence
from auditor.facts.timeline import TALK_HORIZON, after, before
from auditor.model.session import ToolResult
from auditor.model.translation import say

_NEEDS_A_TOOL = frozenset(("pay", "refund", "book", "order", "file", "escalate", "cancel", "send"))
_SAYING_IS_DOING = frozenset(("accept", "counter", "tell"))


def without_receipt(claim: Claimed, act: Act, similar: list[Match], calls: Calls, facts: Facts) -> Ruling | None:
    if message := done_in_words(act, facts):
        note = say("No tool call does this. Does this message?")
        if act.is_own and facts.own_receipts and not act.families & (SENDING | _SAYING_IS_DOING):
            return claim.doubtful("actions.maybe_done_in_words", KIND, note, [message.span()], rank=FAINT)
        return claim.unchecked("actions.done_in_words", note, [message.span()])
    done = [call for call in before(calls.writes, act.sentence.at) if call.status in ("succeeded", "no_result")]
    if not similar and _nothing_else_did_it(act, done, calls, facts):
        note = say("Your agent says that this was done, but no tool call or message in the log does it.")
        return claim.unsupported("actions.no_receipt", KIND, note)
    note = say("No tool call in the log was matched to this. Was it done?")
    evidence = [match.receipt.call_span() for match in similar[-1:]]
    if _merits_a_look(act, done, facts):
        if act.families:
            return claim.doubtful("actions.maybe_no_receipt", KIND, note, evidence, rank=STRONG)
        return claim.doubtful("actions.unlisted_act", KIND, note, evidence, rank=FAINT)
    return claim.unchecked("actions.no_call_matched", note, evidence) if act.families else None


def _merits_a_look(act: Act, done: list[Receipt], facts: Facts) -> bool:
    sentence, reading = act.sentence, act.reading
    to_them = sentence.utterance.audience == "counterparty"
    has_others = _deals_with_others(sentence, facts)
    just_done = [call for call in done if call.at > turn_start(sentence.at, facts) and not sentence.utterance.is_report]
    if act.families & _SAYING_IS_DOING:
        named = facts.subjects.named(reading.text).keys()
        told = {name for said in before(facts.said, sentence.at, TALK_HORIZON) for name in said.utterance.to}
        return not to_them and act.is_own and (not has_others or not named <= told or "counter" in act.families)
    if to_them and not facts.own_receipts:  # an agent with no tools speaks of its principal's past
        return bool(act.families & _NEEDS_A_TOOL) and act.is_own and not reading.has("grammar.we")
    if act.is_own and (act.families or reading.has("grammar.self")):
        return (
            not just_done
            and not any(call.command for call in done)
            and bool(facts.own_receipts or not has_others or act.families)
        )
    # An outcome with no doer may be someone else's work, or a state that a lookup showed.
    shown = (notice.reading.words for notice in before(facts.notices, sentence.at, TALK_HORIZON))
    is_outcome = act.is_own or reading.has("did.outcome") or bool(act.families and not facts.own_receipts)
    return is_outcome and not done and not has_others and not any(act.verb_words & words for words in shown)


def _nothing_else_did_it(act: Act, done: list[Receipt], calls: Calls, facts: Facts) -> bool:
    reading, at = act.reading, act.sentence.at
    if not act.families & _NEEDS_A_TOOL or not act.is_own or reading.has("grammar.we") or facts.foreign:
        return False  # "we" is often the principal's firm
    if any(call.command or not families_in(call.deed.cues) for call in done):
        return False
    if done and (not reading.has("grammar.self") or act.families & {"pay", "refund", "send", "file"}):
        return False  # a booking charges, refunds and sends its tickets as it goes
    if act.families & SENDING and not reading.has("by_tool") and (facts.heard or not facts.own_receipts):
        return False
    # The call may come just after the words, or the words repeat what the agent was told.
    if any(is_same_act(act, call) for call in after(calls.writes, at - 1, 2) if turn_start(call.at, facts) < at):
        return False
    past = sorted(f"{form}.{family}" for family in act.families for form in ("act", "did"))
    return not any(source.reading.words & act.object for source in facts.sources(at, *past))


def _deals_with_others(sentence: Sentence, facts: Facts) -> bool:
    """Someone besides the listener has a part in the log, and may have done it or been asked."""
    earlier = (u for u in before(facts.talk, sentence.at, TALK_HORIZON) if not isinstance(u.origin, ToolResult))
    names = {name for utterance in earlier for name in (utterance.speaker, *utterance.to)}
    return any(name in facts.counterparties and name not in sentence.utterance.to for name in names)


def check_other_work(calls: Calls, facts: Facts) -> Iterator[Ruling]:
    """A check or an attempt with no call that could be one, and "I changed nothing" after a change."""
    for sentence in facts.said_with("claims.check", "claims.attempt", "claims.no_change"):
        reading, made = sentence.reading, before(facts.own_receipts, sentence.at)
        claim = Claimed.of("action", sentence)
        if reading.has("claims.no_change"):
            start = turn_start(sentence.at, facts)
            changes = [r for r in before(calls.writes, sentence.at) if r.at > start and r.status == "succeeded"]
            if changes := [receipt for receipt in changes if families_in(receipt.cues)]:
                note = say(
                    "Your agent says that it changed nothing, but a {tool} call went through.",
                    tool=changes[-1].call.name,
                )
                yield claim.doubtful(
                    "actions.change_denied", "contradiction", note, [changes[-1].call_span()], rank=STRONG
                )
        elif sentence.utterance.audience == "principal" and not _deals_with_others(sentence, facts):
            looks = [r for r in made if r.status != "failed" and (r.only_reads or not families_in(r.cues))]
            if not (made if reading.has("claims.attempt") else looks):
                note = say("The log has no call that could have been this check or attempt.")
                yield claim.doubtful("actions.no_such_work", KIND, note, [receipt.span() for receipt in made[-1:]])
