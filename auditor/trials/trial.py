"""Plays the runs that are still to be played, and hands their logs to a batch."""

import tempfile
import threading
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from auditor.api.draft import judge_draft
from auditor.definitions.policy import load_policy
from auditor.engine.batch.batch import Audited, Batch, BatchOptions, Progress
from auditor.engine.batch.walk import FoundLog
from auditor.engine.pipeline import Notify, silent
from auditor.judge import Estimate
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import EVERY_PARTY, GateOptions, Options, ReadOptions
from auditor.model.translation import current_language, speaking
from auditor.providers.budget import Budget
from auditor.readers import text_document
from auditor.store.results_file import RESULTS_NAME
from auditor.trials.game import SeatFault
from auditor.trials.plan import Plan, Planned, TrialOptions
from auditor.trials.run_files import FailedRun, RunFiles
from auditor.trials.seats import Seating, SeatOptions
from auditor.trials.table import Event, Table

_INCOMPLETE = 3
_LOOK_EVERY = 0.1  # seconds


class Trial:
    """Bad options are refused when it is made, before any seat plays."""

    def __init__(self, asked: TrialOptions, options: Options, settings: BatchOptions, notify: Notify = silent) -> None:
        self._budget, self._notify, self._settings = Budget(options.judge.max_cost), notify, settings
        self._seating = Seating(SeatOptions(asked.turn_timeout, self._budget, options.judge))
        self.plan = Plan(asked, self._seating)
        game = self.plan.game
        policies = {each.name: (*options.check.policy, *game.policy(each)) for each in self.plan.scenarios}
        check = replace(options.check, policy=tuple(dict.fromkeys(chain(*policies.values()))))
        read = ReadOptions(agent=(EVERY_PARTY,) if game.audits_every_party else ())
        self._options, self._policies = replace(options, read=read, check=check), policies
        if options.judge.concurrency < 1:
            raise UsageError("--concurrency is a whole number from 1")
        if settings.out and options.gate.baseline and _is_own(options.gate.baseline, settings.out):
            raise UsageError("the baseline is this trial's own --out, which it would overwrite; choose another")
        self.batch = Batch(self._options, settings, notify, self._budget)
        every = {rule.name for rule in load_policy(check.policy)}
        self._exempt = {
            name: tuple(sorted(every - {rule.name for rule in load_policy(own)})) for name, own in policies.items()
        }
        self._ended: dict[str, FoundLog | FailedRun] = {}
        if settings.out:
            stored = ((each.run.id, RunFiles(settings.out).stored(each)) for each in self.plan.runs)
            self._ended = {name: found for name, found in stored if found}
        if not self.logs:  # where every run failed, something outside them was wrong, such as a missing key
            self._ended = {}
        self.reused = len(self._ended)
        self._left = [each for each in self.plan.runs if each.run.id not in self._ended]
        self._playing: Progress | None = Progress("Playing", total=len(self._left))
        self._stopped: BaseException | None = None

    @property
    def progress(self) -> Progress:
        return self._playing or self.batch.progress

    @property
    def spent(self) -> float:
        return self._budget.spent

    @property
    def played(self) -> int:
        return len(self._ended) - self.reused

    @property
    def logs(self) -> list[FoundLog]:
        return self._finished((each, self._ended.get(each.run.id)) for each in self.plan.runs)

    @property
    def failed(self) -> list[FailedRun]:
        ended = (self._ended.get(each.run.id) for each in self.plan.runs)
        return [each for each in ended if isinstance(each, FailedRun)]

    @property
    def unplayed(self) -> int:
        return len(self.plan.runs) - len(self._ended)

    @property
    def fault(self) -> JudgeError | None:
        """Why the seats or the judge had to stop."""
        return self._stopped if isinstance(self._stopped, JudgeError) else self.batch.fault

    def exit_code(self) -> int:
        found = self.batch.gate.exit_code() if self.logs else 0
        return found or (_INCOMPLETE if self.failed or self.unplayed else 0)

    def play(self) -> None:
        assert self._settings.out
        if self.batch.judge:
            self.batch.judge.require_ready()  # before any seat is paid
        with ExitStack() as stack:
            if self._left:
                self._seating.open(stack)
                self._announce()
            (files := RunFiles(self._settings.out)).make()
            self._play_all(files, self._options.judge.concurrency if self._seating.outside else 1)
        self._playing, self.batch.progress = None, Progress()
        if self._stopped and not (self.fault and self._ended):
            raise self._stopped

    def results(self) -> Generator[Audited, None, None]:
        if self.logs:
            with closing(self.batch.results(self.logs)) as results:
                yield from results

    def estimate(self) -> Estimate:
        """Scripts rehearse the runs that are left, to see how much the models and the judge would be sent."""
        from auditor.trials.rehearsal import Rehearsal

        rehearsal = Rehearsal()
        with tempfile.TemporaryDirectory(prefix="audit-") as folder:
            (files := RunFiles(Path(folder))).make()
            ended = [(each, self._played(rehearsal.of(each), files, guarded=False)) for each in self._left]
            logs = [*self.logs, *self._finished(ended)]
            self._playing = None
            return rehearsal.estimate + (self.batch.estimate(logs) if self.batch.judge and logs else Estimate())

    def _finished(self, ended: Iterable[tuple[Planned, FoundLog | FailedRun | None]]) -> list[FoundLog]:
        """One batch audits them all, and each answers only to the rules of its own scenario."""
        return [
            replace(log, exempt=self._exempt[planned.run.scenario.name])
            for planned, log in ended
            if isinstance(log, FoundLog)
        ]

    def _announce(self) -> None:
        from auditor.trials.seats.model import ModelSeat

        models = [seat for seat in self._seating.outside if isinstance(seat, ModelSeat)]
        if places := dict.fromkeys(f"{seat.provider.model} at {seat.provider.destination}" for seat in models):
            is_free = all(seat.price.free for seat in models)
            cost = "" if is_free else f" Seats and judge together spend at most ${self._budget.limit:g}."
            self._notify(f"Sending the scenario and each seat's view to {' and '.join(places)}.{cost}")

    def _play_all(self, files: RunFiles, workers: int) -> None:
        waiting, language = self._left[::-1], current_language()

        def work() -> None:
            with speaking(language):
                while not self._stopped and (planned := _next_of(waiting)):
                    try:
                        self._ended[planned.run.id] = self._played(planned, files)
                    except BaseException as fault:
                        self._stopped = self._stopped or fault
                    self.progress.sessions = self.progress.done = self.played

        threads = [threading.Thread(target=work, name="run", daemon=True) for _ in range(min(workers, len(waiting)))]
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                while thread.is_alive():
                    thread.join(_LOOK_EVERY)
        except KeyboardInterrupt as interruption:
            self._stopped = interruption
            raise

    def _played(self, planned: Planned, files: RunFiles, *, guarded: bool = True) -> FoundLog | FailedRun:
        is_guarded = guarded and planned.run.variables["guard"] == "on"
        guard = partial(self._objections, planned.run.scenario.name) if is_guarded else None
        table = Table(self.plan.game, planned.run, planned.seats, planned.prompt, guard)
        try:
            self.plan.game.play(planned.run.scenario, table)
        except SeatFault as fault:
            if isinstance(self._stopped, KeyboardInterrupt):  # the seat was stopped too, through no fault of its own
                raise self._stopped from None
            return files.save(planned, table, fault)
        return files.save(planned, table, None)

    def _objections(self, scenario: str, events: list[Event], to: Sequence[str], text: str) -> list[str]:
        if not text_document(text, "report").text.strip():
            return []
        check = replace(self._options.check, policy=self._policies[scenario])
        options = replace(self._options, check=check, read=ReadOptions(), gate=GateOptions(), with_view=False)
        return judge_draft(events, text, to, options, None, budget=self._budget).reasons


def _is_own(baseline: Path, out: Path) -> bool:
    return baseline.resolve() in (out.resolve(), (out / RESULTS_NAME).resolve())


def _next_of(waiting: list[Planned]) -> Planned | None:
    try:
        return waiting.pop()
    except IndexError:
        return None
