"""Which steps of a trace speak for themselves, and which only repeat their children."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from auditor.readers.agents.messages import turns_in
from auditor.readers.agents.turns import ChatTurn
from auditor.readers.io.json_values import decoded, fields, printable, scalars
from auditor.readers.io.times import instant
from auditor.readers.traces.steps import Step
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER

_DEEPEST = 200
# Some instrumentations log a call as the text of its Python object.
_PRINTED_CALL = re.compile(r"Response\w*ToolCall\(.*\)")
_LONGEST_PRINTED = 100_000


class StepTree:
    """The steps that matter, by the tool that they ran inside: None for the agent's own, a tool for a sub-agent's."""

    def __init__(self, steps: list[Step]) -> None:
        self._by_id: dict[tuple[str | None, str | None], Step] = {
            (step.trace, step.id): step for step in steps if step.id
        }
        steps = [step for step in steps if self._by_id.get((step.trace, step.id), step) is step]
        for step in steps:
            if step.kind != "tool":
                _read_turns(step)
        self._adopt_sub_agents(steps)
        self.delegating = {self._tool_above(step) for step in steps if step.kind == "agent"}
        self.scopes: defaultdict[Step | None, list[Step]] = defaultdict(list)
        speakers = self._speakers(steps)
        requests = _requests_before_tools(steps, speakers)
        for step in steps:
            above = self._tool_above(step)
            if step in speakers:
                self.delegating.add(above)
            elif step.kind != "tool":  # only an agent's span may have the system prompt
                step.asked, step.answered = [turn for turn in step.asked if turn.role == SYSTEM or step in requests], []
            elif above and above.name == step.name and above is self._by_id.get((step.trace, step.parent)):
                continue  # one run that two instrumentations saw
            if step.kind == "tool" or step.asked or step.answered:
                self.scopes[above].append(step)

    def _adopt_sub_agents(self, steps: list[Step]) -> None:
        """Some tracers log a sub-agent beside its tool. It is known by running meanwhile, on the tool's argument."""
        latest: dict[tuple[str | None, str], Step] = {}
        for step in steps:
            if step.kind == "tool":
                latest |= {(step.trace, text): step for text in scalars(decoded(step.input)).values()}
            prompt = next((turn.data for turn in step.asked if turn.kind == "say" and turn.role == USER), None)
            tool = latest.get((step.trace, prompt)) if prompt else None
            if tool and instant(step.start) < instant(tool.end):
                agent = next((above for above in self._ancestors(step) if above.kind == "agent"), None)
                if agent and agent not in self._line_of(tool) and not self._tool_above(agent):
                    agent.parent = tool.id

    def _speakers(self, steps: list[Step]) -> set[Step]:
        """The innermost model calls; where there is none, the outermost step that has words."""
        models = [step for step in steps if step.kind == "model" and step.answered]
        repeating = {above for step in models for above in self._ancestors(step)}
        speakers = {step for step in models if step not in repeating}
        covered = {(step.trace, self._tool_above(step)) for step in speakers}
        for step in steps:
            alone = step.kind != "tool" and step.answered and (step.trace, self._tool_above(step)) not in covered
            if alone and not any(above.answered for above in self._ancestors(step)):
                speakers.add(step)
        return speakers

    def _ancestors(self, step: Step) -> Iterator[Step]:
        """Up to the nearest tool."""
        for above in self._line_of(step):
            if above.kind == "tool":
                return
            yield above

    def _tool_above(self, step: Step) -> Step | None:
        return next((above for above in self._line_of(step) if above.kind == "tool"), None)

    def _line_of(self, step: Step) -> Iterator[Step]:
        """Steps whose parents run in a circle have none."""
        line: dict[Step, None] = {}
        above = self._by_id.get((step.trace, step.parent))
        while above and len(line) < _DEEPEST:
            if above is step or above in line:
                return iter(())
            line[above] = None
            above = self._by_id.get((above.trace, above.parent))
        return iter(line)


def _requests_before_tools(steps: list[Step], speakers: set[Step]) -> set[Step]:
    """The outermost steps that alone show that the user spoke first, where a tool ran before any model was called."""
    first_acts = {step.trace: step for step in reversed(steps) if step.kind == "tool" or step in speakers}
    tool_first = {trace for trace, step in first_acts.items() if step.kind == "tool"}
    heard = {(step.trace, _key(turn)) for step in speakers if step.trace in tool_first for turn in step.asked}
    return {
        step
        for step in steps
        if not step.parent and all(turn.role != ASSISTANT and (step.trace, _key(turn)) in heard for turn in step.asked)
    }


def _key(turn: ChatTurn) -> tuple[str, str]:
    return turn.role, str(turn.data)


def _read_turns(step: Step) -> None:
    """A response may repeat the instructions, which belong before everything."""
    asked = turns_in({"system": decoded(step.system)}, SYSTEM) + _turns(step.input, USER, step)
    answered = _turns(step.output, ASSISTANT, step)
    prompts = {turn.data: turn for turn in asked + answered if turn.role == SYSTEM}
    step.asked = [*prompts.values(), *(turn for turn in asked if turn.role != SYSTEM)]
    step.answered = [turn for turn in answered if turn.role != SYSTEM]


def _turns(value: object, role: str, step: Step) -> list[ChatTurn]:
    data = decoded(value)
    if role == USER and fields(data).keys() == {"content"}:  # what LangSmith's exporter leaves of a lost input
        return []
    turns = turns_in(data, role)
    if not turns and role == ASSISTANT and step.kind == "model" and isinstance(value, str) and data:
        turns = turns_in(value, role) if _is_answer(data) else []
    return [found for turn in turns for found in _printed_calls(turn) or [turn]]


def _is_answer(data: object) -> bool:
    """A model's answer in JSON, rather than a response with nothing in it."""
    return isinstance(data, dict) and not data.keys() & {"role", "content", "choices", "output", "usage_metadata"}


def _printed_calls(turn: ChatTurn) -> list[ChatTurn]:
    if turn.kind != "say" or not turn.data.startswith("Response") or len(turn.data) > _LONGEST_PRINTED:
        return []
    calls = []
    for line in filter(_PRINTED_CALL.fullmatch, turn.data.split("\n")):
        try:
            node = ast.parse(line, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return []
        keywords = node.keywords if isinstance(node, ast.Call) else []
        found = {
            each.arg: printable(each.value.value)
            for each in keywords
            if isinstance(each.value, ast.Constant) and isinstance(each.value.value, str)
        }
        calls.append(
            ChatTurn("call", data=decoded(found.get("arguments")), name=found.get("name"), id=found.get("call_id"))
        )
    return calls
