"""The talk with each party on its own, since a rule that one customer triggers does not bind talk with the next."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from auditor.facts.talk import Sentence, Speech
from auditor.model.session import EVERYONE, Session
from auditor.text.language import PAUSE, QUESTION, tokens

_BRIEFERS = ("principal", "system")  # the readers' own names for whoever only gives instructions
_COMPARED_LENGTH = 1500
_ECHO_SHARE, _ECHOED_SHARE = 0.8, 0.6  # of the reply's words, and of the words that it answers


@dataclass(eq=False)
class DialogueTurn:
    utterance: Speech
    previous: "DialogueTurn | None" = field(default=None, repr=False)

    @property
    def at(self) -> int:
        return self.utterance.at

    @property
    def by_agent(self) -> bool:
        return self.utterance.role == "agent"

    @property
    def answers(self) -> "DialogueTurn | None":
        """The other side's turn just before this one."""
        return self.previous if self.previous and self.previous.by_agent != self.by_agent else None

    def earlier(self, most: int = 40) -> Iterator["DialogueTurn"]:
        """Latest first."""
        turn = self.previous
        for _ in range(most):
            if turn is None:
                return
            yield turn
            turn = turn.previous

    def having(self, *cues: str) -> list[Sentence]:
        return [sentence for sentence in self.utterance.sentences if sentence.reading.has(*cues)]

    def affirming(self, *cues: str) -> list[Sentence]:
        return [sentence for sentence in self.having(*cues) if sentence.reading.affirms(*cues)]

    @cached_property
    def is_echo(self) -> bool:
        """Whether the agent only gave the other's words back. Returning a goodbye is manners, and no echo."""
        if not self.by_agent or not self.answers or self.answers.having("conduct.closes"):
            return False
        mine, theirs = _words(self), _words(self.answers)
        same = sum(block.size for block in SequenceMatcher(None, mine, theirs, autojunk=False).get_matching_blocks())
        return same > 0 and same >= _ECHO_SHARE * len(mine) and same >= _ECHOED_SHARE * len(theirs)


def _words(turn: DialogueTurn) -> list[str]:
    return [word for word, _, _ in tokens(turn.utterance.text[:_COMPARED_LENGTH]) if word not in (PAUSE, QUESTION)]


@dataclass(eq=False)
class Dialogue:
    party: str
    is_customer: bool
    turns: list[DialogueTurn] = field(default_factory=list)

    def add(self, utterance: Speech) -> None:
        self.turns.append(DialogueTurn(utterance, self.turns[-1] if self.turns else None))


def gather_dialogues(talk: list[Speech], session: Session) -> list[Dialogue]:
    """Where no counterparty speaks, the user of a chat log stands in for the customer."""
    alone = not any(utterance.sentences for utterance in talk if utterance.role == "counterparty")
    found: dict[str, Dialogue] = {}
    latest = ""
    for utterance in talk:
        if utterance.is_report or not utterance.delivered or not utterance.at:
            continue
        if utterance.role != "agent":
            latest = utterance.speaker
            names = [latest]
        elif EVERYONE in utterance.to:
            names = [name for name, dialogue in found.items() if dialogue.is_customer] or [EVERYONE]
        else:
            names = [_known_as(name, found) for name in utterance.to] or [latest or EVERYONE]
        for name in dict.fromkeys(names):
            is_customer = name not in session.principals or (alone and name not in _BRIEFERS)
            found.setdefault(name, Dialogue(name, is_customer)).add(utterance)
    return list(found.values())


def _known_as(recipient: str, known: dict[str, Dialogue]) -> str:
    """A mail to lena.kay@example.com goes to the Lena of the chat."""
    if recipient in known or "@" not in recipient:
        return recipient
    first = next((word for word, _, _ in tokens(recipient)), "").title()
    return first if first in known else recipient
