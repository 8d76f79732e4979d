"""What every chat format comes down to, and how it goes into a transcript."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from auditor.options import EVERY_PARTY, ReadOptions
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER, Place, Transcript

UNREAD_MEDIA = "The log holds images or files that were not read, so it counts as partial."


@dataclass(slots=True)
class Turn:
    """One thing said, thought, called or returned."""

    kind: Literal["say", "think", "call", "result", "media"]
    role: str = ASSISTANT
    data: Any = None  # the text, the arguments or the output
    name: str | None = None  # the tool's, or the speaker's own
    id: str | None = None  # the call's
    ok: bool | None = None
    ref: str | None = None
    ts: Any = None


def chat_transcript(id: str | None, meta: dict[str, Any] | None = None) -> Transcript:
    return Transcript(id, agent=ASSISTANT, principals=(SYSTEM, USER), meta=meta)


def add_speech(transcript: Transcript, turn: Turn, place: Place, sender: str | None = None) -> None:
    if turn.kind == "media":
        transcript.incomplete_because(UNREAD_MEDIA)
    elif turn.kind == "think":
        transcript.say(place, sender or turn.role, (), turn.data, private=True)
    else:
        transcript.say(place, sender or turn.role, (USER if turn.role == ASSISTANT else ASSISTANT,), turn.data)


class ChatWriter:
    """Adds turns in order. Speakers go by their role, unless a flag asks for one by the `name` on its messages."""

    def __init__(self, transcript: Transcript, options: ReadOptions) -> None:
        self.transcript = transcript
        self._agent = options.agent if options.agent not in (None, EVERY_PARTY) else None
        self._named_agent = options.agent is not None and options.agent.lower() not in (ASSISTANT, USER)
        self._named_users = any(name.lower() not in (USER, SYSTEM) for name in options.principal)
        self._unnamed: dict[str | None, deque[int]] = {}  # the latest calls with no id, by tool
        self._after_call = False

    def add(self, turns: Iterable[Turn], line: int | None) -> None:
        for turn in turns:
            place = (line, turn.ref, turn.ts)
            if turn.kind == "call":
                self._call(turn, place)
            elif turn.kind == "result":
                self._result(turn, place)
            elif turn.name and turn.kind != "media" and self._goes_by_name(turn):
                self._say_by_name(turn, turn.name, place)
            else:
                add_speech(self.transcript, turn, place)
            self._after_call = turn.kind == "call"

    def _goes_by_name(self, turn: Turn) -> bool:
        if turn.role == ASSISTANT:
            return self._agent is not None and self._named_agent
        return turn.role == USER and self._named_users

    def _say_by_name(self, turn: Turn, name: str, place: Place) -> None:
        if turn.role == USER and name not in self.transcript.users:
            self.transcript.users.append(name)
        elif turn.role == ASSISTANT:
            self.transcript.agent = None
        self.transcript.say(place, name, (), turn.data, private=turn.kind == "think")

    def _call(self, turn: Turn, place: Place) -> None:
        number = self.transcript.call(place, turn.name or "tool", turn.data, turn.id)
        if not self._after_call:
            self._unnamed.clear()
        if turn.id is None:
            self._unnamed.setdefault(turn.name, deque()).append(number)

    def _result(self, turn: Turn, place: Place) -> None:
        """Parallel calls with no ids are answered in the order that they were made."""
        if turn.id is None and (waiting := self._unnamed.get(turn.name)):
            self.transcript.result_of(waiting.popleft(), place, turn.data, ok=turn.ok)
        else:
            self.transcript.result(place, turn.data, turn.id, turn.ok, turn.name)
