"""A batch from end to end: walk, read, check, judge, store, gate."""

import math
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auditor.engine.batch.checking import Checking
from auditor.engine.batch.intake import Intake, Item
from auditor.engine.batch.job import Job
from auditor.engine.batch.keys import Keys
from auditor.engine.batch.names import STORE_NAME
from auditor.engine.batch.pool import LocalCores, Workforce
from auditor.engine.batch.store import Store
from auditor.engine.batch.walk import Log
from auditor.engine.gate import Gate
from auditor.engine.run import OFFLINE_IS_FREE, Notify, silent, without_view
from auditor.judge import Estimate, choose_judge
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import CheckOptions, Options
from auditor.model.result import Result

if TYPE_CHECKING:
    from auditor.engine.batch.judging import Judging

DEFAULT_TIMEOUT = 120.0
_LONGEST_TIMEOUT = 1e8  # what the system's timers still accept


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    out: Path | None = None
    jobs: int | None = None  # every core
    scheduler: str | None = None
    timeout: float = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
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

    def __init__(self, options: Options, settings: BatchOptions, notify: Notify = silent) -> None:
        self._options, self._settings, self._notify = options, settings, notify
        self.gate = Gate(options.gate, options.check.rubrics)
        self.judge = choose_judge(options.judge, options.check.rubrics)
        self.progress = Progress()
        self.fault: JudgeError | None = None  # why the judge stopped early; the sessions left are `incomplete`
        _try_own_rules(options.check)

    @property
    def spent(self) -> float:
        return self.judge.spent if self.judge else 0.0

    def results(self, logs: Iterable[Log]) -> Generator[Audited, None, None]:
        """One result a session, in the order of the input."""
        if self.judge:
            self.judge.endpoint.require_key()  # before the checks, which may take minutes
        with ExitStack() as stack:
            store = stack.enter_context(closing(Store(self._settings.out))) if self._settings.out else None
            items = self._checked(logs, store)
            stack.callback(items.close)
            for item in self._judged(self._priced(items, stack), store) if self.judge else items:
                audited = self._gated(item)
                if store:
                    store.list_result(item.key, audited.line)
                yield audited
            if store:
                store.finish()

    def estimate(self, logs: Iterable[Log]) -> Estimate:
        """What the judge would cost. Nothing is sent, and no result is written."""
        if not self.judge:
            self._notify(OFFLINE_IS_FREE)
            return Estimate()
        out = self._settings.out
        with ExitStack() as stack:
            store = stack.enter_context(closing(Store(out))) if out and (out / STORE_NAME).exists() else None
            judging = self._priced(stack.enter_context(closing(self._checked(logs, store))), stack)
            return judging.estimate

    def _checked(self, logs: Iterable[Log], store: Store | None) -> Generator[Item, None, None]:
        options, timeout = self._options, min(self._settings.timeout, _LONGEST_TIMEOUT)
        job = Job(options.check, options.with_view or self.judge is not None, timeout)
        keys = Keys(options, self.judge.identity if self.judge else None) if store else None

        def keep(items: list[Item]) -> None:
            if store and not self.judge:
                store.save_results((item.key, item.line) for item in items if item.key and item.line)

        with closing(self._workforce(job)) as workforce:
            intake = Intake(options.read, timeout, store, keys)
            for item in Checking(job, workforce, keep).in_order(intake.items(logs)):
                self.progress.sessions += 1
                self.progress.done += item.size
                self.progress.reused += item.reused
                yield item
        if not self.progress.sessions:
            raise UsageError("found no logs to audit")

    def _workforce(self, job: Job) -> Workforce:
        if not self._settings.scheduler:
            return LocalCores(job, self._settings.jobs)
        from auditor.engine.batch.cluster import Cluster

        return Cluster(job, self._settings.scheduler, self._notify)

    def _priced(self, items: Iterable[Item], stack: ExitStack) -> "Judging":
        from auditor.engine.batch.judging import Judging

        assert self.judge
        judging = stack.enter_context(closing(Judging(self.judge)))
        judging.price(items)
        return judging

    def _judged(self, judging: "Judging", store: Store | None) -> Iterator[Item]:
        assert self.judge
        judging.refuse_over(self._options.judge.max_cost)
        if judging.sessions:
            self._notify(self.judge.notice)
        self.progress = Progress("Judging", total=self.progress.sessions, reused=self.progress.reused)
        for item, worth_keeping in judging.reviewed(self._options.with_view):
            if store and worth_keeping and item.key and item.line:
                store.save_results([(item.key, item.line)])
            self.progress.sessions += 1
            self.progress.done += 1
            yield item
        self.fault = judging.fault

    def _gated(self, item: Item) -> Audited:
        assert item.line
        found = Result.model_validate_json(item.line)
        result = self.gate.apply(found)
        self.gate.count(result)
        unchanged = result is found and result.view is None
        return Audited(result, item.line if unchanged else without_view(result).model_dump_json().encode())


def _try_own_rules(options: CheckOptions) -> None:
    """A faulty policy is one error now, and not the same error for every session."""
    if options.policy:
        from auditor.definitions.policy import load_policy

        load_policy(options.policy)
