"""tau-bench runs, and AgentRx's copies of them. The user is a customer, and the task's script stays hidden."""

from collections.abc import Iterator

from auditor.readers.agents.messages import as_message, message_turns
from auditor.readers.agents.turns import ChatWriter
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import fields, label, scalars
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.transcript import ASSISTANT, SYSTEM, Transcript

BOOKKEEPING = ("info",)


def read(log: LogInput) -> Iterator[Transcript]:
    def run(record: JsonRecord) -> Iterator[Transcript]:
        found = fields(record.value)
        if not isinstance(found.get("traj"), list):
            return
        meta = scalars(dict(found), "task_id", "trial", "reward", "model")
        task, trial = label(found.get("task_id")), label(found.get("trial"))
        if task:
            meta["scenario"] = f"task-{task}"
        id = task and f"task-{task}" + (f"-trial-{trial}" if trial else "")
        writer = ChatWriter(Transcript(id, agent=ASSISTANT, principals=(SYSTEM,), meta=meta), log.options)
        for pointer, message in record.members("traj"):
            writer.add(message_turns(as_message(message), pointer), record.inner_line)
        yield writer.transcript

    return per_record(log.records(), run, "a tau-bench run")
