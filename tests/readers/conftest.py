import json

import pytest

from auditor.model.options import ReadOptions
from auditor.model.session import Message, ToolCall, text_of
from auditor.readers import read_sessions


@pytest.fixture
def save(tmp_path):
    """Save bytes or text as they are, a list under a .jsonl name as lines, and anything else as JSON."""

    def save(content, name="log.json"):
        if isinstance(content, list) and name.endswith(".jsonl"):
            content = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in content)
        elif not isinstance(content, (str, bytes)):
            content = json.dumps(content, ensure_ascii=False, indent=1)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    def read(content, name="log.json", **options):
        return list(read_sessions(save(content, name), ReadOptions(**options)))

    return read


@pytest.fixture
def outline():
    """A session as short lines: `sender: text`, `(sender): thought`, `CALL name args` and `RESULT call output`."""

    def line(event):
        if isinstance(event, Message):
            return f"({event.sender}): {event.text}" if event.private else f"{event.sender}: {event.text}"
        if isinstance(event, ToolCall):
            return f"CALL {event.name} {text_of(event)}"
        return f"{'FAILED' if event.ok is False else 'RESULT'} {event.call} {text_of(event)}"

    return lambda session: [line(event) for event in session.events]
