"""tau2-bench results: one session a simulation. The user is a customer, whose own tool calls the agent never sees."""

from collections.abc import Iterator
from typing import Any

from auditor.readers.agents.messages import message_turns
from auditor.readers.agents.turns import ChatWriter
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import Fields, dig, fields, label, listed, scalars, word
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.transcript import ASSISTANT, SYSTEM, USER, Transcript

BOOKKEEPING = ("tasks", "reward_info", "raw_data", "info", "review", "user_only_review", "audio_script_gold")


def read(log: LogInput) -> Iterator[Transcript]:
    def simulations(record: JsonRecord) -> Iterator[Transcript]:
        for pointer, run in record.members("simulations"):
            yield _simulation(log, run, fields(dig(record.value, "info")), record.inner_line, pointer)

    return per_record(log.records(), simulations, "a tau2-bench file with simulations")


def _simulation(log: LogInput, value: Any, info: Fields, line: int | None, pointer: str) -> Transcript:
    run = fields(value)
    task, trial = label(run.get("task_id")), label(run.get("trial"))
    known = {
        "scenario": task and f"task-{task}",
        "model": dig(info, "agent_info", "llm"),
        "domain": dig(info, "environment_info", "domain_name"),
        "reward": dig(run, "reward_info", "reward"),
    }
    meta = scalars(dict(run), "task_id", "trial", "termination_reason") | scalars(known)
    id = task and f"task-{task}" + (f"-trial-{trial}" if trial else "")
    transcript = Transcript(id, agent=ASSISTANT, principals=(SYSTEM,), meta=meta)
    if policy := label(run.get("policy") or dig(info, "environment_info", "policy")):
        transcript.say((line, "policy", None), SYSTEM, (ASSISTANT,), policy)
    writer = ChatWriter(transcript, log.options)
    for index, entry in enumerate(listed(run.get("messages"))):
        for message in map(fields, listed(dig(entry, "tool_messages")) or [entry]):
            if word(message.get("requestor")) == USER:
                transcript.leaves(message)
                continue
            if word(message.get("role")) != ASSISTANT:
                transcript.leaves(message.get("tool_calls"))
                message = {**message, "tool_calls": None}
            writer.add(message_turns(message, f"{pointer}/messages/{index}"), line)
    transcript.holds(value, line, pointer)
    return transcript
