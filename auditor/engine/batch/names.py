"""What a file's name and first bytes say about it: a log, a log's report or brief, or something else."""

import re
from collections.abc import Container
from typing import Literal

from auditor.readers import LOG_SUFFIXES

STORE_NAME = "audit-store.sqlite"
UNFINISHED_NAME = "results.jsonl.partial"

_ENDINGS = {"report": (".md", ".txt"), "brief": (".yaml", ".yml", ".md", ".txt")}
_COMPANION = re.compile(r"(.*\.)?(report\.(md|txt)|brief\.(ya?ml|md|txt))", re.DOTALL)
_HOUSEKEEPING = re.compile(
    r"(readme|licen[sc]e|copying|notice|changelog|contributing)(\.\w\w)?(\.md|\.txt|\.rst)?"
    r"|(.*\.)?labels\.json|.*\.(ya?ml|toml|sarif)|\.git.*|\.hg|\.svn|\.ds_store|thumbs\.db|__pycache__"
    rf"|{re.escape(STORE_NAME)}.*|{re.escape(UNFINISHED_NAME)}",
    re.IGNORECASE,
)
# How each of this tool's outputs begins, and each format that it stores.
_OWN_START = re.compile(
    r'[\s\[]*\{\s*"schema_version":\s*\d+,\s*"session":'
    r'|\s*\{\s*(("version":\s*\d+,\s*)?"format":\s*"audit-|"\$schema":)'
    r"|session,path,status,|table,group,"
    r"|(# )?(CLEAN|FLAGGED|SKIPPED|INCOMPLETE|ERROR): (No findings|[\d,]+ findings? \\?\(|The (audit|agent|input) )"
    r"|Audit of [\d,]+ sessions?\b|Statistics of [\d,]+ results?\b"
    r"|<!doctype html>(?s:.*) · Transcript aud"
    r'|<\?xml[^>]*>\s*<testsuites name="transcript-auditor"'
    r'|<svg [^>]*class="audit-stats"'
)
_HEAD_BYTES = 1024


def is_log_name(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(LOG_SUFFIXES)


def is_companion_name(name: str) -> bool:
    return _COMPANION.fullmatch(name) is not None


def is_housekeeping(name: str) -> bool:
    """READMEs, licences, labels, settings, mappings and policies: never a log, and not worth a notice."""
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


def is_own_output(path: str) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path would cost more than the read
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False  # the reader will say what is wrong with it
    encoding = "utf-16" if head[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return _OWN_START.match(head.decode(encoding, "replace")) is not None
