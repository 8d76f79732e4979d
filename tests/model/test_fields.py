import json
import random

import pytest

from auditor.model.fields import field_span, fields, locate, pointer_to
from auditor.model.session import ToolResult, text_of

LEGS = {"legs": [{"price": 62}, {"price": 62}], "a/b": {"note": "Bags are $30. Seats are $30."}}


@pytest.mark.parametrize("output", [LEGS, json.dumps(LEGS, indent=2), json.dumps(LEGS, separators=(",", ":"))])
def test_of_two_fields_that_read_alike_the_right_one_is_found(output):
    event = ToolResult(number=2, call=1, output=output)
    span = field_span(event, ("legs", 1, "price"), "get_booking")
    assert (span.pointer, span.start, span.quote[slice(*span.marks[0])]) == ("/legs/1/price", None, "62")
    assert locate(text_of(event), span.pointer).start == text_of(event).rindex(span.quote)


def test_words_of_a_text_field_are_quoted_alone():
    span = field_span(ToolResult(number=2, call=1, output=LEGS), ("a/b", "note"), words="Seats are $30")
    assert (span.pointer, span.quote) == ("/a~1b/note", "Seats are $30")


@pytest.mark.parametrize("text", ["plain words", "", '{"legs": []}', '{"legs": [1', '{"legs": 4}'])
def test_a_field_that_is_not_there_has_no_place(text):
    assert locate(text, "/legs/1") is None


def test_every_field_of_any_data_is_found_again():
    rng = random.Random(1)

    def data(depth):
        if not depth:
            return rng.choice([1, -2.5, None, True, 'a "b", c: ]}', "é"])
        items = [data(rng.randrange(depth)) for _ in range(rng.randrange(4))]
        return items if rng.random() < 0.5 else dict(zip(["k", "~1/", "0"], items, strict=False))

    for _ in range(200):
        value = data(4)
        text = json.dumps(value, indent=rng.choice([None, 1]))
        for path, leaf in fields(value):
            place = locate(text, pointer_to(path))
            assert json.loads(text[place.value : place.end]) == leaf
