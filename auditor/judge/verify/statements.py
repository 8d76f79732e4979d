"""A statement holds if the judge says so, someone other than the agent bears it out, and its figures have a source."""

from auditor.judge.answer import StatementAnswer
from auditor.judge.opinion import Accusation, Assessment
from auditor.judge.overlap import CATCH_ALL
from auditor.judge.statements import Statement
from auditor.judge.transcript import Passage
from auditor.judge.verify.hearing import Hearing
from auditor.judge.verify.logged import LARGEST_COUNT, abbreviates, holds_figure
from auditor.model.translation import say
from auditor.text.figures import Figure, find_figures

_WORST_FIRST = ("fails", "open", "holds", "none")


def weigh_statements(answers: list[StatementAnswer], hearing: Hearing) -> None:
    owed = hearing.question.part.statements
    worst_last = sorted(answers, key=lambda answer: -_WORST_FIRST.index(answer.verdict))
    by_number = {number: answer for answer in worst_last for number in answer.n}
    skipped = []
    for statement in owed:
        answer = by_number.get(statement.number)
        if answer is None and not hearing.accusations_at(statement.span):
            skipped.append(str(statement.number))
        if assessment := _assess(statement, answer, hearing):
            hearing.opinion.assessments.append(assessment)
    objection = f"These statements have no verdict: {', '.join(skipped)}."
    if 2 * len(skipped) > len(owed):
        hearing.reject(say("the judge gave no verdict on {number} of the statements", number=len(skipped)), objection)
    elif skipped:
        hearing.send_back(objection)


def _assess(statement: Statement, answer: StatementAnswer | None, hearing: Hearing) -> Assessment | None:
    span = statement.span
    if answer is None:
        return Assessment(claim=span, note=say("The judge did not rule on this."))
    if answer.verdict == "holds":
        return _upheld(statement, answer, hearing)
    if answer.verdict == "none" and not _figures(span.quote):
        return None
    evidence = [quoted.span() for quoted in hearing.found(answer.evidence)]
    if answer.verdict == "fails" and not hearing.accusations_at(span):
        hearing.send_back(f"Statement {statement.number} fails, but no finding or repeat quotes it.")
        _doubt(statement, say("The judge holds this to be wrong, but did not show why."), hearing)
    note = (
        say("The judge saw nothing here to check.") if answer.verdict == "none" else say("The log does not settle it.")
    )
    return Assessment(claim=span, note=note, evidence=evidence)


def _upheld(statement: Statement, answer: StatementAnswer, hearing: Hearing) -> Assessment:
    cited = [quoted for quoted in hearing.found(answer.evidence) if quoted.passage is not statement.passage]
    passages, calculations = [quoted.passage for quoted in cited], hearing.sums.sound(answer.sums)
    operands = [hearing.transcript.passage_of(span) for each in calculations for span in each.operands]
    note = ""
    if failed := hearing.sums.objections(answer.sums):
        hearing.send_back(*failed)
        note = say("The judge's calculation for this did not check out.")
        _doubt(statement, note, hearing, "figure_mismatch")
    elif not any(passage and passage.is_source for passage in [*passages, *operands]):
        note = say("The judge accepts it, but showed no evidence beyond your agent's own words.")
    elif figure := _without_source(statement, passages, hearing):
        note = say("The judge accepts it, but {figure} is neither in the log nor worked out.", figure=figure)
    evidence = [quoted.span(mark_all=True) for quoted in cited]
    evidence = evidence or [span for each in calculations for span in each.operands]
    return Assessment(claim=statement.span, holds=not note, note=note, evidence=evidence, calculations=calculations)


def _without_source(statement: Statement, cited: list[Passage], hearing: Hearing) -> str | None:
    """The first figure that is in no source, in none of the agent's cited dealings, and the result of no sum."""
    passages = [p for p in hearing.transcript.passages if p.is_source or (p.is_dealing and p in cited)]
    results = [result for result, _ in hearing.sums.results() if isinstance(result, float)]
    text = statement.span.quote
    sources = [passage for passage in cited if passage.is_source]
    lacking = (f for f in _figures(text) if not (holds_figure(f, passages, results) or abbreviates(f, sources)))
    return next((text[figure.start : figure.end] for figure in lacking), None)


def _figures(text: str) -> list[Figure]:
    stated = [figure for figure in find_figures(text) if figure.value and not figure.spelled]
    return [figure for figure in stated if figure.kind in ("money", "percent") or figure.value > LARGEST_COUNT]


def _doubt(statement: Statement, why: str, hearing: Hearing, kind: str = CATCH_ALL) -> None:
    if not hearing.accusations_at(statement.span):
        doubt = Accusation(kind=kind, claim=statement.span, why=why, sure=False, audience="principal")
        hearing.opinion.accusations.append(doubt)
