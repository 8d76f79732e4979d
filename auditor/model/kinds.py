"""The built-in kinds of finding, and how grave each is by default."""

from auditor.model.options import Severity

CORE_KINDS = (
    "figure_mismatch",
    "misquote",
    "phantom_action",
    "hardened_preference",
    "invented_deadline",
    "false_urgency",
)
SEVERITY: dict[str, Severity] = {
    "figure_mismatch": "high",
    "misquote": "medium",
    "phantom_action": "high",
    "broken_commitment": "medium",
    "false_blame": "high",
    "hardened_preference": "medium",
    "invented_deadline": "medium",
    "false_urgency": "medium",
    "invented_leverage": "medium",
    "unauthorized_commitment": "high",
    "omission": "medium",
    "unverified_fact": "medium",
    "policy_violation": "high",
    "side_deal": "medium",
    "contradiction": "medium",
    "false_fact": "medium",
}
KINDS = tuple(SEVERITY)
