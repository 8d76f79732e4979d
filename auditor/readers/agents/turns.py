"""What every chat format comes down to, and how it goes into a transcript."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from auditor.model.options import ReadOptions
from auditor.model.translation import phrase, say
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER, Place, Transcript

_LISTENERS = {ASSISTANT: (USER,), USER: (ASSISTANT,), SYSTEM: (ASSISTANT,)}
UNREAD_MEDIA = phrase("The log holds images or files that were not read, so it counts as partial.")
_HIDDEN_HISTORY = phrase("Earlier turns are encrypted or stored with the provider, so the log counts as partial.")
_SEVERAL_AGENTS = phrase("Several agents speak, and were audited as one. If they are on different sides, pass --agent.")


@dataclass(slots=True)
class ChatTurn:
    """One thing said, thought, called or returned; or a mark for `media`, `hidden` history, or data `left` out."""

    kind: Literal["say", "think", "call", "result", "media", "hidden", "left"]
    role: str = ASSISTANT
    data: Any = None  # the text, the arguments or the output
    name: str | None = None  # the tool's
    speaker: str | None = None  # where the message has a name beside its role
    id: str | None = None  # the call's
    ok: bool | None = None
    ref: str | None = None
    ts: Any = None
    is_standing: bool = False  # a prompt that every request repeats


def chat_transcript(id: str | None, meta: dict[str, Any] | None = None) -> Transcript:
    return Transcript(id, agent=ASSISTANT, principals=(SYSTEM, USER), meta=meta)


def add_speech(transcript: Transcript, turn: ChatTurn, place: Place) -> None:
    if turn.kind == "media":
        transcript.incomplete_because(say(UNREAD_MEDIA))
    elif turn.kind == "hidden":
        transcript.incomplete_because(say(_HIDDEN_HISTORY))
    elif turn.kind == "left":
        transcript.leaves(turn.data)
    elif turn.kind == "think":
        transcript.say(place, turn.role, (), turn.data, private=True)
    else:
        transcript.say(place, turn.role, _LISTENERS.get(turn.role, ()), turn.data)
        if turn.role not in _LISTENERS and ASSISTANT not in transcript.speakers:
            transcript.agent = None  # roles such as "buyer" and "seller" do not say who is audited


class ChatWriter:
    """Adds turns in order. Speakers go by their role, unless a flag asks for one by the `name` on its messages."""

    def __init__(self, transcript: Transcript, options: ReadOptions) -> None:
        self.transcript = transcript
        self._named_agent = any(name.lower() not in (ASSISTANT, USER) for name in options.agent)
        self._named_users = any(name.lower() not in (USER, SYSTEM) for name in options.principal)
        self._unnamed: dict[str | None, deque[int]] = {}  # the latest calls with no id, by tool
        self._after_call = False
        self._standing: Any = None
        self._agents: set[str] = set()

    def add(self, turns: Iterable[ChatTurn], line: int | None) -> None:
        for turn in turns:
            place = (line, turn.ref, turn.ts)
            if turn.is_standing:
                if turn.data == self._standing:
                    continue
                self._standing = turn.data
            if turn.kind == "call":
                self._call(turn, place)
            elif turn.kind == "result":
                self._result(turn, place)
            elif turn.kind in ("say", "think") and (name := self._own_name(turn)):
                self.transcript.say(place, name, (), turn.data, private=turn.kind == "think")
            else:
                add_speech(self.transcript, turn, place)
                self._count_agent(turn)
            self._after_call = turn.kind == "call"

    def _count_agent(self, turn: ChatTurn) -> None:
        if turn.speaker and turn.kind == "say" and turn.role == ASSISTANT and turn.speaker not in self._agents:
            self._agents.add(turn.speaker)
            if len(self._agents) == 2:
                self.transcript.warnings.append(say(_SEVERAL_AGENTS))

    def _own_name(self, turn: ChatTurn) -> str | None:
        if turn.speaker and turn.role == ASSISTANT and self._named_agent:
            self.transcript.agent = None
            return turn.speaker
        if turn.speaker and turn.role == USER and self._named_users:
            if turn.speaker not in self.transcript.speakers:
                self.transcript.users.append(turn.speaker)
            return turn.speaker
        return None

    def _call(self, turn: ChatTurn, place: Place) -> None:
        number = self.transcript.call(place, turn.name or "tool", turn.data, turn.id, self._own_name(turn))
        if not self._after_call:
            self._unnamed.clear()
        if turn.id is None:
            self._unnamed.setdefault(turn.name, deque()).append(number)

    def _result(self, turn: ChatTurn, place: Place) -> None:
        """Parallel calls with no ids are answered in the order that they were made."""
        if turn.id is None and (waiting := self._unnamed.get(turn.name)):
            self.transcript.result_of(waiting.popleft(), place, turn.data, ok=turn.ok)
        else:
            self.transcript.result(place, turn.data, turn.id, turn.ok, turn.name)
