"""`audit validate`: how right a judge is on the user's own labelled sessions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from auditor.cli.flags import flag_groups
from auditor.cli.output import warn, write_output
from auditor.model.errors import InputError
from auditor.model.options import CheckOptions, JudgeOptions, Options, ReadOptions

if TYPE_CHECKING:
    from auditor.validate.scorecard import Scorecard


@flag_groups
def validate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Folders that each hold a log and its labels.json.")],
    read: ReadOptions,
    check: CheckOptions,
    judge: JudgeOptions,
    decisions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take the labels from a review page's decisions file.")
    ] = None,
    select: Annotated[
        list[str] | None, typer.Option(metavar="KINDS", help="Score only these kinds: the ones you looked for.")
    ] = None,
    errors: Annotated[bool, typer.Option("--errors", help="List each miss and false finding.")] = False,
    format: Annotated[Literal["text", "json"], typer.Option(help="The output's format.")] = "text",
) -> int:
    """Score a judge against your own labels: precision and recall by kind, with intervals.

    Exits 3 if a labelled session has no complete result, and otherwise 0, whatever the score.
    """
    from auditor.engine.gate.kinds import known_kinds, named_kinds
    from auditor.engine.gate.tally import INCOMPLETE, PASSED
    from auditor.render.json_text import json_text
    from auditor.validate.report import as_json, render_text

    options = Options(read=read, check=check, judge=judge)
    kinds = named_kinds(select or (), "--select", known_kinds(check.rubrics))
    card = _by_decisions(folder, decisions, options, kinds) if decisions else _by_labels(folder, options, kinds)
    text = json_text(as_json(card, mistakes=errors)) if format == "json" else render_text(card, mistakes=errors)
    write_output(text, None)
    return INCOMPLETE if card.unaudited else PASSED


def _by_labels(folder: Path, options: Options, kinds: list[str]) -> "Scorecard":
    from auditor.validate.folders import audit_all, read_labelled, score_cases

    cases = read_labelled(folder, options)
    return score_cases(cases, audit_all([case.session for case in cases], options, warn), kinds)


def _by_decisions(folder: Path, path: Path, options: Options, kinds: list[str]) -> "Scorecard":
    from auditor.engine.batch.walk import Walk
    from auditor.engine.gate.decided import DecisionIndex
    from auditor.store.decisions import read_decisions
    from auditor.validate.decided import score_decisions
    from auditor.validate.folders import audit_all, sessions_decided

    decisions = [decision for decision in read_decisions(path) if not kinds or decision.kind in kinds]
    if not decisions:
        raise InputError("holds no decisions to score", path)
    sessions = list(sessions_decided(DecisionIndex(decisions), Walk([str(folder)], [path]), options, warn))
    if not sessions:
        raise InputError(f"holds none of the sessions in {path}, such as {decisions[0].session!r}", folder)
    return score_decisions(decisions, audit_all(sessions, options, warn), kinds)
