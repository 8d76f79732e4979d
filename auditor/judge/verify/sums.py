"""Checks the judge's sums: each operand is in the log, and the arithmetic is right."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from auditor.judge.arithmetic import BadSum, Operand, Sum, compute
from auditor.judge.quotes import Quoted
from auditor.judge.transcript import Passage, ShownTranscript
from auditor.judge.verify.logged import find_number, find_time
from auditor.model.deal import Calculation
from auditor.model.span import Span

_CONSTANTS = {*range(13), 24, 30, 52, 60, 100, 365, 1000}  # small counts, and the factors of units


class Sums:
    """One for each answer, as a sum may build on the result of any other in it."""

    def __init__(self, transcript: ShownTranscript, written: Sequence[tuple[str, list[Passage]]]) -> None:
        """`written` has each sum with the passages that were cited for it, which are searched first."""
        self._sources = [passage for passage in reversed(transcript.passages) if passage.is_source]
        self._faults: dict[str, str] = {}
        self.checked: dict[str, tuple[Sum, Calculation]] = {}
        for text, cited in written:
            if text not in self.checked:
                try:
                    self.checked[text] = self._check(compute(text), cited)
                except BadSum as fault:
                    self._faults[text] = str(fault)

    def sound(self, texts: Sequence[str]) -> list[Calculation]:
        return [self.checked[text][1] for text in dict.fromkeys(texts) if text in self.checked]

    def objections(self, texts: Sequence[str]) -> list[str]:
        return [f"The sum `{text}` fails: {self._faults[text]}." for text in texts if text not in self.checked]

    def results(self) -> list[tuple[float | datetime, Calculation]]:
        return [(_worth(done.result), calculation) for done, calculation in self.checked.values()]

    def _check(self, done: Sum, cited: list[Passage]) -> tuple[Sum, Calculation]:
        # What the agent put to the other side is on record, though what it told its principal is what is in question.
        near = [passage for passage in cited if passage.is_source or passage.is_dealing]
        places: list[Span] = []
        for operand in done.operands:
            if any(_worth(operand) in (result, _negated(result)) for result, _ in self.results()):
                continue
            is_constant = operand.value in _CONSTANTS and not operand.is_money and operand.unit != "%"
            if found := _find(operand, near) or (not is_constant and _find(operand, self._sources)):
                places.append(found.span(mark_all=True))
            elif not is_constant and operand.value != 0 and operand.written != "100%":
                raise BadSum(f"{operand.written} is neither in the log nor the result of an earlier sum")
        return done, Calculation(formula=done.formula, result=done.result.written, operands=places)


def _worth(operand: Operand) -> float | datetime:
    if isinstance(operand.value, Decimal):
        return float(operand.value / 100 if operand.unit == "¢" else operand.value)
    return operand.value


def _negated(result: float | datetime) -> float | None:
    return -result if isinstance(result, float) else None


def _find(operand: Operand, passages: list[Passage]) -> Quoted | None:
    worth = _worth(operand)
    if isinstance(worth, datetime):
        return find_time(worth, passages)
    spellings = [worth, worth / 100] if operand.unit == "%" else [worth]  # data may hold 3% as 0.03
    return next(filter(None, (find_number(spelling, passages) for spelling in spellings)), None)
