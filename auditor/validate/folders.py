"""Audits folders of labelled sessions, and scores the results."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from auditor.engine.batch.intake import sessions_of
from auditor.engine.batch.walk import FoundLog, Walk
from auditor.engine.gate.decided import DecisionIndex, Identity
from auditor.engine.gate.kinds import known_kinds
from auditor.engine.pipeline import Notify, Pipeline, silent
from auditor.model.errors import InputError, JudgeError
from auditor.model.opening import opening_of
from auditor.model.options import Options
from auditor.model.result import Result, revised
from auditor.model.session import Session
from auditor.validate.labels import LABELS_NAME, Labelled, read_labels
from auditor.validate.scorecard import Scorecard
from auditor.validate.scoring import score_session


def labelled_folders(root: Path) -> list[Path]:
    if not root.is_dir():
        raise InputError("not a folder", root)
    folders = sorted(path.parent for path in root.rglob(LABELS_NAME))
    if not folders:
        raise InputError(f"no {LABELS_NAME} here or below; put one beside each labelled log, or pass --decisions", root)
    return folders


def read_labelled(root: Path, options: Options) -> list[Labelled]:
    """All are read before any is audited, so that a mistyped label costs nothing."""
    kinds = known_kinds(options.check.rubrics)
    return [_read_folder(folder, options, kinds) for folder in labelled_folders(root)]


def _read_folder(folder: Path, options: Options, kinds: Collection[str]) -> Labelled:
    logs = [log for log in Walk([str(folder)], [folder / LABELS_NAME]) if Path(log.path).parent == folder]
    if len(logs) != 1:
        raise InputError(
            f"{LABELS_NAME} needs one log beside it, such as run.jsonl, and this folder has {len(logs)}", folder
        )
    sessions = list(islice(sessions_of(logs[0], options.read), 2))
    if len(sessions) != 1:
        raise InputError("a labelled log must hold one session, and one party to audit", logs[0].path)
    return read_labels(folder / LABELS_NAME, sessions[0], kinds)


def sessions_decided(
    decisions: DecisionIndex, logs: Iterable[FoundLog], options: Options, notify: Notify
) -> Iterator[Session]:
    """Only these are worth a judge's price."""
    for log in logs:
        try:
            for session in sessions_of(log, options.read):
                if decisions.about(Identity(session.id, session.path, session.fingerprint, opening_of(session))):
                    yield session
        except InputError as error:
            notify(f"Passed over {error}")


def audit_all(sessions: Sequence[Session], options: Options, notify: Notify = silent) -> list[Result]:
    """A result for each session. If the judge gives up, those that it never reached are incomplete."""
    pipeline = Pipeline.from_options(options, notify)
    results = []
    try:
        for each in pipeline.run(pipeline.check_here(sessions), collect=list):
            results.append(each.result)
    except JudgeError as fault:
        notify(f"error: {fault}")
    return results


def score_cases(cases: Iterable[Labelled], results: Iterable[Result], kinds: Collection[str] = ()) -> Scorecard:
    """With `kinds`, other kinds are left out on both sides: where nobody looked, a finding is not thereby false."""
    card = Scorecard()
    for case, result in zip(cases, results, strict=True):
        if kinds:
            labels = (replace(label, optional=label.optional or label.kinds[0] not in kinds) for label in case.labels)
            case = replace(case, labels=tuple(labels))
            result = revised(result, findings=[finding for finding in result.findings if finding.kind in kinds])
        score_session(card, case, result)
    return card
