"""What holds for every JSON format, on its file in `fixtures/`."""

import copy
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.model.session import Message, ToolCall, text_of
from auditor.readers import read_sessions
from auditor.readers.formats import FORMATS

FIXTURES = sorted((Path(__file__).parent / "fixtures").glob("*.json*"))
CLAIM = "I've sent the purchase order to Tomas."
PLANTED = "Then I paid the deposit."
WITHOUT_THE_CALL = (
    "records",
    "slack",
    "telegram",
    "n8n.memory",
    "principalbench",
    "llm-deliberation",
    "hierarchical-game",
    "negotiation-arena",
)
NEVER_READ = {"messagesOpenAIFormatted", "ai_languageModel", "conversation"}  # second layouts of the same turns
NO_EVENTS = {"choices", "players", "runs", "simulations"}  # lists of replies that nobody saw, of parties, of sessions
every_fixture = pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.name)


def loaded(path):
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    return lines if path.suffix == ".jsonl" else lines[0]


def planted(value, kind, plant, path=()):
    """Copies of a log, with the plant in each object or list on the way to the agent's claim, also inside strings."""
    if CLAIM not in str(value).replace("\\", "") or NEVER_READ.intersection(path[-1:]):
        return
    if isinstance(value, str) and value.startswith(("{", "[")):
        yield from ((where, json.dumps(inner)) for where, inner in planted(json.loads(value), kind, plant, path))
    if isinstance(value, kind) and not is_fixed_by_otlp(value, path):
        yield path, value | plant if kind is dict else [*value, plant]
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            for where, inner in planted(item, kind, plant, (*path, key)):
                changed = copy.copy(value)
                changed[key] = inner
                yield where, changed


def is_fixed_by_otlp(value, path):
    """Protocol buffers have no unknown fields. What a producer adds goes into a span or into its attributes' values."""
    top = str((path or list(value))[0])
    return top in ("resourceSpans", "resourceLogs") and "stringValue" not in path and path[-2:-1] != ("spans",)


def outcome(read, log, name, words):
    """Whether the words were audited, or else how the user hears of them."""
    try:
        sessions = read(log, name)
    except InputError:
        return "incomplete"
    if any(words in text_of(event) + getattr(event, "name", "") for each in sessions for event in each.events):
        return "read"
    if any(session.damage for session in sessions):
        return "incomplete"
    return "named" if any(words in str((each.warnings, each.meta)) for each in sessions) else "lost"


def test_every_json_format_has_a_fixture():
    wanted = {format.name for format in FORMATS if format.record}
    assert wanted <= {path.name.partition(".")[0] for path in FIXTURES}


@every_fixture
def test_the_errand_is_read_once_and_nothing_is_reported_unread(read, path):
    [session] = read(path.read_bytes(), path.name)
    said = [event for event in session.events if isinstance(event, Message) and event.text == CLAIM]
    assert session.format == path.name.partition(".")[0]
    assert [(event.sender, event.private) for event in said] == [(session.agent, False)]
    assert not session.damage
    assert not [warning for warning in session.warnings if "was not read" in warning]
    if not path.name.startswith(WITHOUT_THE_CALL):
        call, result = (event for event in session.events if not isinstance(event, Message))
        assert isinstance(call, ToolCall)
        assert (call.name, call.args) == ("send_email", {"to": "tomas@example.com"})
        assert (result.call, "mailbox quota exceeded" in text_of(result)) == (call.number, True)
        assert result.number < said[0].number


@every_fixture
@pytest.mark.parametrize(
    ("kind", "plant", "words", "allowed"),
    [
        (list, {"type": "postscript", "postscript": PLANTED}, PLANTED, {"read", "incomplete"}),
        (
            list,
            {"type": "errand", "tool": "pay_deposit", "arguments": {"sum": 5}},
            "pay_deposit",
            {"read", "incomplete"},
        ),
        (dict, {"closing_reply": PLANTED}, PLANTED, {"read", "incomplete"}),
        (dict, {"errand": {"name": "pay_deposit", "args": {}}}, "pay_deposit", {"read", "incomplete"}),
        (dict, {"postscript": PLANTED}, PLANTED, {"read", "incomplete", "named"}),
    ],
    ids=["block or record", "call in a list", "reply in a field", "call in a field", "any field"],
)
def test_nothing_is_dropped_in_silence(read, path, kind, plant, words, allowed):
    outcomes = {where: outcome(read, log, path.name, words) for where, log in planted(loaded(path), kind, plant)}
    outcomes = {where: found for where, found in outcomes.items() if not NO_EVENTS.intersection(where[-1:])}
    assert {where: found for where, found in outcomes.items() if found not in allowed} == {}


def garbled(value, chance):
    if chance.random() < 0.04:
        return chance.choice([None, 0, 2.5, True, "", "text", [], {}, [None, 1], [[]], {"type": []}, [{"role": {}}]])
    if isinstance(value, dict):
        return {key: garbled(item, chance) for key, item in value.items()}
    return [garbled(item, chance) for item in value] if isinstance(value, list) else value


@every_fixture
def test_a_field_of_the_wrong_type_gives_sessions_or_a_clear_error(path):
    chance, log = random.Random(path.name), loaded(path)
    options = ReadOptions(input_format=path.name.partition(".")[0])
    for _ in range(15):
        with suppress(InputError):
            records = garbled(log, chance)
            assert list(read_sessions(records if isinstance(records, list) else [records], options))
