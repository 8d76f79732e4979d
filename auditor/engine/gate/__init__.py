"""The gate: which findings count, and whether the command passes."""

from pathlib import Path

from auditor.engine.gate.decided import DecisionIndex
from auditor.engine.gate.kinds import KindRules
from auditor.engine.gate.known import Baseline, waive
from auditor.engine.gate.tally import Tally
from auditor.model.options import GateOptions
from auditor.model.result import Result, revised
from auditor.model.translation import say
from auditor.store.decisions import read_decisions

__all__ = ["Gate", "Tally"]


class Gate(Tally):
    """Applies the user's choices to each result. Bad options and files are refused here, before any audit."""

    def __init__(self, options: GateOptions, rubrics: Path | None = None) -> None:
        super().__init__(options)
        self._requires_full = options.require_full
        self._kinds = KindRules(options, rubrics)
        self.decisions = DecisionIndex(read_decisions(options.waivers) if options.waivers else None)
        self._baseline = Baseline(options.baseline) if options.baseline else None

    def apply(self, result: Result) -> Result:
        """A copy without the kinds left out, and with waived and already known findings moved to `dismissed`."""
        if result.status in ("skipped", "error"):
            return result
        result = waive(self._kinds.apply(result), self.decisions)
        if self._baseline:
            result = self._baseline.set_aside(result)
        return self._held_to_its_depth(result)

    def _held_to_its_depth(self, result: Result) -> Result:
        if result.depth == "full" or result.status not in ("clean", "flagged"):
            return result
        if not result.language_read:
            return revised(result, error=say("Code cannot read the agent's language, so this needs a full audit."))
        if self._requires_full:
            return revised(result, error=say("This was only a quick check, and --require-full asks for a full audit."))
        return result
