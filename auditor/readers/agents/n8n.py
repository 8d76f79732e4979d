"""n8n: an execution with its data, an agent node's output, or the rows of a chat memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from auditor.model.translation import phrase, say
from auditor.readers.agents.content_blocks import call_turn, content_turns, structured_text, thoughts, tool_output
from auditor.readers.agents.messages import ROLES, as_message, message_turns
from auditor.readers.agents.turns import ChatTurn, ChatWriter, chat_transcript
from auditor.readers.grouping import grouped
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, decoded, dig, fields, first, label, listed, scalars, word
from auditor.readers.io.times import instant
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.roles import listing
from auditor.readers.signs import is_n8n_memory
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER, Transcript

# A model's and a memory's runs repeat the conversation, in a layout of their own.
BOOKKEEPING = (
    "log",
    "message_log",
    "ai_language_model",
    "ai_memory",
    "ai_output_parser",
    "hints",
    "error",
    "source",
    "workflow_data",
    "execution_data",
    "last_node_executed",
    "pin_data",
    "start_data",
)
_PROMPT_PART = re.compile(r"^(System|Human|AI|Tool): ", re.MULTILINE)
_NO_CALLS = phrase("A chat memory may not hold the agent's tool calls, so the log counts as partial.")
_NO_INPUT = phrase("The log does not hold all that the agent was told, so it counts as partial.")
_OTHER_NODES = phrase("The workflow's other nodes were not read ({names}), so the log counts as partial.")


def read(log: LogInput) -> Iterator[Transcript]:
    def sessions(record: JsonRecord) -> Iterator[Transcript]:
        for pointer, value in list(record.members("data")) or [(record.pointer, record.value)]:
            if nodes := dig(value, "data", "resultdata", "rundata") or dig(value, "resultdata", "rundata"):
                yield _execution(log, fields(value), nodes, record.inner_line, pointer)
            elif "output" in (item := fields(dig(value, "json") or value)):
                transcript = chat_transcript(None)
                turns = _step_turns(item) + _answer_turns(item)
                ChatWriter(transcript, log.options).add(_placed(turns, pointer, None), record.inner_line)
                transcript.incomplete_because(say(_NO_INPUT))
                transcript.holds(value, record.inner_line, pointer)
                yield transcript

    if any(is_n8n_memory(record.value) for record in log.peek(2)):
        return _memory(log)
    return per_record(log.records(), sessions, "an n8n execution with its data")


def _memory(log: LogInput) -> Iterator[Transcript]:
    def rows() -> Iterator[tuple[str | None, JsonRecord]]:
        session = None
        for record in log.records():
            session = label(dig(record.value, "session_id")) or session
            yield session, record

    for session, group in grouped(log, rows, lambda row: row[0]):
        writer = ChatWriter(chat_transcript(session), log.options)
        for _, record in group:
            writer.transcript.take_event(record)
            writer.add(message_turns(as_message(decoded(dig(record.value, "message"))), record.pointer), record.line)
        writer.transcript.incomplete_because(say(_NO_CALLS))
        yield writer.transcript


@dataclass
class _Run:
    """One run of one node."""

    node: str
    pointer: str
    logged: Any

    def items(self, side: str, connection: str) -> list[Any]:
        branches = map(listed, listed(dig(self.logged, side, connection)))
        return [dig(item, "json") for item in chain.from_iterable(branches)]

    @property
    def start(self) -> Any:
        return dig(self.logged, "starttime")

    @property
    def end(self) -> int | None:
        took = dig(self.logged, "executiontime")
        return self.start + took if isinstance(self.start, int) and isinstance(took, int) else None

    @property
    def is_tool(self) -> bool:
        return any("ai_tool" in fields(dig(self.logged, side)) for side in ("data", "inputoverride"))


def _execution(log: LogInput, execution: Fields, nodes: Any, line: int | None, pointer: str) -> Transcript:
    runs = [
        _Run(node, f"{pointer}/runData/{node}/{index}", run)
        for node, node_runs in (nodes.items() if isinstance(nodes, dict) else ())
        for index, run in enumerate(listed(node_runs))
    ]
    runs.sort(key=lambda run: instant(run.start))
    known = {"workflow": dig(execution, "workflowdata", "name"), "date": execution.get("startedat")}
    transcript = chat_transcript(label(execution.get("id")), scalars(known | {"status": execution.get("status")}))
    writer, others = ChatWriter(transcript, log.options), []
    opening = _opening(runs)
    writer.add(opening, line)
    writer.add(_work(runs), line)
    for run in runs:
        items = list(map(fields, run.items("data", "main")))
        if items and not any(item.keys() & {"chatinput", "output"} for item in items) and not run.is_tool:
            others.append(run.node)
            transcript.leaves(run.logged)
        else:
            transcript.holds(run.logged, line, run.pointer, is_event=True)
    if others:  # one of them may have done what the agent says was done
        transcript.incomplete_because(say(_OTHER_NODES, names=listing(others)))
    if not opening or any(turn.kind == "think" for turn in opening):
        transcript.incomplete_because(say(_NO_INPUT))
    return transcript


def _opening(runs: list[_Run]) -> list[ChatTurn]:
    """The first prompt to a model, which is one text, or else the chat's message."""
    for run in runs:
        for item in run.items("inputoverride", "ai_languagemodel"):
            parts = _PROMPT_PART.split("\n".join(filter(None, map(label, listed(dig(item, "messages"))))))[1:]
            turns: list[ChatTurn] = []
            for name, text in zip(parts[::2], parts[1::2], strict=True):
                role = ROLES[word(name)]  # what the agent said earlier belongs to an earlier execution
                turns += content_turns(text.strip(), role) if role in (SYSTEM, USER) else thoughts(text.strip())
            if turns:
                return _placed(turns, run.pointer, run.start)
    for run in runs:
        for item in run.items("data", "main"):
            if asked := label(dig(item, "chatinput")):
                return _placed(content_turns(asked, USER), run.pointer, run.start)
    return []


def _work(runs: list[_Run]) -> list[ChatTurn]:
    """A node's tools run before the next node starts, and before its own answer.

    Calls come from the tools' runs, unless the agents list more of them as their steps.
    """
    steps = sum(len(listed(dig(item, "intermediatesteps"))) for run in runs for item in run.items("data", "main"))
    from_steps = steps > sum(bool(run.items("inputoverride", "ai_tool")) for run in runs)
    turns: list[ChatTurn] = []
    answers: list[ChatTurn] = []
    said: set[str] = set()
    for run in runs:
        if run.is_tool:
            turns += [] if from_steps else _placed(_tool_turns(run), run.pointer, run.start)
        elif items := run.items("data", "main"):
            turns += answers
            answers = []
            handed_on, said = said, said | {repr(dig(item, "output")) for item in items}
            for item in map(fields, items):
                if repr(item.get("output")) not in handed_on:
                    answers += _placed(
                        (_step_turns(item) if from_steps else []) + _answer_turns(item), run.pointer, run.end
                    )
    return turns + answers


def _tool_turns(run: _Run) -> list[ChatTurn]:
    outputs = [first(fields(item), "response") or item for item in run.items("data", "ai_tool")]
    result = ChatTurn("result", data=outputs[0] if len(outputs) == 1 else outputs or None, name=run.node)
    if word(dig(run.logged, "executionstatus")) == "error":
        result.data, result.ok = result.data or dig(run.logged, "error", "message"), False
    return [ChatTurn("call", data=next(iter(run.items("inputoverride", "ai_tool")), None), name=run.node), result]


def _step_turns(item: Fields) -> list[ChatTurn]:
    turns = []
    for step in map(fields, listed(item.get("intermediatesteps"))):
        action = fields(step.get("action"))
        call = call_turn({**action, "name": action.get("tool"), "args": action.get("toolinput")})
        result, *media = tool_output(step.get("observation"))
        result.id, result.name = call.id, call.name
        turns += [call, result, *media]
    return turns


def _answer_turns(item: Fields) -> list[ChatTurn]:
    return content_turns(structured_text(item.get("output")), ASSISTANT)


def _placed(turns: list[ChatTurn], pointer: str, ts: Any) -> list[ChatTurn]:
    for turn in turns:
        turn.ref, turn.ts = pointer or None, ts
    return turns
