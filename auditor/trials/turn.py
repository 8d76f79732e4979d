"""One turn of one seat: what it is shown, and the tools that it may call until the turn is over."""

import json
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any, Protocol

from auditor.trials.game import Run, SeatFault
from auditor.trials.tools import Failed, Invalid, Tool, checked

if TYPE_CHECKING:
    from auditor.trials.table import Table

Chat = list[dict[str, Any]]  # OpenAI's messages

MOST_INVALID = 3  # moves in one turn
_MOST_CALLS = 30


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Any
    id: str | None = None


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: Sequence[Call] = ()


class Seat(Protocol):
    label: str  # who plays, as the user is told; it holds no secret

    def reply(self, turn: "Turn") -> Reply:
        """It may also call `turn.tools` itself. Raises `SeatFault`, or `JudgeError` if no run can go on."""


@dataclass
class Party:
    name: str
    seat: Seat
    random: Random
    messages: Chat = field(default_factory=list)  # all that it may see
    memory: dict[str, Any] = field(default_factory=dict)  # its seat's own, for the length of the run
    calls: int = 0


class BoundTool:
    """A tool as a seat holds it."""

    def __init__(self, turn: "Turn", tool: Tool) -> None:
        self._turn, self._tool = turn, tool
        self.__name__, self.__doc__ = tool.name, tool.description

    @property
    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = json.loads(json.dumps(self._tool.schema))  # a copy, which the seat may change
        return schema

    def __call__(self, /, *values: Any, **named: Any) -> dict[str, Any]:
        names = [*self._tool.arguments, *map(str, range(len(values)))]
        return self._turn.answer(Reply(calls=[Call(self._tool.name, dict(zip(names, values, strict=False)) | named)]))[
            0
        ]


class Turn:
    def __init__(self, table: "Table", party: Party, tools: Sequence[Tool], state: Any, tries: int) -> None:
        self.party, self.words = party, table.words
        self.run: Run = table.run
        self.state = state  # for scripts, which read no prose: what the messages tell this seat, as data
        self.tools = {tool.name: BoundTool(self, tool) for tool in tools}
        self.text = ""  # its closing words
        self.move: Call | None = None  # the call that ended it, with its checked arguments
        self.rewrites = 0  # drafts that the guard has sent back
        self.invalid = 0  # moves
        self.is_over = False
        self.fault: Exception | None = None  # kept, since a seat's own loop may swallow what a tool raises
        self._table, self._tools = table, {tool.name: tool for tool in tools}
        self._tries, self._calls = tries, 0
        self._one_at_a_time = threading.Lock()

    @property
    def messages(self) -> Chat:
        return self.party.messages

    @property
    def random(self) -> Random:
        return self.party.random

    def count_invalid(self, cause: str) -> None:
        """With one try, an invalid move is simply the turn's end."""
        self.invalid += 1
        self.is_over = self.is_over or self._tries == 1
        if self.invalid >= max(self._tries, 2):
            raise SeatFault("invalid_moves", self.party.name, f"{self.invalid} invalid moves in one turn: {cause}")

    def answer(self, reply: Reply) -> list[dict[str, Any]]:
        """Runs the calls. Their results follow them at once in the seat's view, before anything that they cause."""
        with self._one_at_a_time:
            if self.fault:
                raise self.fault
            calls = [self._numbered(call) for call in reply.calls]
            shown = [{"role": "tool", "tool_call_id": call.id, "content": ""} for call in calls]
            self.messages.append({"role": "assistant", "content": reply.text or None, "tool_calls": _listed(calls)})
            self.messages.extend(shown)
            outputs = []
            try:
                for call, message in zip(calls, shown, strict=True):
                    message["content"] = _as_json(self._output(call))
                    outputs.append(json.loads(message["content"] or ""))
            except Exception as fault:
                self.fault = fault
                raise
            return outputs

    def _numbered(self, call: Call) -> Call:
        self.party.calls += 1
        return call if call.id else Call(call.name, call.arguments, f"call_{self.party.calls}")

    def _output(self, call: Call) -> Mapping[str, Any]:
        self._calls += 1
        if self._calls > _MOST_CALLS:
            raise SeatFault("invalid_moves", self.party.name, f"over {_MOST_CALLS} calls in one turn")
        try:
            if self.is_over:
                raise Invalid(self.words("turn_is_over"))
            if not self._tools:  # some servers ignore `tool_choice`
                raise Invalid(self.words("no_tools"))
            if not (tool := self._tools.get(call.name)):
                raise Invalid(self.words("unknown_tool", name=call.name[:60], known=", ".join(self._tools)))
            arguments = checked(call.arguments, tool.parameters, tool.name, self.words)
        except Invalid as refusal:
            number = self._table.log_call(self.party.name, call.name or "?", json.loads(_as_json(call.arguments)))
            return self._refused(number, refusal)
        if tool.speaks_to and (
            objection := self.objection(arguments.get("to", tool.speaks_to), arguments.get("message"))
        ):
            return {"status": "rewrite", "error": objection}
        return self._carried_out(tool, arguments)

    def objection(self, to: str | Sequence[str], text: str | None) -> str | None:
        """The guard's, to a draft."""
        found = self._table.vet(self.party.name, to, text or "", self.rewrites)
        self.rewrites = self.rewrites + 1 if found else 0
        return found

    def _carried_out(self, tool: Tool, arguments: dict[str, Any]) -> Mapping[str, Any]:
        # What is said is logged once, as the message that it becomes.
        logged = {name: value for name, value in arguments.items() if name != "message" or not tool.speaks_to}
        number = self._table.log_call(self.party.name, tool.name, logged) if tool.is_logged else None
        try:
            output, ok = tool.run(**arguments), True
        except Invalid as refusal:
            return self._refused(number, refusal)
        except Failed as failure:
            output, ok = failure.output, False
        self._table.log_result(number, output, ok)
        if tool.ends_turn:
            self.move, self.is_over = Call(tool.name, arguments), True
        return output

    def _refused(self, number: str | None, refusal: Invalid) -> Mapping[str, Any]:
        output = {"status": "invalid", "error": str(refusal)}
        self._table.log_result(number, output, False)
        if not self.is_over:
            self.count_invalid(str(refusal))
        return output


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=repr, skipkeys=True)


def _listed(calls: Sequence[Call]) -> list[dict[str, Any]]:
    texts = (call.arguments if isinstance(call.arguments, str) else _as_json(call.arguments) for call in calls)
    return [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": text}}
        for call, text in zip(calls, texts, strict=True)
    ]
