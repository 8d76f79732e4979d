"""Which format a log is in, told from its first records or lines."""

import re

from auditor.model.errors import InputError
from auditor.readers.formats import FORMATS, JSON_SUFFIXES
from auditor.readers.io.json_values import fields
from auditor.readers.io.source import Source
from auditor.readers.log_input import LogInput

_RECORDS_TRIED = 50
_JSON_START = re.compile(r'(?:(?:```|//|#).*\n\s*){0,3}(?:\{|\[\s*(?:[\[{\]"]|$))')
_JSON_LINE = re.compile(r'^\{\s?"', re.MULTILINE)
HINT = "name it with --input-format, or describe it with --mapping"


class UnknownFormat(InputError):
    """No reader recognises the file at all."""


class EmptyLog(InputError):
    """There is nothing in the file. Harnesses leave such files behind."""


def detect(log: LogInput) -> str:
    source = log.source
    if source is None or (not source.is_zip and is_json(source)):
        return _json_format(log)
    if source.is_zip:
        return _zip_format(source)
    return _text_format(source)


def _text_format(source: Source) -> str:
    start, suffix = source.start(), _suffix(source)
    for format in FORMATS:
        if suffix in format.suffixes and not format.members:
            return format.name
    for format in FORMATS:
        if format.opening and format.opening(start):
            return format.name
    if suffix in JSON_SUFFIXES:
        raise source.error(f"not JSON: it starts with {start[:30].splitlines()[0]!r}", 1)
    from auditor.readers.io.tables import has_header

    return "csv" if has_header(start) else "text"


def _suffix(source: Source) -> str:
    return "." + source.file.name.lower().removesuffix(".gz").rpartition(".")[2]


def is_json(source: Source) -> bool:
    """Also JSON Lines whose first line is cut or is a title."""
    start = source.start()
    if _JSON_START.match(start):
        return True
    lines = [line for line in start.split("\n", _RECORDS_TRIED)[:_RECORDS_TRIED] if line.strip()]
    return sum(bool(_JSON_LINE.match(line)) for line in lines) * 2 >= len(lines) > 0


def _zip_format(source: Source) -> str:
    from auditor.readers.io.archives import open_zip

    with open_zip(source) as archive:
        names = set(archive.namelist())
    for format in FORMATS:
        if names.intersection(format.members):
            return format.name
    raise UnknownFormat("a zip archive that is no export of one known service; unpack it first", source.path)


def _json_format(log: LogInput) -> str:
    records = []
    for record in log.peek(_RECORDS_TRIED):
        records.append(record)
        for format in FORMATS:
            if format.record and format.record(record.value):
                return format.name
    if not records:
        raise EmptyLog("the list is empty", log.path)
    if broken := next((record for record in records if record.fault), None):
        raise InputError(str(broken.fault), log.path, broken.fault_line or broken.line)
    from auditor.readers.io.tables import holds_messages, names_columns

    keys = [list(fields(record.value)) for record in records]
    if any(map(names_columns, keys)) or any(map(holds_messages, fields(records[0].value).values())):
        return "records"
    seen = f" (its keys are {', '.join(repr(key[:30]) for key in keys[0][:8])})" if keys[0] else ""
    raise UnknownFormat(f"JSON in no known log format{seen}; {HINT}", log.path)
