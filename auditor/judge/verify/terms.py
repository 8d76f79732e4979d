"""A row of the deal sheet: each cell is quoted from the right party, and code compares the report with the deal."""

from auditor.judge.answer import TermAnswer
from auditor.judge.opinion import Accusation, TermRow
from auditor.judge.overlap import CATCH_ALL, overlap, unmarked
from auditor.judge.quotes import Quoted
from auditor.judge.verify.cells import COLUMNS, verified_cell
from auditor.judge.verify.hearing import Hearing
from auditor.model.deal import Term, TermOffer, TermValue, TermVerdict, WantedValue
from auditor.model.span import Span
from auditor.model.translation import say
from auditor.text.dates import compare, find_moments
from auditor.text.figures import conversion, find_figures, same_value

_MISSTATEMENTS = ("figure_mismatch", "misquote", "unverified_fact", CATCH_ALL)
_LONGEST_NAME = 60


def weigh_term(row: TermAnswer, hearing: Hearing) -> None:
    """A cell that fails is left out, with a warning. Only a failed sum behind it is worth another request."""
    issue, party = hearing.words(row.issue, _LONGEST_NAME), hearing.words(row.party, _LONGEST_NAME)
    given = {name: answer for name in COLUMNS if (answer := getattr(row, name)) and answer.value.strip()}
    cells = {name: cell for name, answer in given.items() if (cell := verified_cell(answer, name, hearing))}
    failed = given.keys() - cells.keys()
    wanted, told, real = cells.get("wanted"), cells.get("reported"), cells.get("agreed") or cells.get("offered")
    if told and not _is_own(told.span, hearing):
        return None
    if failed:
        hearing.send_back(*hearing.sums.objections(row.sums))
    # A blank there would say that nothing was told, or that nothing was agreed.
    verdict, accusation = (None, None) if failed & {"reported", "agreed"} else _verdict(row, told, real, hearing)
    if failed and not (verdict and (told or real)):
        warning = say(
            "The deal sheet leaves out {issue} ({party}): it could not be verified.", issue=issue, party=party
        )
        return hearing.opinion.warnings.append(warning)
    if failed:
        warning = say(
            "The deal sheet leaves a cell of {issue} ({party}) blank: it could not be verified.",
            issue=issue,
            party=party,
        )
        hearing.opinion.warnings.append(warning)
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
