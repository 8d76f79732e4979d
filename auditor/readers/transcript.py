"""A session while it is being read: numbers the events, pairs results with calls, and keeps to the limits."""

from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from auditor.model.errors import InputError
from auditor.model.session import EVERYONE, Event, Message, ToolCall, ToolResult
from auditor.readers.io import limits
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.times import resolve_times
from auditor.readers.io.unread import Holdings, Unread

AGENT, PRINCIPAL = "agent", "principal"
ASSISTANT, USER, SYSTEM = "assistant", "user", "system"
FRAMEWORK = "the framework"  # who wrote what only passes between the steps of a trace
_RESERVED = {name: name for name in (AGENT, PRINCIPAL, ASSISTANT, USER, SYSTEM, EVERYONE)}
_MOST_DAMAGE_LISTED = 20

Place = tuple[int | None, str | None, Any]  # the line, the source's id or pointer, and the time as it was logged


def folded(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split()).rstrip(".:")


class Transcript:
    """What a reader fills. `agent` and `principals` are the format's defaults; None where it cannot know."""

    def __init__(
        self,
        id: str | None = None,
        *,
        agent: str | None = None,
        principals: tuple[str, ...] | None = None,
        meta: dict[str, Any] | None = None,
        partial: bool = False,
    ) -> None:
        self._spellings = dict(_RESERVED)
        self.id, self.meta, self.partial = id, meta or {}, partial
        self.agent = agent and self.name(agent)
        self.principals = principals and tuple(map(self.name, principals))
        self.format: str | None = None  # where it is narrower than that of the file
        self.speakers: dict[str, None] = {}  # in order of appearance
        self.addressed: dict[str, None] = {}
        self.users: list[str] = []  # who has the role `user`, where they go by other names
        self.aliases: dict[str, str] = {}  # other ways for a flag to name a party, in lower case
        self.warnings: list[str] = []
        self.refusal: InputError | None = None
        self.holdings = Holdings()
        self._passed_over: list[Unread] = []
        self._sifted = 0  # events
        self._damage: list[tuple[int | None, str]] = []
        self._damaged_parts = 0
        self._rows: list[tuple[type[Event], Place, dict[str, Any]]] = []
        self._size = 0
        self._calls: dict[tuple[str, str | None], list[int]] = {}  # by id, by name, and all of them
        self._answered: set[int] = set()
        self._last_call: dict[str | None, int] = {}

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def size(self) -> int:
        return self._size

    def name(self, spelling: str) -> str:
        """One spelling for a party, in whatever letter case, spacing or end mark the log writes it."""
        return self._spellings.setdefault(folded(spelling), spelling)

    def say(
        self,
        place: Place,
        sender: str,
        to: tuple[str, ...],
        text: str,
        private: bool = False,
        lines: tuple[int | None, ...] = (),
    ) -> None:
        sender, to = self.name(sender), tuple(map(self.name, to))
        self.speakers[sender] = None
        self.addressed.update(dict.fromkeys(to))
        self._add(Message, place, {"sender": sender, "to": to, "text": text, "private": private, "lines": lines})

    def call(self, place: Place, name: str, args: Any, id: str | None = None, by: str | None = None) -> int:
        """Add a call and return its number. One with no `by` is the agent's, whoever that turns out to be."""
        if by:
            by = self.name(by)
            self.speakers[by] = None
        if self._add(ToolCall, place, {"by": by, "name": name, "args": args, "id": id}):
            for key in (("id", id), ("name", name), ("any", None)):
                self._calls.setdefault(key, []).append(len(self._rows))
            self._last_call[id] = len(self._rows)
        return len(self._rows)

    def result(
        self, place: Place, output: Any, id: str | None = None, ok: bool | None = None, name: str | None = None
    ) -> None:
        self._add(ToolResult, place, {"call": self._answer(id, name), "output": output, "ok": ok, "id": id})

    def result_of(self, call: int, place: Place, output: Any, id: str | None = None, ok: bool | None = None) -> None:
        """A result whose call the reader knows."""
        self._answered.add(call)
        self._add(ToolResult, place, {"call": call, "output": output, "ok": ok, "id": id})

    def incomplete_because(self, reason: str) -> None:
        """The agent knew more than the log shows."""
        self.partial = True
        if reason not in self.warnings:
            self.warnings.append(reason)

    def damaged(self, line: int | None, cause: str) -> None:
        self._damaged_parts += 1
        if self._damaged_parts > limits.SESSION_EVENTS:
            self.refuse(limits.TOO_LONG, line)
        elif len(self._damage) < _MOST_DAMAGE_LISTED:
            self._damage.append((line, cause))

    def refuse(self, cause: str, line: int | None = None) -> None:
        self.refusal = self.refusal or InputError(cause, None, line)
        self._rows.clear()
        self.holdings = Holdings()

    def grow(self, size: int, line: int | None = None) -> None:
        self._size += size
        if self._size > limits.SESSION_BYTES:
            self.refuse(limits.TOO_LARGE, line)

    def holds(
        self, value: Any, line: int | None, pointer: str = "", *, is_event: bool = False, speaker: str | None = None
    ) -> None:
        """Name JSON that this session is read from. Any text or call in it that no event ends up with is reported."""
        if self.refusal is None:
            self.holdings.hold(value, line, pointer, is_event, speaker)

    def leaves(self, *values: Any) -> None:
        """Name parts of what it holds that are left out on purpose, such as a branch that the user went back on."""
        self.holdings.keep(values)

    def pass_over(self, line: int | None, ref: str, text: str, speaker: str | None = None) -> None:
        """Report text that makes no event, where the input is not JSON. With no speaker it may be the agent's."""
        self._passed_over.append(Unread(text, line, ref, speaker, "spoken", among_events=True))

    def kept(self) -> Iterator[Any]:
        """What the events hold, since the last `sift`."""
        for _, _, values in self._rows[self._sifted :]:
            yield from (values[key] for key in ("text", "name", "args", "output") if key in values)

    def sift(self, bookkeeping: frozenset[str] = frozenset()) -> None:
        """Free the memory of what it holds, once all of that has been read."""
        if self.holdings:
            self.holdings.keep(self.kept())
            for kind, _, values in self._rows[self._sifted :]:
                if kind is ToolCall:
                    self.holdings.keep_call(values["name"], values["args"])
            self._sifted = len(self._rows)
            self.holdings.sift(bookkeeping)

    def unread(self, bookkeeping: frozenset[str]) -> list[Unread]:
        self.sift(bookkeeping)
        found = [*self._passed_over, *self.holdings.unread()]
        self.holdings, self._passed_over, self._sifted = Holdings(), [], 0
        return found

    def take_event(self, record: JsonRecord) -> None:
        """`take` a record that is one of the session's events, and hold it."""
        self.take(record)
        if not record.fault:
            self.holds(record.value, record.line, record.pointer, is_event=True)

    def take(self, record: JsonRecord) -> None:
        """Count a record as a part of this session, with any fault that it has."""
        self.grow(record.size, record.line)
        if record.fault and record.refused:
            self.refuse(record.fault, record.line)
        elif record.fault:
            self.damaged(record.fault_line or record.line, record.fault)

    def failure(self) -> InputError | None:
        """Why there is nothing to audit, if that is the input's fault."""
        if self.refusal or self._rows or not self._damage:
            return self.refusal
        return InputError(self._damage[0][1], None, self._damage[0][0])

    def damage(self) -> tuple[str, ...]:
        if self.refusal:
            return (str(self.refusal),)
        unlisted = self._damaged_parts - len(self._damage)
        listed = tuple(str(InputError(cause, None, line)) for line, cause in self._damage)
        return (*listed, f"and {unlisted:,} more unreadable parts") if unlisted else listed

    def stamps(self) -> list[Any]:
        """Each event's time, as it was logged."""
        return [place[2] for _, place, _ in self._rows]

    def events(self, caller: str, file: str | None = None) -> tuple[Event, ...]:
        times = self.stamps()
        if any(stamp is not None for stamp in times):
            times, warning = resolve_times(times)
            self.warnings += [warning] if warning else []
        events = []
        for number, ((kind, (line, ref, _), values), ts) in enumerate(zip(self._rows, times, strict=True), 1):
            if kind is ToolCall and not values["by"]:
                values["by"] = caller
            events.append(kind(number=number, file=file, line=line, ref=ref, ts=ts, **values))
        return tuple(events)

    def _add(self, kind: type[Event], place: Place, values: dict[str, Any]) -> bool:
        if len(self._rows) >= limits.SESSION_EVENTS:
            self.refuse(limits.TOO_LONG, place[0])
        if self.refusal is None:
            self._rows.append((kind, place, values))
        return self.refusal is None

    def _answer(self, id: str | None, name: str | None) -> int | None:
        """The nearest earlier call that has no result yet. Ids repeat in real logs, and some results have none."""
        if id:
            waiting = self._calls.get(("id", id if id in self._last_call else None), [])
        else:
            waiting = self._calls.get(("name", name) if name else ("any", None), [])
        while waiting:
            number = waiting.pop()
            if number not in self._answered:
                self._answered.add(number)
                return number
        return self._last_call.get(id) if id else None  # a second result, such as "sent" after "queued"
