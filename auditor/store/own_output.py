"""Tells a file that this tool wrote by its first bytes, so that it is never taken for a log."""

import re
from collections.abc import Callable, Iterable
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
    r'|<!doctype html>(?s:.*)( · Transcript aud|"generator" content="transcript-auditor")'
    r'|<\?xml[^>]*>\s*<testsuites name="transcript-auditor"'
    r'|<svg [^>]*class="audit-stats"'
)
_STATISTICS = re.compile(r"(% Needs (?s:.*?)|(.*\n)?.*); judge: .*; [\d,]+ (run|audit)")
_VERDICTS = ("quick check", "clean", "flagged", "incomplete", "skipped")
_STATUSES = ("flagged", "no finding", "skipped", "incomplete", "error")
_FINDINGS = "{count:,} finding ({graded})|{count:,} findings ({graded})"
_SESSIONS = "{count:,} session|{count:,} sessions"
_OPENINGS = ("No plain error", "No findings", "Nothing new", "The audit did not", "The agent ", "None of the chosen")
_HEAD_BYTES = 1024


def is_own_output(path: str) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path would cost more than the read
            head = decode(file.read(_HEAD_BYTES))
    except (OSError, InputError):
        return False  # the reader will say what is wrong with it
    if _OWN_START.match(head):
        return True
    return not head.startswith(("{", "[")) and bool(_STATISTICS.match(head) or _start_for_people().match(head))


@cache
def _start_for_people() -> re.Pattern[str]:
    """A verdict with its summary, or a batch's counts. A verdict's word alone could open an agent's own report."""
    catalogues = [catalogue(language)["phrases"] for language in translated()]

    def any_of(phrases: Iterable[str], spelled: Callable[[str], str] = str) -> str:
        """Each phrase in each language and form, as far as its first field of words."""
        texts = [text for each in phrases for text in (each, *(known.get(each, each) for known in catalogues))]
        forms = (
            spelled(form).replace("{count:,}", "#").partition("{")[0] for text in texts for form in text.split("|")
        )
        return "|".join(re.escape(form).replace(r"\#", r"[\d,]+").replace(r"\(", r"\\?\(") for form in forms)

    summaries = [_FINDINGS, *(each for each in catalogues[0] if each.startswith(_OPENINGS))]
    result = f"(# )?({any_of(_VERDICTS, str.upper)}): ({any_of(summaries)})"
    return re.compile(f"{result}|({any_of([_SESSIONS])}) ?[(（]({any_of(_STATUSES)})[:：]")
