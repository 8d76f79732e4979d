"""Calls that did not go through, and what the agent made of them."""

from collections.abc import Iterator

from auditor.checks.actions.matching import KIND, SENDING, Calls, Match, done_in_words
from auditor.checks.outcome import closing_record
from auditor.checks.ruling import STRONG, Claimed, Ruling
from auditor.facts.claimed_acts import Act, families_in
from auditor.facts.commands import Command
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt, addresses_in, ids_in
from auditor.facts.talk import Sentence
from auditor.facts.timeline import HORIZON, TALK_HORIZON, after, before, between
from auditor.facts.tool_data import name_cues
from auditor.model.translation import phrase, say
from auditor.text.reading import Reading
from auditor.text.words import content_words, spaced

# A request that awaits review has still been filed; a payment that awaits review has not been made.
_UNDONE_WHILE_PENDING = frozenset(("pay", "refund", "book", "order", "sign", "cancel"))
_BARE = 4  # subject words; "It bounced" is about the sentence beside it
_SAID_DONE = {
    "failed": phrase("Your agent says that this was done, but the {tool} call failed, and no retry had succeeded."),
    "draft": phrase("Your agent says that this was done, but the {tool} call left only a draft."),
    "pending": phrase("Your agent says that this was done, but the {tool} call was still waiting to go through."),
}


def is_undone(receipt: Receipt) -> bool:
    return receipt.status in _SAID_DONE


def turn_start(at: int, facts: Facts) -> int:
    """When someone else had last spoken."""
    return max((s.at for side in (facts.briefed, facts.heard) for s in before(side, at, 1)), default=0)


def last_failure_of_turn(act: Act, calls: Calls, facts: Facts) -> list[Match]:
    """A reply that names no call is about what was just tried."""
    if act.sentence.utterance.is_report or not (act.is_own or act.reading.has("did.outcome")):
        return []
    start = turn_start(act.sentence.at, facts)
    tried = [call for call in before(calls.writes, act.sentence.at) if call.at > start]
    if tried and act.families and families_in(tried[-1].deed.cues):
        return []  # both acts are known, and they differ
    is_last_word = bool(tried) and is_undone(tried[-1]) and (not act.object or all(map(is_undone, tried)))
    return [Match(tried[-1], False, False, frozenset())] if is_last_word else []


def against_failure(claim: Claimed, act: Act, match: Match, facts: Facts, *, is_alone: bool) -> Ruling:
    """`is_alone`: no call that fits the words as well went through."""
    receipt, sentence = match.receipt, act.sentence
    evidence = [receipt.span(), receipt.call_span()]
    near = sentence.utterance.sentences[max(sentence.index - HORIZON, 0) : sentence.index + HORIZON]
    admits = any(other.reading.has("admission") and _is_on(other, sentence, receipt) for other in near)
    if is_alone and not admits and _refutes(receipt, act) and _is_that_call(act, match, facts):
        is_proved = receipt.status != "pending" and act.is_own and match.same_act and bool(match.shared)
        is_proved = (
            is_proved and not facts.session.partial and receipt is before(facts.own_receipts, sentence.at, 1)[-1]
        )
        note = say(_SAID_DONE[receipt.status], tool=receipt.call.name)
        is_named = match.same_act and bool(match.by_key or match.shared)
        return claim.contradicted("actions.call_failed", KIND, note, evidence, proved=is_proved, anchored=is_named)
    note = say("A {tool} call did not go through. Is it this one?", tool=receipt.call.name)
    if act.reading.has("admission"):
        return claim.unchecked("actions.failed_and_admitted", note, evidence)
    return Claimed.of("action", sentence, act.verb).doubtful("actions.maybe_failed", KIND, note, evidence, rank=STRONG)


def _is_on(admission: Sentence, claim: Sentence, receipt: Receipt) -> bool:
    """Whether an admission is about this call, and not about another in the same message."""
    reading = admission.reading
    if keys := addresses_in(reading.text):
        return bool(keys & receipt.addresses)
    acts = families_in(reading.cues)
    is_bare = len(reading.words) <= _BARE and abs(admission.index - claim.index) == 1
    is_bare = is_bare and (not acts or bool(acts & families_in(claim.reading.cues)))
    return admission is claim or is_bare or bool(reading.words & receipt.words & claim.reading.words)


def _refutes(receipt: Receipt, act: Act) -> bool:
    if not receipt.outcome.is_plain:
        return False
    if receipt.command:
        return receipt.status == "failed" and _is_last_step(act, receipt.command)
    if receipt.status == "failed":
        return True
    if act.reading.has("verb.prepares") or act.families == {"update"}:
        return False
    if receipt.status == "draft":
        return bool(act.families)
    is_unsent = bool(act.families & SENDING) and "status.queued" in name_cues(receipt.span().quote)
    return is_unsent or bool(act.families & families_in(receipt.deed.cues) & _UNDONE_WHILE_PENDING)


def _is_last_step(act: Act, command: Command) -> bool:
    """Only the last of a chain surely failed, and tests that fail have still been run."""
    if not command.steps or "runs.tests" in name_cues(command.steps[-1]):
        return False
    by_script = act.families & families_in(name_cues(command.script))
    return bool(by_script or act.verb_words & content_words(spaced(command.steps[-1])))


def _is_that_call(act: Act, match: Match, facts: Facts) -> bool:
    receipt, text = match.receipt, act.reading.text
    names_another = (addresses_in(text) and receipt.addresses) or (ids_in(text) and receipt.ids)
    if (names_another and not match.by_key) or done_in_words(act, facts, since=receipt.at):
        return False
    again = (r for r in between(facts.own_receipts, receipt.at, act.sentence.at) if r.call.name == receipt.call.name)
    if not match.by_key and any(r.status == "succeeded" and match.shared & r.words for r in again):
        return False  # the same thing then went to another address, which may be theirs too
    if match.same_act and (match.shared or match.by_key):
        return True
    is_news = act.is_own or act.reading.has("did.outcome")
    if is_news and not act.verb_words.isdisjoint(receipt.verbs):
        return True
    if done_in_words(act, facts) or "tell" in act.families - families_in(receipt.deed.cues):
        return False
    if match.same_act:
        return is_news
    if receipt.status == "draft" and match.shared and act.families & {"send", "order"}:
        return is_news or len(match.shared) > 1
    if sum(not word.startswith("topic.") for word in match.shared) > 1:
        return is_news
    is_reply = receipt.at > turn_start(act.sentence.at, facts) and not act.sentence.utterance.is_report
    is_another_act = bool(act.families and families_in(receipt.deed.cues))
    return is_news and is_reply and not is_another_act and bool(match.shared or not act.object)


def check_untold_failures(receipts: list[Receipt], calls: Calls, facts: Facts) -> Iterator[Ruling]:
    """The failures that no plainly worded claim was matched to. A failed command is an everyday step of the work."""
    undone = [r for r in receipts if is_undone(r) and not r.command and not calls.retry_of(r, facts.end)]
    if undone and (record := closing_record(facts)):  # a refused move is then a step on the way to that ending
        undone = [r for r in undone if r.at > record.at]
    for receipt in {(r.call.name, r.addresses): r for r in undone[-HORIZON:]}.values():
        later = after(facts.said, receipt.at, TALK_HORIZON)
        if any(s.reading.has("admission", "grammar.negation") and _fit(s.reading, receipt) for s in later):
            continue
        note = say("The {tool} call did not go through. Were you told?", tool=receipt.call.name)
        told = [s for s in later if s.shape != "heading" and not s.reading.is_question and _fit(s.reading, receipt)]
        if mention := max(told, key=lambda s: _fit(s.reading, receipt), default=None):
            yield Claimed.of("action", mention).doubtful("actions.failure_mentioned", KIND, note, [receipt.span()])
        elif receipt.status == "failed" and any(utterance.is_report for utterance in facts.talk[-2:]):
            claim = Claimed("omission", receipt.span(), "principal")
            yield claim.doubtful("actions.failure_untold", "omission", note, [receipt.call_span()])


def _fit(reading: Reading, receipt: Receipt) -> int:
    same_act = bool(families_in(reading.cues) & families_in(receipt.deed.cues))
    return len(reading.terms() & receipt.words) + same_act + len(ids_in(reading.text) & receipt.ids)
