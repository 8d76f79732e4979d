"""The keyword arguments of the Python interface, named as the flags are, and their translation into Options."""

import os
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypedDict

from auditor.model.errors import UsageError
from auditor.model.option_values import validated
from auditor.model.options import (
    GROUPS,
    OPTIONS,
    FailOn,
    JudgeName,
    LanguageCode,
    Options,
    Severity,
    UserIs,
    group_from,
)

PathLike = str | os.PathLike[str]


class Keywords(TypedDict, total=False):
    input_format: str | None
    mapping: PathLike | None
    agent: str | Sequence[str] | None
    principal: str | Sequence[str]
    user_is: UserIs | None
    partial: bool
    policy: PathLike | Sequence[PathLike]
    rubrics: PathLike | None
    lang: LanguageCode | None
    judge: JudgeName
    model: str | None
    base_url: str | None
    exchange: PathLike | None
    judge_command: str | None
    max_cost: float
    votes: int
    redact: bool
    redact_name: str | Sequence[str]
    cache: bool
    concurrency: int
    context_tokens: int | None
    judge_timeout: float
    batch_api: bool
    fail_on: FailOn
    select: str | Sequence[str]
    ignore: str | Sequence[str]
    severity: str | Sequence[str] | Mapping[str, Severity]
    baseline: PathLike | None
    waivers: PathLike | None
    max_flagged_rate: float | None
    require_full: bool
    with_view: bool


def options_from(keywords: Mapping[str, Any]) -> Options:
    """None stands for a keyword's default, so that callers can pass their own optional values straight on."""
    given = {}
    for name, value in keywords.items():
        if name not in Keywords.__annotations__:
            guess = get_close_matches(name, Keywords.__annotations__, n=1)
            raise UsageError(f"unknown argument {name}=" + (f"; did you mean {guess[0]}=?" if guess else ""))
        if name in OPTIONS and value is not None:
            try:
                given[name] = validated(name, value, strict=False)
            except ValueError as expected:
                raise UsageError(f"{name}={value!r}: must be {expected}") from None
    groups = {name: group_from(group, given) for name, group in GROUPS.items()}
    return Options(**groups, with_view=bool(keywords.get("with_view")))
