"""The one path of every audit: rulings by code, then the judge, then the gate.

Time: the limit belongs to whoever runs the checks. A batch's workers have `--timeout`, since one session must not hold
up the rest. Checks in the caller's own process are never interrupted.

Money: the judge never spends past `--max-cost`. A collection of logs is also priced first, and refused whole if it does
not fit. A single log is never refused, since what the code found in it is worth having without the judge.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import tee
from typing import TYPE_CHECKING, Self

from auditor.engine.gate import Gate
from auditor.judge import Estimate, choose_judge
from auditor.model.errors import JudgeError, UsageError
from auditor.model.options import Options
from auditor.model.result import Result, revised
from auditor.model.session import Session

if TYPE_CHECKING:
    from auditor.judge import Reviewer
    from auditor.providers.budget import Budget

Notify = Callable[[str], None]

_OFFLINE_IS_FREE = "The offline judge sends nothing and costs nothing. Pass --judge claude to price a model judge."
_HEADROOM = 1.25  # answers vary in length
_LAST_RESERVE = 0.10  # dollars: the last request, like any, sets aside its worst case


def silent(_message: str) -> None:
    """The library prints nothing unless it is given somewhere to print."""


@dataclass(slots=True)
class Checked:
    """A result on its way from the checks to the caller."""

    result: Result
    session: Session | None = None  # None if nothing is left to judge: the result was stored, or the log unreadable
    focus: int | None = None  # the only event that is ruled on
    key: bytes | None = None  # where a store keeps it
    line: bytes | None = None  # the result as JSON, if it came so and has not changed since

    def update(self, result: Result) -> None:
        if result is not self.result:
            self.result, self.line = result, None


@dataclass(frozen=True)
class Pipeline:
    """`notify` hears of it before any text leaves the machine."""

    options: Options
    judge: "Reviewer | None"
    gate: Gate
    notify: Notify = silent

    @classmethod
    def from_options(cls, options: Options, notify: Notify = silent, budget: "Budget | None" = None) -> Self:
        """With the judge and the gate that the options name. Bad ones are refused here, before any log is read."""
        gate = Gate(options.gate, options.check.rubrics)
        judge = choose_judge(options.judge, options.check.rubrics, options.check.policy, budget)
        return cls(options, judge, gate, notify)

    @property
    def needs_view(self) -> bool:
        return self.options.with_view or self.judge is not None

    def check_here(self, sessions: Iterable[Session], focus: int | None = None) -> Iterator[Checked]:
        """The checks, in this process. A batch has its workers do this step."""
        from auditor.engine.quick_check import check_session  # a batch's parent process never loads the checks

        for session in sessions:
            result = check_session(session, self.options.check, with_view=self.needs_view, focus=focus)
            yield Checked(result, session, focus)

    def run(
        self,
        checked: Iterable[Checked],
        *,
        collect: Callable[[Iterable[Checked]], Iterable[Checked]] | None = None,
        on_judged: Callable[[Checked], None] | None = None,
    ) -> Generator[Checked, None, None]:
        """Each one judged and gated, in order.

        A collection passes `collect`, which holds everything while it is priced, as `list` does. `on_judged` sees a
        result before the gate changes it. If the judge has to stop, the sessions that are left keep what the code
        found and are `incomplete`, and JudgeError is raised after the last of them.
        """
        for each in self._judged(self.judge, checked, collect) if self.judge else checked:
            if not self.options.with_view:
                each.update(without_view(each.result))
            if on_judged and self.judge and each.session:
                on_judged(each)
            if each.focus is not None:
                each.update(_only_about(each.focus, each.result))
            each.update(self.gate.apply(each.result))
            yield each

    def estimate(self, checked: Iterable[Checked]) -> Estimate:
        """What `run` would spend. Nothing is sent."""
        total = Estimate()
        for session, result in _for_the_judge(checked):
            if self.judge and result.status != "skipped":
                total += self.judge.estimate(session, result)
        if not self.judge:
            self.notify(_OFFLINE_IS_FREE)
        return total

    def _judged(
        self,
        judge: "Reviewer",
        checked: Iterable[Checked],
        collect: Callable[[Iterable[Checked]], Iterable[Checked]] | None,
    ) -> Iterator[Checked]:
        judge.require_ready()  # before the checks, which may take minutes
        if collect:
            in_turn = ahead = collect(checked)
            self._refuse_over_budget(ahead)
        else:
            in_turn, ahead = tee(checked)
        pairs = self._announced(_for_the_judge(ahead), judge.notice)
        with closing(_answers(judge.review_all(pairs, self.notify))) as answers:
            fault = None
            for each in in_turn:
                if each.session:
                    answer = fault or next(answers)
                    if isinstance(answer, Result):
                        each.update(answer)
                    else:
                        fault = answer
                        each.update(_not_judged(each.result, fault))
                yield each
            # A fault that the last session met comes after its result.
            if isinstance(last := fault or next(answers, None), JudgeError):
                raise last

    def _refuse_over_budget(self, checked: Iterable[Checked]) -> None:
        usd, limit = self.estimate(checked).usd, self.options.judge.max_cost
        if usd > limit:
            sessions = sum(result.status != "skipped" for _, result in _for_the_judge(checked))
            enough = math.ceil((usd * _HEADROOM + _LAST_RESERVE) * 100) / 100
            raise UsageError(
                f"judging {sessions:,} sessions would cost about ${usd:,.2f}, which is over the limit of ${limit:g}. "
                f"Nothing was sent. Pass --max-cost {enough:g}, or --judge offline."
            )

    def _announced(self, pairs: Iterable[tuple[Session, Result]], notice: str) -> Iterator[tuple[Session, Result]]:
        """Give the notice once, and only when there is something to send."""
        given = not notice
        for session, result in pairs:
            if not given and result.status != "skipped":
                self.notify(notice)
                given = True
            yield session, result


def audit_each(
    sessions: Iterable[Session],
    options: Options,
    notify: Notify = silent,
    *,
    focus: int | None = None,
    budget: "Budget | None" = None,
) -> Iterator[Result]:
    """The sessions of one log, in this process. With `focus`, only what is said in that one event is ruled on."""
    pipeline = Pipeline.from_options(options, notify, budget)
    for each in pipeline.run(pipeline.check_here(sessions, focus)):
        yield each.result


def without_view(result: Result) -> Result:
    return result if result.view is None else result.model_copy(update={"view": None})


def _for_the_judge(checked: Iterable[Checked]) -> Iterator[tuple[Session, Result]]:
    return ((each.session, each.result) for each in checked if each.session)


def _answers(results: Iterator[Result]) -> Generator[Result | JudgeError, None, None]:
    try:
        yield from results
    except JudgeError as fault:
        yield fault


def _not_judged(result: Result, fault: JudgeError) -> Result:
    return result if result.status == "skipped" else revised(result, error=f"not judged: {fault}")


def _only_about(event: int, result: Result) -> Result:
    """The judge reads the whole session, and may speak of any part."""
    place = ("log", event)
    findings = [finding for finding in result.findings if (finding.claim.source, finding.claim.event) == place]
    review = [item for item in result.review if (item.claim.source, item.claim.event) == place]
    return result.model_copy(update={"findings": findings, "review": review})
