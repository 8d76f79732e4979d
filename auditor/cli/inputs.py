"""The inputs of the commands that take one session: its logs, its report and brief, and who is who in them."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from auditor.cli.output import warn
from auditor.model.options import ReadOptions
from auditor.model.translation import say

if TYPE_CHECKING:
    from auditor.model.session import Session
    from auditor.readers import UnclearRoles

LogArgument = Annotated[str, typer.Argument(metavar="LOG", help="The log or pasted chat; - reads standard input.")]
LogsArgument = Annotated[
    list[str],
    typer.Argument(metavar="LOG...", help="The log or chat; several files are one session. - reads standard input."),
]
ReportFlag = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="An input: the agent's report, as text, .docx or PDF; - reads standard input."),
]
BriefFlag = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The principal's instructions, if the log lacks them.")
]
SessionFlag = Annotated[
    str | None, typer.Option(metavar="ID|TITLE", help="Only this session or conversation, of a file of many.")
]


def chosen_sessions(
    logs: str | list[str], read: ReadOptions, report: Path | None, brief: Path | None, wanted: str | None
) -> Iterator["Session"]:
    """Each session as each audited party saw it."""
    from auditor.engine.sessions import sessions_in
    from auditor.readers import read_document

    report_document = read_document(str(report), "report") if report else None
    brief_document = read_document(str(brief), "brief") if brief else None
    paths = [logs] if isinstance(logs, str) else logs
    can_reread = all(Path(path).is_file() for path in paths)
    yield from _asking(lambda read: sessions_in(paths, read, report_document, brief_document, wanted), read, can_reread)


def _asking(
    sessions: Callable[[ReadOptions], Iterator["Session"]], read: ReadOptions, can_reread: bool
) -> Iterator["Session"]:
    """Where the roles are unclear and somebody sits at a terminal, ask them, and read again."""
    from auditor.readers import UnclearRoles

    while True:
        try:
            rest = sessions(read)
            return chain(list(islice(rest, 1)), rest)
        except UnclearRoles as doubt:
            if not (can_reread and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            read = _answered(doubt, read)


def _answered(doubt: "UnclearRoles", read: ReadOptions) -> ReadOptions:
    import shlex

    names = list(doubt.speakers)
    warn(say("These people are in {file}:", file=doubt.path))
    for number, (name, words) in enumerate(doubt.speakers.items(), 1):
        warn(f"  {number}. {name}" + (f": {words}" if words else ""))
    may_be_absent = bool(doubt.known_agents) and not read.agent
    if may_be_absent:
        agent = _ask(say("Which of them is your agent? Type a number, or just Enter for none:"), names)
    else:
        agent = _ask(say("Which of them is your agent? Type a number:"), names)
    if agent is None and not may_be_absent:
        raise doubt
    principal = None
    if not doubt.has_principal and len(names) > 1:
        principal = _ask(say("Which of them is you? Type a number, or just Enter for none:"), names, taken=agent)
    agents, principals = (*read.agent, agent or doubt.known_agents[0]), (*read.principal, *filter(None, [principal]))
    flags = [
        word for flag, names in (("--agent", agents), ("--principal", principals)) for n in names for word in (flag, n)
    ]
    warn(say("Next time, add: {flags}", flags=shlex.join(flags)))
    return replace(read, agent=agents, principal=principals)


def _ask(question: str, names: list[str], taken: str | None = None) -> str | None:
    """By number or by name. None for an empty answer, or the end of input."""
    choices = {key: name for n, name in enumerate(names, 1) for key in (str(n), name.casefold()) if name != taken}
    while True:
        print(question, end=" ", file=sys.stderr, flush=True)
        answer = sys.stdin.readline().strip().casefold()
        if not answer or answer in choices:
            return choices.get(answer)
