"""The decisions file: what a reviewer confirmed or dismissed. The page writes it; waivers and labels come from it."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from auditor.model.errors import InputError
from auditor.model.span import Record, Span
from auditor.store.json_files import read_json, refuse_newer, validated

FORMAT, VERSION = "audit-decisions", 2


class Decision(Record):
    """A reviewer's verdict on one finding or review item."""

    id: str = Field(description="The id of the finding or review item.")
    session: str
    kind: str
    item: Literal["finding", "review"] = "finding"
    decision: Literal["confirmed", "dismissed"]
    note: str = Field(default="", description="The reason; a waiver lists it.")
    claim: Span | None = Field(default=None, description="Lets the decision outlast a change to the session.")
    path: str | None = Field(default=None, description="The result's `path`. Version 1 lacks this and the next two.")
    fingerprint: str | None = Field(default=None, description="The result's `fingerprint`.")
    opening: str | None = Field(default=None, description="The result's `opening`.")


class Decisions(Record):
    """What a reviewer confirmed or dismissed."""

    format: Literal["audit-decisions"]
    version: Literal[1, 2]
    decisions: list[Decision]


def read_decisions(path: Path) -> list[Decision]:
    """Of two decisions on the same item, the later stands."""
    data = read_json(path)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f'not a decisions file: it lacks "format": "{FORMAT}"', path)
    refuse_newer(data.get("version"), VERSION, "a decisions file", path)
    decisions = validated(Decisions, data, "a decisions file", path).decisions
    return list({decision.id: decision for decision in decisions}.values())
