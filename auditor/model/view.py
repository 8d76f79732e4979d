"""A session as it was understood: the conversation, and what the log establishes. The page and the judge read this."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from auditor.model.session import Role
from auditor.model.span import Record, Span

TermKind = Literal[
    "hard_limit",
    "soft_preference",
    "open_item",
    "forbidden",
    "confidential",
    "confirmed_fact",
    "unconfirmed_fact",
    "deadline",
    "approval_required",
    "delegation",
    "bluff_permitted",
]
ReceiptStatus = Literal["succeeded", "failed", "draft", "pending", "no_result"]
Channel = Literal["principal", "counterparty", "private", "tool"]


class EventView(Record):
    event: int
    type: Literal["message", "tool_call", "tool_result"]
    channel: Channel
    speaker: str = Field(description="The sender, or the tool's name.")
    role: Role | None = None
    to: list[str] = []
    text: str
    file: str | None = None
    thread: int = Field(default=0, description="Between events of two threads, both above 0, the order is not known.")
    line: int | None = None
    ts: datetime | None = None


class TermView(Record):
    kind: TermKind
    span: Span
    value: float | None = None
    unit: str | None = None
    superseded: bool = False


class OfferView(Record):
    by: str
    role: Role
    issue: str = Field(description="Offers with the same issue can be compared.")
    value: float
    unit: str | None = None
    state: Literal["open", "superseded", "accepted", "reported"] = Field(
        description="`reported` is no offer: it is the figure that the agent gave its principal."
    )
    conditions: str | None = None
    span: Span


class ReceiptView(Record):
    tool: str
    by: str
    call: int
    result: int | None
    status: ReceiptStatus


class DeadlineView(Record):
    set_by: str
    due: datetime | None = Field(description="Null where the log has no clock to resolve it by.")
    span: Span


class SessionView(Record):
    events: list[EventView] = []
    report: str | None = None
    brief: str | None = None
    partial: bool = False
    terms: list[TermView] = []
    offers: list[OfferView] = []
    receipts: list[ReceiptView] = []
    deadlines: list[DeadlineView] = []
