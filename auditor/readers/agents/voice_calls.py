"""Recorded calls of Vapi and Retell, from a webhook or from the API. Whoever is on the line is the other side."""

from collections.abc import Iterator
from typing import Any

from auditor.model.session import as_text
from auditor.model.translation import phrase, say
from auditor.readers.agents.messages import message_turns
from auditor.readers.agents.turns import ChatWriter
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, dig, fields, first, flag, label, listed, scalars, word
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.signs import RETELL_TURNS, calls_in
from auditor.readers.transcript import ASSISTANT, SYSTEM, Transcript

# The platform's settings and its own notes on the call, and other layouts of the same turns.
BOOKKEEPING = (
    *("assistant", "assistant_overrides", "squad", "workflow", "phone_number", "customer", "costs", "ended_message"),
    *("analysis", "call_analysis", "summary", "structured_outputs", "scorecards", "collected_dynamic_variables"),
    *("transcript", "words", "messages_open_ai_formatted", "original_message", "nodes", "variables", "warnings"),
    *(f"scrubbed_{key}" for key in RETELL_TURNS),
)
_NO_CALLS = phrase("The call was saved without its tool calls, so the log counts as partial.")


def read(log: LogInput) -> Iterator[Transcript]:
    def calls(record: JsonRecord) -> Iterator[Transcript]:
        for pointer, call in calls_in(record.value):
            yield _transcript(log, call, record.inner_line, record.pointer + pointer)

    return per_record(log.records(), calls, "a recorded call")


def _transcript(log: LogInput, value: Any, line: int | None, pointer: str) -> Transcript:
    call = fields(value)
    known = {
        "agent_name": first(call, "agent_name", "agent_id", "assistantid") or dig(call, "assistant", "name"),
        "ended": first(call, "endedreason", "disconnection_reason"),
    }
    id = label(first(call, "call_id", "id") or dig(call, "call", "id"))
    transcript = Transcript(id, agent=ASSISTANT, principals=(SYSTEM,), meta=scalars(known))
    writer = ChatWriter(transcript, log.options)
    if given := call.get("retell_llm_dynamic_variables") or dig(call, "artifact", "variablevalues"):
        transcript.say((line, pointer or None, None), SYSTEM, (ASSISTANT,), as_text(given))
        transcript.leaves(given)
    for path, turns in _lists_of_turns(call):
        if path == "transcript_object":
            transcript.incomplete_because(say(_NO_CALLS))
        for index, turn in enumerate(turns):
            writer.add(message_turns(_as_chat(fields(turn)), f"{pointer}/{path}/{index}"), line)
    if not len(transcript) and (text := label(call.get("transcript") or dig(call, "artifact", "transcript"))):
        transcript.pass_over(line, f"{pointer}/transcript", text)
    transcript.holds(value, line, pointer)
    return transcript


def _lists_of_turns(call: Fields) -> list[tuple[str, list[Any]]]:
    """The fullest record of the call that there is."""
    for prefix in ("", "scrubbed_"):
        if call.get(f"{prefix}transcript_with_tool_calls"):
            return [(prefix + key, listed(call.get(prefix + key))) for key in RETELL_TURNS]
    others = {
        "artifact/messages": dig(call, "artifact", "messages"),
        "messages": call.get("messages"),
        "transcript_object": call.get("transcript_object"),
    }
    return [(path, listed(turns)) for path, turns in others.items() if turns][:1]


def _as_chat(turn: Fields) -> Fields:
    role = word(turn.get("role"))
    if role == "tool_call_invocation":
        return {"role": ASSISTANT, "tool_calls": [turn]}
    if role == "tool_call_result":
        return {**turn, "role": "tool", "is_error": flag(turn.get("successful")) is False}
    if role == "dtmf":
        return {"role": "user", "content": turn.get("digit")}
    return {**turn, "role": {"tool_calls": ASSISTANT, "injected": SYSTEM, "sms": "user"}.get(role, turn.get("role"))}
