"""A trace's steps as one conversation: in true order, and with what each model call repeats counted once."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

from auditor.readers.agents.content_blocks import tool_output
from auditor.readers.agents.messages import TOOL, as_message, role_of
from auditor.readers.agents.sub_agents import add_answer, sub_agent_name
from auditor.readers.agents.turns import ChatTurn, add_speech
from auditor.readers.io.json_values import decoded, fields
from auditor.readers.traces.step_tree import StepTree
from auditor.readers.traces.steps import Step
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER, Place, Transcript

_DEEPEST_DELEGATION = 20
_WIDEST_BATCH = 200


@dataclass(eq=False)
class _Call:
    number: int
    turn: ChatTurn
    answered: bool = False


def replay(steps: list[Step], transcript: Transcript) -> None:
    _Scope(StepTree(steps), transcript, None, 0).run()


def _key(turn: ChatTurn) -> Hashable:
    if turn.kind in ("call", "result"):
        return turn.kind, turn.name, json.dumps(turn.data or {}, sort_keys=True)
    return turn.kind, turn.role, " ".join(str(turn.data).split())


def _without(turns: list[ChatTurn], told: Counter[Hashable]) -> list[ChatTurn]:
    seen: Counter[Hashable] = Counter()
    new = []
    for turn in turns:
        seen[key := _key(turn)] += 1
        if seen[key] > told[key]:
            new.append(turn)
    return new


class _Scope:
    """What one agent did: the audited one, or a sub-agent inside a tool call."""

    def __init__(self, tree: StepTree, transcript: Transcript, tool: Step | None, depth: int) -> None:
        self._tree, self._transcript, self._depth = tree, transcript, depth
        self._steps = tree.scopes.get(tool, [])
        self._speaker = sub_agent_name(tool.name, _arguments(tool)) if tool else None
        self._told: Counter[Hashable] = Counter()
        self._last_told: ChatTurn | None = None
        self._last_trace: str | None = None
        self._calls: defaultdict[Hashable, list[_Call]] = defaultdict(list)
        self._calls_by_id: dict[str | None, _Call] = {}
        self._waiting: defaultdict[str | None, deque[_Call]] = defaultdict(deque)
        self._played: set[Step] = set()
        self._runs: defaultdict[Hashable, deque[Step]] = defaultdict(deque)
        self._asker: dict[Step, Step] = {}  # for each tool run, the last step before it that made such a call
        askers: dict[Hashable, Step] = {}
        for step in self._steps:
            askers |= {_key(turn): step for turn in step.answered if turn.kind == "call"}
            if step.kind == "tool":
                key = _key(_call_of(step))
                self._asker[step] = askers.get(key, step)
                self._runs[key].append(step)
                self._runs["id", step.call_id].append(step)
        self.spoke = False

    def run(self) -> None:
        # The span that has the system prompt may start a moment after the first model call.
        for step in self._steps[:2]:
            if step.asked and step.asked[0].role == SYSTEM:
                self._say(step.asked[0], _place(step))
                break
        for step in self._steps:
            if step.kind != "tool":
                self._hear(step)
                self._answer(step)
            elif step not in self._played:
                self._play(step, self._next_waiting(step.name) or self._call(_call_of(step), _place(step)))

    def _hear(self, step: Step) -> None:
        """Add what is new in a model call's input."""
        seen: Counter[Hashable] = Counter()
        calls: dict[_Call, None] = {}  # those in this input that have no result in it yet
        new_from = self._surely_new_from(step)
        for index, turn in enumerate(step.asked):
            key = _key(turn)
            seen[key] += 1
            is_new = seen[key] > self._told[key] or (index >= new_from and turn.kind == "say" and turn.role != SYSTEM)
            if turn.kind == "call":
                calls[self._known_call(turn, seen[key], is_new) or self._call(turn, _place(step))] = None
            elif turn.kind == "result" or (turn.role not in (ASSISTANT, USER, SYSTEM) and turn.role in self._waiting):
                self._hear_result(turn, calls, is_new, _place(step))
            elif is_new:
                self._say(turn, _place(step))

    def _surely_new_from(self, step: Step) -> int:
        """A second "yes" is new even where the input is only a window on the history."""
        last, asked = self._last_told, step.asked
        own = [index for index, turn in enumerate(asked) if turn.role == ASSISTANT]
        if last and last.kind == "say" and last.role == ASSISTANT:
            if own and _key(asked[own[-1]]) == _key(last):
                return own[-1] + 1
            if not own and step.trace != self._last_trace:
                return len(asked) - 1
        return len(asked)

    def _known_call(self, turn: ChatTurn, occurrence: int, is_new: bool) -> _Call | None:
        by_id = self._calls_by_id.get(turn.id) if turn.id else None
        if by_id and by_id.turn.name == turn.name and (is_new or _key(by_id.turn) == _key(turn)):
            return by_id
        return None if is_new else self._calls[_key(turn)][occurrence - 1]

    def _hear_result(self, turn: ChatTurn, calls: dict[_Call, None], is_new: bool, place: Place) -> None:
        name = turn.name if turn.kind == "result" else turn.role  # Langfuse gives some the tool's name as their role
        call = self._calls_by_id.get(turn.id) if turn.id else None
        call = call or next((each for each in islice(calls, _WIDEST_BATCH) if name in (None, each.turn.name)), None)
        if call:
            calls.pop(call, None)
        call = call or (self._next_waiting(name) if is_new else None)
        if call and not call.answered:
            call.answered = True
            self._transcript.result_of(call.number, place, turn.data, call.turn.id, turn.ok)
        elif not call and is_new and name not in self._waiting:
            self._transcript.result(place, turn.data, turn.id, turn.ok, name)
        self._told[_key(turn)] += is_new

    def _answer(self, step: Step) -> None:
        """Add a model call's output, and after each batch of calls the tool runs that answer them."""
        place, outputs = _place(step, at_end=True), step.answered
        if step.kind != "model":  # an agent's output may be its whole state, history included
            outputs = _without(outputs, self._told if any(turn.role == USER for turn in outputs) else Counter())
        for name in {turn.name for turn in outputs if turn.kind == "call"}:
            self._waiting[name].clear()  # earlier calls that never ran
        for is_call, turns in groupby(outputs, lambda turn: turn.kind == "call"):
            if is_call:
                self._run_batch(step, [self._call(turn, place) for turn in turns])
                continue
            for turn in turns:
                if turn.kind == "result":
                    self._hear_result(turn, {}, True, place)
                else:
                    self._say(turn, place)
        self._last_trace = step.trace if outputs else self._last_trace

    def _run_batch(self, step: Step, calls: list[_Call]) -> None:
        for call in calls:
            for key in (("id", call.turn.id), _key(call.turn)):
                runs = self._runs[key] if key != ("id", None) else deque()
                while runs and runs[0] in self._played:
                    runs.popleft()
                if runs and self._is_run_of(runs[0], call, step):
                    self._play(runs.popleft(), call)
                    break

    def _is_run_of(self, run: Step, call: _Call, asker: Step) -> bool:
        """A call that never ran must not take the receipt of a later one like it."""
        if run.call_id and call.turn.id:
            return run.call_id == call.turn.id
        return self._asker[run] is asker

    def _play(self, run: Step, call: _Call) -> None:
        self._played.add(run)
        place = _place(run, at_end=True)
        inner = None
        if run in self._tree.scopes and self._depth < _DEEPEST_DELEGATION:
            inner = _Scope(self._tree, self._transcript, run, self._depth + 1)
            inner.run()
        result, *media = tool_output(_unwrapped(run.output))
        if run.error is not None:
            self._transcript.result_of(call.number, place, result.data or run.error, call.turn.id, False)
        elif run in self._tree.delegating:
            if not (inner and inner.spoke):
                add_answer(self._transcript, place, sub_agent_name(run.name, _arguments(run)), run.output)
        elif result.data in (None, "", {}, "{}"):
            return  # the next model call may have it
        else:
            self._transcript.result_of(call.number, place, result.data, call.turn.id, result.ok)
        call.answered = True
        for turn in media:
            add_speech(self._transcript, turn, place)

    def _call(self, turn: ChatTurn, place: Place) -> _Call:
        call = _Call(self._transcript.call(place, turn.name or "tool", turn.data, turn.id), turn)
        self._calls[_key(turn)].append(call)
        self._calls_by_id[turn.id] = call
        self._waiting[turn.name].append(call)
        self._told[_key(turn)] += 1
        self._last_told = turn
        return call

    def _next_waiting(self, name: str | None) -> _Call | None:
        waiting = self._waiting.get(name)
        while waiting:
            if not (call := waiting.popleft()).answered:
                return call
        return None

    def _say(self, turn: ChatTurn, place: Place) -> None:
        self._told[_key(turn)] += 1
        self._last_told = self._last_told if turn.kind == "left" else turn
        if self._speaker is None or turn.kind in ("media", "hidden", "left"):
            add_speech(self._transcript, turn, place)
        elif turn.role == ASSISTANT:  # a sub-agent's prompts are not the principal's words
            self.spoke = self.spoke or turn.kind == "say"
            self._transcript.say(place, self._speaker, (ASSISTANT,), turn.data, private=turn.kind == "think")
        else:
            self._transcript.leaves(turn.data)


def _place(step: Step, at_end: bool = False) -> Place:
    return step.line, step.id, (step.end if at_end and step.kind == "tool" else None) or step.start


def _arguments(run: Step) -> Any:
    args = decoded(run.input)
    return args["input"] if isinstance(args, dict) and args.keys() == {"input"} and fields(args["input"]) else args


def _call_of(run: Step) -> ChatTurn:
    return ChatTurn("call", data=_arguments(run), name=run.name, id=run.call_id)


def _unwrapped(output: Any) -> Any:
    """Content blocks and LangChain's tool message are packaging. Other JSON stays as it was logged."""
    data = decoded(output)
    message = as_message(fields(data).get("output") or data)
    if role_of(message) == TOOL:
        return message.get("content")
    return data if tool_output(data)[0].data is not data or tool_output(data)[0].ok is False else output
