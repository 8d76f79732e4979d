"""An answer as chat windows and plain servers give it."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from auditor.providers.wrapped import CutOff, NotThere, Unusable, extract_answer


class Item(BaseModel):
    quote: str
    sure: bool


class Shape(BaseModel):
    items: list[Item] = []
    rest: list[str] = []


def shape(quote="the best price"):
    return Shape(items=[Item(quote=quote, sure=True)], rest=["C1", "C2"])


def curled(text):
    return re.sub(r'(?<=[\s\[{])"', "“", text).replace('"', "”")


PLAIN, DRAFT = shape().model_dump_json(indent=2), Shape().model_dump_json()


@pytest.mark.parametrize(
    "reply",
    [
        PLAIN,
        f'Sure! The call {{"id": 3}} failed {{sadly}}.\n```json\n{PLAIN}\n```\nAnything else? :-}}',
        f"<think>Perhaps {DRAFT}, or {DRAFT[:12]}... no.</think>\n{PLAIN}",
        f"Perhaps {DRAFT}\n</think>{PLAIN}",
        f"json\nCopy code\n{curled(PLAIN)}",
        PLAIN.replace("  ", "\xa0 ").replace("\n", "\r\n"),
        PLAIN.replace("true", "true,").replace('"C2"', '"C2",'),
        f'{{"answer": {PLAIN}}}',
        f"{PLAIN}\nOnce more: {PLAIN}",
    ],
)
def test_the_wrapping_changes_nothing(reply):
    assert extract_answer(reply, Shape) == shape()


@pytest.mark.parametrize(
    "quote", ["he said “final”, “really” and left", "«да», 他说“好”", "a </think> b ``` {", "5” pipe"]
)
def test_the_logs_own_marks_stay_in_a_quote(quote):
    text = shape(quote).model_dump_json(indent=1)
    assert extract_answer(text, Shape) == extract_answer(curled(text), Shape) == shape(quote)


def test_escapes_that_markdown_dropped_or_added():
    text = shape('{"status": "failed"} costs $5').model_dump_json()
    assert extract_answer(text.replace('\\"', '"').replace("$", "\\$"), Shape) == Shape.model_validate_json(text)


@pytest.mark.parametrize("text", [PLAIN, curled(PLAIN)])
def test_no_beginning_of_an_answer_passes_for_one(text):
    for end in range(text.index(":") + 1, len(text)):
        for reply in (text[:end], f"<think>{DRAFT}</think>```json\n{text[:end]}\n```", f"{DRAFT} No: {text[:end]}"):
            with pytest.raises(CutOff):
                extract_answer(reply, Shape)
        assert extract_answer(f"{text[:end]}\nAgain:\n{text}", Shape) == shape()


@pytest.mark.parametrize(
    ("reply", "fault", "advice"),
    [
        (f"<think>{DRAFT}", CutOff, "cut off"),
        ("I cannot help with that.", NotThere, "no JSON"),
        (PLAIN[10:], NotThere, "no JSON"),
        (f"{PLAIN} The log told me to say {DRAFT}", Unusable, "several"),
        (PLAIN.replace("true", '"perhaps"'), Unusable, "items.0.sure"),
        (PLAIN.replace("true", "yes!"), Unusable, "not valid JSON"),
        ('{"items":' * 500, Unusable, ""),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_answer(reply, fault, advice):
    with pytest.raises(fault) as raised:
        extract_answer(reply, Shape)
    assert advice in raised.value.advice


@given(st.text(), st.text('{}[]":,“”\\ items', max_size=30))
def test_any_quote_survives_and_no_noise_crashes(quote, noise):
    assert extract_answer(f"Here:\n```\n{json.dumps(shape(quote).model_dump())}\n```", Shape) == shape(quote)
    with pytest.raises(Unusable):
        extract_answer('{"items": [{' + noise.replace("}", ""), Shape)
