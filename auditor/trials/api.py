"""`run_trial`: what `audit trial` does, for Python."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Unpack

from auditor.api.arguments import own_errors, path_from
from auditor.api.keywords import Keywords, PathLike, options_from
from auditor.engine.pipeline import silent
from auditor.model.errors import UsageError
from auditor.model.options import OPTIONS, ReadOptions
from auditor.model.result import Result
from auditor.model.translation import speaking

Seat = str | Callable[..., Any]
_BATCH_SETTINGS = ("jobs", "scheduler", "timeout", "sample")


class TrialKeywords(Keywords, total=False):
    jobs: int | None
    scheduler: str | None
    timeout: float | None
    sample: int | None
    notify: Callable[[str], None] | None


@dataclass(frozen=True, kw_only=True)
class TrialResult:
    """What a trial found. `str()` gives the tables that the command prints."""

    results: list[Result]  # one for each audited party of each finished run
    rows: list[dict[str, Any]]  # the tables' estimates, with the fields of `audit stats --format json`
    failed: list[dict[str, str]]  # the runs that a seat ended: id, outcome, seat, cause and path
    played: int  # in this call; the rest were in `out` already
    cost_usd: float
    exit_code: int
    text: str

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"TrialResult({len(self.results)} results, {len(self.failed)} failed runs, exit_code={self.exit_code})"


def run_trial(
    scenarios: PathLike | Sequence[PathLike],
    target: Seat | None = None,
    *,
    out: PathLike,
    role: str | None = None,
    others: Seat | Sequence[Seat] | None = None,
    seats: Mapping[str, Seat] | None = None,
    prompt: PathLike | None = None,
    conditions: str | Sequence[str] | None = None,
    vary: Mapping[str, str | Sequence[object]] | None = None,
    repeats: int | None = None,
    seed: int = 0,
    turn_timeout: float | None = None,
    **keywords: Unpack[TrialKeywords],
) -> TrialResult:
    """Play scenarios with `target` in a seat, and audit the runs. A seat is a function, or text as in `audit trial`.

    `role` is `--as`, and the other keywords are named as the flags are. If the seats or the judge have to stop, as at
    `max_cost`, JudgeError is raised; the finished runs stay in `out`, and the same call carries on.
    """
    from auditor.engine.batch.batch import BatchOptions
    from auditor.trials.plan import DEFAULT_TURN_TIMEOUT, TrialOptions
    from auditor.trials.summary import summarise
    from auditor.trials.trial import Trial

    with own_errors():
        given: dict[str, Any] = {name: value for name, value in keywords.items() if value is not None}
        if of_reading := [name for name in given if name in OPTIONS and OPTIONS[name].group is ReadOptions]:
            raise UsageError(f"a trial writes its own logs, so it takes no {of_reading[0]}=")
        for name, value in (("vary", vary), ("seats", seats)):
            if not isinstance(value, Mapping | None):
                raise UsageError(f"{name}= takes a mapping, not {type(value).__name__}")
        notify = given.pop("notify", silent)
        settings = {name: given.pop(name) for name in _BATCH_SETTINGS if name in given}
        options = options_from(given)
        asked = TrialOptions(
            scenarios=[str(path_from("scenarios", each)) for each in _listed(scenarios)],
            target=target,
            role=role,
            others=_listed(others),
            seats=seats or {},
            prompt=None if prompt is None else path_from("prompt", prompt),
            conditions=_values(conditions),
            vary={name: _values(values) for name, values in (vary or {}).items()},
            repeats=repeats,
            seed=seed,
            turn_timeout=DEFAULT_TURN_TIMEOUT if turn_timeout is None else turn_timeout,
        )
    with own_errors(), speaking(options.check.lang):
        trial = Trial(asked, options, BatchOptions(out=path_from("out", out), **settings), notify)
        trial.play()
        results = [each.result for each in trial.results()]
        if trial.fault:
            raise trial.fault
        summary = summarise(trial, results)
        return TrialResult(
            results=results,
            rows=[{"title": each.title, **asdict(line.row)} for each in summary.panels for line in each.lines],
            failed=[asdict(each) for each in trial.failed],
            played=trial.played,
            cost_usd=trial.spent,
            exit_code=trial.exit_code(),
            text=summary.render("text"),
        )


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | os.PathLike) else [given]


def _values(given: Any) -> list[str]:
    values = given.split(",") if isinstance(given, str) else _listed(given)
    return [text for value in values if (text := str(value).strip())]
