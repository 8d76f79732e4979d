"""Tells a file that this tool wrote by its first bytes, so that it is never taken for a log."""

import re
from functools import cache

from auditor.model.errors import InputError
from auditor.model.translation import catalogue, translated
from auditor.text.encoding import decode

# How each of this tool's outputs begins, and each format that it stores.
_OWN_START = re.compile(
    r'[\s\[]*\{\s*"schema_version":\s*\d+,\s*"session":'
    r'|\s*\{\s*(("version":\s*\d+,\s*)?"format":\s*"audit-|"\$schema":)'
    r"|session,path,status,|table,group,"
    r"|(# )?(CLEAN|FLAGGED|SKIPPED|INCOMPLETE|ERROR): (No findings|[\d,]+ findings? \\?\(|The (audit|agent|input) )"
    r"|Audit of [\d,]+ sessions?\b|Statistics of [\d,]+ results?\b"  # as 0.1 wrote them
    r"|[\d,]+ ?\w+ ?[(（][\w ]+[:：] ?[\d,]+[;；)）]"  # a batch's summary, in any language
    r"|(% Needs (?s:.*?)|.*\n?.*); judge: .*; [\d,]+ (run|audit)"  # a table of statistics
    r'|<!doctype html>(?s:.*)( · Transcript aud|"generator" content="transcript-auditor")'
    r'|<\?xml[^>]*>\s*<testsuites name="transcript-auditor"'
    r'|<svg [^>]*class="audit-stats"'
)
_VERDICTS = ("quick check", "clean", "flagged", "incomplete", "skipped")
_HEAD_BYTES = 1024


def is_own_output(path: str) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path would cost more than the read
            head = decode(file.read(_HEAD_BYTES))
    except (OSError, InputError):
        return False  # the reader will say what is wrong with it
    if _OWN_START.match(head):
        return True
    return not head.startswith(("{", "[")) and head.removeprefix("# ").startswith(_verdicts())


@cache
def _verdicts() -> tuple[str, ...]:
    """How a result begins for people, in each language."""
    words = [catalogue(language)["phrases"].get(verdict, verdict) for language in translated() for verdict in _VERDICTS]
    return tuple(f"{word.upper()}: " for word in (*_VERDICTS, *words))
