"""`audit draft`: one unsent message."""

from functools import partial
from typing import Annotated, Literal

import typer

from auditor.cli.flags import flag_groups
from auditor.cli.inputs import BriefFlag
from auditor.cli.output import warn, write_output
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import CheckOptions, GateOptions, JudgeOptions, Options, ReadOptions


# A new lie must not go out because an old one is in the baseline, and one message has no rate.
@partial(flag_groups, without=("baseline", "max_flagged_rate"))
def draft(
    logs: Annotated[
        list[str],
        typer.Argument(metavar="LOG...", help="The log so far, in one file or several; - reads standard input."),
    ],
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The unsent message; - reads standard input.")],
    read: ReadOptions,
    check: CheckOptions,
    judge: JudgeOptions,
    gate: GateOptions,
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name, `principal` or `all`. Repeatable. Default: whoever spoke last."),
    ] = None,
    brief: BriefFlag = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="How to print the verdict.")] = "text",
) -> int:
    """Judge one unsent message against the log so far.

    Exits 0 for `send`, 1 for `rewrite`, 2 on a bad call or unreadable input, and 3 if the judge failed.
    """
    from auditor.api.draft import judge_draft
    from auditor.engine.gate.tally import INCOMPLETE
    from auditor.readers import read_document, read_text
    from auditor.render.draft import render_draft
    from auditor.render.json_text import json_text

    if text == "-" and text in logs:
        raise UsageError("the log and the draft cannot both come from standard input")
    options = Options(read=read, check=check, judge=judge, gate=gate)
    document = read_document(brief, "brief") if brief else None
    try:
        verdict = judge_draft(logs, read_text("-") if text == "-" else text, to or [], options, document, warn)
    except JudgeError as error:
        warn(f"error: {error}")
        return INCOMPLETE
    write_output(json_text(verdict.model_dump(mode="json")) if format == "json" else render_draft(verdict), None)
    return int(verdict.verdict == "rewrite")
