"""What the data exports of ChatGPT and Claude share: conversations with titles, whose messages form a tree."""

from collections.abc import Mapping
from typing import Any

from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import label, scalars
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER, Transcript


def exported_chat(id: Any, title: Any, model: Any, record: JsonRecord) -> Transcript:
    """The page shows what was done in it, and not what the agent or its owner did elsewhere."""
    meta = scalars({"title": title or None, "model": model})
    transcript = Transcript(label(id), agent=ASSISTANT, principals=(SYSTEM, USER), meta=meta, partial=True)
    transcript.grow(record.size, record.line)
    return transcript


def live_branch(parents: Mapping[str, str | None], last: str) -> list[str]:
    """From the first message to the last. An answer that was regenerated, or an edited question, lies off it."""
    branch: dict[str, None] = {}
    node: str | None = last
    while node is not None and node in parents and node not in branch:
        branch[node] = None
        node = parents[node]
    return list(branch)[::-1]
