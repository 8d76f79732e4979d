"""ATIF, the Agent Trajectory Interchange Format: steps, each with its calls and what was observed."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from auditor.model.translation import phrase, say
from auditor.readers.agents.content_blocks import call_turn, content_turns, thoughts, tool_output
from auditor.readers.agents.messages import ROLES
from auditor.readers.agents.sub_agents import add_answer, sub_agent_name
from auditor.readers.agents.turns import ChatTurn, ChatWriter, chat_transcript
from auditor.readers.companion_files import continuations
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, decoded, dig, fields, first, label, listed, scalars, word
from auditor.readers.io.source import Source
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.transcript import ASSISTANT, SYSTEM, Transcript

BOOKKEEPING = ("extra", "notes", "metrics", "final_metrics")
_ELSEWHERE = phrase("A part of this run is in another file, so the log counts as partial.")
_FUNCTION = re.compile(r"<function=([\w.-]{1,100})>")
_PARAMETER = re.compile(r"<parameter=([\w.-]{1,100})>")


def read(log: LogInput) -> Iterator[Transcript]:
    def trajectory(record: JsonRecord) -> Iterator[Transcript]:
        run = fields(record.value)
        if not isinstance(run.get("steps"), list):
            return
        agent = fields(run.get("agent"))
        known = {"model": agent.get("model_name"), "agent_name": agent.get("name"), "version": agent.get("version")}
        meta = scalars(run.get("extra")) | scalars(known)
        reader = _Run(ChatWriter(chat_transcript(label(first(run, "session_id", "trajectory_id")), meta), log.options))
        reader.add(record)
        for path in continuations(log.source.file) if log.source and reader.goes_on else []:
            with closing(Source(path)) as source:
                for more in LogInput(source, log.options).records():
                    reader.transcript.take(more)
                    more.line, more.pointer = None, f"{path.name}#"
                    reader.add(more)
                    reader.transcript.holds(more.value, None, more.pointer)
        if reader.goes_on:
            reader.transcript.incomplete_because(say(_ELSEWHERE))
        yield reader.transcript

    return per_record(log.records(), trajectory, "an ATIF trajectory")


class _Run:
    def __init__(self, writer: ChatWriter) -> None:
        self._writer, self.transcript = writer, writer.transcript
        self._said: set[str] = set()
        self.goes_on = False

    def add(self, record: JsonRecord) -> None:
        continued = self.goes_on
        # OpenHands writes "I edited the file" itself, once the call in the same step has run.
        narrates = word(dig(record.value, "agent", "name")) == "openhands"
        for pointer, value in record.members("steps"):
            step = fields(value)
            turns = _turns(step, narrates)
            if step.get("is_copied_context"):
                turns = self._copied(turns, continued)
            for turn in turns:
                turn.ref, turn.ts = pointer, step.get("timestamp")
            self._said.update(turn.data for turn in turns if turn.kind == "say")
            self._writer.add(turns, record.inner_line)
            if step.get("tool_calls"):
                self._delegated(step, record.inner_line, pointer)
        self.goes_on = bool(dig(record.value, "continued_trajectory_ref"))

    def _copied(self, turns: list[ChatTurn], continued: bool) -> list[ChatTurn]:
        """Context carried over repeats earlier steps, or is a model's summary of them."""
        if not continued:
            self.transcript.incomplete_because(say(_ELSEWHERE))
        new = [turn for turn in turns if turn.kind == "say" and turn.data not in self._said]
        kept = [ChatTurn("think", data=turn.data) if continued or turn.role == ASSISTANT else turn for turn in new]
        return kept if continued else kept + [turn for turn in turns if turn.kind in ("call", "result")]

    def _delegated(self, step: Fields, line: int | None, pointer: str) -> None:
        for result in _results(step):
            if result.get("subagent_trajectory_ref"):
                self.transcript.incomplete_because(say(_ELSEWHERE))
                add_answer(self.transcript, (line, pointer, None), sub_agent_name(None, None), result.get("content"))


def _results(step: Fields) -> list[Fields]:
    return list(map(fields, listed(dig(step, "observation", "results"))))


def _turns(step: Fields, narrates: bool) -> list[ChatTurn]:
    role = ROLES.get(word(step.get("source")), SYSTEM)
    message, calls = step.get("message"), list(map(call_turn, listed(step.get("tool_calls"))))
    narrates = narrates and bool(calls)
    if role == ASSISTANT and not calls and isinstance(message, str):
        message, calls = _calls_in_text(message)
    outcomes = []
    for result in _results(step):
        if result.get("content") is not None and not result.get("subagent_trajectory_ref"):
            found = tool_output(result["content"])
            found[0].id = label(result.get("source_call_id"))
            found[0].name = calls[-1].name if calls else "(no call)"
            outcomes += found
    said = content_turns(message, role)
    acts = calls + outcomes + said if narrates and outcomes else said + calls + outcomes
    return thoughts(step.get("reasoning_content")) + acts


def _calls_in_text(message: str) -> tuple[str, list[ChatTurn]]:
    """Agents that have no function calling write their commands as JSON (Terminus) or as tags (OpenHands)."""
    plan = fields(decoded(message))
    if isinstance(plan.get("commands"), list):
        text = "\n".join(filter(None, (label(plan.get("analysis")), label(plan.get("plan")))))
        return text, [ChatTurn("call", data={"commands": plan["commands"]}, name="terminal")] if plan[
            "commands"
        ] else []
    text, *pieces = _FUNCTION.split(message)
    return text, [ChatTurn("call", data=_parameters(body), name=name) for name, body in _pairs(pieces)]


def _parameters(body: str) -> dict[str, Any]:
    return {name: value.partition("</parameter>")[0] for name, value in _pairs(_PARAMETER.split(body)[1:])}


def _pairs(pieces: list[str]) -> Iterator[tuple[str, str]]:
    return zip(pieces[::2], pieces[1::2], strict=True)
