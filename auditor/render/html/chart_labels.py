"""Finds each point's label a place where no line, mark or other label runs through it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

Spot = tuple[float, float]
Segment = tuple[Spot, Spot]

_LETTER, _HEIGHT = 7, 11  # generous, for bold figures of 11 pixels
_MARK = 8


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Spot, reach_x: float, reach_y: float) -> "Box":
        return cls(centre[0] - reach_x, centre[1] - reach_y, centre[0] + reach_x, centre[1] + reach_y)

    @classmethod
    def of_label(cls, centre: Spot, text: str) -> "Box":
        return cls.around(centre, len(text) * _LETTER / 2 + 1, _HEIGHT / 2 + 1)

    def overlaps(self, other: "Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom

    def is_crossed_by(self, segment: Segment) -> bool:
        """The segment reaches this far, and has corners of the box on both of its sides."""
        (x1, y1), (x2, y2) = segment
        corners = [(x, y) for x in (self.left, self.right) for y in (self.top, self.bottom)]
        sides = [(x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) for x, y in corners]
        return self.overlaps(Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))) and min(sides) <= 0 <= max(sides)


class LabelPlacer:
    def __init__(self, marks: Sequence[Spot], lines: Sequence[Segment], within: Box) -> None:
        self._taken = [Box.around(mark, _MARK, _MARK) for mark in marks]
        self._lines, self._within = lines, within

    def place(self, point: Spot, text: str, *, above: bool) -> Spot | None:
        """The label's centre, or None where there is no room."""
        for centre in _around(point, len(text) * _LETTER / 2, -1 if above else 1):
            box = Box.of_label(centre, text)
            inside = self._within.left <= box.left and box.right <= self._within.right
            inside = inside and self._within.top <= box.top and box.bottom <= self._within.bottom
            if inside and not any(map(box.overlaps, self._taken)) and not any(map(box.is_crossed_by, self._lines)):
                self._taken.append(box)
                return round(centre[0], 1), round(centre[1], 1)
        return None


def _around(point: Spot, half_width: float, side: int) -> Iterator[Spot]:
    """Nearest first: on its own side, on the other, and then beside it."""
    x, y = point
    for rise in (16, 24):
        for direction in (side, -side):
            yield from ((x + shift, y + direction * rise) for shift in (0, half_width, -half_width))
        for drop in (0, side * 9, -side * 9):
            yield from ((x + way * (half_width + rise - 4), y + drop) for way in (1, -1))
