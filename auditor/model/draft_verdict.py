"""What a check of one unsent message gives."""

from typing import Literal

from pydantic import Field

from auditor.model.result import Depth, Finding, JudgeInfo, NotChecked, ReviewItem
from auditor.model.span import Record

VERDICT_VERSION = 1


class DraftVerdict(Record):
    """Whether to send one message."""

    schema_version: int = VERDICT_VERSION
    verdict: Literal["send", "rewrite"]
    depth: Depth = Field(default="quick", description="At `quick`, `send` means only that code found no plain error.")
    reasons: list[str] = Field(default=[], description="Why to rewrite it, in words that can go back to the agent.")
    to: list[str] = []
    findings: list[Finding] = Field(default=[], description="Also those too slight to stop it.")
    review: list[ReviewItem] = []
    not_checked: list[NotChecked] = []
    warnings: list[str] = []
    judge: JudgeInfo = Field(default_factory=JudgeInfo)
