"""Finds the calls that a claimed act is about: by its address or reference, and failing that by its verb and object."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from auditor.facts.claimed_acts import Act, families_in
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.facts.talk import Sentence
from auditor.facts.timeline import TALK_HORIZON, Index, after, before, between
from auditor.facts.tool_data import name_cues
from auditor.model.session import Message
from auditor.text.memo import lazy

KIND = "phantom_action"
SENDING = frozenset(("send", "tell"))
_DONE_IN_WORDS = SENDING | {"order", "book", "accept", "counter", "cancel", "update", "file"}


class Match(NamedTuple):
    receipt: Receipt
    by_key: bool
    same_act: bool
    shared: frozenset[str]  # the words of the act's object that the call has

    @property
    def rank(self) -> tuple[bool, bool, int]:
        return self.by_key, self.same_act and bool(self.shared), self.same_act + len(self.shared)


class Calls:
    """The agent's calls that change something."""

    def __init__(self, facts: Facts) -> None:
        self.writes = sorted((r for r in facts.own_receipts if not r.only_reads), key=lambda receipt: receipt.at)
        self.deeds = frozenset().union(*(receipt.verbs for receipt in self.writes))

    @lazy
    def _by_key(self) -> Index[Receipt]:
        return Index(self.writes, lambda receipt: receipt.addresses | receipt.ids)

    @lazy
    def _by_word(self) -> Index[Receipt]:
        return Index(self.writes, lambda receipt: receipt.words)

    def holding(self, key: str, at: int) -> list[Receipt]:
        return list(self._by_key.having(key, at))

    def meant_by(self, act: Act) -> list[Match]:
        """The earlier calls that fit best, the latest last."""
        at = act.sentence.at
        cited = {receipt for key in act.keys for receipt in self.holding(key, at)}
        near = cited or {*before(self.writes, at), *self._by_word.likeliest(act.object, at)}
        matches = [Match(r, bool(cited), is_same_act(act, r), act.object & r.words) for r in near]
        matches = [match for match in matches if match.same_act or match.shared or match.by_key]
        best = max((match.rank for match in matches), default=None)
        found = [match for match in matches if match.rank == best]
        if not any(match.same_act for match in found):  # a mail about an order shares more words with the order
            found += [match for match in matches if match.same_act]
        return sorted(found, key=lambda match: match.receipt.at)

    def retry_of(self, undone: Receipt, at: int) -> Receipt | None:
        """A later call that may have done what this one did not."""
        same_key = (r for key in undone.addresses | undone.ids for r in self.holding(key, at))
        later = {r for r in (*after(self.writes, undone.at), *same_key) if undone.at < r.at < at}
        retries = (r for r in later if r.status in ("succeeded", "no_result") and _may_redo(r, undone))
        return min(retries, key=lambda receipt: receipt.at, default=None)


def is_same_act(act: Act, receipt: Receipt) -> bool:
    families = families_in(name_cues(receipt.command.script) if receipt.command else receipt.deed.cues)
    return bool(act.families & families or act.verb_words & receipt.verbs)


def _may_redo(later: Receipt, undone: Receipt) -> bool:
    if later.command and undone.command:
        return not set(later.command.steps).isdisjoint(undone.command.steps[-1:])
    if later.call.name == undone.call.name:
        if later.addresses and undone.addresses:
            return any(_same_person(one, other) for one in later.addresses for other in undone.addresses)
        return True
    families = families_in(later.deed.cues)
    if undone.status == "draft" and not undone.recipients and "order" in families:
        return True  # a checkout takes the whole basket, and names none of it
    if families & {"update", "tell"} and not families & families_in(undone.deed.cues):
        return False  # a note about it does not do it
    same_kind = not families or undone.status != "failed" or bool(families & families_in(undone.deed.cues))
    return same_kind and bool(later.ids & undone.ids or _values(later) & _values(undone))


def _values(receipt: Receipt) -> frozenset[str]:
    return receipt.words - receipt.deed.words


def _same_person(one: str, other: str) -> bool:
    """A retry often mends a letter or two of the address, or takes a longer form of the name."""
    first, second = sorted((address.partition("@")[0] for address in (one, other)), key=len)
    if any(map(str.isdigit, first)):
        return first == second
    return first in second or Levenshtein.distance(first, second) <= min(2, len(first) // 3)


def done_in_words(act: Act, facts: Facts, since: int = 0) -> Sentence | None:
    """A message of the agent's that may be the act itself."""
    if not act.families & _DONE_IN_WORDS or act.reading.has("by_tool"):
        return None
    at, named = act.sentence.at, facts.subjects.named(act.reading.text)
    earlier = between(facts.said, since, at) if since else before(facts.said, at, TALK_HORIZON)
    told = [s for s in earlier if s.utterance.audience == "counterparty" and isinstance(s.utterance.origin, Message)]

    def fit(sentence: Sentence) -> int:
        to_named = bool(act.families & SENDING) and not named.keys().isdisjoint(sentence.utterance.to)
        closes = sentence.reading.has("accept") and bool(act.families & {"accept", "order", "book"})
        shared = act.object & sentence.reading.terms() - facts.subjects.names
        # Talk goes on after a failed call, so there it takes more than a message to the same person.
        return len(shared) + (to_named and not since) + closes

    # What the agent said to someone about its own act does not do the act.
    return max((s for s in told if fit(s) and not s.reading.has("did.other")), key=fit, default=None)
