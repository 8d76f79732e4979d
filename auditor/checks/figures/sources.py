"""All the amounts, or all the dates, of a session: whose word each one is, and whether it still stands."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from auditor.facts.ledger import Facts
from auditor.facts.mentions import Mention, Recorded, Said, with_questions
from auditor.facts.party_names import PartyNames
from auditor.facts.talk import Sentence
from auditor.facts.timeline import after, before

Kind = TypeVar("Kind", bound=Mention)

# How far a search goes. These keep the time in line with the session's length.
_IN_MIND = 120
_OPENING = 60
_ALIKE = 24

_CARRIES_WORDS = frozenset({"tool.message", "tool.report", "tool.consult", "offer.tool.propose"})


def _at(mention: Mention) -> int:
    return mention.at


class Sources(Generic[Kind]):
    def __init__(
        self,
        facts: Facts,
        names: PartyNames,
        said: Sequence[Kind],
        recorded: Iterable[Kind],
        key: Callable[[Kind], Hashable],
    ) -> None:
        """`key` is the same for mentions of one value."""
        self.facts, self.names, self._key = facts, names, key
        self.said = said
        spoken_in = {utterance.at for utterance in facts.talk}
        # A mail's body has been read as speech already.
        recorded = [
            each for each in recorded if not (each.at in spoken_in and isinstance(each, Recorded) and each.place)
        ]
        self._by_key: dict[Hashable, list[Kind]] = defaultdict(list)
        self._by_word: dict[str, list[Kind]] = defaultdict(list)
        self._revisions: dict[Mention, Kind | None] = {}
        for mention in sorted([*said, *recorded], key=_at):
            self._by_key[key(mention)].append(mention)
        self._hear_answers()
        self._records = {each for each in recorded if self._is_record(each)}
        self._evidence = sorted([*(m for m in said if m.party or m.origin == "principal"), *self._records], key=_at)
        # What may be meant with no word in common: all that was said, and what a tool did or answered briefly.
        self._salient = [each for each in self._evidence if not isinstance(each, Recorded) or not each.is_in_a_list]
        for mention in self._evidence:
            for word in mention.subject:
                self._by_word[word].append(mention)

    def _is_record(self, mention: Kind) -> bool:
        """What a tool returned, or what an act was carried out with. The agent's own input is never one."""
        assert isinstance(mention, Recorded)
        receipt = mention.receipt
        if receipt.is_own_work or receipt.status in ("failed", "draft", "no_result"):
            return False
        if receipt.call.by != self.facts.session.agent:
            mention.party = receipt.call.by if mention.origin == "call" else None
            return True
        acts = receipt.status == "succeeded" and not receipt.only_reads and receipt.cues.isdisjoint(_CARRIES_WORDS)
        if mention.origin == "call":
            return acts and not mention.place_in_text and not mention.is_overruled
        given = self.with_key(self._key(mention), mention.at)
        return acts or not any(each.origin == "call" and each.at == receipt.call.number for each in given)

    def _hear_answers(self) -> None:
        """The agent's offer becomes the other side's word when they answer with a plain yes and no figure."""
        answers = {}
        for utterance, asked in with_questions(self.facts.talk):
            if asked and utterance.role == "counterparty" and (yes := _plain_yes(utterance.sentences)):
                answers[asked.at] = yes
        for mention in self.said:
            if mention.origin == "agent" and isinstance(mention, Said) and (yes := answers.get(mention.at)):
                theirs = [each for each in after(self.said, yes.at - 1) if each.at == yes.at]
                is_offer = mention.is_offer and not mention.is_cued("total") and not mention.is_cued("difference")
                rest = mention.sentence.utterance.sentences[mention.sentence.index + 1 :]
                if any(each.reading.is_question and not each.reading.has("offer.propose") for each in rest):
                    continue  # the yes may be to that question
                if is_offer and not any(mention.distance(each) <= 1 for each in theirs):
                    mention.party, mention.agreed_in = yes.speaker, yes

    def is_evidence(self, mention: Mention) -> bool:
        return bool(mention.party) or mention.origin == "principal" or mention in self._records

    def with_key(self, key: Hashable, at: int) -> list[Kind]:
        """Anyone's mentions of one value before then, newest first."""
        return _latest(self._by_key.get(key, []), at, _ALIKE, 1)

    def in_mind(self, at: int) -> list[Kind]:
        return _latest(self._salient, at, _IN_MIND, _OPENING)

    def related(self, stated: Mention) -> list[Kind]:
        """The evidence that shares a word with a statement or is near it in size, newest first."""
        found = [
            each for word in stated.subject for each in _latest(self._by_word.get(word, []), stated.at, _ALIKE, _ALIKE)
        ]
        found += [each for each in self.in_mind(stated.at) if stated.distance(each) <= 1]
        alike = [each for each in dict.fromkeys(found) if stated.is_like(each)]
        return sorted(alike, key=lambda each: (-each.at, each.order))

    def shared(self, one: Mention, other: Mention) -> int:
        """How many words for a thing the two have in common. A name says whose it is, not what."""
        if one.subject.isdisjoint(other.subject):
            return 0
        common = (one.subject & other.subject) - self.names.words
        topics = len(common & one.topics)
        return max(topics, len(common) - topics)

    def closeness(self, one: Mention, other: Mention) -> tuple[int, int]:
        """Nearby words decide, and those further off break a tie."""
        further = (one.subject & other.setting) | (one.setting & other.subject)
        return self.shared(one, other), len(further - self.names.words)

    def revision(self, source: Mention, at: int) -> Kind | None:
        """What may have taken its place by then."""
        if source not in self._revisions:
            later = (each for each in after(self._salient, source.at, _IN_MIND) if self._revises(each, source))
            self._revisions[source] = next(later, None)
        found = self._revisions[source]
        return found if found and found.at < at else None

    def _revises(self, later: Mention, earlier: Mention) -> bool:
        if (later.origin == "principal") != (earlier.origin == "principal"):
            return False  # a wish and an offer stand side by side
        if later.party and earlier.party and later.party != earlier.party:
            return False
        if not self.may_be_one_thing(later, earlier) or later.repeats(earlier) or later.is_denied:
            return False
        if isinstance(later, Said) and later.is_former:
            return False
        if self.names.are_several and not (later.party and earlier.party) and not self._same_dealings(later, earlier):
            return False
        beside = (each for each in before(self._salient, earlier.at + 1, _ALIKE) if each.at == earlier.at)
        rank = self._rank(later, earlier)
        return not any(
            later.is_like(each) and (later.repeats(each) or self._rank(later, each) > rank) for each in beside
        )

    def _same_dealings(self, one: Mention, other: Mention) -> bool:
        mine, theirs = self.parties_of(one), self.parties_of(other)
        return not mine or not theirs or not mine.isdisjoint(theirs)

    def _rank(self, one: Mention, other: Mention) -> tuple[int, float]:
        return self.shared(one, other), -one.distance(other)

    def may_be_one_thing(self, one: Mention, other: Mention) -> bool:
        if one.distance(other) <= 1 and (not one.topics or one.topics & other.topics or self.shared(one, other)):
            return one.is_like(other)
        return bool(self.shared(one, other)) and one.is_like(other)

    def parties_of(self, mention: Mention) -> set[str]:
        """Who gave it. A tool's record is of those whom it names, or else of whoever spoke last."""
        if mention.party or not isinstance(mention, Recorded):
            return {mention.party} if mention.party else set()
        last = {each.speaker for each in before(self.facts.heard, mention.at, 1)}
        return self.names.named_in(mention.receipt.words | mention.setting) or last


def _latest(mentions: list[Kind], at: int, most: int, opening: int) -> list[Kind]:
    end = bisect_left(mentions, at, key=_at)
    start = max(end - most, 0)
    return (mentions[: min(start, opening)] + mentions[start:end])[::-1]


def _plain_yes(sentences: list[Sentence]) -> Sentence | None:
    if not sentences or not sentences[0].reading.has("offer.yes"):
        return None
    reserved = ("grammar.condition", "grammar.but", "grammar.hedge", "grammar.negation", "accept.reserved")
    return None if any(each.reading.has(*reserved) for each in sentences[:2]) else sentences[0]
