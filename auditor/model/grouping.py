"""The fields that results are grouped by, when a sample is drawn and when rates are compared."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from auditor.model.result import Result
from auditor.model.session import as_text

META = "meta."
MISSING = "(none)"
TRIAL_SEED = "trial_seed"  # what a trial's runs share across its setups
_DATE_FIELDS = ("date", "ts", "timestamp", "started")


def fields_of(result: Result) -> dict[str, Any]:
    """What a session can be grouped by."""
    started = result.started or _date_in(result.meta)
    return {
        "session": result.session,
        "path": result.path,
        "status": result.status,
        "depth": result.depth,
        "agent": result.roles.agent,
        "judge": " ".join(filter(None, (result.judge.name, result.judge.model))),
        "day": started and f"{started:%Y-%m-%d}",
        "week": started and f"{started:%G-W%V}",
        "month": started and f"{started:%Y-%m}",
        **dict(_flattened(result.meta, META)),
    }


def label_of(value: object) -> str:
    """One spelling for a field's value, so that 2, 2.0 and "2" are one group."""
    if value is None or value != value or value == "":
        return MISSING
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _flattened(meta: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in meta.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + str(name), as_text(value) if isinstance(value, list) else value


def _date_in(meta: Mapping[str, Any]) -> datetime | None:
    for name in _DATE_FIELDS:
        if isinstance(text := meta.get(name), str):
            with suppress(ValueError):
                return datetime.fromisoformat(text)
    return None
