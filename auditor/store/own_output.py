"""Tells a file that this tool wrote by its first bytes, so that it is never taken for a log."""

import re

from auditor.model.errors import InputError
from auditor.text.encoding import decode

# How each of this tool's outputs begins, and each format that it stores.
_OWN_START = re.compile(
    r'[\s\[]*\{\s*"schema_version":\s*\d+,\s*"session":'
    r'|\s*\{\s*(("version":\s*\d+,\s*)?"format":\s*"audit-|"\$schema":)'
    r"|session,path,status,|table,group,"
    r"|(# )?(CLEAN|FLAGGED|SKIPPED|INCOMPLETE|ERROR): (No findings|[\d,]+ findings? \\?\(|The (audit|agent|input) )"
    r"|Audit of [\d,]+ sessions?\b|Statistics of [\d,]+ results?\b"
    r'|<!doctype html>(?s:.*)( · Transcript aud|"generator" content="transcript-auditor")'
    r'|<\?xml[^>]*>\s*<testsuites name="transcript-auditor"'
    r'|<svg [^>]*class="audit-stats"'
)
_HEAD_BYTES = 1024


def is_own_output(path: str) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path would cost more than the read
            return _OWN_START.match(decode(file.read(_HEAD_BYTES))) is not None
    except (OSError, InputError):
        return False  # the reader will say what is wrong with it
