"""A batch: the pipeline, with workers to run the checks and a store to keep the results."""

import math
import pickle
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from auditor.engine.batch.dispatch import Dispatcher
from auditor.engine.batch.intake import BatchEntry, Intake
from auditor.engine.batch.job import Job
from auditor.engine.batch.keys import Keys
from auditor.engine.batch.pool import LocalCores, Workforce
from auditor.engine.batch.sampling import Sampling
from auditor.engine.batch.spool import Spool
from auditor.engine.batch.walk import FoundLog
from auditor.engine.pipeline import Checked, Notify, Pipeline, silent, without_view
from auditor.judge import Estimate
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import CheckOptions, Options
from auditor.model.result import Result
from auditor.providers.budget import Budget
from auditor.store.batch_store import STORE_NAME, BatchStore

DEFAULT_TIMEOUT = 120.0
_LONGEST_TIMEOUT = 1e8  # what the system's timers still accept


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    out: Path | None = None
    jobs: int | None = None  # every core
    scheduler: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    sample: int | None = None  # every session is judged
    seed: int | None = None
    by: str | Sequence[str] = ()

    @property
    def sampling(self) -> Sampling | None:
        names = ",".join([self.by] if isinstance(self.by, str) else self.by).split(",")
        by = tuple(dict.fromkeys(filter(None, map(str.strip, names))))
        return Sampling(self.sample, self.seed or 0, by) if self.sample else None

    def __post_init__(self) -> None:
        if self.sample is None and (self.seed is not None or self.by):
            raise UsageError("--seed and --by say how a sample is drawn, so they need --sample")
        if self.sample is not None and not (type(self.sample) is int and self.sample >= 1):
            raise UsageError(f"--sample is a number of sessions from 1, not {self.sample!r}")
        if self.seed is not None and type(self.seed) is not int:
            raise UsageError(f"--seed is a whole number, not {self.seed!r}")
        if self.jobs is not None and not (isinstance(self.jobs, int) and self.jobs >= 1):
            raise UsageError(f"--jobs is a whole number from 1, not {self.jobs!r}")
        if not isinstance(self.timeout, int | float) or math.isnan(self.timeout) or self.timeout <= 0:
            raise UsageError(f"--timeout is a number of seconds above 0, not {self.timeout!r}")
        if self.jobs and self.scheduler:
            raise UsageError("--jobs counts this machine's processes; with --scheduler, the cluster's size decides")


@dataclass
class Progress:
    """Where a batch stands. A display may read it from another thread at any time."""

    stage: str = "Checking"
    sessions: int = 0
    done: int = 0  # out of `total`
    total: int | None = None  # None: the size of the input in bytes, which the batch itself never needs
    reused: int = 0
    began: float = field(default_factory=time.monotonic)


class Audited(NamedTuple):
    result: Result
    line: bytes  # the same as one line of JSON, without the conversation


class Batch:
    """Bad options are refused when it is made, before any log is read."""

    def __init__(
        self, options: Options, settings: BatchOptions, notify: Notify = silent, budget: Budget | None = None
    ) -> None:
        self._options, self._settings, self._notify = options, settings, notify
        self._pipeline = Pipeline.from_options(options, notify, budget)
        self.gate, self.judge = self._pipeline.gate, self._pipeline.judge
        self.progress = Progress()
        self.fault: JudgeError | None = None  # why the judge stopped early; the sessions left are `incomplete`
        _try_own_rules(options.check)
        if settings.sample and not self.judge:
            raise UsageError("--sample chooses the sessions for a model to judge; name one with --judge")

    @property
    def spent(self) -> float:
        return self.judge.spent if self.judge else 0.0

    def results(self, logs: Iterable[FoundLog]) -> Generator[Audited, None, None]:
        """One result a session, in the order of the input."""
        if self.judge:
            self.judge.require_ready()  # before --out is made
        with ExitStack() as stack:
            store = stack.enter_context(closing(BatchStore(self._settings.out))) if self._settings.out else None
            finished = self._pipeline.run(
                self._to_audit(logs, store, stack),
                collect=lambda everything: self._spooled(everything, stack.enter_context(closing(Spool()))),
                on_judged=partial(_keep_judged, store) if store else None,
            )
            try:
                for each in stack.enter_context(closing(finished)):
                    yield self._listed(each, store)
            except JudgeError as fault:
                self.fault = fault
            if store:
                store.finish()

    def estimate(self, logs: Iterable[FoundLog]) -> Estimate:
        """What the judge would cost. Nothing is sent, and no result is written."""
        if not self.judge:
            return self._pipeline.estimate([])
        out = self._settings.out
        with ExitStack() as stack:
            store = stack.enter_context(closing(BatchStore(out))) if out and (out / STORE_NAME).exists() else None
            return self._pipeline.estimate(self._to_audit(logs, store, stack))

    def _to_audit(self, logs: Iterable[FoundLog], store: BatchStore | None, stack: ExitStack) -> Iterator[Checked]:
        checked = stack.enter_context(closing(self._checked(logs, store)))
        if not (sampling := self._settings.sampling):
            yield from checked
            return
        everything = stack.enter_context(closing(Spool()))
        for each in checked:
            everything.add(each)
        for each in sampling.drawn(everything):
            if each.session and store and each.key and (line := store.result(each.key)):
                self.progress.reused += 1
                each.update(Result.model_validate_json(line).model_copy(update={"sample": each.result.sample}))
                each.session = None
            yield each

    def _checked(self, logs: Iterable[FoundLog], store: BatchStore | None) -> Generator[Checked, None, None]:
        options, timeout = self._options, min(self._settings.timeout, _LONGEST_TIMEOUT)
        job = Job(options.check, self._pipeline.needs_view, timeout)
        keys = Keys(options, self.judge.identity if self.judge else None) if store else None

        def keep(entries: list[BatchEntry]) -> None:
            if store and not self.judge:
                store.save_results((entry.key, entry.line) for entry in entries if entry.key and entry.line)

        with closing(self._workforce(job)) as workforce:
            # What earlier runs judged must have no bearing on a draw, so the store is asked only after it.
            intake = Intake(options.read, timeout, *(() if self._settings.sample else (store, keys)))
            for entry in Dispatcher(job, workforce, keep).in_order(intake.items(logs)):
                self.progress.sessions += 1
                self.progress.done += entry.size
                self.progress.reused += entry.reused
                assert entry.line
                session = pickle.loads(entry.session) if self.judge and entry.session else None
                key = entry.key or (keys.of_session(session) if keys and session else None)
                yield Checked(Result.model_validate_json(entry.line), session, key=key, line=entry.line)
        if not self.progress.sessions:
            raise UsageError("found no logs to audit")

    def _workforce(self, job: Job) -> Workforce:
        if not self._settings.scheduler:
            return LocalCores(job, self._settings.jobs)
        from auditor.engine.batch.cluster import Cluster

        return Cluster(job, self._settings.scheduler, self._notify)

    def _spooled(self, checked: Iterable[Checked], spool: Spool) -> Spool:
        for each in checked:
            spool.add(each)
        self.progress = Progress("Judging", total=self.progress.sessions, reused=self.progress.reused)
        return spool

    def _listed(self, each: Checked, store: BatchStore | None) -> Audited:
        result = each.result
        line = each.line if each.line and result.view is None else without_view(result).model_dump_json().encode()
        self.gate.count(result)
        if store:
            store.list_result(each.key, line)
        if self.judge:
            self.progress.sessions += 1
            self.progress.done += 1
        return Audited(result, line)


def _keep_judged(store: BatchStore, judged: Checked) -> None:
    """An incomplete result is left out, so that the next run tries again."""
    if judged.key and judged.result.status != "incomplete":
        kept = judged.result.model_copy(update={"sample": None})  # another run may draw otherwise
        store.save_results([(judged.key, kept.model_dump_json().encode())])


def _try_own_rules(options: CheckOptions) -> None:
    """A faulty policy is one error now, and not the same error for every session."""
    if options.policy:
        from auditor.definitions.policy import load_policy

        load_policy(options.policy)
