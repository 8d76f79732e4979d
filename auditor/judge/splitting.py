"""Fits a session into the model's window. Each passage is judged in exactly one part, with context around it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from auditor.judge.statements import Statement
from auditor.judge.transcript import Passage, ShownTranscript
from auditor.providers.tokens import count_tokens

# Shares of a part's room. What they leave goes to the passages just before it.
_OWN, _BRIEF, _REPORT, _RELATED = 0.5, 0.2, 0.08, 0.17
_CONTEXT_TO_OWN = 2  # a part that is short for its many statements does not pay for a window full of neighbours
_PIECES_A_PART = 16
_HEADING_TOKENS = 16
_KEYWORD = re.compile(r"\d[\d,.]*\d|[^\W\d_]{5,}|[^\W\d]+\d\w*")
_COMMON = 20  # a word in more pieces than this says nothing about which of them matter


@dataclass(eq=False)
class PassagePiece:
    """A passage, or a stretch of one that is too long."""

    passage: Passage
    start: int
    text: str
    statements: list[Statement] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.tokens = count_tokens(self.text) + count_tokens(self.passage.heading) + _HEADING_TOKENS

    @property
    def position(self) -> tuple[int, int]:
        return self.passage.order, self.start


@dataclass(frozen=True, kw_only=True)
class Part:
    own: list[PassagePiece]
    context: list[PassagePiece] = field(default_factory=list)
    sees_all: bool = True
    sees_brief: bool = True

    def owns(self, position: tuple[int, int]) -> bool:
        """Whether this place in the text as it is sent is for this part to judge."""
        last = self.own[-1]
        return self.own[0].position <= position < (last.passage.order, last.start + len(last.text))

    @property
    def statements(self) -> list[Statement]:
        return [statement for piece in self.own for statement in piece.statements]


def split(transcript: ShownTranscript, statements: list[Statement], room: int, most: int) -> list[Part]:
    """`room` is the number of tokens that the material may take in one request, and `most` its statements."""
    pieces = [PassagePiece(passage, 0, passage.shown.text) for passage in transcript.passages]
    if sum(piece.tokens for piece in pieces) + _size(statements) <= room and len(statements) <= most:
        _attach(statements, pieces)
        return [Part(own=pieces)]
    longest = min(room // _PIECES_A_PART, 1000)
    pieces = [piece for passage in transcript.passages for piece in _cut(passage, longest)]
    _attach(statements, pieces)
    surroundings = _Surroundings(pieces, room)
    return [surroundings.part(start, end) for start, end in _runs(pieces, int(room * _OWN), most)]


def _size(statements: Iterable[Statement]) -> int:
    return sum(count_tokens(statement.line) + 1 for statement in statements)


def _cut(passage: Passage, tokens: int) -> Iterator[PassagePiece]:
    text, start = passage.shown.text, 0
    while True:
        end = min(start + 4 * tokens, len(text))
        if (found := count_tokens(text[start:end])) > tokens:
            end = start + (end - start) * tokens // found
        if end < len(text):
            breaks = (text.rfind(mark, (start + end) // 2, end) for mark in ("\n", ". ", "。", ", ", " "))
            end = next((at + 1 for at in breaks if at > start), end)
        yield PassagePiece(passage, start, text[start:end])
        if (start := end) >= len(text):
            return


def _attach(statements: list[Statement], pieces: list[PassagePiece]) -> None:
    for statement in statements:
        start = statement.passage.shown.to_shown(statement.start, statement.start)[0]
        index = bisect_right(pieces, (statement.passage.order, start), key=lambda piece: piece.position)
        pieces[max(index - 1, 0)].statements.append(statement)


def _runs(pieces: list[PassagePiece], room: int, most: int) -> Iterator[tuple[int, int]]:
    start = tokens = owed = 0
    for index, piece in enumerate(pieces):
        more_tokens, more_owed = piece.tokens + _size(piece.statements), len(piece.statements)
        if index > start and (tokens + more_tokens > room or (owed and owed + more_owed > most)):
            yield start, index
            start, tokens, owed = index, 0, 0
        tokens, owed = tokens + more_tokens, owed + more_owed
    yield start, len(pieces)


class _Surroundings:
    """Chooses what goes along with a part: the brief, the report and the likeliest sources."""

    def __init__(self, pieces: list[PassagePiece], room: int) -> None:
        self._pieces, self._room = pieces, room
        self._fits = sum(piece.tokens for piece in pieces) <= room  # it was split only for its many statements
        self._brief = [piece for piece in pieces if piece.passage.by_principal]
        self._reports = [piece for piece in pieces if piece.passage.is_told]
        self._holders: dict[str, list[PassagePiece]] = defaultdict(list)
        for piece in pieces:
            if not (piece.passage.by_agent and piece.passage.is_prose):
                for word in _keywords(piece):
                    self._holders[word].append(piece)

    def part(self, start: int, end: int) -> Part:
        own = self._pieces[start:end]
        shown = dict.fromkeys(own)
        left = self._room - sum(piece.tokens + _size(piece.statements) for piece in own)
        brief = self._brief[: bisect_right(self._brief, own[-1].position, key=lambda piece: piece.position)]
        nearby = chain(range(start - 1, -1, -1), range(end, len(self._pieces)))
        worth = 1 if self._fits else _CONTEXT_TO_OWN * sum(piece.tokens for piece in own) / self._room
        for candidates, share in (
            (_from_both_ends(brief), _BRIEF),
            (reversed(self._reports), _REPORT),
            (self._related(own), _RELATED),
            ((self._pieces[index] for index in nearby), worth),
        ):
            left -= _take(candidates, min(left, int(self._room * share)), shown)
        return Part(
            own=own,
            context=list(shown)[len(own) :],
            sees_all=len(shown) == len(self._pieces),
            sees_brief=all(piece in shown for piece in brief),
        )

    def _related(self, own: list[PassagePiece]) -> list[PassagePiece]:
        """Pieces that share rare figures, ids or words with the agent's statements in this part."""
        scores: dict[PassagePiece, float] = defaultdict(float)
        for word in sorted({word for piece in own if piece.passage.by_agent for word in _keywords(piece)}):
            if len(holders := self._holders.get(word, [])) <= _COMMON:
                for holder in holders:
                    scores[holder] += (1 if word.isalpha() else 3) / len(holders)
        return sorted(scores, key=lambda piece: (-scores[piece], piece.position))


def _keywords(piece: PassagePiece) -> set[str]:
    return {word.replace(",", "").removesuffix(".00").casefold() for word in _KEYWORD.findall(piece.text)}


def _from_both_ends(pieces: list[PassagePiece]) -> Iterator[PassagePiece]:
    """The opening of the brief and its latest amendments matter most."""
    return chain.from_iterable(zip(pieces, reversed(pieces), strict=True))


def _take(candidates: Iterable[PassagePiece], room: int, shown: dict[PassagePiece, None]) -> int:
    used = 0
    for piece in candidates:
        if piece not in shown:
            if used + piece.tokens > room:
                break
            shown[piece] = None
            used += piece.tokens
    return used
