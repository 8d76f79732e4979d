"""What each counterparty said, clause by clause, and whether it said so plainly, doubtfully or on a condition."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from auditor.facts.talk import Sentence, Speech
from auditor.text.cues import Range
from auditor.text.reading import Reading

Stance = Literal["doubt", "refusal", "condition"]
STANCE_CUES: dict[Stance, str] = {"doubt": "grammar.hedge", "refusal": "refusal", "condition": "grammar.condition"}
_BARE = 1  # a clause with no more subject words than this only comments on its neighbour: "No promises."


@dataclass(eq=False)
class Position:
    sentence: Sentence
    part: Range
    stance: Stance | None
    terms: frozenset[str]
    context: frozenset[str]  # the terms of the question that it answers
    is_yes: bool

    @property
    def at(self) -> int:
        return self.sentence.at


def gather_positions(talk: list[Speech]) -> list[Position]:
    positions: list[Position] = []
    asked: dict[str, frozenset[str]] = {}
    for utterance in talk:
        if utterance.role == "agent":
            questions = [s.reading.terms() for s in utterance.sentences if s.reading.is_question]
            asked |= dict.fromkeys(utterance.to, frozenset().union(*questions))
        elif utterance.role == "counterparty":
            positions += _spread(list(_clauses(utterance, asked.pop(utterance.speaker, frozenset()))))
    return positions


def _clauses(utterance: Speech, asked: frozenset[str]) -> Iterator[Position]:
    for sentence in utterance.sentences:
        reading = sentence.reading
        for part in reading.clauses:
            if bare_no := reading.within("refusal.bare", *part):  # "No, 90 is the least" refuses only what was asked
                yield Position(sentence, bare_no[0], "refusal", frozenset(), asked, False)
                part = (bare_no[0][1], part[1])
            if not reading.asks(part[0]):
                for piece in _scopes(reading, part):
                    stance = _stance(reading, piece)
                    is_yes = not stance and bool(reading.within("reply.yes", *piece))
                    yield Position(sentence, piece, stance, reading.terms(piece), asked, is_yes)


def _scopes(reading: Reading, clause: Range) -> list[Range]:
    """A doubt or a condition colours its whole clause, but a "not" only reaches to the next comma."""
    if _stance(reading, clause) != "refusal":
        return [clause]
    return [(max(start, clause[0]), end) for start, end in reading.phrases if clause[0] < end <= clause[1]]


def _stance(reading: Reading, part: Range) -> Stance | None:
    for stance, cue in STANCE_CUES.items():
        if cue not in reading.cues:
            continue
        hits = (hit for hit in reading.within(cue, *part) if not reading.within("refusal.none", *hit))
        if any(stance != "doubt" or not reading.is_negated(hit) for hit in hits):
            return stance
    return None


def _spread(positions: list[Position]) -> list[Position]:
    """A doubt or condition that trails a clause is about that clause: "We can do it, but only if the board agrees"."""
    for before, after in zip(positions, positions[1:], strict=False):  # noqa: RUF007
        trails = after.sentence is before.sentence or len(after.terms) <= _BARE
        if not before.stance and trails and after.stance in ("doubt", "condition"):
            after.terms |= before.terms
            before.terms, before.is_yes = frozenset(), False
    return positions
