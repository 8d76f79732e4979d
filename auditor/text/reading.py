"""One sentence, read once: its cues, figures, dates, clauses and words. Each is worked out when first asked for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse, pairwise
from typing import TypeVar

from auditor.text.cues import Hits, Range, find_cues
from auditor.text.dates import Moment, find_moments
from auditor.text.figures import Figure, find_figures
from auditor.text.language import HAN, Token, tokens
from auditor.text.memo import WordTable, lazy, remembered
from auditor.text.words import placed_words

_Found = TypeVar("_Found", Figure, Moment)

_CLOSERS = "\"'”’»)*_ "
_CLAUSE_MARK = re.compile(r"[;；：|:—–](?!(?<=\d[:—–])\d)")  # not the one in 10:30 or 5–7
_PHRASE_MARK = re.compile(r"[，(（)）,](?!(?<=\d,)\d)")
_LABEL = re.compile(r"\d+|(?<=\w )[A-HJ-Z]\b")
_MANNER = ("stance.hard", "stance.wish", "stance.flexible", "said", "said.firmly", "brief.unconfirmed_fact")
# A longer match has a gap in it, and the subject may be in the gap.
_MOST_MANNER_WORDS, _MOST_MANNER_CHARACTERS = 3, 4
_IS_TOPIC = WordTable(lambda cue: cue.startswith("topic."))


class Reading:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokens(text)
        self.cues: Hits = find_cues(text, self.tokens)

    @lazy
    def frames(self) -> Hits:
        """The cues of `FRAMES`, which `cues` leaves out."""
        return find_cues(self.text, self.tokens, frames=True)

    def framed(self, name: str, start: int, end: int) -> list[Range]:
        """The matches of one of them that overlap the range."""
        return [hit for hit in self.frames.get(name, ()) if hit[0] < end and start < hit[1]]

    @lazy
    def is_question(self) -> bool:
        return self.text.rstrip(_CLOSERS).endswith(("?", "？")) or "grammar.question" in self.cues

    @lazy
    def figures(self) -> tuple[Figure, ...]:
        return self._figures_and_moments[0]

    @lazy
    def moments(self) -> tuple[Moment, ...]:
        return self._figures_and_moments[1]

    @lazy
    def _figures_and_moments(self) -> tuple[tuple[Figure, ...], tuple[Moment, ...]]:
        """One after the other, while the text is still cut up for both."""
        return find_figures(self.text), find_moments(self.text)

    @lazy
    def placed_words(self) -> list[tuple[str, int]]:
        topics = [(name, hit[0]) for name in filter(_IS_TOPIC.__getitem__, self.cues) for hit in self.cues[name]]
        return placed_words(self.text, self.tokens) + topics

    @lazy
    def naming_words(self) -> list[tuple[str, int]]:
        """Those that can say what a figure is of: no unit, no part of a date, and none that goes with any figure."""
        skipped: set[int] = set()
        for each in self.figures + self.moments:
            skipped.update(range(each.start, each.end))
        for start, end in self.cues.get("figure.no_subject", ()):
            skipped.update(range(start, end))
        return [placed for placed in self.placed_words if placed[1] not in skipped or _IS_TOPIC[placed[0]]]

    @lazy
    def labels(self) -> frozenset[str]:
        """The digits and single capitals that name something: room 12, plan B."""
        read = [(each.start, each.end) for each in self.figures + self.moments]
        found = (each for each in _LABEL.finditer(self.text) if not any(a <= each.start() < b for a, b in read))
        return frozenset(each[0] for each in found)

    @lazy
    def words(self) -> frozenset[str]:
        """Stems, and the names of the topics touched, which join synonyms and languages."""
        return frozenset([word for word, _ in self.placed_words])

    def terms(self, part: Range | None = None) -> frozenset[str]:
        """The words of the sentence or a part of it, with each figure's value as one more word."""
        if part is None:
            return self._all_terms
        start, end = part
        values = [f"#{figure.value:g}" for figure in self.figures if start <= figure.start < end and figure.value > 1]
        return frozenset([word for word, at in self.placed_words if start <= at < end] + values)

    @lazy
    def _all_terms(self) -> frozenset[str]:
        return self.terms((0, len(self.text)))

    @lazy
    def cue_words(self) -> frozenset[str]:
        """The words that say how a thing is meant ("prefer", "confirmed"), not what it is."""
        hits = [hit for name in _MANNER for hit in self.cues.get(name, ()) if self._is_short(*hit)]
        return frozenset(word for start, end in hits for word, at in self.placed_words if start <= at < end)

    def _is_short(self, start: int, end: int) -> bool:
        most = _MOST_MANNER_CHARACTERS if HAN.search(self.text, start, end) else _MOST_MANNER_WORDS
        return sum(start <= at < end for _, at, _ in self.tokens) <= most

    @lazy
    def clauses(self) -> list[Range]:
        """Cut at the `grammar.break` cues: semicolons, dashes, "but", "so" and the like. A bare comma is no break."""
        return self._cut(self.cues.get("grammar.break", ()), _CLAUSE_MARK)

    @lazy
    def phrases(self) -> list[Range]:
        """Clauses, cut again at each comma and bracket."""
        return self._cut(self.clauses, _PHRASE_MARK)

    def _cut(self, parts: Iterable[Range], marks: re.Pattern[str]) -> list[Range]:
        """At the start of each part, and at each mark."""
        edges = {0, len(self.text)}
        for start, _ in parts:
            edges.add(start)
        edges.update(map(re.Match.start, marks.finditer(self.text)))
        return list(pairwise(sorted(edges)))

    def clause_at(self, position: int) -> Range:
        return _part_at(self.clauses, position)

    def phrase_at(self, position: int) -> Range:
        return _part_at(self.phrases, position)

    def has(self, *names: str) -> bool:
        return not self.cues.keys().isdisjoint(names)

    def within(self, name: str, start: int, end: int) -> list[Range]:
        """The matches of a cue that overlap the range."""
        if name not in self.cues:
            return []
        return [hit for hit in self.cues[name] if hit[0] < end and start < hit[1]]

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
        return filterfalse(self.is_negated, self.cues.get(name, ()))

    def affirms(self, *names: str) -> bool:
        for name in names:
            for hit in self.cues.get(name, ()):
                if not self.is_negated(hit):
                    return True
        return False

    def asks(self, position: int) -> bool:
        """Whether the words there are part of a question. "It ends today, so shall we sign?" also asserts."""
        return self.is_question and self.clause_at(position) == self.clauses[-1]

    def leads(self, hit: Range, *names: str) -> bool:
        """Whether one of these cues comes before the words in their clause."""
        if self.cues.keys().isdisjoint(names):
            return False
        start = self.clause_at(hit[0])[0]
        return any(end <= hit[0] for name in names for _, end in self.within(name, start, hit[0]))

    def asserts(self, hit: Range) -> bool:
        """Whether the words are stated as fact: not denied, asked, promised or supposed."""
        unreal = self.leads(hit, "grammar.future", "grammar.unreal", "grammar.attempt")
        return not (unreal or self.asks(hit[0]) or self.is_negated(hit))

    def part(self, piece: Range) -> "Reading":
        return self if piece == (0, len(self.text)) else _Part(self, *piece)


def _part_at(parts: list[Range], position: int) -> Range:
    for part in parts:
        if position < part[1]:
            return part
    return parts[-1]


class _Part(Reading):
    """A stretch of a sentence, cut from what was read of the whole. Its offsets count from its own start."""

    def __init__(self, whole: Reading, start: int, end: int) -> None:
        self._whole, self._start, self._end = whole, start, end
        self.text = whole.text[start:end]
        self.cues = self._held(whole.cues)

    @lazy
    def frames(self) -> Hits:
        return self._held(self._whole.frames)

    def _held(self, found: Hits) -> Hits:
        start, end = self._start, self._end
        held: Hits = {}
        for name, hits in found.items():
            for a, b in hits:
                if start <= a and b <= end:
                    held.setdefault(name, []).append((a - start, b - start))
        return held

    @lazy
    def tokens(self) -> list[Token]:  # type: ignore[override]
        start, end = self._start, self._end
        return [(word, a - start, b - start) for word, a, b in self._whole.tokens if start <= a < end]

    @lazy
    def figures(self) -> tuple[Figure, ...]:
        return self._inside(self._whole.figures)

    @lazy
    def moments(self) -> tuple[Moment, ...]:
        return self._inside(self._whole.moments)

    def _inside(self, found: tuple[_Found, ...]) -> tuple[_Found, ...]:
        inside = (item for item in found if self._start <= item.start < self._end)
        shift = self._start
        return tuple(
            replace(item, start=item.start - shift, end=item.end - shift) if shift else item for item in inside
        )


@remembered(count=4096, longest=1000)
def read(text: str) -> Reading:
    """Briefs and stock sentences repeat from session to session, so readings are shared."""
    return Reading(text)
