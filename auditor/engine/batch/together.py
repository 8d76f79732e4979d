"""`--together`: the files of a folder as one session, told apart by their names."""

import re
from typing import NamedTuple

from auditor.engine.batch import file_names
from auditor.readers.io.vocabulary import words

_DOCUMENTS = (".docx", ".pdf", *file_names.UNREADABLE_ENDINGS)


class Matter(NamedTuple):
    logs: list[str]
    report: str | None
    brief: str | None
    others: list[str]  # such as an invoice or a photo
    fault: str | None


def matter_in(names: set[str]) -> Matter:
    briefs = sorted(name for name in names if file_names.part_of(name) == "brief")
    reports = sorted(name for name in names if file_names.part_of(name) == "report")
    reports = reports or sorted(name for name in names.difference(briefs) if is_named_as_summary(name))
    reports = reports or sorted(name for name in names if is_named_as_summary(name, file_names.UNREADABLE_ENDINGS))
    rest = sorted(names.difference(briefs, reports))
    logs = [
        name for name in rest if file_names.is_log_name(name) or name.lower().endswith(file_names.SAVED_CHAT_ENDINGS)
    ]
    others = [name for name in rest if name not in logs]
    documents = [name for name in others if name.lower().endswith(_DOCUMENTS)]
    fault = None
    if len(reports) > 1 or len(briefs) > 1:
        fault = f"a session has one report and one brief, and here are {', '.join([*reports, *briefs])}"
    elif reports and not logs:
        fault = f"{reports[0]} has no log or chat beside it"
    elif logs and documents and not reports:
        fault = f"{documents[0]} may be the agent's report; if so, put 'report' in its name, and if not, move it"
    return Matter(logs, next(iter(reports), None), next(iter(briefs), None), others, fault)


def is_named_as_summary(name: str, endings: tuple[str, ...] = file_names.REPORT_ENDINGS) -> bool:
    """Such as "Order summary.docx"."""
    stem = file_names.stem_of(name).casefold()
    named = re.findall(r"[^\W\d_]+", stem)
    is_called_so = any(word in named or (not word.isascii() and word in stem) for word in words()["summary"])
    return is_called_so and name.lower().endswith(endings)
