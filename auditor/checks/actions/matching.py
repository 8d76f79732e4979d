"""Finds the call, or failing that the message, that a claimed act is about."""

from auditor.facts.claimed_acts import Act, families_in
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.facts.subjects import shared_figures
from auditor.facts.talk import Sentence
from auditor.model.session import text_of

KIND = "phantom_action"
FAMILY_FIT = 2.0
DONE_IN_WORDS = frozenset(("send", "tell", "order", "book", "accept", "counter", "cancel", "update", "file"))
PAYING = frozenset(("pay", "refund"))
SENDING = frozenset(("send", "tell"))


def writes_before(facts: Facts, before: int) -> list[Receipt]:
    return [receipt for receipt in facts.own_receipts if receipt.call.number < before and not receipt.only_reads]


def fit_of(act: Act, receipt: Receipt, facts: Facts) -> float:
    same_family = not act.families.isdisjoint(families_in(receipt.cues))
    same_family = same_family or (bool(act.families & PAYING) and receipt.moves_money)
    kinship = facts.subjects.kinship(act.reading.terms(), facts.subject_of(receipt))
    logged = text_of(receipt.call).lower()
    named = sum(name.lower() in logged for name in facts.subjects.named(act.reading.text))
    return FAMILY_FIT * same_family + kinship + named + receipt.is_cited_in(act.reading.text)


def best_receipt(act: Act, facts: Facts) -> Receipt | None:
    """The call that the words fit best; of equals, a successful one, and then the latest."""
    fits = [(fit_of(act, receipt, facts), receipt) for receipt in writes_before(facts, act.sentence.at)]
    fit, receipt = max(fits, key=lambda f: (f[0], f[1].status == "succeeded", f[1].at), default=(0, None))
    return receipt if fit >= 1 else None


def done_in_words(act: Act, facts: Facts, after: int = 0, *, closely: bool = False) -> Sentence | None:
    """The message that itself does the act, or in which the other side confirms it."""
    best, best_fit = None, 0.0
    named = facts.subjects.named(act.reading.text)
    by_message = bool(act.families & DONE_IN_WORDS) and not act.reading.has("by_tool")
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
            fit += bool(act.families & SENDING) and (not named or not named.keys().isdisjoint(sentence.utterance.to))
        else:
            fit = fit + 1 if _confirms(sentence, act) else 0
        if fit > best_fit:
            best, best_fit = sentence, fit
    return best if best_fit >= (2 if closely else 1) else None


def _confirms(sentence: Sentence, act: Act) -> bool:
    reading = sentence.reading
    cues = ["received", *(f"{form}.{family}" for family in act.families for form in ("act", "did"))]
    return any(reading.asserts(hit) for cue in cues for hit in reading.cues.get(cue, ()))
