"""Finds the judge's quotes in the session. What is shown is always the session's text, never the judge's."""

import json
import re
from dataclasses import dataclass

from auditor.judge.transcript import Passage, ShownTranscript
from auditor.model.fields import pointer_at
from auditor.model.session import ToolCall
from auditor.model.span import LONGEST_QUOTE, Span
from auditor.text.sentences import split_sentences

Range = tuple[int, int]

# What a copyist adds, drops or changes without changing a word: space, quotation marks, emphasis, JSON escapes.
_NOISE = r"""(?:[\s"'`*_“”„‘’«»\u200b\ufeff]|\\(?!u[0-9a-f]{4})[nrt]?)"""
_ALIKE = ("-‐‑‒–—−", ",，", ":：", ";；", "(（", ")）", "!！", "?？", "%％", "её", "x×")
_ELLIPSIS = re.compile(r"\s*\[?(?:\.{3}|…)\]?\s*")
_LOOSE_ENDS = " \t\n.,;:!?。，{}"
_CITE = re.compile(r"\W*(?:(?:at|event|place) )?(\d+|brief|report)[\])]?\s*[:：](.*)", re.DOTALL | re.IGNORECASE)
_SHORTEST_MOVED = 8  # bytes; anything shorter would be found somewhere by chance


@dataclass(frozen=True)
class Quoted:
    passage: Passage
    start: int
    end: int  # an empty range is the tool's name

    @property
    def words(self) -> str:
        return self.passage.text[self.start : self.end]

    def span(self, marked: str = "", *, mark_all: bool = False) -> Span:
        """The sentence around the quote, so that no quote is shown out of its context."""
        start, end = self._sentence() if self.passage.is_prose else (self.start, self.end)
        span = self.passage.span(start, end)
        if not self.passage.is_prose and start < end:
            span.pointer = pointer_at(self.passage.text, start, end)
        mark = self._narrowed(marked) or ((self.start, self.end) if mark_all and self.passage.is_prose else None)
        if mark and (left := mark[0] - start) < (right := min(mark[1] - start, len(span.quote))):
            span.marks = [(left, right)]
        return span

    def _narrowed(self, words: str) -> Range | None:
        shown = self.passage.shown
        start, end = shown.to_shown(self.start, self.end)
        found = search(words, shown.text[start:end])
        return found and shown.to_original(start + found[0], start + found[1])

    def _sentence(self) -> Range:
        touched = [s for s in split_sentences(self.passage.text) if s.start < self.end and self.start < s.end]
        start, end = min([self.start, *(s.start for s in touched)]), max([self.end, *(s.end for s in touched)])
        return (start, end) if end - start <= LONGEST_QUOTE else (self.start, self.end)


def place_named(at: str) -> str:
    return at.strip(" #[]():").lower()


def split_cite(cite: str) -> tuple[str, str]:
    """The place and the words. A cite with no place is all words."""
    found = _CITE.match(cite)
    return (found[1].lower(), found[2]) if found else ("", cite)


def locate_cite(cite: str, transcript: ShownTranscript, *, agent_only: bool = False) -> Quoted | None:
    at, quote = split_cite(cite)
    readings = [quote] if at else [quote, quote.partition(":")[2]]  # it may have named a speaker, and not a place
    return next(filter(None, (locate(at, words, transcript, agent_only=agent_only) for words in readings)), None)


def locate(at: str, quote: str, transcript: ShownTranscript, *, agent_only: bool = False) -> Quoted | None:
    """Look in the passage that is named, and then, as the number may be a slip, in the nearest others."""
    named = transcript.by_place.get(place_named(at))
    if named and (found := _within(named, quote)):
        return found if named.by_agent or not agent_only else None
    if len(quote.strip().encode("utf-8", "replace")) < _SHORTEST_MOVED:
        return None
    others = [p for p in transcript.passages if p is not named and (p.by_agent or not agent_only)]
    others.sort(key=lambda passage: abs(passage.order - (named.order if named else 0)))
    return next(filter(None, (_within(passage, quote) for passage in others)), None)


def search(quote: str, text: str) -> Range | None:
    """Where the words stand. Spacing, case and typography may differ; no letter or digit may."""
    quote = quote.strip()[: 2 * LONGEST_QUOTE]
    if not re.search(r"[^\W_]|[^\0-\u2bff]", quote):
        return None
    if (start := text.find(quote)) >= 0 and _stands_alone(text, start, start + len(quote)):
        return start, start + len(quote)
    for found in re.finditer(_loose_pattern(quote), text, re.IGNORECASE):
        if found[0] and _stands_alone(text, *found.span()):
            return found.span()
    return None


def _within(passage: Passage, quote: str) -> Quoted | None:
    if found := search(quote, passage.shown.text) or _with_gaps(quote, passage):
        return Quoted(passage, *passage.shown.to_original(*found))
    if isinstance(passage.origin, ToolCall) and (name := passage.origin.name) and quote.strip().startswith(name):
        arguments = quote.strip().removeprefix(name).strip(" ():")
        return _within(passage, arguments) if arguments.strip("{}") else Quoted(passage, 0, 0)
    return None


def _with_gaps(quote: str, passage: Passage) -> Range | None:
    """A quote with an ellipsis: every piece must be there, in order. The words left out are put back."""
    text = passage.shown.text
    pieces = [piece for piece in _ELLIPSIS.split(quote) if piece.strip()]
    if pieces == [quote]:
        return None
    ranges: list[Range] = []
    for piece in pieces:
        at = ranges[-1][1] if ranges else 0
        if not (found := search(piece, text[at:])):
            return None
        ranges.append((at + found[0], at + found[1]))
    if ranges and ranges[-1][1] - ranges[0][0] <= LONGEST_QUOTE:
        return ranges[0][0], ranges[-1][1]
    if ranges and not passage.is_prose:  # the earlier pieces only lead to the right field
        return ranges[-1]
    return max(ranges, key=lambda found: found[1] - found[0], default=None)


def _loose_pattern(quote: str) -> str:
    letters = re.sub(_NOISE, "", quote).strip(_LOOSE_ENDS)
    return f"(?>{_NOISE}*)".join(map(_spellings, letters))


def _spellings(character: str) -> str:
    alike = next((group for group in _ALIKE if character in group), character)
    forms = [*alike, *(json.dumps(form)[1:-1] for form in alike if not form.isascii())]
    return re.escape(character) if len(forms) == 1 else f"(?:{'|'.join(map(re.escape, forms))})"


def _stands_alone(text: str, start: int, end: int) -> bool:
    """$14 is not in $145, nor "we can" in "we can't"."""
    before, after = text[max(start - 2, 0) : start + 1], text[end - 1 : end + 2]
    return not (re.search(r"\d[.,]?\d$", before) or re.match(r"\d[.,]?\d|[A-Za-z](?:[a-z]|['’]t)", after))
