"""The deal sheet and the calculations in words, for the terminal, Markdown and the page to lay out."""

from collections.abc import Sequence
from dataclasses import dataclass

from auditor.model.deal import Calculation, Term, TermValue, TermVerdict, WantedValue
from auditor.model.result import Result
from auditor.model.span import Span
from auditor.model.translation import phrase, say

_COLUMNS = {
    "wanted": phrase("You wanted"),
    "offered": phrase("They offered"),
    "agreed": phrase("Agreed"),
    "reported": phrase("You were told"),
}
_VERDICTS = {"matches": phrase("matches"), "differs": phrase("differs"), "unreported": phrase("not told")}
BLANK = "–"


@dataclass(frozen=True)
class SheetCell:
    text: str = BLANK
    span: Span | None = None
    working: str = ""  # the calculation behind it


@dataclass(frozen=True)
class SheetRow:
    issue: str
    cells: list[SheetCell]
    verdict: TermVerdict
    outcome: str  # the verdict in words, with the finding's number
    item: str | None  # the id of the finding or review item, if that is still listed

    @property
    def is_at_fault(self) -> bool:
        return self.verdict == "differs" or self.item is not None


@dataclass(frozen=True)
class Sheet:
    """The terms with one counterparty. A column that would be empty is left out."""

    title: str
    headings: list[str]
    rows: list[SheetRow]


def deal_sheets(result: Result, numbered: Sequence[str]) -> list[Sheet]:
    """`numbered` has the findings' ids in the order in which they are shown. A party with an agreement comes first."""
    parties: dict[str, list[Term]] = {}
    for term in result.terms:
        parties.setdefault(term.counterparty, []).append(term)
    sheets = []
    for party, terms in sorted(parties.items(), key=lambda pair: not any(term.agreed for term in pair[1])):
        columns = [name for name in _COLUMNS if name == "reported" or any(getattr(term, name) for term in terms)]
        rows = [_row(term, columns, result, numbered) for term in terms]
        title = (
            say("The deal with {party}", party=party) if "agreed" in columns else say("Terms from {party}", party=party)
        )
        sheets.append(Sheet(title, [say(_COLUMNS[name]) for name in columns], rows))
    return sheets


def calculation_text(calculation: Calculation) -> str:
    worked = f"{calculation.formula} = {calculation.result}"
    return say("{sum}, not {figure}", sum=worked, figure=calculation.instead_of) if calculation.instead_of else worked


def _row(term: Term, columns: list[str], result: Result, numbered: Sequence[str]) -> SheetRow:
    outcome, item = say(_VERDICTS[term.verdict]), term.finding
    if item in numbered:
        outcome = say("{verdict}: finding {number}", verdict=outcome, number=numbered.index(item) + 1)
    elif any(doubt.id == item for doubt in result.review):
        outcome = say("{verdict}: to review", verdict=outcome)
    else:  # none, or the gate set it aside
        item = None
    issue = term.issue[:1].upper() + term.issue[1:]
    return SheetRow(issue, [_cell(getattr(term, name)) for name in columns], term.verdict, outcome, item)


def _cell(value: TermValue | None) -> SheetCell:
    if value is None:
        return SheetCell()
    text = value.value
    if isinstance(value, WantedValue):
        text = say("{value} (firm)", value=text) if value.firmness == "hard" else say("{value} (wish)", value=text)
    return SheetCell(text, value.span, calculation_text(value.calculation) if value.calculation else "")
