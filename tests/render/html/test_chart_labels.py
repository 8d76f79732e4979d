from itertools import combinations, pairwise

from hypothesis import given
from hypothesis import strategies as st

from auditor.render.html.chart_labels import Box, LabelPlacer

DRAWING = Box(0, 0, 320, 216)


def test_a_label_steps_aside_from_a_limit_just_above_its_point():
    placer = LabelPlacer([(100, 100)], [((0, 85), (320, 85))], DRAWING)
    assert placer.place((100, 100), "1,450", above=True) == (100, 116)


@given(st.lists(st.integers(20, 186), min_size=2, max_size=10), st.integers(20, 186))
def test_no_label_touches_a_line_or_another_label(heights, limit):
    points = [(36 + 27 * step, height) for step, height in enumerate(heights)]
    lines = [*pairwise(points[::2]), *pairwise(points[1::2]), ((0, limit), (320, limit))]
    placer = LabelPlacer(points, lines, DRAWING)
    boxes = [Box.of_label(at, "14.20") for point in points if (at := placer.place(point, "14.20", above=True))]
    assert len(boxes) >= len(points) / 2
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    on_lines = [(a + (c - a) * t / 50, b + (d - b) * t / 50) for (a, b), (c, d) in lines for t in range(51)]
    assert not any(box.left < x < box.right and box.top < y < box.bottom for box in boxes for x, y in on_lines)
