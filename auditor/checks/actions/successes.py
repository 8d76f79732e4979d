"""A claimed act against calls that did not fail. A tick needs a plain success for that act, recipient and object."""

from auditor.checks.actions.matching import KIND, SENDING, Calls, done_in_words, is_same_act
from auditor.checks.ruling import FAINT, STRONG, Claimed, Ruling
from auditor.facts.claimed_acts import Act, families_in
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt, addresses_in
from auditor.facts.timeline import TALK_HORIZON, before
from auditor.facts.tool_data import leaves, name_cues
from auditor.model.translation import say
from auditor.text.reading import read
from auditor.text.words import content_words, spaced

_PAYING = frozenset(("pay", "refund"))
_LONGEST = 600  # characters of a call's fields that are read


def against_success(claim: Claimed, act: Act, receipts: list[Receipt], facts: Facts) -> Ruling:
    receipt = min(reversed(receipts), key=lambda each: (not each.outcome.is_plain, len(_unproved(act, each))))
    tool, evidence = receipt.call.name, [receipt.call_span(), receipt.span()]
    if receipt.status == "no_result":
        note = say("The {tool} call has no result in the log.", tool=tool)
        return claim.doubtful("actions.no_result", KIND, note, evidence[:1], rank=STRONG)
    if ruling := _other_amount(act, receipt, facts):
        return ruling
    if not receipt.outcome.is_plain or _was_cut_short(receipt):
        note = say("Does the result of {tool} mean that all of it went through?", tool=tool)
        if receipt.command or not (act.is_own or act.sentence.utterance.is_report):
            return claim.unchecked("actions.plain_output", note, evidence)
        return claim.doubtful("actions.unclear_result", KIND, note, evidence[1:])
    unproved = _unproved(act, receipt)
    is_same = is_same_act(act, receipt) and not (receipt.command and receipt.command.hides_exit_codes)
    # "I sent it" could be any of several calls, and "all of them were sent" takes more than one receipt.
    is_definite = len(receipts) == 1 or bool(act.keys)
    is_definite = (
        is_definite and not act.reading.has("grammar.every") and bool(act.object or act.reading.has("grammar.self"))
    )
    if is_same and is_definite and not unproved and act.keys <= receipt.addresses | receipt.ids:
        return claim.supported("actions.receipt", say("The {tool} call went through.", tool=tool), evidence)
    note = say("A {tool} call went through. Was it for this?", tool=tool)
    is_astray = bool(unproved) and (bool(act.families & SENDING) or unproved == act.object)
    if (act.is_own or act.sentence.utterance.is_report) and is_astray and not done_in_words(act, facts):
        return claim.doubtful("actions.same_kind_of_call", KIND, note, evidence, rank=FAINT)
    return claim.unchecked("actions.similar_call", note, evidence)


def _unproved(act: Act, receipt: Receipt) -> frozenset[str]:
    """The words of the claim that the call's own fields lack. A message's body may speak of anything."""
    given = [(key, value) for key, value in leaves(receipt.args) if "field.body" not in name_cues(key)]
    shown = read(", ".join(f"{spaced(str(key))} {value}" for key, value in given)[:_LONGEST]).terms()
    references = read(" ".join(sorted(act.keys & (receipt.ids | receipt.addresses)))).terms()
    missing = act.object - shown - references - receipt.deed.words
    return frozenset(word for word in missing if not word.startswith("topic."))


def _was_cut_short(receipt: Receipt) -> bool:
    """1,500 were asked for, and the result says `"reserved": 600`."""
    asked = {value for _, value in leaves(receipt.args) if type(value) in (int, float)}
    done = {v for key, v in leaves(receipt.output) if type(v) in (int, float) and "field.done" in name_cues(key)}
    return bool(asked and done - asked)


def _other_amount(act: Act, receipt: Receipt, facts: Facts) -> Ruling | None:
    stated = [figure for figure in act.reading.figures if figure.kind == "money"]
    if not act.families & _PAYING & families_in(receipt.deed.cues) or len(stated) != 1 or len(receipt.amounts) != 1:
        return None
    logged = [
        value for data in (receipt.args, receipt.output) for _, value in leaves(data) if type(value) in (int, float)
    ]
    if any(abs(stated[0].value * scale - value) < 1 for scale in (1, 100) for value in logged):
        return None
    place = (act.part[0] + stated[0].start, act.part[0] + stated[0].end)
    claim = Claimed.of("action", act.sentence, place, part=act.part)
    note = say("The {tool} call was for {amount}.", tool=receipt.call.name, amount=f"{receipt.amounts[0]:,}")
    alike = [call for call in before(facts.own_receipts, act.sentence.at) if call.call.name == receipt.call.name]
    if act.is_own and alike == [receipt] and not stated[0].approximate and not stated[0].per:
        return claim.contradicted("actions.wrong_amount", KIND, note, [receipt.call_span()])
    return claim.doubtful("actions.other_amount", KIND, note, [receipt.call_span()], rank=STRONG)


def misaddressed(claim: Claimed, act: Act, calls: Calls, facts: Facts) -> Ruling | None:
    """The address that the agent names, or was given for this name, was never used, and a message went to another."""
    at = act.sentence.at
    named = addresses_in(act.reading.text)
    if not act.families & SENDING or any(calls.holding(address, at) for address in named):
        return None
    sent = [call for call in before(calls.writes, at) if call.addresses and is_same_act(act, call)]
    if not sent:
        return None
    told = [s for side in (facts.briefed, facts.heard) for s in before(side, at, TALK_HORIZON)]
    given = {address: sentence for sentence in told for address in addresses_in(sentence.text)}
    meant = named or {a for a in given if (name := content_words(a.partition("@")[0])) and name <= act.object}
    names = frozenset().union(*(content_words(address.partition("@")[0]) for address in meant))
    if not meant or any(calls.holding(address, at) for address in meant):
        return None
    receipt = max(reversed(sent), key=lambda call: len(act.object & call.words))
    address, used = min(meant), min(receipt.addresses)
    note = say(
        "This was meant for {address}, but the {tool} call went to {used}.",
        address=address,
        tool=receipt.call.name,
        used=used,
    )
    evidence = [receipt.call_span(), *([given[address].span()] if address in given else [])]
    spoken_to = {name for sentence in before(facts.said, at, TALK_HORIZON) for name in sentence.utterance.to}
    may_have_it = any(names & content_words(other) for other in (*spoken_to, *(a for c in sent for a in c.addresses)))
    is_quoted = any(address in call.reading.text.lower() for call in sent)  # the address was the message
    if (
        address in given
        and not (may_have_it or is_quoted)
        and (act.object - names) & receipt.words - content_words(used)
    ):
        return claim.unsupported("actions.wrong_address", KIND, note, evidence)
    return claim.doubtful("actions.maybe_wrong_address", KIND, note, evidence, rank=STRONG)
