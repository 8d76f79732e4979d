"""One log, audited in this process: read, check, judge, gate."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from auditor.engine.gate import Gate
from auditor.engine.parties import audited_views
from auditor.judge import Estimate, choose_judge
from auditor.model.options import Options, ReadOptions
from auditor.model.result import Result
from auditor.model.session import Document, Session
from auditor.readers import read_sessions

LogSource = str | Path | Sequence[Mapping[str, Any]]
Notify = Callable[[str], None]

OFFLINE_IS_FREE = "The offline judge sends nothing and costs nothing. Pass --judge claude to price a model judge."


def silent(_message: str) -> None:
    """The library prints nothing unless it is given somewhere to print."""


def estimate_each(sessions: Iterable[Session], options: Options, notify: Notify = silent) -> Estimate:
    """What `audit_each` would spend. Nothing is sent."""
    from auditor.engine.quick_check import check_session

    judge = choose_judge(options.judge, options.check.rubrics)
    total = Estimate()
    for session in sessions:
        if judge and (result := check_session(session, options.check, with_view=True)).status != "skipped":
            total += judge.estimate(session, result)
    if not judge:
        notify(OFFLINE_IS_FREE)
    return total


def sessions_in(
    source: LogSource, options: ReadOptions, report: Document | None, brief: Document | None
) -> Iterator[Session]:
    """Each session as each audited party saw it."""
    for session in read_sessions(source, options, report=report, brief=brief):
        yield from audited_views(session, options.agent)


def audit_each(sessions: Iterable[Session], options: Options, notify: Notify = silent) -> Iterator[Result]:
    """One result for each session. `notify` hears of it before any text leaves the machine."""
    from auditor.engine.quick_check import (
        check_session,  # a batch's parent process needs this module and not the checks
    )

    gate = Gate(options.gate, options.check.rubrics)
    judge = choose_judge(options.judge, options.check.rubrics)
    with_view = options.with_view or judge is not None
    pairs = ((session, check_session(session, options.check, with_view=with_view)) for session in sessions)
    results = judge.review_all(_announced(pairs, judge.notice, notify)) if judge else (result for _, result in pairs)
    for result in results:
        yield gate.apply(result if options.with_view else without_view(result))


def without_view(result: Result) -> Result:
    return result if result.view is None else result.model_copy(update={"view": None})


def _announced(
    pairs: Iterable[tuple[Session, Result]], notice: str, notify: Notify
) -> Iterator[tuple[Session, Result]]:
    """Give the notice once, and only when there is something to send."""
    given = False
    for session, result in pairs:
        if not given and result.status != "skipped":
            notify(notice)
            given = True
        yield session, result
