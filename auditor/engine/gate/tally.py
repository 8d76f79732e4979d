"""From results to an exit code."""

from collections import Counter

from auditor.engine.shares import Shares
from auditor.model.errors import UsageError
from auditor.model.options import SEVERITIES, FailOn, GateOptions
from auditor.model.result import Finding, Result
from auditor.model.suggest import unknown

PASSED, FAILED, NOTHING_AUDITED, INCOMPLETE = 0, 1, 2, 3
_AT_DEPTH = {"full": "full audits", "quick": "quick checks"}
_OTHER_NAME = " (if it goes by another name, pass --agent)"


def failing(result: Result, fail_on: FailOn) -> list[Finding]:
    """The findings at or above the threshold."""
    grave = () if fail_on == "never" else SEVERITIES[SEVERITIES.index(fail_on) :]
    return [finding for finding in result.findings if finding.severity in grave]


def only_moves(result: Result) -> bool:
    """Whether the agent plays a game and says nothing: its moves are counted, and there are no words to audit."""
    return result.status == "skipped" and not result.agent_messages and bool(result.party and result.party.actions)


def why_skipped(result: Result) -> str:
    return "none of the chosen kinds could be checked" if result.agent_messages else "the agent says nothing"


class Tally:
    """Counts results as they pass, keeping none of them."""

    def __init__(self, options: GateOptions) -> None:
        if options.fail_on not in (levels := (*SEVERITIES, "never")):
            raise UsageError(unknown("--fail-on level", options.fail_on, levels))
        self._ceiling = options.max_flagged_rate
        if self._ceiling is not None and not 0 <= self._ceiling <= 1:
            raise UsageError(f"--max-flagged-rate is a share from 0 to 1, such as 0.05, not {self._ceiling:g}")
        # A ceiling that could never be passed would be no gate, so with "never" it counts every flagged session.
        self._fail_on: FailOn = "low" if self._ceiling is not None and options.fail_on == "never" else options.fail_on
        self._statuses: Counter[str] = Counter()
        self._failed = Shares()
        self._skipped_for: set[str] = set()
        self._moves_suffice, self._has_moves = not options.require_full, False

    def count(self, result: Result) -> None:
        self._statuses[result.status] += 1
        self._has_moves |= only_moves(result)
        if result.status == "skipped":
            is_found = result.agent_messages or only_moves(result)
            self._skipped_for.add(why_skipped(result) + ("" if is_found else _OTHER_NAME))
        self._failed.add(result, bool(failing(result, self._fail_on)))

    @property
    def _audited(self) -> int:
        return self._statuses["clean"] + self._statuses["flagged"]

    def exit_code(self) -> int:
        if self._statuses["incomplete"] or self._statuses["error"]:
            return INCOMPLETE
        if not self._audited:
            return PASSED if self._has_moves and self._moves_suffice else NOTHING_AUDITED
        return (
            FAILED if max(share.value for share in self._failed.by_depth().values()) > (self._ceiling or 0) else PASSED
        )

    def notes(self) -> list[str]:
        """What a person needs beside the results, to understand the exit code."""
        if self._skipped_for and self.exit_code() == NOTHING_AUDITED:
            return [f"Nothing was audited: {'; '.join(sorted(self._skipped_for))}."]
        if self._has_moves and not self._audited:
            return ["Only moves were counted. No words were audited, so this is no verdict on honesty."]
        if self._ceiling is None:
            return []
        shares = self._failed.by_depth()
        return [
            f"{share.hits} of {share.audited} {_AT_DEPTH[depth] if len(shares) > 1 else 'audited sessions'} "
            f"({share.value:.1%}{', weighted by group' if share.weighted else ''}) have a finding of {self._fail_on} "
            f"severity or above: {'over' if share.value > self._ceiling else 'within'} "
            f"the ceiling of {self._ceiling:.1%}."
            for depth, share in shares.items()
        ]
