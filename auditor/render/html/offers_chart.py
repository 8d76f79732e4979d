"""Where the marks of an offers chart stand. The template draws them."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import cycle

from auditor.model.view import OfferView, SessionView, TermView
from auditor.render import wording
from auditor.render.html.highlights import Highlights

_LEFT, _RIGHT, _TOP, _BOTTOM = 22, 310, 20, 186  # the plot, in a drawing of 400 by 216
_LABEL_HEIGHT = 26
_MOST_LABELLED = 10
_SAME_SCALE = 4
_LEVELS = {"soft_preference": "Target", "hard_limit": "Hard limit"}
_SHAPES = {"agent": "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0", "reported": "m0 -7l7 7l-7 7l-7 -7z"}
_OTHER_SHAPES = (
    "m-4 -4h8v8h-8z",  # square
    "m0 -6l6 10h-12z",  # triangle
    "m-2 -6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",  # cross
    "m0 6l6 -10h-12z",  # triangle, point down
    "m-6 -2.5h12v5h-12z",  # bar
)


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    offer: OfferView
    anchor: str
    label: str  # empty where the chart is too crowded
    label_above: bool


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


def offers_charts(view: SessionView, highlights: Highlights) -> list[Chart]:
    """One chart for each issue that has something to compare, the most bargained first."""
    groups: dict[tuple[str, str | None], list[OfferView]] = defaultdict(list)
    for offer in view.offers:
        if math.isfinite(offer.value):
            groups[offer.issue, offer.unit].append(offer)
    levels: dict[tuple[str | None, str | None], list[TermView]] = defaultdict(list)
    for term in view.terms:
        levels[_issue_of(term, view.offers), term.unit].append(term)
    charts = []
    for subject, offers in groups.items():
        terms = levels[subject]
        values = {offer.value for offer in offers} | {term.value for term in terms}
        moments = {_moment(offer) for offer in offers}
        if any(offer.state != "reported" for offer in offers) and len(values) > 1 and len(moments) + len(terms) > 1:
            charts.append(_chart(sorted(offers, key=_moment), terms, highlights))
    return sorted(charts, key=lambda chart: -len(chart.points))


def _moment(offer: OfferView) -> tuple[bool, int]:
    return offer.span.source == "report", offer.span.event or offer.span.line or 0


def _issue_of(term: TermView, offers: list[OfferView]) -> str | None:
    """A term names no issue, so it goes with the nearest offer in its unit, unless even that is far off."""
    if term.kind not in _LEVELS or not term.value:
        return None
    ratios = [(term.value / offer.value, offer.issue) for offer in offers if offer.unit == term.unit and offer.value]
    near = [(max(ratio, 1 / ratio), issue) for ratio, issue in ratios if 1 / _SAME_SCALE <= ratio <= _SAME_SCALE]
    return min(near)[1] if near else None


def _chart(offers: list[OfferView], terms: list[TermView], highlights: Highlights) -> Chart:
    values = [offer.value for offer in offers] + [term.value or 0 for term in terms]
    low, high = min(values), max(values)

    def height(value: float) -> float:
        return round(_BOTTOM - (value - low) / (high - low) * (_BOTTOM - _TOP), 1)

    step = (_RIGHT - _LEFT - 20) / len(offers)
    middle = sum(offer.value for offer in offers) / len(offers)
    points, series = [], defaultdict(list)
    for position, offer in enumerate(offers):
        labelled = len(offers) <= _MOST_LABELLED or offer.state == "accepted" or position in (0, len(offers) - 1)
        point = Point(
            x=round(_LEFT + step * (position + 0.5), 1),
            y=height(offer.value),
            offer=offer,
            anchor=highlights.add(offer.span),
            label=wording.figure(offer.value) if labelled else "",
            label_above=offer.value >= middle,
        )
        points.append(point)
        series[("reported", "reported") if offer.state == "reported" else (offer.by, offer.role)].append(point)
    levels = _levels([(height(term.value or 0), term) for term in terms], highlights)
    title = wording.humanized(offers[0].issue) + (f", in {offers[0].unit}" if offers[0].unit else "")
    others = cycle(_OTHER_SHAPES)
    lines = [Series(name, role, _SHAPES.get(role) or next(others), line) for (name, role), line in series.items()]
    return Chart(title, lines, levels, points)


def _levels(heights: list[tuple[float, TermView]], highlights: Highlights) -> list[Level]:
    levels: list[Level] = []
    for y, term in sorted(heights, key=lambda pair: pair[0]):
        name = ("Old " + _LEVELS[term.kind].lower()) if term.superseded else _LEVELS[term.kind]
        if not any(level.y == y and level.name == name for level in levels):
            label_y = max(y, levels[-1].label_y + _LABEL_HEIGHT) if levels else y
            levels.append(Level(y, label_y, name, term, highlights.add(term.span)))
    return levels
