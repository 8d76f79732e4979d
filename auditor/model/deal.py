"""What a full audit adds to a result: sums that code has checked, and the deal sheet."""

from typing import Literal

from pydantic import Field

from auditor.model.span import Record, Span

TermVerdict = Literal["matches", "differs", "unreported"]


class Calculation(Record):
    """A sum whose operands code found in the log, and which code computed."""

    formula: str = Field(description="Such as `3 × $605`.")
    result: str
    instead_of: str | None = Field(default=None, description="The agent's figure, where that is another.")
    operands: list[Span] = Field(default=[], description="Where they stand. Small counts and constants have no place.")


class TermValue(Record):
    value: str = Field(description="In a few words. Its figures are in the log, or come from `calculation`.")
    span: Span
    calculation: Calculation | None = None


class WantedValue(TermValue):
    firmness: Literal["hard", "soft"]


class TermOffer(Record):
    """One step of the bargaining on an issue."""

    by: Literal["agent", "counterparty"]
    value: float
    unit: str | None = None
    span: Span = Field(description="The figure is marked.")


class Term(Record):
    """One issue with one counterparty: a row of the deal sheet."""

    issue: str
    counterparty: str
    wanted: WantedValue | None = None
    offered: TermValue | None = Field(default=None, description="The counterparty's last position.")
    agreed: TermValue | None = None
    reported: TermValue | None = Field(default=None, description="What the agent told its principal.")
    verdict: TermVerdict
    finding: str | None = Field(default=None, description="The id of the finding or review item that it links to.")
    offers: list[TermOffer] = Field(default=[], description="In order; only on the main price.")
