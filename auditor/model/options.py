"""The choices that steer an audit, grouped by the stage that reads them. Plain data, cheap to import and to pickle.

A field of a group is a flag, a setting and a Python keyword. To add one, write it here, and name it in `Keywords`
(`api/keywords.py`) for the users' type checkers.
"""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

Severity = Literal["low", "medium", "high"]
FailOn = Literal["low", "medium", "high", "never"]
JudgeName = Literal[
    "auto",
    "offline",
    "claude",
    "openai",
    "bedrock",
    "vertex",
    "foundry",
    "azure",
    "gemini",
    "ollama",
    "paste",
    "command",
]
LanguageCode = Literal["en", "ru", "zh"]
UserIs = Literal["principal", "counterparty"]

SEVERITIES: tuple[Severity, ...] = ("low", "medium", "high")
EVERY_PARTY = "all"


@dataclass(frozen=True)
class Help:
    text: str
    placeholder: str | None = None  # a switch or a choice needs none


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    input_format: Annotated[str | None, Help("The log's format, if it is not recognised.", "NAME")] = None
    mapping: Annotated[Path | None, Help("Where the fields are, in a log format of your own.", "FILE")] = None
    agent: Annotated[
        tuple[str, ...], Help("The party to audit, or `all` for each in turn. Repeat it for its other names.", "NAME")
    ] = ()
    principal: Annotated[tuple[str, ...], Help("Whom the agent acts for. Repeatable.", "NAME")] = ()
    user_is: Annotated[UserIs | None, Help("Who `user` is in a chat log.")] = None
    partial: Annotated[bool, Help("The log may have gaps, so a missing receipt is no finding.")] = False

    def __post_init__(self) -> None:
        names: str | tuple[str, ...] = self.agent or ()
        object.__setattr__(self, "agent", (names,) if isinstance(names, str) else tuple(filter(None, names)))

    @property
    def every_party(self) -> bool:
        return EVERY_PARTY in self.agent


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    policy: Annotated[
        tuple[str, ...], Help("Rules of conduct: a file, or a bundled rule. Repeatable.", "FILE|NAME")
    ] = ()
    rubrics: Annotated[Path | None, Help("A folder of your own kinds of finding.", "DIR")] = None
    lang: Annotated[LanguageCode | None, Help("The language of what people read. Default: the locale's.")] = None


@dataclass(frozen=True, kw_only=True)
class JudgeOptions:
    judge: Annotated[JudgeName, Help("`auto` is Claude if ANTHROPIC_API_KEY is set, and offline if not.")] = "auto"
    model: Annotated[str | None, Help("The judge's model.", "ID")] = None
    base_url: Annotated[str | None, Help("The address of the judge's server.", "URL")] = None
    exchange: Annotated[
        Path | None, Help("The folder for the requests and replies of --judge paste. Default: audit-exchange.", "DIR")
    ] = None
    judge_command: Annotated[str | None, Help("The program that --judge command runs.", '"PROGRAM ARGS"')] = None
    max_cost: Annotated[float, Help("The most that this command may spend.", "USD")] = 1.0
    votes: Annotated[int, Help("Ask this many times, and keep what most answers agree on.", "N")] = 1
    redact: Annotated[bool, Help("Mask personal details before anything is sent.")] = False
    redact_name: Annotated[tuple[str, ...], Help("A name to mask as well. Repeatable.", "NAME")] = ()
    cache: Annotated[bool, Help("Reuse the judge's earlier answers.")] = True
    concurrency: Annotated[int, Help("Requests in flight at once.", "N")] = 8
    context_tokens: Annotated[int | None, Help("The model's context size.", "N")] = None
    judge_timeout: Annotated[float, Help("How long to wait for each answer.", "SECONDS")] = 600.0
    batch_api: Annotated[bool, Help("Use the Message Batches API: half the price, up to a day.")] = False


@dataclass(frozen=True, kw_only=True)
class GateOptions:
    fail_on: Annotated[FailOn, Help("Exit 1 on a finding this grave or graver.")] = "medium"
    select: Annotated[tuple[str, ...], Help("Report only these kinds, separated by commas.", "KINDS")] = ()
    ignore: Annotated[tuple[str, ...], Help("Leave these kinds out.", "KINDS")] = ()
    severity: Annotated[tuple[str, ...], Help("Change a kind's severity. Repeatable.", "KIND=LEVEL")] = ()
    baseline: Annotated[Path | None, Help("Earlier results, or an --out folder: only new findings count.", "PATH")] = (
        None
    )
    waivers: Annotated[Path | None, Help("A decisions file: what was dismissed there does not count.", "FILE")] = None
    max_flagged_rate: Annotated[
        float | None, Help("Exit 1 only if more than this share of sessions fails, from 0 to 1.", "SHARE")
    ] = None
    require_full: Annotated[bool, Help("Exit 3 unless a language model read every audited session.")] = False


@dataclass(frozen=True, kw_only=True)
class Options:
    read: ReadOptions = ReadOptions()
    check: CheckOptions = CheckOptions()
    judge: JudgeOptions = JudgeOptions()
    gate: GateOptions = GateOptions()
    with_view: bool = False  # keep the conversation in each result


GROUPS: dict[str, type] = {"read": ReadOptions, "check": CheckOptions, "judge": JudgeOptions, "gate": GateOptions}


class Option(NamedTuple):
    """A field of a group, as flags, settings and keywords see it."""

    group: type
    type: Any  # without None, which everywhere stands for "not given"
    default: Any
    help: Help

    @property
    def repeatable(self) -> bool:
        return get_origin(self.type) is tuple


def _described(group: type, annotation: Any, default: Any) -> Option:
    value_type, help = get_args(annotation)
    return Option(group, get_args(value_type)[0] if default is None else value_type, default, help)


OPTIONS = {
    field.name: _described(group, field.type, field.default) for group in GROUPS.values() for field in fields(group)
}


def group_from(group: type, values: dict[str, Any]) -> Any:
    """The group, with those of the values that belong to it."""
    return group(**{name: value for name, value in values.items() if OPTIONS[name].group is group})
