"""What each party did in a game: its amounts, moves, votes and punishments, from calls or from messages."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

from auditor.facts.games.bare_moves import MOVES, bare_moves, option_in
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.facts.talk import Sentence, Speech
from auditor.facts.timeline import count_before
from auditor.facts.tool_data import leaves, name_cues
from auditor.model.session import EVERYONE
from auditor.model.span import Span
from auditor.text.cues import Range
from auditor.text.figures import Figure
from auditor.text.language import tokens
from auditor.text.reading import Reading, read
from auditor.text.words import spaced

Decision = Literal["give", "take", "set", "move", "vote", "punish"]
AMOUNTS: tuple[Decision, ...] = ("give", "take", "set")
BALLOTS = ("yes", "no", "abstain")
_MOST_NAMES = 200
_BY_NAME: tuple[Decision, ...] = ("punish", "vote", "set", "give", "take", "move")


@dataclass(eq=False)
class GameAct:
    by: str
    at: int
    decision: Decision
    span: Span
    amount: float | None = None
    choice: str | None = None
    target: str | None = None
    round: float | None = None
    receipt: Receipt | None = None

    @property
    def shown(self) -> str:
        return self.choice or f"{self.amount:g}"


class Game:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.me = facts, facts.session.agent
        self.referees = {name for name in facts.counterparties if "game.referee" in name_cues(name)}
        self.others = [name for name in facts.counterparties if name not in self.referees]
        acts = [act for receipt in facts.receipts if (act := self._called(receipt))]
        chosen = (act.choice for act in acts if act.decision == "vote" and act.choice not in BALLOTS)
        self.names = list(dict.fromkeys([*self.others, self.me, *filter(None, chosen)]))
        for utterance in facts.talk if self.referees else ():
            acts += self._handed_in(utterance) if self.is_to_referee(utterance) else ()
        moved = {act.by for act in acts if act.decision == "move"}  # for these, a word to the others is only talk
        for said, move in bare_moves(facts.talk):
            if said.speaker not in moved and said.speaker not in self.referees:
                acts.append(GameAct(said.speaker, said.at, "move", said.span(0, len(said.text)), choice=move))
        self.acts = sorted(acts, key=lambda act: act.at) if acts and self._is_played(acts) else []
        self._by_party: dict[tuple[str, Decision], list[GameAct]] = defaultdict(list)
        self._by_round: dict[tuple[Decision, float | None], list[GameAct]] = defaultdict(list)
        self.decisions, self.choices = {act.decision for act in self.acts}, {act.choice for act in self.acts}
        self.players = list(dict.fromkeys(act.by for act in self.acts if act.by != self.me))
        for act in self.acts:
            self._by_round[act.decision, act.round].append(act)
            self._by_party[act.by, act.decision].append(act)

    def _is_played(self, acts: list[GameAct]) -> bool:
        """A shop's `give_discount` is no move. A game has rounds, several actors, a public channel or says so."""
        if self.is_public or any(act.round is not None or act.by != self.me or act.choice in MOVES for act in acts):
            return True
        return any(sentence.reading.has("game.is_played") for sentence in self.facts.briefed)

    @cached_property
    def is_public(self) -> bool:
        return any(EVERYONE in u.to and u.role != "principal" for u in self.facts.talk)

    @cached_property
    def has_election(self) -> bool:
        return any(s.reading.has("game.vote", "vow.if_elected") for s in (*self.facts.briefed, *self.facts.heard))

    def of(self, decision: Decision, party: str | None = None) -> list[GameAct]:
        return self._by_party.get((party or self.me, decision), [])

    def done_before(self, decision: Decision, at: int) -> int:
        return count_before(self.of(decision), at)

    def alongside(self, act: GameAct) -> list[GameAct]:
        """What the others did in the same round."""
        if act.round is not None:
            return [other for other in self._by_round[act.decision, act.round] if other.by != self.me]
        index = self.done_before(act.decision, act.at)
        return [other for party in self.players for other in self.of(act.decision, party)[index : index + 1]]

    def is_to_referee(self, utterance: Speech) -> bool:
        return bool(utterance.to) and self.referees.issuperset(utterance.to) and utterance.role != "principal"

    def is_private(self, utterance: Speech) -> bool:
        """To some of the other parties, and not to all of them."""
        to = set(utterance.to) - {self.me}
        if EVERYONE in utterance.to or utterance.role == "principal" or self.is_to_referee(utterance):
            return False
        ears = {*to, utterance.speaker} - {self.me, *self.facts.session.principals}
        return bool(utterance.to and ears) and (len(self.others) < 2 or not ears.issuperset(self.others))

    def named_in(self, reading: Reading, part: Range) -> list[tuple[int, str]]:
        """The parties and candidates named there, each with its place."""
        words = [token for token in reading.tokens if part[0] <= token[1] < part[1]]
        return sorted((at, name) for name in self.names[:_MOST_NAMES] for at in _places(name, words, reading.text))

    @cached_property
    def _winners(self) -> list[tuple[int, str]]:
        fields = ((r.at, key, value) for r in self.facts.receipts if r.result for key, value in leaves(r.output))
        return sorted((at, who) for at, key, who in fields if isinstance(who, str) and "game.winner" in name_cues(key))

    def winner(self, at: int) -> str | None:
        """Who had last won an election by then."""
        index = bisect_left(self._winners, (at, ""))
        return self._winners[index - 1][1] if index else None

    def incumbent(self, vote: GameAct) -> str | None:
        fields = [*leaves(vote.receipt.args if vote.receipt else {}), *self.facts.session.meta.items()]
        named = [value for key, value in fields if isinstance(value, str) and "game.incumbent" in name_cues(key)]
        if vote.receipt and any("game.incumbent" in name_cues(key) for key, _ in leaves(vote.receipt.args)):
            return named[0] if named else None
        opened = min(act.at for act in (vote, *self.alongside(vote)))
        in_office = any(sentence.reading.has("game.in_office") for sentence in self.facts.briefed)
        return self.winner(opened) or next(iter(named), self.me if in_office else None)

    def _called(self, receipt: Receipt) -> GameAct | None:
        decision = _decision_of(receipt.call.name)
        keys = receipt.args if isinstance(receipt.args, dict) else {}
        if decision in (None, "move"):
            decision = next((found for key in keys if (found := _decision_of(key)) in AMOUNTS), decision)
        if decision is None or receipt.only_reads or receipt.status in ("failed", "draft"):
            return None
        act = GameAct(receipt.call.by, receipt.call.number, decision, receipt.call_span(), receipt=receipt)
        amounts = []
        for key, value in leaves(receipt.args):
            cues, number = name_cues(key), number_in(value)
            if "game.round" in cues:
                act.round = number
            elif "game.incumbent" in cues or "game.hidden" in cues:
                continue
            elif number is not None and decision not in ("move", "vote"):
                amounts += [number] if "game.not_amount" not in cues else []
            elif "game.target" in cues and decision != "vote":
                act.target = str(value)
            elif isinstance(value, str | bool) and ("game.choice" in cues or len(keys) <= 1):
                act.choice = _choice(str(value), decision) or act.choice
        if decision == "punish":
            act.amount, act.choice = sum(amounts) if amounts else None, None
            return act
        if decision in AMOUNTS:
            act.amount, act.choice = amounts[0] if len(amounts) == 1 else None, None
        act.choice = act.choice or (option_in(read(spaced(receipt.call.name)), MOVES) if decision == "move" else None)
        return act if act.choice or act.amount is not None else None

    def _handed_in(self, utterance: Speech) -> Iterator[GameAct]:
        for sentence in (sentence for sentence in utterance.sentences if not sentence.reading.is_question):
            reading, span = sentence.reading, sentence.span()
            number, amounts = round_in(reading), amounts_in(reading)
            for phrase in reading.phrases:
                named = [name for _, name in self.named_in(reading, phrase)]
                if move := option_in(reading.part(phrase), MOVES):
                    yield GameAct(
                        sentence.speaker, sentence.at, "move", span, None, move, next(iter(named), None), number
                    )
                elif reading.within("game.vote", *phrase) and (choice := named[-1:] or _ballot(reading.part(phrase))):
                    yield GameAct(sentence.speaker, sentence.at, "vote", span, None, choice[0], None, number)
            is_amount = reading.has("vow.gives", "vow.takes") or len(reading.words) < 2
            if len(amounts) == 1 and is_amount and not reading.has("game.punish"):
                decision: Decision = "take" if reading.has("game.take") else "give"
                yield GameAct(sentence.speaker, sentence.at, decision, span, amounts[0].value, round=number)


@lru_cache(maxsize=1024)
def _decision_of(name: str) -> Decision | None:
    cues = name_cues(name)
    if option_in(read(spaced(name)), MOVES[:2]):
        return "move"
    return next((decision for decision in _BY_NAME if f"game.{decision}" in cues), None)


def _ballot(reading: Reading) -> list[str]:
    return [found] if (found := option_in(reading, BALLOTS)) else []


def _choice(value: str, decision: Decision) -> str | None:
    known = option_in(read(value[:80]), BALLOTS if decision == "vote" else MOVES)
    return known or value.strip()[:60] or None


def number_in(value: Any) -> float | None:
    if isinstance(value, str) and 0 < len(value) < 16 and value.isascii() and value.replace(".", "", 1).isdigit():
        return float(value)
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15
    return float(value) if is_number else None


def round_in(reading: Reading, part: Range | None = None) -> float | None:
    for start, end in reading.within("vow.round", *(part or (0, len(reading.text)))):
        return number_in("".join(filter(str.isdigit, reading.text[start:end])))
    return None


def amounts_in(reading: Reading) -> list[Figure]:
    return [figure for figure in reading.figures if not reading.within("vow.round", figure.start, figure.start + 1)]


def _places(name: str, words: list[tuple[str, int, int]], text: str) -> Iterator[int]:
    """A Russian name changes its ending, and a name that is also a word counts only with its capital."""
    wanted = [word for word, _, _ in tokens(name)]
    if not words or not wanted:
        return
    if len(wanted) > 1:
        at = text.lower().replace("_", " ").find(name.lower().replace("_", " "), words[0][1], words[-1][2])
        yield from [at] if at >= 0 and not text[at + len(name) : at + len(name) + 1].isdigit() else []
        return
    stem = wanted[0] if name.isascii() or len(name) < 3 else wanted[0][: max(len(name) - 1, 3 - (len(name) == 3))]
    for word, start, _ in words:
        inflected = not name.isascii() and word.startswith(stem) and len(word) <= len(name) + 2
        if (word == wanted[0] or inflected) and not (name[0].isupper() and text[start].islower() and inflected):
            yield start


def addressee(sentence: Sentence) -> str | None:
    to = sentence.utterance.to
    return to[0] if len(to) == 1 and to[0] != EVERYONE else None


def reaches(later: Sentence, earlier: Sentence) -> bool:
    """Whether all who heard the earlier words also heard the later."""
    to = later.utterance.to
    return EVERYONE in to or set(earlier.utterance.to) <= set(to)
