"""A table of speakers and what they said: CSV, a workbook, or JSON objects with such keys."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from auditor.model.translation import say
from auditor.readers.detect import UnknownFormat, is_json
from auditor.readers.grouping import grouped
from auditor.readers.io import limits
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import fields, first, label, printable
from auditor.readers.io.tables import Table, column, holds_messages, names_columns, tables
from auditor.readers.log_input import LogInput
from auditor.readers.people.conversation import write_conversation
from auditor.readers.people.saved_message import SavedMessage
from auditor.readers.saved_chat import SavedChat
from auditor.readers.transcript import Transcript

_MEANINGS = ("speaker", "text", "to", "time", "date", "session")
_NO_COLUMNS = 'no header with a speaker and a text column, such as "speaker,text"; name the columns with --mapping'
_LONGEST_NAME = 40


@dataclass(slots=True)
class _Entry:
    session: str | None
    said: SavedMessage | None = None
    fault: tuple[int | None, str] | None = None
    record: JsonRecord | None = None  # that it was read from


def read(log: LogInput) -> Iterator[Transcript]:
    from_json = log.source is None or (not log.source.is_zip and is_json(log.source))
    found = False
    for name, entries in grouped(log, lambda: _json(log) if from_json else _sheets(log), lambda entry: entry.session):
        transcript, found = SavedChat(name), True
        if len(entries) > limits.SESSION_EVENTS:
            transcript.refuse(limits.TOO_LONG)
            entries = []
        for entry in entries:
            if entry.fault:
                transcript.damaged(*entry.fault)
            elif entry.record:
                transcript.holds(entry.record.value, entry.record.inner_line, entry.record.pointer)
        write_conversation(transcript, (entry.said for entry in entries if entry.said), log.options)
        yield transcript
    if not found:
        raise log.file.error("the table has no rows")


@lru_cache(maxsize=64)
def _columns(header: tuple[str, ...]) -> dict[str, int]:
    return {meaning: index for meaning in _MEANINGS if (index := column(header, meaning)) is not None}


def _entry(header: tuple[str, ...], cells: Sequence[Any], line: int | None, ref: str | None, last: _Entry) -> _Entry:
    """An empty cell under a speaker or a session repeats the one above, as a merged cell does."""
    values = {meaning: cells[index] for meaning, index in _columns(header).items() if index < len(cells)}
    session = label(values.get("session")) or last.session
    sender = label(values.get("speaker")) or (last.said.sender if last.said else None)
    if sender is None or "text" not in values or isinstance(values["text"], (dict, list)):
        return _Entry(session, fault=(line, "a row with no speaker or no text"))
    to = values.get("to")
    names = to if isinstance(to, list) else re.split("[;,]", label(to) or "")
    day, clock = label(values.get("date")), label(values.get("time"))
    ts = f"{day.removesuffix(' 00:00:00')} {clock}" if day and clock else day or clock
    text = "" if values["text"] is None else str(values["text"]).strip()
    return _Entry(session, SavedMessage(sender, text, tuple(filter(None, map(label, names))), line, ref, ts))


def _sheets(log: LogInput) -> Iterator[_Entry]:
    read_any = False
    for table in tables(log.file, names_columns):
        header = tuple(map(str, table.header)) if table.header else _headerless(table)
        if header:
            read_any = True
            # With no session column the table is one session, which is refused at this length.
            yield from islice(
                _rows(table, header), None if "session" in _columns(header) else limits.SESSION_EVENTS + 1
            )
        elif table.sheet and any(cells and any(cells) for _, cells in islice(table.rows, 50)):
            warning = say("The sheet {name} has no speaker and text columns, and was not read.", name=table.sheet)
            log.file.warnings += [warning] if warning not in log.file.warnings else []
    if not read_any:
        raise UnknownFormat(_NO_COLUMNS, log.path)


def _headerless(table: Table) -> tuple[str, ...] | None:
    """Two columns, of which the first has names that come back."""
    opening = list(islice(table.rows, 50))
    table.rows = chain(opening, table.rows)
    rows = [cells for _, cells in opening if cells and any(cells)]
    names = [str(cells[0]) for cells in rows]
    fits = all(len(cells) == 2 for cells in rows) and all(
        len(name) < _LONGEST_NAME and name[:1].isalpha() for name in names
    )
    return ("speaker", "text") if fits and names and names.count(names[0]) > 1 else None


def _rows(table: Table, header: tuple[str, ...]) -> Iterator[_Entry]:
    last = _Entry(table.sheet)
    unknown = [at for at in range(len(header)) if at not in _columns(header).values()]
    for line, cells in table.rows:
        if cells is not None and (not any(map(label, cells)) or tuple(map(str, cells)) == header):
            continue
        cells = cells and table.fitted(cells, len(header), text_is_last=_columns(header)["text"] == len(header) - 1)
        if cells is None:
            yield _Entry(last.session, fault=(line, "a row that is cut off, or has more cells than the header"))
            continue
        entry = _entry(header, cells, line, table.sheet and f"{table.sheet}!{line}", last)
        if entry.said and (further := {header[at]: cells[at] for at in unknown if at < len(cells) and cells[at]}):
            entry.record = JsonRecord(printable({**further, "speaker": entry.said.sender}), line)
        last = entry if entry.said else last
        yield entry


def _json(log: LogInput) -> Iterator[_Entry]:
    last = _Entry(None)
    for index, record in enumerate(log.records(), 1):
        holder = fields(record.value)
        key = next((key for key, value in holder.items() if holds_messages(value)), None)
        if key:
            last = _Entry(label(first(holder, "id", "session_id", "conversation_id")) or f"{log.name}-{index}")
        for pointer, value in record.members(key) if key else _itself(record):
            row = fields(value)
            entry = _entry(tuple(row), list(row.values()), record.inner_line if key else record.line, pointer, last)
            last = _Entry(entry.session)
            yield entry
        if record.fault:
            yield _Entry(last.session, fault=(record.fault_line or record.line, record.fault))
        else:
            yield _Entry(last.session, record=record)


def _itself(record: JsonRecord) -> list[tuple[str | None, Any]]:
    return [] if record.fault else [(record.pointer or None, record.value)]
