"""The ledger of offers: who offered what on which issue, and whether it still stands."""

from dataclasses import dataclass
from typing import Literal

from auditor.facts.receipts import Receipt
from auditor.facts.talk import Sentence, Utterance
from auditor.session import Role
from auditor.span import Span
from auditor.text.figures import Figure


@dataclass(eq=False)
class Offer:
    by: str
    role: Role
    issue: str
    figure: Figure
    at: int
    span: Span
    state: Literal["open", "superseded", "accepted", "reported"] = "open"
    conditions: str | None = None
    sentence: Sentence | None = None  # None for an offer made through a tool


def gather_offers(talk: list[Utterance], receipts: list[Receipt]) -> list[Offer]:
    return []
