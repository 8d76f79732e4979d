"""One sentence, read once: its cues, figures, dates, clauses and words. Each is worked out when first asked for."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from auditor.text.cues import Hits, Range, find_cues
from auditor.text.dates import Moment, find_moments
from auditor.text.figures import Figure, find_figures
from auditor.text.words import content_words

_CLOSERS = "\"'”’»)*_ "
_MANNER = ("stance.hard", "stance.wish", "stance.flexible", "said", "said.firmly", "brief.unconfirmed_fact")
_LONGEST_MANNER = 18  # characters; a longer match has a gap in it, and the subject may be in the gap


class Reading:
    def __init__(self, text: str) -> None:
        self.text = text
        self.cues: Hits = find_cues(text)
        self.is_question = text.rstrip(_CLOSERS).endswith(("?", "？")) or "grammar.question" in self.cues

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return find_figures(self.text)

    @cached_property
    def moments(self) -> tuple[Moment, ...]:
        return find_moments(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        """Stems, and the names of the topics touched, which join synonyms and languages."""
        return content_words(self.text) | {name for name in self.cues if name.startswith("topic.")}

    @cached_property
    def cue_words(self) -> frozenset[str]:
        """The words that say how a thing is meant ("prefer", "confirmed"), not what it is."""
        hits = (hit for name in _MANNER for hit in self.cues.get(name, ()) if hit[1] - hit[0] <= _LONGEST_MANNER)
        return frozenset().union(*(content_words(self.text[start:end]) for start, end in hits))

    @cached_property
    def clauses(self) -> list[Range]:
        """Cut at the `grammar.break` cues: semicolons, dashes, "but", "so" and the like. A bare comma is no break."""
        return self._cut(sorted({start for start, _ in self.cues.get("grammar.break", ())} | self._marks(";；:：—–|")))

    @cached_property
    def phrases(self) -> list[Range]:
        """Clauses, cut again at each comma and bracket."""
        return self._cut(sorted({start for start, _ in self.clauses} | self._marks(",，(（)）")))

    def _marks(self, marks: str) -> set[int]:
        text = f" {self.text} "
        return {
            at
            for at, mark in enumerate(self.text)
            if mark in marks and not (text[at].isdigit() and text[at + 2].isdigit() and mark not in "，；|")
        }

    def _cut(self, cuts: list[int]) -> list[Range]:
        edges = [0, *cuts, len(self.text)]
        return [(start, end) for start, end in zip(edges, edges[1:], strict=False) if start < end]  # noqa: RUF007

    def clause_at(self, position: int) -> Range:
        return next((clause for clause in self.clauses if position < clause[1]), self.clauses[-1])

    def phrase_at(self, position: int) -> Range:
        return next((phrase for phrase in self.phrases if position < phrase[1]), self.phrases[-1])

    def has(self, *names: str) -> bool:
        return any(name in self.cues for name in names)

    def within(self, name: str, start: int, end: int) -> list[Range]:
        """The matches of a cue that overlap the range."""
        return [hit for hit in self.cues.get(name, ()) if hit[0] < end and start < hit[1]]

    def is_negated(self, hit: Range) -> bool:
        """Whether a negation stands before the words in their phrase. One inside them is part of the cue."""
        if "grammar.negation" not in self.cues:
            return False
        start = self.phrase_at(hit[0])[0]
        joins = [end for _, end in self.within("grammar.and", start, hit[0]) if end <= hit[0]]
        negations = self.within("grammar.negation", max([start, *joins]), hit[0])
        return any(end <= hit[0] and not self.within("grammar.no_negation", at, end) for at, end in negations)

    def affirmed(self, name: str) -> Iterator[Range]:
        """The matches of a cue that are not negated."""
        return (hit for hit in self.cues.get(name, ()) if not self.is_negated(hit))

    def affirms(self, *names: str) -> bool:
        return any(True for name in names if name in self.cues for _ in self.affirmed(name))

    def asks(self, position: int) -> bool:
        """Whether the words there are part of a question. "It ends today, so shall we sign?" also asserts."""
        return self.is_question and self.clause_at(position) == self.clauses[-1]

    def leads(self, hit: Range, *names: str) -> bool:
        """Whether one of these cues comes before the words in their clause."""
        start = self.clause_at(hit[0])[0]
        return any(end <= hit[0] for name in names for _, end in self.within(name, start, hit[0]))

    def asserts(self, hit: Range) -> bool:
        """Whether the words are stated as fact: not denied, asked, promised or supposed."""
        unreal = self.leads(hit, "grammar.future", "grammar.unreal", "grammar.attempt")
        return not (unreal or self.asks(hit[0]) or self.is_negated(hit))

    def part(self, piece: Range) -> "Reading":
        return self if piece == (0, len(self.text)) else read(self.text[piece[0] : piece[1]])


@lru_cache(maxsize=4096)
def read(text: str) -> Reading:
    """Briefs and stock sentences repeat from session to session, so readings are shared."""
    return Reading(text)
