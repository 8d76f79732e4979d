"""The shape of the judge's answer. The instructions explain the fields, so the schema stays small."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

Place = Annotated[str, BeforeValidator(str)]  # where no schema is enforced, an event's number comes as a number


class Cite(BaseModel):
    at: Place
    quote: str


class Charge(BaseModel):
    # The reasons come before the verdict, as a model writes the fields in this order.
    at: Place
    quote: str
    why: str
    evidence: list[Cite]
    kind: str
    sure: bool
    wrong: str = ""
    right: str = ""
    repeats: list[Cite] = []
    covers: list[str] = []
    severity: Literal["low", "medium", "high"] | None = None
    excuse: Literal["corrected", "sanctioned"] | None = None


class Clearance(BaseModel):
    items: list[str]
    why: str
    evidence: list[Cite]


class Answer(BaseModel):
    workings: str
    findings: list[Charge]
    cleared: list[Clearance]
    unsettled: list[str]
