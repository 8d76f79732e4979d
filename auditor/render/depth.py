"""What a quick check is worth, and the command that gives a full audit in its place."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from auditor.model.result import Result
from auditor.model.translation import say
from auditor.render.safe import one_line

_PASTE = ("--judge", "paste")
# The first four choose another judge, and an address may hold a password. The rest would replace this run's output.
_NOT_REPEATED = ("--judge", "--judge-command", "--model", "--base-url", "--format", "--output", "-o", "--out")
_ONLY_FOR_CLAUDE = "--batch-api"
_REPEATED: ContextVar[Sequence[str]] = ContextVar("repeated", default=())


@contextmanager
def repeating(words: Sequence[str]) -> Iterator[None]:
    """The user's own command, which has flags that a result does not record."""
    token = _REPEATED.set(list(_without_judge_or_output(words)))
    try:
        yield
    finally:
        _REPEATED.reset(token)


def _without_judge_or_output(words: Sequence[str]) -> Iterator[str]:
    rest = iter(words)
    for word in rest:
        if word == "--":
            yield from (word, *rest)
        elif word in _NOT_REPEATED:
            next(rest, None)
        elif word.partition("=")[0] not in (*_NOT_REPEATED, _ONLY_FOR_CLAUDE) and not word.startswith("-o"):
            yield word


def full_audit_command(result: Result | None = None) -> str:
    words = list(_REPEATED.get() or _checking(result))
    end_of_flags = words.index("--") if "--" in words else len(words)
    words[end_of_flags:end_of_flags] = _PASTE
    # The pipe is no part of the words, and without it the command would sit and wait.
    piped = " < FILE" if any(word.rpartition("=")[2] == "-" for word in words) else ""
    return one_line(shlex.join(["audit", *words]) + piped)


def _checking(result: Result | None) -> list[str]:
    if result is None:
        return ["batch", "FOLDER"]
    words = ["check", *(result.paths or [result.path or "LOG"])]
    for flag, path in (("--report", result.report_path), ("--brief", result.brief_path)):
        if path:
            words += [flag, path]
    return words


def quick_caveat() -> str:
    return say("A quick check is code alone, and misses most errors.")


def full_audit_lead() -> str:
    return say("For a full audit, with any chat window and no key:")


def quick_notice(result: Result | None = None) -> str:
    """All of it on one line, for outputs that have no layout."""
    return f"{quick_caveat()} {full_audit_lead()} {full_audit_command(result)}"


def was_only_quick(result: Result) -> bool:
    """Code alone audited it. A judge that failed has its own advice to give."""
    return result.judge.name == "offline" and result.status in ("clean", "flagged", "incomplete")
