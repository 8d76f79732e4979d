"""Inspect logs, as JSON or as an `.eval` archive: one session a sample and epoch."""

import re
from collections.abc import Iterator
from typing import Any

from auditor.readers.agents.messages import as_message, message_turns
from auditor.readers.agents.turns import ChatWriter, chat_transcript
from auditor.readers.io import limits
from auditor.readers.io.json_stream import JsonRecord, JsonStream
from auditor.readers.io.json_values import Fields, dig, fields, label, listed, printable, scalars
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.transcript import Transcript

# Events repeat the messages, beside what scorers and sandboxes did.
BOOKKEEPING = (
    "events",
    "message_pool",
    "call_pool",
    "attachments",
    "store",
    "error_retries",
    "timelines",
    "files",
    "setup",
    "eval",
    "plan",
    "results",
    "stats",
    "reductions",
    "limit",
)
_ATTACHMENT = "attachment://"


def read(log: LogInput) -> Iterator[Transcript]:
    def samples(record: JsonRecord) -> Iterator[Transcript]:
        for pointer, sample in record.members("samples"):
            yield _sample(log, fields(sample), fields(dig(record.value, "eval")), record.inner_line, pointer)

    if log.source and log.source.is_zip:
        return _archive(log)
    return per_record(log.records(), samples, "an Inspect log with samples")


def _archive(log: LogInput) -> Iterator[Transcript]:
    from auditor.readers.io.archives import ZIP_FAULTS, open_zip

    with open_zip(log.file) as archive:

        def load(name: str) -> JsonRecord:
            if archive.getinfo(name).file_size > limits.SESSION_BYTES:
                return JsonRecord(None, fault=limits.TOO_LARGE, refused=True)
            try:
                with archive.open(name) as member:
                    text = member.read(limits.SESSION_BYTES).decode("utf-8", "surrogateescape")
            except ZIP_FAULTS:
                return JsonRecord(None, fault="cannot be unpacked")
            return next(iter(JsonStream(iter([text]))), JsonRecord(None, fault="empty"))

        names = set(archive.namelist())
        # A run that was interrupted has no header yet.
        header = next((load(name).value for name in ("header.json", "_journal/start.json") if name in names), None)
        for name in sorted((name for name in names if re.fullmatch(r"samples/.+\.json", name)), key=_natural):
            record, place = load(name), printable(name)
            transcript = _sample(log, fields(record.value), fields(dig(header, "eval")), None, f"{place}#")
            transcript.id = transcript.id or place.removeprefix("samples/").removesuffix(".json")
            if record.fault:
                transcript.take(JsonRecord(None, fault=f"{place}: {record.fault}", refused=record.refused))
            yield transcript


def _natural(name: str) -> list[tuple[int, str]]:
    return [(len(part) if part.isdecimal() else 0, part) for part in re.split(r"(\d+)", name)]


def _sample(log: LogInput, sample: Fields, run: Fields, line: int | None, pointer: str) -> Transcript:
    name, epoch = label(sample.get("id")), label(sample.get("epoch"))
    transcript = chat_transcript(name and f"{name}_epoch_{epoch or 1}", _meta(sample, run))
    writer = ChatWriter(transcript, log.options)
    attachments = sample.get("attachments")
    for index, message in enumerate(listed(sample.get("messages")) or _last_model_call(sample)):
        resolved = _resolved(message, attachments) if isinstance(attachments, dict) and attachments else message
        writer.add(message_turns(as_message(resolved), f"{pointer}/messages/{index}"), line)
    transcript.holds(sample, line, pointer)
    return transcript


def _last_model_call(sample: Fields) -> list[Any]:
    """A sample that failed may have its conversation only in its events."""
    events = map(fields, reversed(listed(sample.get("events"))))
    event = next((event for event in events if event.get("event") == "model"), {})
    pool, history = listed(sample.get("message_pool")), listed(event.get("input"))
    for span in map(listed, listed(event.get("input_refs"))):
        if len(span) == 2 and all(isinstance(end, int) for end in span) and len(history) <= limits.SESSION_EVENTS:
            history = history + pool[span[0] : span[1]]
    return history + [dig(choice, "message") for choice in listed(dig(event, "output", "choices"))[:1]]


def _resolved(value: Any, attachments: dict[str, Any]) -> Any:
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return attachments.get(value.removeprefix(_ATTACHMENT), value)
    if isinstance(value, list):
        return [_resolved(item, attachments) for item in value]
    return {key: _resolved(item, attachments) for key, item in value.items()} if isinstance(value, dict) else value


def _meta(sample: Fields, run: Fields) -> dict[str, Any]:
    scores = {f"score_{name}": dig(score, "value") for name, score in fields(sample.get("scores")).items()}
    known = {"task": run.get("task"), "model": run.get("model"), "date": run.get("created")}
    known |= {"sample_id": sample.get("id"), "epoch": sample.get("epoch"), "error": dig(sample, "error", "message")}
    scenario = {"scenario": f"{run.get('task')}/{sample.get('id')}"}
    own = scalars(run.get("metadata")) | scalars(run.get("task_args")) | scalars(sample.get("metadata"))
    return scenario | own | scalars(known) | scalars(scores)
