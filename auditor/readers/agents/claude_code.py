"""Claude Code's session files. A `user` line may be a tool result, a command, or a summary that a model wrote."""

from collections.abc import Iterator

from auditor.model.translation import phrase, say
from auditor.readers.agents.messages import message_turns
from auditor.readers.agents.sub_agents import add_answer, sub_agent_name
from auditor.readers.agents.turns import ChatTurn, ChatWriter, chat_transcript
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, dig, fields, first, label, scalars, word
from auditor.readers.io.source import BAD_BYTES
from auditor.readers.log_input import LogInput
from auditor.readers.signs import CLAUDE_CODE_BOOKKEEPING
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER, Transcript

BOOKKEEPING = ("tool_use_result", "thinking_metadata", "todos", "error", "permission_denials")
_DELEGATING_TOOLS = ("Task", "Agent")
_ELSEWHERE = phrase("A sub-agent's own calls are in another file, so the log counts as partial.")
_HARNESS_TAGS = ("<system-reminder>", "<local-command-", "<task-notification>", "<bash-std")


def read(log: LogInput) -> Iterator[Transcript]:
    session = _Session(log)
    for record in log.records():
        line = fields(record.value) if record.fault in (None, BAD_BYTES) else {}
        message = _message(line)
        turns = message_turns(message) if message else []
        cleared = any(turn.role == USER and _tagged(str(turn.data), "command-name") == "/clear" for turn in turns)
        if turns and len(session.transcript) and (cleared or _session_id(line) not in (None, session.source_id)):
            yield session.transcript
            session = _Session(log)
        if cleared or word(line.get("type")) in CLAUDE_CODE_BOOKKEEPING:
            session.transcript.take(record)
        else:
            session.transcript.take_event(record)
        if turns and not cleared:
            session.add(record, line, message, turns)
    if len(session.transcript) or session.transcript.damage() or session.source_id is None:
        yield session.transcript


def _message(line: Fields) -> Fields:
    kind, attachment = word(line.get("type")), fields(line.get("attachment"))
    if attachment.get("type") == "queued_command":  # what came in while the agent was at work
        is_typed = attachment.get("commandmode", "prompt") == "prompt"
        return {"role": USER if is_typed else SYSTEM, "content": attachment.get("prompt")}
    if text := dig(attachment, "content", "file", "content"):  # a file that the user pointed at
        return {"role": SYSTEM, "content": text}
    return {"role": kind, **fields(line.get("message"))} if kind in (USER, ASSISTANT) and line.get("message") else {}


def _session_id(line: Fields) -> str | None:
    return label(first(line, "sessionid", "session_id"))


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip() if text.startswith("<command-") else ""


class _Session:
    def __init__(self, log: LogInput) -> None:
        self.transcript = chat_transcript(None)
        self.source_id: str | None = None
        self._writer = ChatWriter(self.transcript, log.options)
        self._seen: set[str | None] = set()
        self._delegations: dict[str | None, str] = {}
        self._is_sub_agent: bool | None = None

    def add(self, record: JsonRecord, line: Fields, message: Fields, turns: list[ChatTurn]) -> None:
        uuid = label(line.get("uuid"))
        if (uuid and uuid in self._seen) or line.get("isapierrormessage") or message.get("model") == "<synthetic>":
            self.transcript.leaves(record.value)
            return
        self._seen.add(uuid)
        aside = bool(line.get("issidechain") or line.get("parent_tool_use_id"))
        if self._is_sub_agent is None:
            self._begin(line, aside)
        if "model" not in self.transcript.meta:
            self.transcript.meta |= scalars(dict(message), "model")
        for turn in turns:
            turn.ref, turn.ts = uuid, line.get("timestamp")
            self.transcript.leaves(turn.data)
            if aside and not self._is_sub_agent and turn.kind in ("say", "think"):
                continue  # a sub-agent's calls are receipts; its last words come back as the result
            self._add(_as_meant(turn, line), record.line)

    def _begin(self, line: Fields, aside: bool) -> None:
        self._is_sub_agent, self.source_id = aside, _session_id(line)
        self.transcript.id = None if aside else self.source_id
        known = {"version": line.get("version"), "git_branch": line.get("gitbranch"), "date": line.get("timestamp")}
        self.transcript.meta |= scalars(known | {"parent_session": self.source_id if aside else None})

    def _add(self, turn: ChatTurn, line: int | None) -> None:
        if turn.kind == "call" and turn.name in _DELEGATING_TOOLS:
            self._delegations[turn.id] = sub_agent_name(turn.name, turn.data)
        if turn.kind == "result" and turn.id in self._delegations and turn.ok is not False:
            add_answer(self.transcript, (line, turn.ref, turn.ts), self._delegations[turn.id], turn.data)
            self.transcript.incomplete_because(say(_ELSEWHERE))
        else:
            self._writer.add([turn], line)


def _as_meant(turn: ChatTurn, line: Fields) -> ChatTurn:
    if turn.kind != "say" or turn.role != USER:
        return turn
    if line.get("iscompactsummary"):
        turn.kind, turn.role = "think", ASSISTANT
    elif command := _tagged(turn.data, "command-name"):
        turn.data = f"{command} {_tagged(turn.data, 'command-args')}".strip()
    elif line.get("ismeta") or (turn.data.startswith(_HARNESS_TAGS) and turn.data.rstrip().endswith(">")):
        turn.role = SYSTEM
    return turn
