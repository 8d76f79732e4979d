"""OpenAI chat and Responses, Anthropic and LangChain messages: bare or wrapped, one session or many."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from auditor.model.translation import phrase, say
from auditor.readers.agents.messages import as_message, is_message, message_turns, starts_with, turns_in
from auditor.readers.agents.turns import ChatTurn, ChatWriter, chat_transcript
from auditor.readers.companion_files import response_file
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, decoded, dig, fields, first, label, listed, scalars
from auditor.readers.io.source import BAD_BYTES, Source
from auditor.readers.log_input import LogInput
from auditor.readers.signs import HISTORY_KEYS
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER, Transcript

_SESSION_KEYS = ("session_id", "sessionid", "conversation_id", "thread_id")
_REQUEST_KEYS = (*HISTORY_KEYS, "input", "inputs", "request", "prompt")
_ANSWER_KEYS = ("output", "outputs", "response", "choices", "completion")
_LISTS_OF_SESSIONS = ("sessions", "conversations", "data", "runs", "results", "samples")
_NOT_META = {*_REQUEST_KEYS, *_ANSWER_KEYS, "system", "instructions", "system_prompt", "meta", "metadata", "id"}
_MAY_START_SESSION = re.compile(rf'"(?i:{"|".join((*_SESSION_KEYS, *_REQUEST_KEYS))})"|\n\[')
_LONGEST_META = 200
_SHORTEST_UNIQUE_ID = 32
_REPLY_ONLY = phrase("The log holds replies without the requests that they answer, so it counts as partial.")
_STORED_HISTORY = phrase("The request continues a conversation stored with the provider, so the log counts as partial.")


def read(log: LogInput) -> Iterator[Transcript]:
    reader = _Conversations(log)
    for record in log.records():
        yield from reader.take(record)
        if reader.is_refusing and log.stream:
            log.stream.pass_lines_until(_MAY_START_SESSION, record)
    if log.source and (response := response_file(log.source.file)):
        with closing(Source(response)) as source:
            for record in LogInput(source, log.options).records():
                record.line, record.pointer = None, f"{response.name}#"
                yield from reader.take(record)
    yield from reader.close()


class _Conversations:
    """Tells where one session ends and the next begins."""

    def __init__(self, log: LogInput) -> None:
        self._options = log.options
        self._writer: ChatWriter | None = None
        self._loose: tuple[int, str | None] | None = None  # what the open session's bare messages have in common
        self._said: list[ChatTurn] = []  # what a later request would repeat
        self._answered = False

    @property
    def is_refusing(self) -> bool:
        return bool(self._loose and self._writer and self._writer.transcript.refusal)

    def close(self) -> Iterator[Transcript]:
        if self._writer:
            yield self._writer.transcript
        self._writer, self._loose, self._said, self._answered = None, None, [], False

    def take(self, record: JsonRecord) -> Iterator[Transcript]:
        message = as_message(record.value)
        if is_message(message) and (self._loose or not self._writer or "stop_reason" not in message):
            yield from self._take_message(record, message)
        elif (members := _sessions_in(record)) is not None:
            for pointer, member in members:
                yield from self._take_whole(record, member, pointer)
        elif self._loose and not _has_history(record.value):
            self._note(record, "not a chat message")
        else:
            yield from self._take_whole(record, record.value, record.pointer)

    def _open(self, id: str | None, meta: dict[str, Any]) -> ChatWriter:
        self._writer = ChatWriter(chat_transcript(id, meta), self._options)
        return self._writer

    def _note(self, record: JsonRecord, cause: str) -> None:
        transcript = (self._writer or self._open(None, {})).transcript
        transcript.take(record)
        if not record.fault:
            transcript.damaged(record.line, cause)

    def _take_message(self, record: JsonRecord, message: Fields) -> Iterator[Transcript]:
        group = (record.array, label(first(message, *_SESSION_KEYS)))
        if self._loose and group[1] is None:
            group = (group[0], self._loose[1])
        if group != self._loose and self._writer and (self._loose or len(self._writer.transcript)):
            yield from self.close()
        writer = self._writer or self._open(group[1], {})
        if self._loose is None and "stop_reason" in message:
            writer.transcript.incomplete_because(say(_REPLY_ONLY))
        self._loose = group
        writer.transcript.take_event(record)
        if model := label(message.get("model")) or label(dig(message, "response_metadata", "model_name")):
            writer.transcript.meta.setdefault("model", model)
        if record.fault in (None, BAD_BYTES) and not writer.transcript.refusal:
            writer.add(message_turns(message, record.pointer or None), record.line)

    def _take_whole(self, record: JsonRecord, value: Any, pointer: str) -> Iterator[Transcript]:
        """A conversation, a request, a response, or a request with its response."""
        holder = fields(value)
        turns = turns_in(value, ASSISTANT, pointer) if _is_chat(value) else []
        is_reply = bool(turns) and not _has_history(value)
        said = [turn for turn in turns if turn.role != SYSTEM and turn.kind not in ("think", "left")]
        answered = is_reply or any(holder.get(key) for key in _ANSWER_KEYS)
        if self._writer and is_reply and self._said and not self._answered:
            self._said += said
            turns = [turn for turn in turns if turn.role != SYSTEM or SYSTEM not in self._writer.transcript.speakers]
        elif self._writer and self._goes_on_in(said):
            last_known = said[len(self._said) - 1]
            turns = turns[next(index for index, turn in enumerate(turns) if turn is last_known) + 1 :]
            self._said = said
        else:
            yield from self.close()
            transcript = self._open(_session_id(holder), _meta(value)).transcript
            self._said = said
            if is_reply and not any(turn.role == USER for turn in turns):
                transcript.incomplete_because(say(_REPLY_ONLY))
            elif holder.get("previous_response_id") or dig(holder, "request", "previous_response_id"):
                transcript.incomplete_because(say(_STORED_HISTORY))
        assert self._writer
        self._answered = answered
        self._writer.add(turns, record.inner_line)
        if turns and not record.fault:
            self._writer.transcript.holds(value, record.inner_line, pointer)
            self._writer.transcript.sift()  # each request repeats the history
        if record.fault or not (turns or any(holder.get(key) == [] for key in HISTORY_KEYS)):
            self._note(record, "no chat messages in this record")

    def _goes_on_in(self, said: list[ChatTurn]) -> bool:
        """A later request repeats an answered one. A later state of a graph repeats the very same messages."""
        if not self._said or not starts_with(said, self._said):
            return False
        ref = self._said[0].ref
        is_same_run = ref is not None and len(ref) >= _SHORTEST_UNIQUE_ID and "/" not in ref and ref == said[0].ref
        return is_same_run or (self._answered and len(said) > len(self._said))


def _has_history(value: Any) -> bool:
    return isinstance(value, list) or any(key in fields(value) for key in _REQUEST_KEYS if fields(value).get(key))


def _is_chat(value: Any) -> bool:
    holder = fields(value)
    return _has_history(value) or "role" in holder or any(key in holder for key in (*_ANSWER_KEYS, "candidates"))


def _sessions_in(record: JsonRecord) -> Iterator[tuple[str, Any]] | None:
    """The members of a wrapper such as {"conversations": [{"messages": ...}, ...]}."""
    holder = fields(record.value)
    for key in _LISTS_OF_SESSIONS:
        if (members := listed(holder.get(key))) and _has_history(members[0]) and not is_message(as_message(members[0])):
            return record.members(key)
    return None


def _session_id(holder: Fields) -> str | None:
    return label(first(holder, *_SESSION_KEYS, "id", "custom_id", "run_id"))


def _meta(value: Any) -> dict[str, Any]:
    holder = fields(value)
    meta = {
        key: item
        for key, item in scalars(value).items()
        if key.lower() not in _NOT_META and len(str(item)) <= _LONGEST_META
    }
    for key in ("request", "body", "response"):
        meta |= scalars(holder.get(key), "model")
    for key in ("metadata", "meta"):
        if isinstance(extra := decoded(holder.get(key)), dict):
            meta |= extra
    return meta
