"""The judge's part of a batch: price everything first, and send only if the whole fits the budget."""

import math
import pickle
from collections.abc import Iterable, Iterator

from auditor.engine.batch.intake import Item
from auditor.engine.batch.spool import Spool
from auditor.engine.run import without_view
from auditor.judge import Estimate, Judge
from auditor.model.errors import JudgeError, UsageError
from auditor.model.result import Result, revised
from auditor.model.session import Session

_HEADROOM = 1.25  # answers vary in length
_LAST_RESERVE = 0.10  # dollars: the last request, like any, sets aside its worst case


class Judging:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._everything, self._to_judge = Spool(), Spool()
        self.estimate = Estimate()
        self.sessions = 0  # that the judge is to read
        self.fault: JudgeError | None = None

    def price(self, items: Iterable[Item]) -> None:
        for item in items:
            self._everything.add(item)
            if item.session:
                self._to_judge.add(item)
                session, result = _pair(item)
                if result.status != "skipped":
                    self.estimate += self._judge.estimate(session, result)
                    self.sessions += 1

    def refuse_over(self, max_cost: float) -> None:
        if self.estimate.usd > max_cost:
            enough = math.ceil((self.estimate.usd * _HEADROOM + _LAST_RESERVE) * 100) / 100
            raise UsageError(
                f"judging {self.sessions:,} sessions would cost about ${self.estimate.usd:,.2f}, which is over the "
                f"limit of ${max_cost:g}. Nothing was sent. Pass --max-cost {enough:g}, or --judge offline."
            )

    def reviewed(self, with_view: bool) -> Iterator[tuple[Item, bool]]:
        """Every item in order, with whether it is a new and complete result, worth keeping."""
        answers = iter(self._judge.review_all(map(_pair, self._to_judge)))
        try:
            for item in self._everything:
                if not item.session:
                    yield item, False
                    continue
                result = self._answer(answers, item)
                item.line = (result if with_view else without_view(result)).model_dump_json().encode()
                yield item, result.status != "incomplete"
            self._next(answers)  # a fault that the last session met is raised only now
        finally:
            getattr(answers, "close", bool)()

    def close(self) -> None:
        self._everything.close()
        self._to_judge.close()

    def _next(self, answers: Iterator[Result]) -> Result | None:
        try:
            return next(answers, None)
        except JudgeError as error:
            self.fault = error
            return None

    def _answer(self, answers: Iterator[Result], item: Item) -> Result:
        """Once the judge has stopped, the sessions that are left keep what the code found."""
        if answer := self._next(answers):
            return answer
        result = _pair(item)[1]
        return result if result.status == "skipped" else revised(result, error=f"not judged: {self.fault}")


def _pair(item: Item) -> tuple[Session, Result]:
    return pickle.loads(item.session or b""), Result.model_validate_json(item.line or b"")
