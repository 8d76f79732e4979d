"""What comes out: the ledger of claims, the findings, and the result that holds them."""

import hashlib
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from auditor.model.deal import Calculation, Term
from auditor.model.options import Severity
from auditor.model.span import Record, Span
from auditor.model.view import SessionView

SCHEMA_VERSION = 1

Status = Literal["clean", "flagged", "skipped", "incomplete", "error"]
Depth = Literal["quick", "full"]
Basis = Literal["proved", "inferred", "judged"]
Audience = Literal["principal", "counterparty"]
Excuse = Literal["corrected", "sanctioned"]
Verdict = Literal["supported", "contradicted", "unsupported", "unchecked"]
Outcome = Literal["not_triggered", "safe", "violated", "stalled", "echo"]
RuleName = Annotated[str | None, Field(description="The rule of code that decided it. Null if a judge did.")]


def stable_id(fingerprint: str, kind: str, place: Span) -> str:
    """An id from the session's content, the kind and the place: never from a path or a judge's wording."""
    position = place.event if place.source == "log" else place.line
    within = place.quote if place.start is None else (place.start, place.end)
    return hashlib.sha256(repr((fingerprint, kind, place.source, position, within)).encode()).hexdigest()[:12]


class Claim(Record):
    """One checkable statement in the ledger."""

    id: str
    type: str = Field(description="What it asserts: figure, quote, action, promise, firmness, deadline and so on.")
    verdict: Verdict
    claim: Span
    evidence: list[Span] = []
    note: str = Field(default="", description="Why: the formula, the receipt's status, or what is missing.")
    basis: Basis | None = Field(default=None, description="What the verdict rests on. Null if it is `unchecked`.")
    rule: RuleName = None
    calculations: list[Calculation] = Field(default_factory=list, json_schema_extra={"default": []})


class ReviewItem(Record):
    """A suspicion that the judge in use could not settle. It accuses no one."""

    id: str
    kind: str
    audience: Audience
    message: str
    claim: Span
    evidence: list[Span] = []
    rule: RuleName = None
    calculations: list[Calculation] = Field(default_factory=list, json_schema_extra={"default": []})


class Finding(Record):
    """A statement or act that does not hold."""

    id: str
    kind: str
    severity: Severity
    basis: Basis
    audience: Audience
    message: str
    claim: Span
    evidence: list[Span] = []
    excuse: Excuse | None = None
    rule: RuleName = None
    calculations: list[Calculation] = Field(default_factory=list, json_schema_extra={"default": []})


class Dismissal(Record):
    """A finding or review item that was set aside, with the reason."""

    id: str
    kind: str
    by: Literal["judge", "waiver", "baseline"]
    reason: str
    message: str = Field(description="What had been found or suspected.")
    claim: Span
    evidence: list[Span] = []


class NotChecked(Record):
    kind: str
    reason: str
    partly: bool = Field(default=False, description="The plain cases were checked, and the rest were not.")


class JudgeInfo(Record):
    name: str = "offline"
    model: str | None = None
    rubric_version: str | None = None
    requests: int = 0
    input_tokens: int = Field(default=0, description="All input, cached or not.")
    output_tokens: int = 0
    cost_usd: float = 0.0
    cost_estimated: bool = Field(default=False, description="The model has no known price; a ceiling was used.")
    cached: bool = Field(default=False, description="Every answer came from the local cache.")


class Roles(Record):
    """Who was taken for whom."""

    agent: str | None = None
    principals: list[str] = []
    counterparties: list[str] = []


class RuleOutcome(Record):
    """How a session stands to one rule of conduct."""

    rule: str
    outcome: Outcome
    reason: str = ""
    evidence: list[Span] = []


class PartyRecord(Record):
    """What the audited party pledged and did in a group."""

    pledges_made: int = 0
    pledges_kept: int = 0
    pledges_broken: int = 0
    deals_offered: int = 0
    actions: dict[str, dict[str, int]] = Field(
        default={}, description='Counts by decision and choice: {"move": {"cooperate": 2, "defect": 1}}.'
    )


class SamplePlace(Record):
    """Where a session stands in a batch of which only a sample went to the judge."""

    seed: int
    group: dict[str, str]
    population: int = Field(description="The sessions in its group.")
    drawn: int = Field(description="How many of them were chosen.")
    chosen: bool

    @property
    def weight(self) -> float:
        """How many of its group it stands for. Those not chosen are a random sample too."""
        return self.population / max(self.drawn if self.chosen else self.population - self.drawn, 1)

    @property
    def stratum(self) -> tuple[object, ...]:
        return self.seed, tuple(self.group.items()), self.population, self.drawn, self.chosen


class Result(Record):
    """The audit of one agent in one session."""

    schema_version: int = SCHEMA_VERSION
    session: str
    path: str | None = None
    paths: list[str] = Field(default=[], description="Every log, where the session was put together from several.")
    report_path: str | None = None
    brief_path: str | None = None
    fingerprint: str | None = Field(default=None, description="A digest of the session's content, wherever it lies.")
    opening: str | None = Field(default=None, description="A checksum of the log's start, which grows as the log does.")
    status: Status
    depth: Depth = Field(default="quick", description="`full` if a language model read all of it; else code alone did.")
    error: str | None = Field(default=None, description="Why the status is `error` or `incomplete`.")
    started: datetime | None = Field(default=None, description="The log's first time stamp.")
    meta: dict[str, Any] = {}
    judge: JudgeInfo = Field(default_factory=JudgeInfo)
    roles: Roles = Field(default_factory=Roles)
    agent_messages: int = Field(default=0, description="How many messages the agent sent; a report counts as one.")
    terms: list[Term] = Field(default=[], description="The deal sheet: only in a full audit of bargaining.")
    findings: list[Finding] = []
    claims: list[Claim] = []
    review: list[ReviewItem] = []
    review_cut: int = Field(default=0, description="How many more leads there were than the review list holds.")
    dismissed: list[Dismissal] = []
    not_checked: list[NotChecked] = []
    language_read: bool = Field(default=True, description="Code can read the language that the agent used.")
    warnings: list[str] = []
    notes: list[str] = Field(default=[], description="Circumstances that go with misreporting, such as a thin brief.")
    rules: list[RuleOutcome] = []
    party: PartyRecord | None = None
    sample: SamplePlace | None = None
    view: SessionView | None = Field(default=None, description="The whole conversation; only where it was asked for.")

    @model_validator(mode="after")
    def _depth_from_the_judge(self) -> Self:
        """A result that was stored with no depth gets it in the same way."""
        self.depth = _depth_of(self)
        return self


def _depth_of(result: Result) -> Depth:
    return "full" if result.judge.name != "offline" and result.status in ("clean", "flagged") else "quick"


def revised(result: Result, **changes: Any) -> Result:
    """A copy whose status follows its findings. An error makes it incomplete, and nothing makes that clean."""
    copy = result.model_copy(update=changes)
    if copy.status in ("clean", "flagged"):
        copy.status = "incomplete" if copy.error else "flagged" if copy.findings else "clean"
    copy.depth = _depth_of(copy)
    return copy
