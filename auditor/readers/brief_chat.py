"""A brief that is a conversation. Taken as a text, it would make the agent's own words its principal's."""

from dataclasses import dataclass
from pathlib import Path

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.model.session import Document
from auditor.readers.detect import detect
from auditor.readers.io.source import Source
from auditor.readers.io.unpacking import text_source, unpacked
from auditor.readers.log_input import LogInput

_UNNAMED = "the brief"
_TABLES = ("csv", "records", "xlsx")


@dataclass(frozen=True)
class PackedBrief(Document):
    """An archive, which has no text of its own and can only be an exported conversation."""


def conversation_in(brief: Document, options: ReadOptions) -> LogInput | None:
    own = ReadOptions(agent=options.agent, principal=options.principal)  # a format or a mapping is the log's
    if isinstance(brief, PackedBrief):
        return LogInput(unpacked(Source(Path(str(brief.path)))), own)
    if (brief.path or "").lower().endswith((".yaml", ".yml")) or not brief.text.strip():
        return None
    log = LogInput(text_source(brief.path or _UNNAMED, brief.text), own)
    log.file.warnings += brief.warnings
    log.file.damage += [(None, fault) for fault in brief.damage]
    try:
        format = detect(log)
    except InputError:
        return None
    if format == "text":
        from auditor.readers.people.pasted_chat import is_conversation

        return log if is_conversation(log) else None
    if format in _TABLES:
        from auditor.readers.io.tables import has_header

        return log if format != "csv" or (has_header(brief.text) and log.file.file.suffix != ".md") else None
    return log
