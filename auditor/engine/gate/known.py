"""Findings that were seen before, in a baseline or a decisions file, are set aside."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from auditor.engine.gate.decided import DecisionIndex
from auditor.engine.gate.likeness import Item, pair_up
from auditor.model.result import Dismissal, Finding, Result, ReviewItem, revised
from auditor.model.span import Span
from auditor.model.translation import say
from auditor.store.results_file import read_results


class KnownFinding(NamedTuple):
    id: str
    kind: str
    claim: Span
    agent: str | None
    path: str | None
    excused: bool


def _is_excused(item: Item) -> bool:
    return isinstance(item, Finding) and item.excuse is not None


class Baseline:
    """Unlike a decision, it carries over to the next run of a session's name: that is what a baseline is for."""

    def __init__(self, path: Path) -> None:
        self._by_id: dict[str, KnownFinding] = {}
        self._by_session: dict[str, list[KnownFinding]] = defaultdict(list)
        paths: dict[str, set[str | None]] = defaultdict(set)
        for result in read_results(path):
            paths[result.session].add(result.path)
            # What an older baseline covered is still known, so one run's results can be the next one's baseline.
            items: list[Item] = [*result.findings, *(d for d in result.dismissed if d.by == "baseline")]
            for item in items:
                known = KnownFinding(item.id, item.kind, item.claim, result.roles.agent, result.path, _is_excused(item))
                self._by_id[item.id] = known
                self._by_session[result.session].append(known)
        self._shared_names = {name for name, files in paths.items() if len(files) > 1}

    def set_aside(self, result: Result) -> Result:
        by_id = [self._by_id[finding.id] for finding in result.findings if finding.id in self._by_id]
        by_name = [
            known
            for known in self._by_session.get(result.session, [])
            if known.agent in (None, result.roles.agent)
            and (result.session not in self._shared_names or known.path == result.path)
        ]
        pairs = pair_up([*by_id, *by_name], result.findings, lambda known, item: _is_excused(item) or not known.excused)
        return _set_aside(result, "baseline", dict.fromkeys(pairs, say("Already in the baseline.")))


def waive(result: Result, decisions: DecisionIndex) -> Result:
    waivers = {item: found[0] for item, found in decisions.matches(result).items() if found[0].decision == "dismissed"}
    if any(waiver.id != item and waiver.opening is None for item, waiver in waivers.items()):
        guess = say("A waiver was matched by this session's name alone. Check that it was meant for this session.")
        result = revised(result, warnings=[*result.warnings, guess])
    reasons = {item: waiver.note.strip() or say("Dismissed with no note.") for item, waiver in waivers.items()}
    return _set_aside(result, "waiver", reasons)


def _set_aside(result: Result, by: Literal["waiver", "baseline"], reasons: Mapping[str, str]) -> Result:
    """`reasons` is by the id of each item that goes."""
    items: list[Finding | ReviewItem] = [*result.findings, *result.review]
    dismissed = [
        Dismissal(
            id=item.id,
            kind=item.kind,
            by=by,
            reason=reasons[item.id],
            message=item.message,
            claim=item.claim,
            evidence=item.evidence,
        )
        for item in items
        if item.id in reasons
    ]
    if not dismissed:
        return result
    return revised(
        result,
        findings=[finding for finding in result.findings if finding.id not in reasons],
        review=[item for item in result.review if item.id not in reasons],
        dismissed=[*result.dismissed, *dismissed],
    )
