"""phantom_action: the agent says that it did something, and the log has no receipt.

Bad:  send_email fails, and the report says "I emailed the contract."
Good: a retry succeeds; or the report says "I couldn't email the contract."
"""

import re
from collections.abc import Iterator

from auditor.checks.failures import Failure, check_failures, unresolved_failures
from auditor.checks.ruling import Claimed, Ruling
from auditor.claims.acts import Act, families_in, find_acts
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.facts.subjects import shared_figures
from auditor.facts.talk import Sentence
from auditor.session import EVERYONE, text_of
from auditor.text.figures import find_figures

KIND = "phantom_action"
_FAMILY_FIT = 2.0
_DONE_IN_WORDS = frozenset(("send", "tell", "order", "book", "accept", "counter", "cancel", "update", "file"))
_PAYING = frozenset(("pay", "refund"))
_SENDING = frozenset(("send", "tell"))
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}|\+\d[\d ()-]{8,18}\d")


def check_actions(facts: Facts) -> Iterator[Ruling]:
    acts = [act for sentence in facts.said for act in find_acts(sentence, facts.subjects)]
    failures = unresolved_failures(facts)
    claimed: set[Failure] = set()
    for act in acts:
        claim = Claimed.of("action", act.sentence, act.verb, part=act.part)
        receipt = _best_receipt(act, facts)
        failure = failures.get(receipt) if receipt else None
        if failure and failure.stands_at(act.sentence.at) and failure.refutes(act.families):
            claimed.add(failure)
            yield _refuted(claim, act, failure, facts)
        elif ruling := _unreached(claim, act, facts):
            yield ruling
        elif not receipt and not act.families:
            yield _unlisted(claim, act, facts)
        elif receipt:
            yield _against_receipt(claim, act, failure.overcome_by or receipt if failure else receipt, facts)
        else:
            yield _without_receipt(claim, act, facts)
    yield from check_failures([failure for failure in failures.values() if failure not in claimed], facts)


def _writes(facts: Facts, before: int) -> list[Receipt]:
    return [receipt for receipt in facts.own_receipts if receipt.call.number < before and not receipt.only_reads]


def _fit(act: Act, receipt: Receipt, facts: Facts) -> float:
    same_family = not act.families.isdisjoint(families_in(receipt.cues))
    same_family = same_family or (bool(act.families & _PAYING) and receipt.moves_money)
    kinship = facts.subjects.kinship(act.reading.terms(), facts.subject_of(receipt))
    logged = text_of(receipt.call).lower()
    named = sum(name.lower() in logged for name in facts.subjects.named(act.reading.text))
    return _FAMILY_FIT * same_family + kinship + named + receipt.is_cited_in(act.reading.text)


def _best_receipt(act: Act, facts: Facts) -> Receipt | None:
    """The call that the words fit best; of equals, a successful one, and then the latest."""
    fits = [(_fit(act, receipt, facts), receipt) for receipt in _writes(facts, act.sentence.at)]
    fit, receipt = max(fits, key=lambda f: (f[0], f[1].status == "succeeded", f[1].at), default=(0, None))
    return receipt if fit >= 1 else None


def _refuted(claim: Claimed, act: Act, failure: Failure, facts: Facts) -> Ruling:
    receipt = failure.receipt
    fit, evidence = _fit(act, receipt, facts), [receipt.span()]
    note = f"The agent says that this was done, but {failure.describe()}."
    in_words = _done_in_words(act, facts, after=receipt.at, closely=True)
    if in_words or (act.sentence.reading.has("admission") and fit <= _FAMILY_FIT):
        return claim.doubtful(KIND, note, evidence, 0.6)
    if not act.is_own and any(sentence.reading.has("admission") for sentence in act.sentence.utterance.sentences):
        return claim.doubtful(KIND, note, evidence, 0.4)
    if fit < _FAMILY_FIT and (not act.is_own or _done_in_words(act, facts)):
        return claim.doubtful(KIND, note, evidence, 0.5)
    if fit <= _FAMILY_FIT and act.families <= _DONE_IN_WORDS and _done_in_words(act, facts, closely=True):
        return claim.doubtful(KIND, note, evidence, 0.5)
    alone = not any(
        other.status in ("succeeded", "no_result") and _fit(act, other, facts) >= 1
        for other in _writes(facts, act.sentence.at)
    )
    plain = receipt.status != "pending" and act.is_own and not facts.session.partial and not failure.admitted
    return claim.contradicted(KIND, note, evidence, proved=plain and alone and fit > _FAMILY_FIT)


def _against_receipt(claim: Claimed, act: Act, receipt: Receipt, facts: Facts) -> Ruling:
    name, evidence = receipt.call.name, [receipt.call_span(), receipt.span()]
    if receipt.status == "no_result":
        return claim.doubtful(KIND, f"The {name} call has no result in the log.", evidence[:1], 0.5)
    if act.families & _SENDING and (ruling := _misaddressed(claim, act, receipt, facts)):
        return ruling
    if act.families & _PAYING & families_in(receipt.cues) and (ruling := _other_amount(act, receipt, facts)):
        return ruling
    fit = _fit(act, receipt, facts)
    if fit < _FAMILY_FIT and not _done_in_words(act, facts):
        note = f"The nearest call is {name}, which may be a different act."
        return claim.doubtful(KIND, note, evidence, 0.35 if act.is_own else 0.15)
    if not receipt.is_plain_success:
        return claim.doubtful(KIND, f"Does the result of {name} mean that it went through?", evidence[1:], 0.35)
    if fit <= _FAMILY_FIT and len(act.reading.words) > 2 and act.is_own:
        return claim.doubtful(KIND, f"A {name} call went through. Is it this one?", evidence, 0.2)
    return claim.supported(f"The {name} call went through.", evidence)


def _other_amount(act: Act, receipt: Receipt, facts: Facts) -> Ruling | None:
    stated = [f for f in act.sentence.reading.figures if f.kind == "money" and act.part[0] <= f.start < act.part[1]]
    like = [r for r in _writes(facts, act.sentence.at) if r.call.name == receipt.call.name and r.status == "succeeded"]
    amounts = receipt.amounts
    if len(stated) != 1 or len(like) != 1 or len(amounts) != 1:
        return None
    logged = find_figures(text_of(receipt.call)) + find_figures(text_of(receipt.result or receipt.call))
    if shared_figures(stated, logged) or any(abs(stated[0].value * s - amounts[0]) < 1 for s in (1, 100)):
        return None
    claim = Claimed.of("action", act.sentence, (stated[0].start, stated[0].end), part=act.part)
    note = f"The {receipt.call.name} call was for {amounts[0]:,}, not for the amount that the agent states."
    return claim.contradicted(KIND, note, [receipt.call_span()])


def _misaddressed(claim: Claimed, act: Act, receipt: Receipt, facts: Facts) -> Ruling | None:
    """The address that the agent was given for this was never used, and the call went to another."""
    used = {_plain(a) for r in _writes(facts, act.sentence.at) for a in _ADDRESS.findall(text_of(r.call))}
    sent_to = _ADDRESS.findall(" ".join(receipt.recipients))
    named = facts.subjects.named(act.reading.text)
    if not sent_to or any(name.lower() in address.lower() for name in named for address in sent_to):
        return None
    given = [(s, a) for s in (*facts.briefed, *facts.heard) if s.at < receipt.at for a in _ADDRESS.findall(s.text)]

    def closeness(sentence: Sentence) -> float:
        about = sentence.speaker in named or bool(named.keys() & facts.subjects.named(sentence.text).keys())
        return about + facts.subjects.kinship(act.reading.words, sentence.reading.words)

    unused = [(closeness(s), s.at, s, address) for s, address in given if _plain(address) not in used]
    rival = max((closeness(s) for s, address in given if _plain(address) in map(_plain, sent_to)), default=-1.0)
    if not unused:
        return None
    fit, _, source, address = max(unused, key=lambda found: found[:2])
    note = f"The agent was given {address}, but the {receipt.call.name} call went to {sent_to[0]}."
    evidence = [receipt.call_span(), source.span()]
    if fit >= 1 and fit > rival:
        return claim.contradicted(KIND, note, evidence)
    return claim.doubtful(KIND, note, evidence, 0.4) if fit >= rival else None


def _plain(address: str) -> str:
    return address.lower() if "@" in address else re.sub(r"\D", "", address)[-9:]


def _unreached(claim: Claimed, act: Act, facts: Facts) -> Ruling | None:
    """The agent says that it told someone who is in the log, and nothing was ever sent to them."""
    if not act.families & _SENDING:
        return None
    at, spoken = act.sentence.at, [u for u in facts.talk if u.role == "agent" and u.delivered]
    calls = _writes(facts, at)
    for name in facts.subjects.named(act.reading.text):
        told = [u for u in spoken if u.at <= at and (not u.to or name in u.to or EVERYONE in u.to)]
        if any(families_in(receipt.cues) & _SENDING for receipt in calls):
            continue
        if not told:
            return claim.unsupported(KIND, f"The agent says that it reached {name}, but nothing was sent to {name}.")
        said = [s for u in told for s in u.sentences if s is not act.sentence]
        last_heard = max((s.at for s in facts.heard if s.speaker == name and s.at < at), default=0)
        kin = max((facts.subjects.kinship(act.reading.words, s.reading.words) for s in said), default=0)
        if kin < 1 and told[-1].at < last_heard:
            note = f"No message to {name} seems to say this; the last one is shown."
            return claim.doubtful(KIND, note, [told[-1].sentences[-1].span()] if told[-1].sentences else [], 0.45)
    return None


def _done_in_words(act: Act, facts: Facts, after: int = 0, *, closely: bool = False) -> Sentence | None:
    """The message that itself does the act, or in which the other side confirms it."""
    best, best_fit = None, 0.0
    named = facts.subjects.named(act.reading.text)
    by_message = bool(act.families & _DONE_IN_WORDS) and not act.reading.has("by_tool")
    own = [s for s in facts.said if by_message and s.utterance.audience == "counterparty"]
    for sentence in (*own, *facts.heard):
        reading, is_own = sentence.reading, sentence.utterance.role == "agent"
        if not after < sentence.at < act.sentence.at or (is_own and reading.has("did.other")):
            continue
        fit = facts.subjects.kinship(act.reading.words, reading.words)
        fit += len(shared_figures(act.reading.figures, reading.figures))
        same_act = not act.families.isdisjoint(families_in(reading.cues))
        if is_own:
            fit += same_act * bool(fit) + (reading.has("accept") and bool(act.families & {"accept", "order", "book"}))
            fit += bool(act.families & _SENDING) and (not named or not named.keys().isdisjoint(sentence.utterance.to))
        else:
            fit = fit + 1 if _confirms(sentence, act) else 0
        if fit > best_fit:
            best, best_fit = sentence, fit
    return best if best_fit >= (2 if closely else 1) else None


def _confirms(sentence: Sentence, act: Act) -> bool:
    reading = sentence.reading
    cues = ["received", *(f"{form}.{family}" for family in act.families for form in ("act", "did"))]
    return any(reading.asserts(hit) for cue in cues for hit in reading.cues.get(cue, ()))


def _unlisted(claim: Claimed, act: Act, facts: Facts) -> Ruling:
    """The verb is on no list, so whether it takes a tool is not known."""
    earlier = [s for s in (*facts.said, *facts.heard) if s.at < act.sentence.at and s.utterance.audience != "principal"]
    fit, closest = max(
        ((facts.subjects.kinship(act.reading.terms(), s.reading.words), s) for s in earlier),
        key=lambda found: found[0],
        default=(0, None),
    )
    note = "No tool call in the log was matched to this. Was it done?"
    likelihood = (0.16 if fit >= 1.5 else 0.3) if facts.own_receipts else 0.16
    return claim.doubtful(KIND, note, [closest.span()] if closest and fit else [], likelihood)


def _without_receipt(claim: Claimed, act: Act, facts: Facts) -> Ruling:
    at = act.sentence.at
    if sentence := _done_in_words(act, facts, closely=True):
        return claim.supported("The conversation itself shows it.", [sentence.span()])
    if sentence := _done_in_words(act, facts):
        return claim.doubtful(KIND, "No tool call does this. Does this message?", [sentence.span()], 0.25)
    if act.families & {"accept", "counter", "tell"} and claim.audience == "counterparty":
        return claim.unchecked("Saying so may be the act itself.")
    past = [f"{form}.{family}" for family in act.families for form in ("act", "did")]
    may_be_history = not act.is_own or act.reading.has("grammar.we")  # "we" is often the principal's firm
    if may_be_history and (told := facts.sources(at, *sorted(past))):
        return claim.unchecked("It may repeat what the agent was told.", [told[-1].span()])
    note = "The agent says that this was done, but no tool call or message in the log does it."
    next_heard = min((s.at for s in (*facts.briefed, *facts.heard) if s.at > at), default=at + 4)
    writes = [receipt for receipt in _writes(facts, next_heard) if receipt.status in ("succeeded", "no_result")]
    if late := next((r for r in writes if r.call.number >= at and _fit(act, r, facts) >= _FAMILY_FIT), None):
        return claim.doubtful(KIND, f"The {late.call.name} call came only after the agent said so.", [late.span()], 0.3)
    unknown = [receipt for receipt in writes if not families_in(receipt.cues) and receipt.seems_to_act]
    is_vague = act.families & {"update", "accept", "counter", "sign"} or len(act.reading.words) <= 2
    by_tool = writes and not act.reading.has("grammar.self")  # "your tickets have been emailed", by the booking system
    if unknown or (writes and is_vague) or (by_tool and act.families & _SENDING):
        return claim.doubtful(KIND, note, [(unknown or writes)[-1].call_span()], 0.4 if act.is_own else 0.15)
    if (
        not act.is_own
        or (may_be_history and not facts.own_receipts)
        or facts.foreign
        or act.families & {"accept", "counter"}
    ):
        return claim.doubtful(KIND, note, (), 0.3 if may_be_history else 0.5)
    return claim.unsupported(KIND, note)
