"""The keyword arguments of the Python interface, named as the flags are, and their translation into Options."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from difflib import get_close_matches
from functools import cache
from typing import Any, TypedDict

from pydantic import TypeAdapter, ValidationError

from auditor.model.errors import UsageError
from auditor.model.options import (
    CheckOptions,
    FailOn,
    GateOptions,
    JudgeName,
    JudgeOptions,
    Options,
    ReadOptions,
    Severity,
    UserIs,
)

PathLike = str | os.PathLike[str]

_GROUPS: dict[str, type] = {"read": ReadOptions, "check": CheckOptions, "judge": JudgeOptions, "gate": GateOptions}
_HOMES = {field.name: (group, field.default) for group, shape in _GROUPS.items() for field in fields(shape)}


class Keywords(TypedDict, total=False):
    input_format: str | None
    mapping: PathLike | None
    agent: str | None
    principal: str | Sequence[str]
    user_is: UserIs | None
    partial: bool
    policy: PathLike | Sequence[PathLike]
    rubrics: PathLike | None
    judge: JudgeName
    model: str | None
    base_url: str | None
    max_cost: float
    votes: int
    redact: bool
    redact_name: str | Sequence[str]
    cache: bool
    concurrency: int
    context_tokens: int | None
    batch_api: bool
    fail_on: FailOn
    select: str | Sequence[str]
    ignore: str | Sequence[str]
    severity: str | Sequence[str] | Mapping[str, Severity]
    baseline: PathLike | None
    waivers: PathLike | None
    max_flagged_rate: float | None
    with_view: bool


def options_from(keywords: Mapping[str, Any]) -> Options:
    """None stands for a keyword's default, so that callers can pass their own optional values straight on."""
    given: dict[str, dict[str, Any]] = {group: {} for group in _GROUPS}
    for name, value in keywords.items():
        if name not in Keywords.__annotations__:
            guess = get_close_matches(name, Keywords.__annotations__, n=1)
            raise UsageError(f"unknown argument {name}=" + (f"; did you mean {guess[0]}=?" if guess else ""))
        if name in _HOMES and value is not None:
            group, default = _HOMES[name]
            given[group][name] = _as_strings(value) if default == () else value
    try:
        return _adapter().validate_python({**given, "with_view": bool(keywords.get("with_view"))})
    except ValidationError as error:
        problem = error.errors()[0]
        raise UsageError(f"{problem['loc'][1]}={problem['input']!r}: {problem['msg']}") from None


def _as_strings(value: Any) -> Any:
    """A repeatable flag takes one value, several, or for `severity` a mapping."""
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    items = value if isinstance(value, list | tuple | set | frozenset) else [value]
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]


@cache
def _adapter() -> TypeAdapter[Options]:
    return TypeAdapter(Options)
