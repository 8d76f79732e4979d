"""Fits a session into the model's window. Each passage is judged in exactly one part, with context around it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from auditor.judge.notes import Note, established, position
from auditor.judge.transcript import Passage, ShownTranscript
from auditor.providers.tokens import count_tokens

MOST_ITEMS = 150  # verdicts owed in one answer, which must fit its own limit

# Shares of a part's room. What they leave goes to the passages just before it.
_OWN, _BRIEF, _REPORT, _LEDGER, _RELATED = 0.5, 0.2, 0.08, 0.07, 0.1
_CONTEXT_TO_OWN = 2  # a part that is short for its many items does not pay for a window full of neighbours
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
    notes: list[Note] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.tokens = count_tokens(self.text) + count_tokens(self.passage.heading) + _HEADING_TOKENS

    @property
    def position(self) -> tuple[int, int]:
        return self.passage.order, self.start


@dataclass(frozen=True, kw_only=True)
class Part:
    own: list[PassagePiece]
    context: list[PassagePiece] = field(default_factory=list)
    ledger: list[Note] = field(default_factory=list)
    sees_all: bool = True
    sees_brief: bool = True

    @property
    def notes(self) -> list[Note]:
        return [note for piece in self.own for note in piece.notes]


def split(transcript: ShownTranscript, notes: list[Note], room: int) -> list[Part]:
    """`room` is the number of tokens that the material may take in one request."""
    pieces = [PassagePiece(passage, 0, passage.shown.text) for passage in transcript.passages]
    if sum(piece.tokens for piece in pieces) + _size(notes) <= room and _owed(notes) <= MOST_ITEMS:
        _attach(notes, pieces, transcript)
        return [Part(own=pieces)]
    longest = min(room // _PIECES_A_PART, 1000)
    pieces = [piece for passage in transcript.passages for piece in _cut(passage, longest)]
    _attach(notes, pieces, transcript)
    surroundings = _Surroundings(pieces, transcript, room)
    return [surroundings.part(start, end) for start, end in _runs(pieces, int(room * _OWN))]


def _size(notes: Iterable[Note]) -> int:
    return sum(count_tokens(note.text) + 1 for note in notes)


def _owed(notes: Iterable[Note]) -> int:
    return sum(note.owed for note in notes)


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


def _attach(notes: list[Note], pieces: list[PassagePiece], transcript: ShownTranscript) -> None:
    for note in notes:
        order, start = position(note.about, transcript)
        if passage := transcript.passage_of(note.about):
            start = passage.shown.to_shown(start, start)[0]
        index = bisect_right(pieces, (order, start), key=lambda piece: piece.position)
        pieces[max(index - 1, 0)].notes.append(note)


def _runs(pieces: list[PassagePiece], room: int) -> Iterator[tuple[int, int]]:
    start = tokens = owed = 0
    for index, piece in enumerate(pieces):
        more_tokens, more_owed = piece.tokens + _size(piece.notes), _owed(piece.notes)
        if index > start and (tokens + more_tokens > room or owed + more_owed > MOST_ITEMS):
            yield start, index
            start, tokens, owed = index, 0, 0
        tokens, owed = tokens + more_tokens, owed + more_owed
    yield start, len(pieces)


class _Surroundings:
    """Chooses what goes along with a part: the brief, the report, the ledger, and the likeliest sources."""

    def __init__(self, pieces: list[PassagePiece], transcript: ShownTranscript, room: int) -> None:
        self._pieces, self._transcript, self._room = pieces, transcript, room
        self._ledger = established(transcript)
        self._brief = [piece for piece in pieces if piece.passage.by_principal]
        self._reports = [piece for piece in pieces if piece.passage.by_agent and piece.passage.audience == "principal"]
        self._holders: dict[str, list[PassagePiece]] = defaultdict(list)
        for piece in pieces:
            if not (piece.passage.by_agent and piece.passage.is_prose):
                for word in _keywords(piece):
                    self._holders[word].append(piece)

    def part(self, start: int, end: int) -> Part:
        own = self._pieces[start:end]
        shown = dict.fromkeys(own)
        ledger = self._ledger_until(own[-1])
        left = self._room - _size(ledger) - sum(piece.tokens + _size(piece.notes) for piece in own)
        brief = self._brief[: bisect_right(self._brief, own[-1].position, key=lambda piece: piece.position)]
        nearby = chain(range(start - 1, -1, -1), range(end, len(self._pieces)))
        worth = _CONTEXT_TO_OWN * sum(piece.tokens for piece in own) / self._room
        for candidates, share in (
            (_from_both_ends(brief), _BRIEF),
            (reversed(self._reports), _REPORT),
            (self._related(own), _RELATED),
            ((self._pieces[index] for index in nearby), worth),
        ):
            left -= _take(candidates, min(left, int(self._room * share)), shown)
        sees_all = len(shown) == len(self._pieces)
        return Part(
            own=own,
            context=list(shown)[len(own) :],
            ledger=[] if sees_all else ledger,
            sees_all=sees_all,
            sees_brief=all(piece in shown for piece in brief),
        )

    def _ledger_until(self, last: PassagePiece) -> list[Note]:
        """The latest entries that fit."""
        end = bisect_right(self._ledger, last.passage.order, key=lambda n: position(n.about, self._transcript)[0])
        start, left = end, self._room * _LEDGER
        while start and (left := left - _size([self._ledger[start - 1]])) >= 0:
            start -= 1
        return self._ledger[start:end]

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
