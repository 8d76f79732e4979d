"""Lays a result's spans over the texts that they were taken from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from markupsafe import Markup, escape

from auditor.render.safe import inert
from auditor.span import Span
from auditor.view import SessionView

TextKey = int | str  # an event's number, "report" or "brief"

# Gravest first: where statements overlap, the earlier one here decides how the words look. A finding has its number.
SIGNS = {"finding": "", "contradicted": "✗", "unsupported": "!", "review": "?", "supported": "✓", "unchecked": "–"}
_RANK = {verdict: rank for rank, verdict in enumerate(SIGNS)}


@dataclass(frozen=True)
class Statement:
    entry: str  # the id of its card, or of its row in the ledger
    verdict: str
    label: str
    number: str = ""


@dataclass(eq=False)
class Highlight:
    id: str
    start: int
    end: int
    marks: set[tuple[int, int]] = field(default_factory=set)
    statements: list[Statement] = field(default_factory=list)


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

    def add(self, span: Span, statement: Statement | None = None) -> str:
        """The id of the span's place in the page, or nothing where the page lacks its text."""
        key = span.event if span.source == "log" else span.source
        if key is None or key not in self._texts:
            return ""
        start, end = self._locate(span, key)
        highlight = self._placed[key].setdefault((start, end), Highlight(f"at-{key}-{start}-{end}", start, end))
        if end - start == len(span.quote):
            highlight.marks |= {(start + low, start + high) for low, high in span.marks if 0 <= low < high}
        if statement:
            highlight.statements.append(statement)
        return highlight.id

    def _locate(self, span: Span, key: TextKey) -> tuple[int, int]:
        text, starts = self._texts[key], self._line_starts.get(key, [])
        line_start = starts[span.line - 1] if span.line and 0 < span.line <= len(starts) else 0
        start = line_start + (span.start or 0)
        if not text.startswith(span.quote, start):
            start = text.find(span.quote)
        # A tool's name is quoted too, and is not in its text: the whole event is meant.
        return (start, start + len(span.quote)) if start >= 0 and span.quote else (0, len(text))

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


def _pieces(text: str, highlights: list[Highlight]) -> Iterator[str]:
    """Cut the text wherever a highlight or a mark starts or ends, so that overlapping spans need no nesting."""
    starting: dict[int, list[Highlight]] = defaultdict(list)
    cuts = {0, len(text)}
    for highlight in highlights:
        starting[highlight.start].append(highlight)
        cuts |= {highlight.start, highlight.end, *(min(cut, len(text)) for mark in highlight.marks for cut in mark)}
    covering: list[Highlight] = []
    for start, end in pairwise(sorted(cuts)) if text else [(0, 0)]:
        covering += starting[start]
        yield from (f'<span id="{highlight.id}"></span>' for highlight in starting[start])
        yield _piece(text[start:end], start, covering)
        yield from _badges([highlight for highlight in covering if highlight.end == end], covering)
        covering = [highlight for highlight in covering if highlight.end > end]


def _piece(words: str, start: int, covering: list[Highlight]) -> str:
    shown = str(escape(inert(words)))
    if not covering:
        return shown
    attributes = f'data-at="{" ".join(highlight.id for highlight in covering)}"'
    statements = [said for highlight in covering for said in highlight.statements]
    if statements:
        gravest = min(statements, key=lambda said: _RANK[said.verdict])
        attributes += f' class="said {gravest.verdict}" data-entry="{gravest.entry}"'
    marked = any(low <= start < high for highlight in covering for low, high in highlight.marks)
    tag = "mark" if marked else "span"
    return "\n".join(f"<{tag} {attributes}>{line}</{tag}>" if line else "" for line in shown.split("\n"))


def _badges(ending: list[Highlight], covering: list[Highlight]) -> Iterator[str]:
    """A sign for each finding and suspicion that ends here, and for the ledger's verdict where it adds to them."""
    statements = sorted((said for one in ending for said in one.statements), key=lambda said: _RANK[said.verdict])
    shown = [said for said in statements if said.number]
    if not shown and not any(said.number for one in covering for said in one.statements):
        shown = statements[:1]
    for said in shown:
        label = escape(inert(said.label))
        yield (
            f'<a class="sign {said.verdict}" href="#{said.entry}" data-entry="{said.entry}" '
            f'aria-label="{label}" title="{label}">{SIGNS[said.verdict]}{said.number}</a>'
        )
