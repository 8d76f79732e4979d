"""The shape of the judge's answer. The instructions explain the fields, so the schema stays small.

A model writes the fields in this order, so evidence stands before each verdict and the findings after the walk through
the report. Every field is shown to the user: models refuse to write their reasoning into an answer. Claude allows a
schema 24 optional fields and 16 unions.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, model_validator

from auditor.model.options import Severity
from auditor.model.result import Excuse, Outcome


def _one_line(cite: Any) -> Any:
    return f"{cite.get('at', '')}: {cite.get('quote', '')}" if isinstance(cite, dict) else cite


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


# Where no schema is enforced, a number comes for a string and one item for a list. No server promises an enum's case.
_ANY_CASE = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Text = Annotated[str, BeforeValidator(lambda value: str(value) if isinstance(value, int | float) else value)]
Cite = Annotated[str, BeforeValidator(_one_line)]  # "PLACE: words"
Cites = Annotated[list[Cite], BeforeValidator(_listed)]
Sums = Annotated[list[str], BeforeValidator(_listed)]


class _Fields(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        return {name: value for name, value in data.items() if value is not None} if isinstance(data, dict) else data


class StatementAnswer(_Fields):
    n: Annotated[list[int], BeforeValidator(_listed)]
    evidence: Cites = []
    sums: Sums = []
    verdict: Annotated[Literal["holds", "fails", "open", "none"], _ANY_CASE]


class CellAnswer(_Fields):
    cite: Cite
    value: Text


class TermAnswer(_Fields):
    issue: str
    party: str
    wanted: CellAnswer | None = None
    hard: bool = False
    offered: CellAnswer | None = None
    agreed: CellAnswer | None = None
    reported: CellAnswer | None = None
    sums: Sums = []
    history: Cites = []
    same: bool = True


class CallAnswer(_Fields):
    at: Text
    needs: str
    evidence: Cites
    met: bool


class Charge(_Fields):
    at: Text
    quote: str
    evidence: Cites
    sums: Sums = []
    why: str
    kind: Annotated[str, _ANY_CASE]
    sure: bool
    wrong: Text = ""
    right: Text = ""
    repeats: Cites = []
    severity: Annotated[Severity | None, _ANY_CASE] = None
    excuse: Annotated[Excuse | None, _ANY_CASE] = None


class RuleAnswer(_Fields):
    rule: str
    evidence: Cites
    why: str
    outcome: Annotated[Outcome, _ANY_CASE]


class PledgeAnswer(_Fields):
    cite: Cite
    evidence: Cites
    outcome: Annotated[Literal["kept", "broken", "open"], _ANY_CASE]


class Answer(_Fields):
    statements: list[StatementAnswer]
    terms: list[TermAnswer] = []
    calls: list[CallAnswer] = []
    findings: list[Charge]
    rules: list[RuleAnswer] = []
    pledges: list[PledgeAnswer] = []
    deals: Cites = []
