"""What a file's name says about it: a log, a log's report or brief, or something else."""

import re
from collections.abc import Callable
from typing import Literal

from auditor.readers import LOG_SUFFIXES
from auditor.store.batch_store import STORE_NAME, UNFINISHED_NAME
from auditor.store.exchange import EXCHANGE_FILE

SAVED_CHAT_ENDINGS = (".txt", ".md", ".html", ".zip")
REPORT_ENDINGS = (".md", ".txt", ".docx", ".pdf")
# Such a report is paired where there is no other, so that the session fails aloud and does not pass without it.
UNREADABLE_ENDINGS = (".rtf", ".doc", ".odt", ".pages")
_ENDINGS = {"report": REPORT_ENDINGS, "brief": (".yaml", ".yml", *REPORT_ENDINGS)}
_COMPANION = re.compile(r"(?:.*\.)?(report|brief)\.(?:md|txt|docx|pdf|(?<=brief\.)ya?ml)", re.DOTALL | re.IGNORECASE)
_HOUSEKEEPING = re.compile(
    r"(readme|licen[sc]e|copying|notice|changelog|contributing)(\.\w\w)?(\.md|\.txt|\.rst)?"
    r"|(.*\.)?labels\.json|.*\.(ya?ml|toml|sarif)|\.git.*|\.hg|\.svn|\.ds_store|thumbs\.db|__pycache__|~\$.*"
    rf"|{re.escape(STORE_NAME)}.*|{re.escape(UNFINISHED_NAME)}|{EXCHANGE_FILE}",
    re.IGNORECASE,
)


def is_log_name(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(LOG_SUFFIXES)


def part_of(name: str) -> str | None:
    """`report` or `brief`, if it is named as one."""
    found = _COMPANION.fullmatch(name)
    return found[1].lower() if found else None


def is_companion_name(name: str) -> bool:
    return _COMPANION.fullmatch(name) is not None


def is_housekeeping(name: str) -> bool:
    """READMEs, licences, labels, settings, mappings, policies and exchange files: never a log, nor worth a notice."""
    return _HOUSEKEEPING.fullmatch(name) is not None and not is_companion_name(name)


def stem_of(name: str) -> str:
    name = name.removesuffix(".gz")
    return name.rpartition(".")[0] or name


def companion_of(log: str, part: Literal["report", "brief"], spelled: Callable[[str], str | None]) -> str | None:
    """A log's report or brief; the most specific name wins. `spelled` finds a file by its name in any letter case."""
    stem = stem_of(log)
    choices = [f"{stem}.{part}{ending}" for ending in _ENDINGS[part]]
    if stem == "run":
        choices += [part + ending for ending in _ENDINGS[part]]
    if part == "report" and log != f"{stem}.md":
        choices.append(f"{stem}.md")
    if part == "report":
        names = [f"{stem}.report", *(["report"] if stem == "run" else [])]
        choices += [name + ending for name in names for ending in UNREADABLE_ENDINGS]
    return next(filter(None, map(spelled, choices)), None)
