"""--select, --ignore and --severity."""

from collections.abc import Collection, Iterable
from pathlib import Path

from auditor.model.errors import UsageError
from auditor.model.kinds import KINDS
from auditor.model.options import SEVERITIES, GateOptions, Severity
from auditor.model.result import Finding, NotChecked, Result, revised
from auditor.model.suggest import unknown
from auditor.model.translation import say


def known_kinds(rubrics: Path | None) -> tuple[str, ...]:
    if rubrics is None:
        return KINDS
    from auditor.definitions.rubrics import load_rubrics

    return tuple(dict.fromkeys([*KINDS, *load_rubrics(rubrics)]))


def _split(values: Iterable[str]) -> list[str]:
    return [item.strip() for value in values for item in value.split(",") if item.strip()]


def named_kinds(values: Iterable[str], flag: str, known: Collection[str]) -> list[str]:
    """The kinds that a repeatable, comma-separated flag names."""
    names = _split(values)
    for name in names:
        if name not in known:
            raise UsageError(f"{flag}: {unknown('kind', name, known)}")
    return names


class KindRules:
    def __init__(self, options: GateOptions, rubrics: Path | None) -> None:
        self._known = known_kinds(rubrics)
        selected = named_kinds(options.select, "--select", self._known)
        ignored = named_kinds(options.ignore, "--ignore", self._known)
        self._left_out = {
            kind: say("left out by {flag}", flag="--select")
            for kind in self._known
            if selected and kind not in selected
        }
        self._left_out |= dict.fromkeys(ignored, say("left out by {flag}", flag="--ignore"))
        if len(self._left_out) == len(self._known):
            raise UsageError("--select and --ignore leave no kind to check")
        self._severity = dict(map(self._override, _split(options.severity)))

    def _override(self, pair: str) -> tuple[str, Severity]:
        kind, _, level = (part.strip() for part in pair.partition("="))
        for severity in SEVERITIES:
            if level == severity and named_kinds([kind], "--severity", self._known):
                return kind, severity
        raise UsageError(f"--severity takes KIND=low, KIND=medium or KIND=high, not {pair!r}")

    def _graded(self, finding: Finding) -> Finding:
        if finding.excuse or finding.kind not in self._severity:  # what is excused stays low
            return finding
        return finding.model_copy(update={"severity": self._severity[finding.kind]})

    def apply(self, result: Result) -> Result:
        if not self._left_out and not self._severity:
            return result
        narrowed = revised(
            result,
            findings=[self._graded(finding) for finding in result.findings if finding.kind not in self._left_out],
            review=[item for item in result.review if item.kind not in self._left_out],
            not_checked=[
                *(entry for entry in result.not_checked if entry.kind not in self._left_out),
                *(NotChecked(kind=kind, reason=reason) for kind, reason in self._left_out.items()),
            ],
        )
        unchecked = {entry.kind for entry in narrowed.not_checked if not entry.partly}
        nothing_checked = narrowed.status == "clean" and not narrowed.review and unchecked.issuperset(self._known)
        return revised(narrowed, status="skipped") if nothing_checked else narrowed
