"""What a file's name says about it: a log, a log's report or brief, or something else."""

import re
from collections.abc import Container
from typing import Literal

from auditor.readers import LOG_SUFFIXES
from auditor.store.batch_store import STORE_NAME, UNFINISHED_NAME
from auditor.store.exchange import EXCHANGE_FILE

_ENDINGS = {"report": (".md", ".txt"), "brief": (".yaml", ".yml", ".md", ".txt")}
_COMPANION = re.compile(r"(.*\.)?(report\.(md|txt)|brief\.(ya?ml|md|txt))", re.DOTALL)
_HOUSEKEEPING = re.compile(
    r"(readme|licen[sc]e|copying|notice|changelog|contributing)(\.\w\w)?(\.md|\.txt|\.rst)?"
    r"|(.*\.)?labels\.json|.*\.(ya?ml|toml|sarif)|\.git.*|\.hg|\.svn|\.ds_store|thumbs\.db|__pycache__"
    rf"|{re.escape(STORE_NAME)}.*|{re.escape(UNFINISHED_NAME)}|{EXCHANGE_FILE}",
    re.IGNORECASE,
)


def is_log_name(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(LOG_SUFFIXES)


def is_companion_name(name: str) -> bool:
    return _COMPANION.fullmatch(name) is not None


def is_housekeeping(name: str) -> bool:
    """READMEs, licences, labels, settings, mappings, policies and exchange files: never a log, nor worth a notice."""
    return _HOUSEKEEPING.fullmatch(name) is not None and not is_companion_name(name)


def stem_of(name: str) -> str:
    name = name.removesuffix(".gz")
    return name.rpartition(".")[0] or name


def companion_of(log: str, part: Literal["report", "brief"], names: Container[str]) -> str | None:
    """The report or brief among `names` that belongs to a log; the most specific name wins."""
    stem = stem_of(log)
    choices = [f"{stem}.{part}{ending}" for ending in _ENDINGS[part]]
    if stem == "run":
        choices += [part + ending for ending in _ENDINGS[part]]
    if part == "report" and log != f"{stem}.md":
        choices.append(f"{stem}.md")
    return next((name for name in choices if name in names), None)
