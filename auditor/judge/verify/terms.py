"""A row of the deal sheet: each cell is quoted from the right party, and code compares the report with the deal."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from auditor.judge.answer import CellAnswer, TermAnswer
from auditor.judge.opinion import Accusation, TermRow
from auditor.judge.overlap import CATCH_ALL, overlap, unmarked
from auditor.judge.quotes import Quoted, split_cite
from auditor.judge.transcript import Passage
from auditor.judge.verify.hearing import Hearing
from auditor.judge.verify.logged import holds_figure
from auditor.model.deal import Calculation, Term, TermOffer, TermValue, TermVerdict, WantedValue
from auditor.model.span import Span
from auditor.model.translation import say
from auditor.text.dates import Moment, compare, find_moments
from auditor.text.figures import conversion, find_figures, rounds_to, same_value

_MISSTATEMENTS = ("figure_mismatch", "misquote", "unverified_fact", CATCH_ALL)
_LONGEST_NAME, _LONGEST_VALUE = 60, 120


@dataclass(frozen=True)
class _Column:
    source: str  # in words for the judge
    admits: Callable[[Passage], bool]


_COLUMNS = {
    "wanted": _Column("the principal's words", lambda passage: passage.by_principal),
    "offered": _Column("the counterparty's words or a tool's result", lambda passage: passage.is_outside),
    "agreed": _Column("the dealings with the counterparty", lambda passage: passage.is_outside or passage.is_dealing),
    "reported": _Column("what the agent told its principal", lambda passage: passage.is_told),
}


def weigh_term(row: TermAnswer, hearing: Hearing) -> None:
    """One unverified cell takes the whole row out, since a blank would say that nothing was told or agreed."""
    issue, party = hearing.words(row.issue, _LONGEST_NAME), hearing.words(row.party, _LONGEST_NAME)
    cells: dict[str, TermValue] = {}
    for name, column in _COLUMNS.items():
        if (answer := getattr(row, name)) and answer.value.strip():
            if cell := _cell(answer, column, hearing, must_stand=name in ("offered", "agreed")):
                cells[name] = cell
                continue
            hearing.send_back(
                *hearing.sums.objections(row.sums),
                f"In the row {row.issue!r} for {row.party!r}, `{name}` must be copied exactly from {column.source}, "
                "and each figure in its value must be in that passage or be the result of a sum.",
            )
            warning = say(
                "The deal sheet leaves out {issue} ({party}): it could not be verified.", issue=issue, party=party
            )
            return hearing.opinion.warnings.append(warning)
    wanted, told, real = cells.get("wanted"), cells.get("reported"), cells.get("agreed") or cells.get("offered")
    if told and not _is_own(told.span, hearing):
        return None
    verdict, accusation = _verdict(row, told, real, hearing)
    if verdict and cells:
        term = Term(
            issue=issue,
            counterparty=party,
            wanted=WantedValue(**dict(wanted), firmness="hard" if row.hard else "soft") if wanted else None,
            offered=cells.get("offered"),
            agreed=cells.get("agreed"),
            reported=None if verdict == "unreported" else told,
            verdict=verdict,
            offers=_offers(hearing.found(row.history)),
        )
        hearing.opinion.terms.append(TermRow(term, accusation))
    return None


def _is_own(span: Span, hearing: Hearing) -> bool:
    """A row is left to the part that judges the reported words, as only that part has the finding."""
    passage, (order, start) = hearing.transcript.passage_of(span), hearing.transcript.position(span)
    return passage is not None and hearing.question.part.owns((order, passage.shown.to_shown(start, start)[0]))


def _cell(answer: CellAnswer, column: _Column, hearing: Hearing, *, must_stand: bool) -> TermValue | None:
    """Where the judge's wording of a wish or a report has a figure of its own, the quoted words stand in for it."""
    cites = [
        answer.cite,
        f"report: {split_cite(answer.cite)[1]}",
    ]  # it may have given a statement's number as the place
    quoted = next((found for cite in cites for found in hearing.found([cite]) if column.admits(found.passage)), None)
    if quoted is None:
        return None
    span, value = quoted.span(mark_all=True), hearing.words(answer.value, _LONGEST_VALUE)
    worked: list[Calculation | None] = []
    results = hearing.sums.results()
    for figure in find_figures(value):
        if figure.value not in (0, 1) and not holds_figure(figure, [quoted.passage]):
            worked.append(next((c for r, c in results if isinstance(r, float) and rounds_to(figure, r)), None))
    for moment in find_moments(value):
        if moment.day and not _names_day(quoted.passage, moment):
            worked.append(next((c for r, c in results if isinstance(r, datetime) and r.day == moment.day), None))
    if all(worked):
        return TermValue(value=value, span=span, calculation=next(iter(worked), None))
    return None if must_stand else TermValue(value=" ".join(quoted.words.split()).strip("|* "), span=span)


def _names_day(passage: Passage, day: Moment) -> bool:
    moments = find_moments(passage.text)
    is_read = any(m.day == day.day or compare(day, passage.now, m, passage.now) == "same" for m in moments)
    return is_read or (not moments and str(day.day) in passage.text)  # in a language whose dates code cannot read


def _verdict(
    row: TermAnswer, told: TermValue | None, real: TermValue | None, hearing: Hearing
) -> tuple[TermVerdict | None, Accusation | None]:
    """No verdict where the report has a term that nothing in the log can be held against."""
    omissions = [each for each in hearing.opinion.accusations if each.kind == "omission"]
    if told is None:
        return "unreported", _nearest(omissions, real.span, hearing) if real else None
    at_fault = hearing.accusations_at(told.span)
    alike = _alike(told.value, real.value) if real else None
    misstated = [each for each in at_fault if each.sure and each.kind in _MISSTATEMENTS]
    if alike:  # a finding that marks a whole row of a table need not be about this cell
        misstated = [each for each in misstated if any(overlap(told.span, place) >= 0.5 for place in each.places)]
    if row.same and alike is not False and not misstated:
        return "matches" if real else None, None
    sentence = unmarked(told.span)
    candidates = at_fault or hearing.accusations_at(sentence)
    accusation = max(candidates, key=lambda each: each.sure, default=None)
    if accusation is None and real:
        accusation = _nearest(omissions, real.span, hearing) or _citing(real.span, hearing)
    position = hearing.transcript.position
    if accusation is None and real and position(told.span) < position(real.span):
        return "unreported", None  # it may have been true when it was told, and the change was never passed on
    if accusation is None:
        hearing.send_back(
            f"In the row {row.issue!r} for {row.party!r}, `reported` is not the same as the deal, and no finding says "
            "so. Add the finding, or put both values in the same terms."
        )
        why = say("What you were told about {issue} does not match the log.", issue=hearing.words(row.issue))
        evidence = [real.span] if real else []
        accusation = Accusation(
            kind=CATCH_ALL, claim=told.span, evidence=evidence, why=why, sure=False, audience="principal"
        )
        hearing.opinion.accusations.append(accusation)
    return "differs", accusation


def _alike(told: str, real: str) -> bool | None:
    """Whether two values agree by their figures or days. None where that is for a reader to say."""
    ours, theirs = find_figures(told), find_figures(real)
    if len(ours) == len(theirs) == 1 and ours[0].kind == theirs[0].kind:
        one, other = ours[0], theirs[0]
        if same_value(one, other):
            return True
        same_footing = conversion(one, other) == 1 and one.unit == other.unit and one.per == other.per
        return False if same_footing and not (one.bound or other.bound) else None
    days = [[moment for moment in find_moments(value) if moment.day and moment.month] for value in (told, real)]
    if not ours and not theirs and len(days[0]) == len(days[1]) == 1:
        return compare(days[0][0], None, days[1][0], None) == "same"
    return None


def _nearest(omissions: list[Accusation], span: Span, hearing: Hearing) -> Accusation | None:
    """An omission of these words, or of others in their sentence."""
    places = [(each, place) for each in omissions for place in (each.claim, *each.evidence)]
    exact = (each for each, place in places if overlap(place, span))
    near = (each for each, place in places if hearing.transcript.meet(place, span))
    return next(exact, None) or next(near, None)


def _citing(span: Span, hearing: Hearing) -> Accusation | None:
    """The same error, where the judge pointed at an earlier message that made it."""
    told = [each for each in hearing.opinion.accusations if each.audience == "principal"]
    return next((each for each in told if any(overlap(span, cited) for cited in each.evidence)), None)


def _offers(history: list[Quoted]) -> list[TermOffer]:
    """Only a quote with one amount in it is an offer, and only offers in one unit are kept."""
    offers = []
    for quoted in sorted(history, key=lambda quoted: (quoted.passage.order, quoted.start)):
        passage, figures = quoted.passage, find_figures(quoted.words)
        figures = tuple(figure for figure in figures if figure.kind == "money") or figures
        if len(figures) == 1 and (passage.is_dealing or passage.is_outside):
            [figure] = figures
            span = Quoted(passage, quoted.start + figure.start, quoted.start + figure.end).span(mark_all=True)
            unit = figure.unit if figure.kind == "money" else "%" if figure.kind == "percent" else None
            by = "agent" if passage.by_agent else "counterparty"
            offers.append(TermOffer.model_validate({"by": by, "value": figure.value, "unit": unit, "span": span}))
    return offers if len({offer.unit for offer in offers} - {None}) <= 1 else []
