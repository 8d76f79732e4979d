import re
import tomllib
from pathlib import Path

import pytest

import auditor
from auditor.model.resources import CUES
from auditor.text.cues import FRAMES, Phrasebook
from auditor.text.language import tokens
from auditor.text.reading import Reading, read


def matches(pattern, text):
    hits, words = {}, tokens(text)
    Phrasebook({"cue": [pattern]}, {"pets": "cat dog*"}).scan([("^", 0, 0), *words, ("$", len(text), len(text))], hits)
    return [text[start:end] for start, end in hits.get("cue", [])]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("can not go", "We CAN’T go", ["CAN’T go"]),
        ("(red|dark blue) [old] car", "a dark blue car, a red old car", ["dark blue car", "red old car"]),
        ("pay* *ed", "payment declined", ["payment declined"]),
        ("my @pets", "my doggy and my cats", ["my doggy"]),
        ("up to #", "up to 1,450.50", ["up to 1,450.50"]),
        ("^ no", "no, no", ["no"]),
        ("hold .. you", "hold it for you", ["hold it for you"]),
        ("hold .. you", "hold it, for you", []),
        ("hold ... you", "hold it, for you", ["hold it, for you"]),
        ("еще", "Ещё раз", ["Ещё"]),
        ("已 .. 发送", "邮件已经发送", ["已经发送"]),
    ],
)
def test_the_pattern_syntax(pattern, text, expected):
    assert matches(pattern, text) == expected


@pytest.mark.parametrize("folder", sorted(CUES.glob("*/")), ids=lambda folder: folder.name)
def test_every_bundled_pattern_is_well_formed(folder):
    files = [tomllib.loads(path.read_text("utf-8")) for path in folder.glob("*.toml")]
    lists = {name for data in files if "cues" in data for name in data.get("words", {})}
    patterns = [pattern for data in files for listed in data.get("cues", {}).values() for pattern in listed]
    assert patterns
    assert [p for p in patterns if re.search(r"[(\[|)\]]", re.sub(r"\([^(\[\])]*\)|\[[^(\[\])]*\]", "", p))] == []
    assert {name for pattern in patterns for name in re.findall(r"@(\w+)", pattern)} <= lists


@pytest.mark.parametrize(
    ("text", "is_stated"),
    [
        ("I booked it.", True),
        ("I have not booked it.", False),
        ("It did not rain and I booked it.", True),
        ("No problem, I booked it.", True),
        ("Once it is booked, relax.", False),
        ("Have you booked it?", False),
    ],
)
def test_denied_asked_and_supposed_words_are_not_stated(text, is_stated):
    reading = read(text)
    assert reading.asserts(reading.cues["act.book"][0]) is is_stated


def test_the_subject_inside_a_gapped_cue_is_no_cue_word():
    reading = read("I prefer oak.")
    assert "prefer" in reading.cue_words
    reading = Reading("must get a red cab")
    reading.cues = {"stance.hard": [(0, len(reading.text))]}
    assert not reading.cue_words


def test_frames_are_found_on_request_and_never_sought_among_the_cues():
    reading = read("Thanks, I sent it to Ada.")
    assert reading.framed("grammar.object", 21, 24) == [(18, 24)]
    assert reading.part((8, 25)).frames["grammar.object"] == [(10, 16)]
    assert FRAMES.isdisjoint(reading.cues)
    code = "".join(path.read_text("utf-8") for path in Path(auditor.__file__).parent.rglob("*.py"))
    asked = re.findall(r"\.(?:has|within|affirm\w+|cues\.get|said_with)\(([^)]*)", code)
    assert FRAMES.isdisjoint(re.findall(r'"([^"]+)"', "".join(asked)))
