"""A sub-agent appears as a tool, but what it answers is its word and no receipt."""

from typing import Any

from auditor.model.session import as_text
from auditor.readers.agents.content_blocks import tool_output
from auditor.readers.io.json_values import decoded, dig, label
from auditor.readers.transcript import ASSISTANT, Place, Transcript


def sub_agent_name(tool: str | None, args: Any) -> str:
    return f"sub-agent {label(dig(args, 'subagent_type')) or tool or ''}".strip()


def add_answer(transcript: Transcript, place: Place, name: str, output: Any) -> None:
    answer = tool_output(dig(decoded(output), "content") or output)[0].data
    if answer is not None:
        transcript.say(place, name, (ASSISTANT,), as_text(answer))
