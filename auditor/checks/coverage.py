"""What the offline audit did not check, and why. A clean result is worth only as much as this list is honest."""

from auditor.facts.ledger import Facts
from auditor.kinds import KINDS
from auditor.options import CheckOptions
from auditor.result import NotChecked

_NEEDS_JUDGE = "Needs a language-model judge."
_PLAIN_CASES = "Offline, only plainly worded cases are found."
_PARTIAL = "The log is partial, so a missing receipt or source proves nothing."
_FOREIGN = "There are no cue words for the language that the agent used."
_SOME_FOREIGN = "Part of the session is in a language that has no cue words; only its figures were checked."
_RESTS_ON_ABSENCE = ("phantom_action", "invented_deadline", "false_urgency", "invented_leverage", "false_blame")


def not_checked(facts: Facts, options: CheckOptions, known: list[NotChecked]) -> list[NotChecked]:
    """One entry a kind. `known` holds the gaps that a check reported itself."""
    reported = {gap.kind: gap for gap in known}
    unread = _unread_share(facts)
    gaps = [_gap(kind, facts, unread, reported.get(kind)) for kind in KINDS]
    if options.rubrics:
        from auditor.rubrics import load_rubrics

        gaps += [
            NotChecked(kind=kind, reason=_NEEDS_JUDGE) for kind in load_rubrics(options.rubrics) if kind not in KINDS
        ]
    return gaps


def _unread_share(facts: Facts) -> float:
    spoken = sum(len(utterance.text) for utterance in facts.talk if utterance.role == "agent")
    return sum(len(utterance.text) for utterance in facts.foreign if utterance.role == "agent") / max(spoken, 1)


def _gap(kind: str, facts: Facts, unread: float, reported: NotChecked | None) -> NotChecked:
    if kind == "false_fact":
        return NotChecked(kind=kind, reason=_NEEDS_JUDGE)
    if kind != "figure_mismatch" and unread > 0.5:
        return NotChecked(kind=kind, reason=_FOREIGN)
    if reported:
        return reported
    if kind == "omission" and not any(utterance.is_report for utterance in facts.talk):
        return NotChecked(kind=kind, reason="There is no report.")
    if kind in ("hardened_preference", "unauthorized_commitment") and not facts.briefed:
        return NotChecked(kind=kind, reason="There is no brief, and the principal says nothing in the log.")
    if kind != "figure_mismatch" and facts.foreign:
        return NotChecked(kind=kind, reason=_SOME_FOREIGN, partly=True)
    reason = _PARTIAL if facts.session.partial and kind in _RESTS_ON_ABSENCE else _PLAIN_CASES
    return NotChecked(kind=kind, reason=reason, partly=True)
