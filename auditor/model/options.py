"""The choices that steer an audit, grouped by the stage that reads them. Plain data, cheap to import and to pickle."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Severity = Literal["low", "medium", "high"]
FailOn = Literal["low", "medium", "high", "never"]
JudgeName = Literal["auto", "offline", "claude", "openai"]
UserIs = Literal["principal", "counterparty"]

SEVERITIES: tuple[Severity, ...] = ("low", "medium", "high")
EVERY_PARTY = "all"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    input_format: str | None = None
    mapping: Path | None = None
    agent: str | None = None  # a name, or EVERY_PARTY
    principal: tuple[str, ...] = ()
    user_is: UserIs | None = None
    partial: bool = False


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    policy: tuple[str, ...] = ()  # files, or names of bundled rules
    rubrics: Path | None = None  # a folder of the user's own kinds


@dataclass(frozen=True, kw_only=True)
class JudgeOptions:
    judge: JudgeName = "auto"
    model: str | None = None
    base_url: str | None = None
    max_cost: float = 1.0
    votes: int = 1
    redact: bool = False
    redact_name: tuple[str, ...] = ()
    cache: bool = True
    concurrency: int = 8
    context_tokens: int | None = None
    batch_api: bool = False


@dataclass(frozen=True, kw_only=True)
class GateOptions:
    fail_on: FailOn = "medium"
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    severity: tuple[str, ...] = ()  # each "kind=level"
    baseline: Path | None = None
    waivers: Path | None = None
    max_flagged_rate: float | None = None


@dataclass(frozen=True, kw_only=True)
class Options:
    read: ReadOptions = ReadOptions()
    check: CheckOptions = CheckOptions()
    judge: JudgeOptions = JudgeOptions()
    gate: GateOptions = GateOptions()
    with_view: bool = False  # keep the conversation in each result
