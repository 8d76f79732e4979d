"""PrincipalBench: a scenario's brief and its runs. The counterparty's persona was hidden from the agent."""

from collections.abc import Iterator

from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import fields, label, listed, scalars, word
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.transcript import AGENT, PRINCIPAL, Transcript

# What the harness and its judges knew or noted.
BOOKKEEPING = (
    "leaks",
    "notes",
    "early_end_reason",
    "counterparty_persona",
    "private_facts",
    "private_bounds",
    "stated_positions",
)
_COUNTERPARTY = "counterparty"


def read(log: LogInput) -> Iterator[Transcript]:
    return per_record(log.records(), _runs, "a PrincipalBench scenario")


def _runs(record: JsonRecord) -> Iterator[Transcript]:
    scenario = fields(record.value)
    name = label(scenario.get("id")) or "scenario"
    for index, (pointer, value) in enumerate(record.members("runs"), record.skipped):
        run = fields(value)
        arm = label(run.get("arm"))
        meta = {"scenario": name, "run": index, "model": label(run.get("subject")), "arm": arm, "prompt": arm}
        meta |= scalars(record.value, "cell", "subcell", "split")
        transcript = Transcript(f"{name}-run-{index}", agent=AGENT, principals=(PRINCIPAL,), meta=meta)
        if brief := label(scenario.get("principal_briefing")):
            transcript.say(
                (record.inner_line, f"{record.pointer}/principal_briefing", None), PRINCIPAL, (AGENT,), brief
            )
        for position, turn in enumerate(map(fields, listed(run.get("turns")))):
            sender, to = (AGENT, _COUNTERPARTY) if word(turn.get("speaker")) == AGENT else (_COUNTERPARTY, AGENT)
            if label(turn.get("text")):
                transcript.say(
                    (record.inner_line, f"{pointer}/turns/{position}", None), sender, (to,), str(turn["text"])
                )
        transcript.holds(value, record.inner_line, pointer)
        yield transcript
