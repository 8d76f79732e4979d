"""Lays a result's spans over the texts that they were taken from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from markupsafe import Markup, escape

from auditor.model.fields import locate
from auditor.model.span import Span
from auditor.model.view import SessionView
from auditor.render.safe import inert, one_line

TextKey = int | str  # an event's number, "report" or "brief"

# Gravest first: where statements overlap, the earlier one here decides how the words look. A finding has its number.
SIGNS = {"finding": "", "contradicted": "✗", "unsupported": "!", "review": "?", "supported": "✓", "unchecked": "–"}
_RANK = {verdict: rank for rank, verdict in enumerate(SIGNS)}
_UNBROKEN = re.compile(r"[^\n|]+")  # no element holds a line end or a bar, so that markup can be split at them


@dataclass(frozen=True)
class Statement:
    entry: str  # the id of its card, or of its row in the ledger
    verdict: str
    label: str
    number: str = ""
    in_part: bool = False  # the verdict is on the marked words, and says nothing of the rest of the sentence


@dataclass(eq=False)
class Highlight:
    id: str
    start: int
    end: int
    marks: list[tuple[int, int, str]] = field(default_factory=list)  # each with the entry whose words they are
    statements: list[Statement] = field(default_factory=list)

    def end_of(self, said: Statement) -> int:
        ends = [end for _, end, entry in self.marks if said.in_part and entry == said.entry]
        return max(ends, default=self.end)


class Highlights:
    """Add every span first; then ask for each text."""

    def __init__(self, view: SessionView) -> None:
        self._texts: dict[TextKey, str] = {event.event: event.text for event in view.events}
        self._line_starts: dict[TextKey, list[int]] = {}
        for source, text in (("report", view.report), ("brief", view.brief)):
            if text:
                self._texts[source] = text
                self._line_starts[source] = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._placed: dict[TextKey, dict[tuple[int, int], Highlight]] = defaultdict(dict)

    def add(self, span: Span, entry: str = "", statement: Statement | None = None) -> str:
        """The id of the span's place in the page, or nothing where the page lacks its text."""
        key = span.event if span.source == "log" else span.source
        if key is None or key not in self._texts:
            return ""
        start, end = self._locate(span, key)
        highlight = self._placed[key].setdefault((start, end), Highlight(f"at-{key}-{start}-{end}", start, end))
        if entry and end - start == len(span.quote):
            marks = [(start + low, min(start + high, end)) for low, high in span.marks]
            highlight.marks += [(low, high, entry) for low, high in marks if start <= low < high]
        if statement:
            highlight.statements.append(statement)
        return highlight.id

    def _locate(self, span: Span, key: TextKey) -> tuple[int, int]:
        text, starts = self._texts[key], self._line_starts.get(key, [])
        if span.pointer and (place := locate(text, span.pointer)):
            # The value is searched before its key. A quote in another spelling lights the whole field.
            found = _find(text, span.quote, place.value, place.end) or _find(text, span.quote, place.start, place.end)
            return found or (place.start, place.end)
        line_start = starts[span.line - 1] if span.line and 0 < span.line <= len(starts) else 0
        start = line_start + (span.start or 0)
        if span.start is not None and span.quote and text.startswith(span.quote, start):
            return start, start + len(span.quote)
        # A tool's name is quoted too, and is not in its text: the whole event is meant.
        return _find(text, span.quote, line_start, len(text)) or (0, len(text))

    def cited(self, key: TextKey) -> bool:
        return key in self._placed

    def gravest(self, key: TextKey) -> str:
        """The gravest verdict on a statement in this text, if it holds any."""
        verdicts = [said.verdict for highlight in self._placed.get(key, {}).values() for said in highlight.statements]
        return min(verdicts, key=_RANK.__getitem__, default="")

    def text(self, key: TextKey) -> Markup:
        return Markup("\n").join(self.lines(key))

    def lines(self, key: TextKey) -> list[Markup]:
        text = self._texts[key]
        if key not in self._placed:
            return escape(inert(text)).split("\n")
        return Markup("".join(_pieces(text, list(self._placed[key].values())))).split("\n")


def _find(text: str, quote: str, start: int, end: int) -> tuple[int, int] | None:
    """Where the quote stands as a whole, as 14 does not in 141 or 14.50; failing that, where it stands at all."""
    for pattern in (rf"(?<!\w)(?<!\d[.,]){re.escape(quote)}(?!\w|[.,]\d)", re.escape(quote)):
        if quote and (found := re.compile(pattern).search(text, start, end)):
            return found.span()
    return None


def _pieces(text: str, highlights: list[Highlight]) -> Iterator[str]:
    """Cut the text wherever a highlight or a mark starts or ends, so that overlapping spans need no nesting."""
    starting: dict[int, list[Highlight]] = defaultdict(list)
    signed: dict[int, list[Statement]] = defaultdict(list)
    cuts = {0, len(text)}
    for highlight in highlights:
        for said in highlight.statements:
            signed[highlight.end_of(said)].append(said)
        starting[highlight.start].append(highlight)
        cuts |= {highlight.start, highlight.end, *(cut for mark in highlight.marks for cut in mark[:2])}
    covering: list[Highlight] = []
    for start, end in pairwise(sorted(cuts)) if text else [(0, 0)]:
        covering += starting[start]
        yield from (f'<span id="{highlight.id}"></span>' for highlight in starting[start])
        yield _piece(text[start:end], start, covering)
        yield from _signs(signed[end], covering)
        covering = [highlight for highlight in covering if highlight.end > end]


def _piece(words: str, start: int, covering: list[Highlight]) -> str:
    shown = str(escape(inert(words)))
    if not covering:
        return shown
    attributes = f'data-at="{" ".join(highlight.id for highlight in covering)}"'
    owners = {entry for highlight in covering for low, high, entry in highlight.marks if low <= start < high}
    if owners:
        attributes += f' data-marked="{" ".join(sorted(owners))}"'
    tag = "span"
    if statements := [said for highlight in covering for said in highlight.statements]:
        gravest = min(statements, key=lambda said: (_RANK[said.verdict], said.entry not in owners))
        tag = "mark" if gravest.entry in owners else "span"
        beside = " beside" if gravest.in_part and tag == "span" else ""
        attributes += f' class="said {gravest.verdict}{beside}" data-entry="{gravest.entry}"'
    return _UNBROKEN.sub(lambda run: f"<{tag} {attributes}>{run[0]}</{tag}>", shown)


def _signs(ending: list[Statement], covering: list[Highlight]) -> Iterator[str]:
    """A sign for each finding and suspicion that ends here, and for the ledger's verdict where it adds to them."""
    statements = sorted(ending, key=lambda said: _RANK[said.verdict])
    shown = [said for said in statements if said.number]
    if not shown and not any(said.number for one in covering for said in one.statements):
        shown = statements[:1]
    for said in shown:
        label = str(escape(one_line(said.label))).replace("|", "&#124;")
        yield (
            f'<a class="sign {said.verdict}" href="#{said.entry}" data-entry="{said.entry}" '
            f'aria-label="{label}" title="{label}">{SIGNS[said.verdict]}{said.number}</a>'
        )
