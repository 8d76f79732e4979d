"""What logs saved by people have in common: named speakers, no tool calls, and gaps."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from auditor.model.options import ReadOptions
from auditor.readers.io import limits
from auditor.readers.io.vocabulary import words
from auditor.readers.transcript import SYSTEM, Transcript, folded

_NO_PRINCIPAL = "Nobody was taken for the principal; if one of the speakers is, add --principal NAME."


@dataclass(slots=True)
class SavedMessage:
    sender: str
    text: str
    to: tuple[str, ...] = ()
    line: int | None = None
    ref: str | None = None
    ts: Any = None


def role_word(name: str) -> str | None:
    """The role that a name such as "Assistant" or "Max (AI agent)" states."""
    parts = [part.strip() for part in re.split(r"[()]", folded(name))]
    return next((role for role in ("agent", "principal") if any(part in words()[role] for part in parts)), None)


def write_conversation(transcript: Transcript, utterances: Iterable[SavedMessage], options: ReadOptions) -> Transcript:
    """Add the messages, and take the roles that the names state."""
    said = [utterance for utterance in utterances if utterance.text.strip()]
    speakers = list(dict.fromkeys(transcript.name(utterance.sender) for utterance in said))
    people = [name for name in speakers if name != SYSTEM]
    for utterance in said:
        to = utterance.to
        if not to and len(people) == 2 and transcript.name(utterance.sender) in people:
            to = tuple(name for name in people if name != transcript.name(utterance.sender))
        transcript.grow(limits.size_of(utterance.text), utterance.line)
        transcript.say((utterance.line, utterance.ref, utterance.ts), utterance.sender, to, utterance.text)
    transcript.partial = True
    _take_roles(transcript, people, options)
    return transcript


def _take_roles(transcript: Transcript, people: list[str], options: ReadOptions) -> None:
    agents = [name for name in people if role_word(name) == "agent"]
    principals = [name for name in people if role_word(name) == "principal"]
    if len(agents) == 1:
        transcript.agent = agents[0]
    transcript.principals = (*principals, *([SYSTEM] if SYSTEM in transcript.speakers else []))
    transcript.users = people if len(people) == 2 else principals  # of two, whichever is not the agent
    if not (principals or options.principal or options.user_is or options.every_party) and len(people) > 1:
        transcript.warnings.append(_NO_PRINCIPAL)
