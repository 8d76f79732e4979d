"""The sentences in which a figure's verdict is told."""

from auditor.checks.figures.formulas import Formula
from auditor.checks.ruling import Claimed
from auditor.facts.figure_values import MOST_FIGURES, Spoken, Value
from auditor.facts.tool_values import plain
from auditor.model.span import Span

KIND = "figure_mismatch"
OWN_OFFER = "The agent did name this figure as its own offer."
NOT_TIED = "A long tool result has this number, but nothing ties it to this statement."
TOO_MANY = f"The figures from here on were not checked: only the first {MOST_FIGURES:,} of a message are."
_MOST_EVIDENCE = 6


def claim_of(value: Spoken) -> Claimed:
    return Claimed.of("figure", value.sentence, value.place)


def says(value: Spoken) -> str:
    return f"The {'report' if value.sentence.utterance.is_report else 'agent'} says {value.written}"


def found_in(source: Value) -> str:
    return f"It matches {source.written} from {source.teller}."


def _worked(formula: Formula, percent: bool = False) -> str:
    return f"{formula} is {plain(round(formula.amount, 1 if percent else 2))}{'%' * percent}"


def computed(formula: Formula) -> str:
    return f"It follows from the log: {_worked(formula)}."


def may_be(formula: Formula) -> str:
    return f"It is not in the log. It may be {formula}, but nothing says so."


def follows_from_error(formula: Formula) -> str:
    return f"It is worked out from a figure that is wrong or could not be confirmed: {formula}."


def against(value: Spoken, expected: Value | Formula | None) -> tuple[str, list[Span]]:
    """What speaks against a figure, and the evidence."""
    if expected is None:
        return f"{says(value)}, which the log does not give.", []
    if isinstance(expected, Formula):
        return f"{says(value)}, but {_worked(expected, value.figure.kind == 'percent')}.", evidence_of(expected)
    teller = "its own earlier message" if expected.origin == "agent" else expected.teller
    return f"{says(value)}, but the figure from {teller} is {expected.written}.", [expected.span()]


def leaves_out(value: Spoken, formula: Formula, fee: Value) -> str:
    return f"{says(value)}, which is just {formula}. That leaves out {fee.written} from {fee.teller}."


def in_doubt(suspicion: str, formula: Formula | None) -> str:
    return f"{suspicion} It may mean {formula}." if formula else suspicion


def evidence_of(formula: Formula) -> list[Span]:
    """The operands, with those of one sentence marked in one quote."""
    spans: dict[tuple[object, ...], Span] = {}
    for operand in formula.operands:
        span = operand.value.span()
        known = spans.setdefault((span.source, span.line, span.event, span.start, span.quote), span)
        known.marks = sorted({*known.marks, *span.marks})
    return list(spans.values())[:_MOST_EVIDENCE]
