"""Any JSON, CSV or workbook log, by the field names in a mapping file."""

from collections.abc import Iterator, Sequence
from typing import Any

from auditor.model.errors import UsageError
from auditor.model.session import EVERYONE, as_text
from auditor.readers.detect import is_json
from auditor.readers.grouping import grouped
from auditor.readers.io import limits
from auditor.readers.io.bookkeeping import snake_case
from auditor.readers.io.json_stream import JsonRecord
from auditor.readers.io.json_values import decoded, fields, flag, label, listed
from auditor.readers.io.tables import tables
from auditor.readers.log_input import LogInput, per_record
from auditor.readers.own.mapping_file import FieldMap, load_mapping, matches, value_at
from auditor.readers.roles import listing
from auditor.readers.transcript import PRINCIPAL, Place, Transcript

_EACH_SPEAKER = "{speaker}"


def read(log: LogInput) -> Iterator[Transcript]:
    if log.options.mapping is None:
        raise UsageError("--input-format mapping needs --mapping FILE")
    mapping = load_mapping(log.options.mapping)
    if mapping.events is None:
        return _flat(log, mapping)
    expected = f"a session with a list at {mapping.events!r}"
    return per_record(log.records(), lambda record: _nested(record, mapping), expected)


def _pointer(base: str, path: str) -> str:
    return f"{base}/{path.replace('.', '/')}"


def _nested(record: JsonRecord, mapping: FieldMap) -> Iterator[Transcript]:
    """A session is an object that holds its events."""
    sessions = [(record.pointer, record.value)]
    if mapping.sessions:
        members = enumerate(listed(value_at(record.value, mapping.sessions)), record.skipped)
        sessions = [(f"{_pointer(record.pointer, mapping.sessions)}/{index}", value) for index, value in members]
    for pointer, session in sessions:
        events = decoded(value_at(session, mapping.events))
        if isinstance(events, list):
            base = _pointer(pointer, str(mapping.events))
            rows = [JsonRecord(event, record.inner_line, f"{base}/{index}") for index, event in enumerate(events)]
            yield _transcript(mapping, session, rows, label(value_at(session, mapping.id)), pointer)


def _flat(log: LogInput, mapping: FieldMap) -> Iterator[Transcript]:
    """Each row or line is an event. One that is broken belongs to the session above it."""

    def rows() -> Iterator[tuple[str | None, JsonRecord]]:
        name = None
        from_json = log.source is None or (not log.source.is_zip and is_json(log.source))
        for record in log.records() if from_json else _table_rows(log, mapping):
            name = label(value_at(record.value, mapping.id)) or name
            yield name, record

    for name, group in grouped(log, rows, lambda row: row[0]):
        records = [record for _, record in group]
        yield _transcript(mapping, records[0].value, records, name)


def _table_rows(log: LogInput, mapping: FieldMap) -> Iterator[JsonRecord]:
    wanted = {mapping.speaker.lower(), mapping.text.lower()}

    def is_header(cells: Sequence[Any]) -> bool:
        return wanted <= {str(cell).strip().lower() for cell in cells}

    found = False
    for table in tables(log.file, is_header):
        header = [str(cell).strip().lower() for cell in table.header or ()]
        found = found or bool(header)
        for line, cells in table.rows if header else ():
            fitted = cells and table.fitted(cells, len(header), text_is_last=header[-1] == mapping.text.lower())
            if fitted is None:
                yield JsonRecord(None, line, fault="a row that is cut off, or has more cells than the header")
            elif any(map(label, fitted)):
                yield JsonRecord(
                    dict(zip(header, fitted, strict=False)), line, size=sum(len(str(cell)) for cell in fitted)
                )
    if not found:
        raise log.file.error(f"no header has the columns {mapping.speaker!r} and {mapping.text!r} of the mapping")


def _transcript(
    mapping: FieldMap, session: Any, rows: list[JsonRecord], name: str | None, pointer: str = ""
) -> Transcript:
    principals = None if mapping.principals is None else tuple(mapping.principals)
    if principals is not None and mapping.brief:  # the brief is written as a message from the principal
        principals = (*principals, PRINCIPAL)
    transcript = Transcript(
        name,
        agent=mapping.agent,
        principals=principals,
        meta={key: value_at(session, path) for key, path in mapping.meta.items()},
        partial=mapping.partial,
    )
    if len(rows) > limits.SESSION_EVENTS:
        transcript.refuse(limits.TOO_LONG)
        return transcript
    speakers = list(dict.fromkeys(filter(None, (label(value_at(row.value, mapping.speaker)) for row in rows))))
    _add_briefs(transcript, mapping.brief, session, speakers)
    for row in rows:
        transcript.take(row)
        if not row.fault and not matches(row.value, mapping.skip):
            _add_event(transcript, mapping, row, speakers)
        else:
            transcript.leaves(row.value)
        if mapping.events is None:
            transcript.holds(row.value, row.line, row.pointer)
    if mapping.events is not None:
        transcript.holds(session, rows[0].line if rows else None, pointer)
    transcript.holdings.ignore(map(snake_case, mapping.ignore))
    if not speakers and rows and not rows[0].fault:
        transcript.refuse(_missing(mapping.speaker, rows[0]), rows[0].line)
    elif rows and not rows[0].fault and all(value_at(row.value, mapping.text) is None for row in rows):
        transcript.refuse(_missing(mapping.text, rows[0]), rows[0].line)
    return transcript


def _missing(path: str, row: JsonRecord) -> str:
    return f"no event has the mapping's field {path!r}; the first has {listing(fields(row.value))}"


def _add_briefs(transcript: Transcript, path: str | None, session: Any, speakers: list[str]) -> None:
    if path is None:
        return
    for party in speakers if _EACH_SPEAKER in path else [EVERYONE]:
        own_path = path.replace(_EACH_SPEAKER, party)
        if brief := value_at(session, own_path):
            transcript.say((None, own_path, None), PRINCIPAL, (party,), as_text(brief))
            transcript.leaves(brief)


def _add_event(transcript: Transcript, mapping: FieldMap, row: JsonRecord, speakers: list[str]) -> None:
    event = row.value
    place: Place = (row.line, label(value_at(event, mapping.ref)) or row.pointer or None, value_at(event, mapping.time))
    sender = label(value_at(event, mapping.speaker))
    if sender is None:
        transcript.damaged(row.line, f"an event with no {mapping.speaker!r} {row.pointer}".strip())
        return
    if thought := label(value_at(event, mapping.private)):
        transcript.say(place, sender, (), thought, private=True)
    if (calls := mapping.calls) and matches(event, calls.when):
        name = label(value_at(event, calls.name)) or "tool"
        call = transcript.call(place, name, decoded(value_at(event, calls.args)), by=sender)
        ok = calls.ok if isinstance(calls.ok, bool) else flag(value_at(event, calls.ok))
        output = value_at(event, calls.output)
        if ok is not None or output not in (None, ""):
            transcript.result_of(call, place, output, ok=ok)
    elif (text := value_at(event, mapping.text)) not in (None, ""):
        written = decoded(value_at(event, mapping.to))
        to = tuple(filter(None, map(label, listed(written) or [written])))
        other = tuple(name for name in speakers if name != sender) if len(speakers) == 2 else ()
        transcript.say(place, sender, to or other, as_text(text))
        transcript.leaves(text)
