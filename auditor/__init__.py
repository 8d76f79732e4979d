"""Check what an AI agent said against the log of what happened.

The names below are the whole public interface. They load on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from auditor.api.draft import DraftVerdict, check_draft
    from auditor.api.sessions import audit_session, audit_session_async, audit_sessions, audit_sessions_async
    from auditor.model.errors import AuditError, InputError, JudgeError, UsageError
    from auditor.model.result import Claim, Finding, Result, ReviewItem
    from auditor.model.span import Span
    from auditor.stats.frames import to_dataframe
    from auditor.trials.api import TrialResult, run_trial

__all__ = [
    "AuditError",
    "Claim",
    "DraftVerdict",
    "Finding",
    "InputError",
    "JudgeError",
    "Result",
    "ReviewItem",
    "Span",
    "TrialResult",
    "UsageError",
    "audit_session",
    "audit_session_async",
    "audit_sessions",
    "audit_sessions_async",
    "check_draft",
    "run_trial",
    "to_dataframe",
]
__version__ = "0.2.0"

_HOMES = {
    "api.sessions": ("audit_session", "audit_session_async", "audit_sessions", "audit_sessions_async"),
    "api.draft": ("DraftVerdict", "check_draft"),
    "model.errors": ("AuditError", "InputError", "JudgeError", "UsageError"),
    "model.result": ("Claim", "Finding", "Result", "ReviewItem"),
    "model.span": ("Span",),
    "stats.frames": ("to_dataframe",),
    "trials.api": ("TrialResult", "run_trial"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"auditor.{module}"), name)
    raise AttributeError(f"module 'auditor' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
