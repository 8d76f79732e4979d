"""Checks the judge's sums: each operand is in the log, and the arithmetic is right."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from auditor.judge.arithmetic import BadSum, Operand, compute
from auditor.judge.quotes import Quoted
from auditor.judge.transcript import Passage, ShownTranscript
from auditor.judge.verify.logged import find_cents, find_number, find_time
from auditor.model.deal import Calculation
from auditor.model.span import Span

_CONSTANTS = {*range(13), 24, 30, 52, 60, 100, 365, 1000, 3600, 1_000_000}  # small counts, and the factors of units


class Sums:
    """One for each answer, as a sum may build on the result of any other in it."""

    def __init__(self, transcript: ShownTranscript, written: Sequence[tuple[str, list[Passage]]]) -> None:
        """`written` has each sum with the passages to search first. Only there may an operand be the agent's."""
        self._sources = [passage for passage in reversed(transcript.passages) if passage.is_source]
        self._faults: dict[str, str] = {}
        self._checked: dict[str, Calculation] = {}
        self._results: dict[float | datetime, Calculation] = {}
        for text, cited in [*written, *written]:  # twice, for a sum that builds on a later one
            if text not in self._checked:
                try:
                    self._check(text, cited)
                except BadSum as fault:
                    self._faults[text] = str(fault)

    def sound(self, texts: Sequence[str]) -> list[Calculation]:
        return [self._checked[text] for text in dict.fromkeys(texts) if text in self._checked]

    def objections(self, texts: Sequence[str]) -> list[str]:
        return [f"The sum `{text}` fails: {self._faults[text]}." for text in texts if text not in self._checked]

    def results(self) -> list[tuple[float | datetime, Calculation]]:
        return list(self._results.items())

    def _check(self, text: str, near: list[Passage]) -> None:
        done = compute(text)
        places: list[Span] = []
        for operand in done.operands:
            if not self._results.keys().isdisjoint([_worth(operand), _negated(_worth(operand))]):
                continue
            is_constant = operand.value in _CONSTANTS and not operand.is_money and operand.unit != "%"
            if found := _find(operand, near) or (not is_constant and _find(operand, self._sources)):
                places.append(found.span(mark_all=True))
            elif not is_constant and operand.value != 0 and operand.written != "100%":
                raise BadSum(f"{operand.written} is neither in the log nor the result of an earlier sum")
        self._checked[text] = Calculation(formula=done.formula, result=done.result.written, operands=places)
        self._results.setdefault(_worth(done.result), self._checked[text])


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
    found = next(filter(None, (find_number(spelling, passages) for spelling in spellings)), None)
    is_bare = not operand.is_money and operand.unit != "%"
    return found or (find_cents(worth, passages) if is_bare else None)
