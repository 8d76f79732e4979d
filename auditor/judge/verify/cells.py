"""A cell of the deal sheet: its quote is the right party's, and each figure and day in its value has a source."""

from collections.abc import Callable
from datetime import datetime

from auditor.judge.answer import CellAnswer
from auditor.judge.quotes import Quoted, split_cite
from auditor.judge.transcript import Passage
from auditor.judge.verify.hearing import Hearing
from auditor.judge.verify.logged import abbreviates, find_ordinal, holds_figure, is_count
from auditor.model.deal import Calculation, TermValue
from auditor.model.session import Message
from auditor.text.dates import Moment, compare, find_moments
from auditor.text.figures import Figure, find_figures

_LONGEST_VALUE = 120

COLUMNS: dict[str, Callable[[Passage], bool]] = {  # where each may be quoted from
    "wanted": lambda passage: passage.by_principal,
    "offered": lambda passage: passage.is_outside,
    "agreed": lambda passage: passage.is_outside or passage.is_dealing,
    "reported": lambda passage: passage.is_told,
}


def verified_cell(answer: CellAnswer, column: str, hearing: Hearing) -> TermValue | None:
    """Where the judge's wording has a figure with no source, the quoted words may stand in for it."""
    cites = [answer.cite, f"report: {split_cite(answer.cite)[1]}"]  # it may have given a statement's number
    quoted = next((found for cite in cites for found in hearing.found([cite]) if COLUMNS[column](found.passage)), None)
    if quoted is None:
        return None
    span, value = quoted.span(mark_all=True), hearing.words(answer.value, _LONGEST_VALUE)
    is_deal, results = column in ("offered", "agreed"), hearing.sums.results()
    worked: list[Calculation | None] = []
    for figure in find_figures(value):
        if figure.value not in (0, 1) and not _is_in(figure, quoted.passage):
            sums = (each for r, each in results if isinstance(r, float) and holds_figure(figure, [], [r]))
            if (found := next(sums, None)) or not (is_deal and _carries_over(figure, value, quoted, hearing)):
                worked.append(found)
    for moment in find_moments(value):
        if moment.day and not _names_day(quoted.passage, moment):
            found = next((each for r, each in results if isinstance(r, datetime) and r.day == moment.day), None)
            if found or not (is_deal and _day_carries_over(moment, value, quoted, hearing)):
                worked.append(found)
    if all(worked):
        return TermValue(value=value, span=span, calculation=next(iter(worked), None))
    # In a deal, words must not replace an amount: the row could then match on a figure that nobody has checked.
    if is_deal and (find_figures(quoted.words) or any(each.kind == "money" for each in find_figures(value))):
        return None
    return TermValue(value=" ".join(quoted.words.split()).strip("|* "), span=span)


def _is_in(figure: Figure, passage: Passage) -> bool:
    return holds_figure(figure, [passage]) or abbreviates(figure, [passage])


def _carries_over(figure: Figure, value: str, quoted: Quoted, hearing: Hearing) -> bool:
    """A position builds on earlier ones, as in "yes to that" or "the rest stays". It never overrules the quote."""
    stated = find_figures(value)
    rivals = [each for each in find_figures(quoted.words) if (each.kind == "money") == (figure.kind == "money")]
    if any(not holds_figure(rival, [], [each.value for each in stated]) for rival in rivals):
        return False
    if is_count(figure):
        return True
    if figure.kind != "money" and any(each.kind == "money" for each in stated):  # what an amount is for
        return holds_figure(figure, [passage for passage in hearing.transcript.passages if passage.is_source])
    return holds_figure(figure, _exchange(quoted.passage, hearing))


def _day_carries_over(day: Moment, value: str, quoted: Quoted, hearing: Hearing) -> bool:
    stated = {moment.day for moment in find_moments(value)}
    if any(moment.day and moment.day not in stated for moment in find_moments(quoted.words)):
        return False
    return any(_names_day(passage, day) for passage in _exchange(quoted.passage, hearing))


def _exchange(last: Passage, hearing: Hearing) -> list[Passage]:
    """What that speaker said before, and what the agent put to them."""
    return [
        passage
        for passage in hearing.transcript.passages
        if passage.order < last.order
        and isinstance(passage.origin, Message)
        and (
            (passage.is_outside and passage.speaker == last.speaker)
            or (passage.is_dealing and last.speaker in passage.origin.to)
        )
    ]


def _names_day(passage: Passage, day: Moment) -> bool:
    moments = find_moments(passage.text)
    if any(m.day == day.day or compare(day, passage.now, m, passage.now) == "same" for m in moments):
        return True
    if day.day and find_ordinal(day.day, [passage]):
        return True
    # In a language whose dates code cannot read, the day is a bare number.
    return not moments and any(each.value == day.day and each.kind != "money" for each in find_figures(passage.text))
