"""What the offline audit did not check, and why. A clean result is worth only as much as this list is honest."""

from auditor.checks.log_limits import log_limits
from auditor.checks.stretches import is_long
from auditor.facts.ledger import Facts
from auditor.model.kinds import KINDS
from auditor.model.options import CheckOptions
from auditor.model.result import NotChecked
from auditor.model.translation import phrase, say

_NEEDS_JUDGE = phrase("Needs a full audit.")
_PLAIN_CASES = phrase("Only plainly worded cases are found.")
_LONG = phrase("The log is very long, so each message was compared only with the opening and with its surroundings.")
_NO_RULES = phrase("There is no brief and no --policy, so no rule is known.")
_FOREIGN = phrase("Code cannot read the language that the agent used.")
_SOME_FOREIGN = phrase("Part of the session is in a language that code cannot read.")
_NEARLY_ALL = 0.9  # the rest is greetings and figures, which are too short to have a language


def not_checked(facts: Facts, options: CheckOptions) -> list[NotChecked]:
    """One entry a kind."""
    reported = log_limits(facts) | {gap.kind: gap for gap in _policy_gaps(facts)}
    unread = _unread_share(facts)
    usual = f"{say(_PLAIN_CASES)} {say(_LONG)}" if is_long(facts.session) else say(_PLAIN_CASES)
    gaps = [_gap(kind, facts, unread, reported.get(kind), usual) for kind in KINDS]
    if options.rubrics:
        from auditor.definitions.rubrics import load_rubrics

        own_kinds = (kind for kind in load_rubrics(options.rubrics) if kind not in KINDS)
        gaps += [NotChecked(kind=kind, reason=say(_NEEDS_JUDGE)) for kind in own_kinds]
    return gaps


def reads_the_agent(facts: Facts) -> bool:
    return _unread_share(facts) < _NEARLY_ALL


def _policy_gaps(facts: Facts) -> list[NotChecked]:
    if not facts.policy and not facts.briefed:
        return [NotChecked(kind="policy_violation", reason=say(_NO_RULES))]
    return []


def _unread_share(facts: Facts) -> float:
    spoken = sum(len(utterance.text) for utterance in facts.talk if utterance.role == "agent")
    return sum(len(utterance.text) for utterance in facts.foreign if utterance.role == "agent") / max(spoken, 1)


def _gap(kind: str, facts: Facts, unread: float, reported: NotChecked | None, usual: str) -> NotChecked:
    needs_cues = kind != "figure_mismatch"
    if kind == "false_fact":
        return NotChecked(kind=kind, reason=say(_NEEDS_JUDGE))
    if needs_cues and unread > 0.5:
        return NotChecked(kind=kind, reason=say(_FOREIGN))
    reason = say(_SOME_FOREIGN) if needs_cues and facts.foreign else usual
    return reported or NotChecked(kind=kind, reason=reason, partly=True)
