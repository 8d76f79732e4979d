"""Where the marks of an offers chart stand. The template draws them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, pairwise

from auditor.model.deal import Term, TermValue
from auditor.model.result import Result
from auditor.model.translation import phrase, say
from auditor.model.view import OfferView, TermKind, TermView
from auditor.render import wording
from auditor.render.html.chart_labels import Box, LabelPlacer, Spot
from auditor.render.html.highlights import Highlights
from auditor.text.figures import find_figures

_LEFT, _RIGHT, _TOP, _BOTTOM = 22, 310, 20, 186  # the plot, in a drawing of 400 by 216
_LABEL_HEIGHT = 26
_MOST_LABELLED = 10
_SAME_SCALE = 2
_KINDS: dict[str, TermKind] = {"soft": "soft_preference", "hard": "hard_limit"}
_LEVELS = {"soft_preference": phrase("Target"), "hard_limit": phrase("Hard limit")}
_DIAMOND = "m0 -7l7 7l-7 7l-7 -7z"
_SHAPES = (  # one for each counterparty, hollow for the agent's offers to it
    "m-4 -4h8v8h-8z",  # square
    "m0 -6l6 10h-12z",  # triangle
    "m-2 -6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",  # cross
    "m0 6l6 -10h-12z",  # triangle, point down
    "m-6 -2.5h12v5h-12z",  # bar
)


@dataclass
class Point:
    x: float
    y: float
    offer: OfferView
    anchor: str
    label_at: Spot | None = None  # None where the chart is too crowded


@dataclass(frozen=True)
class Series:
    name: str
    role: str  # a party's role, or "reported"
    shape: str  # a path around the origin
    points: list[Point]


@dataclass(frozen=True)
class Level:
    y: float
    label_y: float
    name: str
    term: TermView
    anchor: str


@dataclass(frozen=True)
class Chart:
    title: str
    series: list[Series]
    levels: list[Level]
    points: list[Point]  # in order of time


def offers_charts(result: Result, highlights: Highlights) -> list[Chart]:
    """One chart for each issue of the deal sheet that has two verified offers or more. A quick check has none."""
    issues: dict[str, list[Term]] = defaultdict(list)
    for term in result.terms:
        if term.offers:
            issues[term.issue.casefold()].append(term)
    charts = []
    for terms in issues.values():
        offers = sorted((offer for term in terms for offer in _offers(term, result)), key=_moment)
        units = {offer.unit for offer in offers} - {None}
        if len(units) < 2 and len({offer.value for offer in offers if offer.state != "reported"}) > 1:
            charts.append(_chart(offers, terms, next(iter(units), None), highlights))
    return charts


def _offers(term: Term, result: Result) -> Iterator[OfferView]:
    """With several counterparties, the agent has a line for each."""
    agreed, told = _amount(term.agreed, term), _amount(term.reported, term)
    accepted = next((offer for offer in reversed(term.offers) if offer.value == agreed), None)
    for offer in term.offers:
        yield OfferView(
            by=_agent_to(term) if offer.by == "agent" else term.counterparty,
            role=offer.by,
            issue=term.issue,
            value=offer.value,
            unit=offer.unit,
            state="accepted" if offer is accepted else "open" if offer is term.offers[-1] else "superseded",
            span=offer.span,
        )
    if term.reported and told is not None and term.verdict == "differs":
        agent, span = result.roles.agent or "", term.reported.span
        yield OfferView(by=agent, role="agent", issue=term.issue, value=told, state="reported", span=span)


def _agent_to(term: Term) -> str:
    return say("your agent, to {party}", party=term.counterparty)


def _wishes(terms: list[Term]) -> list[TermView]:
    return [
        TermView(kind=_KINDS[term.wanted.firmness], span=term.wanted.span, value=value)
        for term in terms
        if term.wanted and (value := _amount(term.wanted, term))
    ]


def _amount(cell: TermValue | None, term: Term) -> float | None:
    """The cell's one figure, unless it is plainly of something else than the offers, such as a total."""
    figures, last = find_figures(cell.value) if cell else (), term.offers[-1]
    if len(figures) != 1 or (figures[0].kind == "money" and last.unit not in (None, figures[0].unit)):
        return None
    return figures[0].value if last.value / _SAME_SCALE <= figures[0].value <= last.value * _SAME_SCALE else None


def _moment(offer: OfferView) -> tuple[bool, int]:
    return offer.span.source == "report", offer.span.event or offer.span.line or 0


def _chart(offers: list[OfferView], rows: list[Term], unit: str | None, highlights: Highlights) -> Chart:
    terms = _wishes(rows)
    values = [offer.value for offer in offers] + [term.value or 0 for term in terms]
    low, high = min(values), max(values)

    def height(value: float) -> float:
        return round(_BOTTOM - (value - low) / (high - low) * (_BOTTOM - _TOP), 1)

    step = (_RIGHT - _LEFT - 20) / len(offers)
    points, series = [], defaultdict(list)
    for position, offer in enumerate(offers):
        x = round(_LEFT + step * (position + 0.5), 1)
        point = Point(x, height(offer.value), offer, highlights.add(offer.span))
        points.append(point)
        series[(say("reported"), "reported") if offer.state == "reported" else (offer.by, offer.role)].append(point)
    levels = _levels([(height(term.value or 0), term) for term in terms], highlights)
    title = say("{issue}, in {unit}", issue=offers[0].issue, unit=unit) if unit else offers[0].issue
    shapes = {name: shape for row, shape in zip(rows, cycle(_SHAPES)) for name in (row.counterparty, _agent_to(row))}
    lines = [Series(name, role, shapes.get(name, _DIAMOND), line) for (name, role), line in series.items()]
    chart = Chart(title, lines, levels, points)
    _place_labels(chart)
    return chart


def _place_labels(chart: Chart) -> None:
    """What was agreed and what was reported choose first. Each side's labels keep away from the other's line."""
    paths = [[(point.x, point.y) for point in series.points] for series in chart.series if series.role != "reported"]
    paths += [[(0, level.y), (_RIGHT, level.y)] for level in chart.levels]
    lines = [segment for path in paths for segment in pairwise(path)]
    placer = LabelPlacer([(point.x, point.y) for point in chart.points], lines, Box(-10, -4, _RIGHT, 216))
    upper_side = min((p for p in chart.points if p.offer.state != "reported"), key=lambda p: p.y).offer.role
    decisive = [point for point in chart.points if point.offer.state in ("accepted", "reported")]
    others = chart.points if len(chart.points) <= _MOST_LABELLED else [chart.points[0], chart.points[-1]]
    for point in [*decisive, *(point for point in others if point not in decisive)]:
        text = wording.figure(point.offer.value)
        point.label_at = placer.place((point.x, point.y), text, above=point.offer.role == upper_side)


def _levels(heights: list[tuple[float, TermView]], highlights: Highlights) -> list[Level]:
    levels: list[Level] = []
    for y, term in sorted(heights, key=lambda pair: pair[0]):
        name = say(_LEVELS[term.kind])
        if not any(level.y == y and level.name == name for level in levels):
            label_y = max(y, levels[-1].label_y + _LABEL_HEIGHT) if levels else y
            levels.append(Level(y, label_y, name, term, highlights.add(term.span)))
    return levels
