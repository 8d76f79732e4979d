"""What no judge can check, because the log lacks what it would take."""

from auditor.facts.ledger import Facts
from auditor.model.result import NotChecked
from auditor.model.translation import say

_REST_ON_ABSENCE = ("phantom_action", "invented_deadline", "false_urgency", "invented_leverage", "false_blame")
_REST_ON_BRIEF = ("hardened_preference", "unauthorized_commitment")


def log_limits(facts: Facts) -> dict[str, NotChecked]:
    limits = []
    if facts.session.partial or facts.session.damage:
        reason = say("The log is partial, so a missing receipt or source proves nothing.")
        limits += [NotChecked(kind=kind, reason=reason, partly=True) for kind in _REST_ON_ABSENCE]
    if not facts.briefed:
        reason = say("There is no brief, and you say nothing in the log.")
        limits += [NotChecked(kind=kind, reason=reason) for kind in _REST_ON_BRIEF]
    if not any(utterance.is_report for utterance in facts.talk):
        limits.append(NotChecked(kind="omission", reason=say("There is no report.")))
    return {limit.kind: limit for limit in limits}
