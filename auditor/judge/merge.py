"""Joins the judge's verified opinion to what code found. One error stays one finding, and a proof always stands."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from auditor.definitions.rubrics import Rubric
from auditor.judge.ledger import whole_ledger
from auditor.judge.opinion import Accusation, Opinion, TermRow
from auditor.judge.overlap import CATCH_ALL, key_of, overlap, same_error, unmarked
from auditor.judge.standings import party_record, rule_outcomes
from auditor.judge.transcript import ShownTranscript
from auditor.model.options import SEVERITIES, Severity
from auditor.model.result import Dismissal, Finding, Result, ReviewItem, revised, stable_id
from auditor.model.span import Span
from auditor.model.translation import say

Accused = TypeVar("Accused", bound=Finding | ReviewItem)


def merge(
    result: Result, opinion: Opinion, transcript: ShownTranscript, rubrics: Mapping[str, Rubric], *, all_parts: bool
) -> Result:
    """Code's guesses lapse only once the judge has read everything and answered soundly."""
    ordered = sorted(opinion.accusations, key=lambda a: (not a.sure, a.kind == CATCH_ALL))
    accusations = [_within_limits(accusation, transcript) for accusation in ordered]
    merger = _Merger(result, _twins(result.findings, accusations), transcript, rubrics)
    ids = {id(given): merger.accuse(each) for given, each in zip(ordered, accusations, strict=True)}
    is_whole = all_parts and not opinion.faults
    if is_whole:
        merger.drop_guesses(opinion)
    judged = revised(
        result,
        findings=in_order(
            [*(item for item in merger.standing if isinstance(item, Finding)), *merger.findings], transcript
        ),
        review=[*merger.review, *(item for item in merger.standing if isinstance(item, ReviewItem))],
        review_cut=0 if is_whole else result.review_cut,
        dismissed=[*result.dismissed, *merger.dismissed],
        terms=[
            row.term.model_copy(update={"finding": ids.get(id(row.accusation))}) for row in _distinct(opinion.terms)
        ],
        warnings=list(dict.fromkeys([*result.warnings, *opinion.warnings])),
    )
    claims = whole_ledger(judged, accusations, opinion.assessments, transcript, is_whole=is_whole)
    if not is_whole:
        return revised(judged, claims=claims)
    return revised(judged, claims=claims, rules=rule_outcomes(judged, opinion), party=party_record(result, opinion))


def in_order(items: Iterable[Accused], transcript: ShownTranscript) -> list[Accused]:
    return sorted(items, key=lambda item: transcript.position(item.claim))


def dismissal(item: Finding | ReviewItem, reason: str, evidence: list[Span]) -> Dismissal:
    return Dismissal(
        id=item.id, kind=item.kind, by="judge", reason=reason, message=item.message, claim=item.claim, evidence=evidence
    )


def as_doubt(finding: Finding, message: str) -> ReviewItem:
    return ReviewItem(**{name: getattr(finding, name) for name in ReviewItem.model_fields} | {"message": message})


class _Merger:
    def __init__(
        self, result: Result, twins: dict[str, Accusation], transcript: ShownTranscript, rubrics: Mapping[str, Rubric]
    ) -> None:
        self._fingerprint, self._rubrics = transcript.session.fingerprint, rubrics
        self._twins = twins
        self._accepted: list[tuple[Accusation, str]] = []
        self.standing: list[Finding | ReviewItem] = [*result.findings, *result.review]  # code's, until overruled
        self.findings: list[Finding] = []
        self.review: list[ReviewItem] = []
        self.dismissed: list[Dismissal] = []

    def accuse(self, accusation: Accusation) -> str:
        """Gives the id of the item that now holds this error."""
        related = [
            item for item in self.standing if _touches(accusation, item) or self._twins.get(item.id) is accusation
        ]
        replaced = [item for item in related if not _is_proved(item)]
        known = [item.id for item in related if _is_proved(item)]
        known += [name for one, name in self._accepted if _touches(one, accusation) or _touches(accusation, one)]
        name = known[0] if known else self._accept(accusation, replaced)
        for item in replaced:
            self._absorb(item, accusation)
        return name

    def drop_guesses(self, opinion: Opinion) -> None:
        """A guess that the judge did not share accuses no one. A finding that no evidence clears goes to a person."""
        for item in [item for item in self.standing if not _is_proved(item)]:
            self.standing.remove(item)
            upheld = (each for each in opinion.assessments if each.holds and overlap(each.claim, item.claim))
            if (cleared := next(upheld, None)) and not any(overlap(cleared.claim, f.claim) for f in self.findings):
                self.dismissed.append(dismissal(item, say("The judge found evidence for it."), cleared.evidence))
            elif isinstance(item, Finding):
                self.dismissed.append(dismissal(item, say("The judge did not confirm it, so it is up for review."), []))
                self.review.append(as_doubt(item, item.message))
            else:
                self.dismissed.append(
                    dismissal(item, say("The judge read the session and did not share this doubt."), [])
                )

    def _accept(self, accusation: Accusation, replaced: list[Finding | ReviewItem]) -> str:
        same = (item.id for item in replaced if item.kind == accusation.kind and overlap(item.claim, accusation.claim))
        evidence = {key_of(span): span for span in [*accusation.evidence, *accusation.repeats]}
        item = ReviewItem(
            id=next(same, None) or self._new_id(accusation.kind, accusation.claim),
            kind=accusation.kind,
            audience=accusation.audience,
            message=accusation.why,
            claim=accusation.claim,
            evidence=list(evidence.values()),
            calculations=accusation.calculations,
        )
        self._accepted.append((accusation, item.id))
        if accusation.sure:
            severity = self._severity(accusation, replaced)
            self.findings.append(Finding(**dict(item), severity=severity, basis="judged", excuse=accusation.excuse))
        else:
            self.review.append(item)
        return item.id

    def _severity(self, accusation: Accusation, replaced: list[Finding | ReviewItem]) -> Severity:
        if accusation.excuse:
            return "low"
        levels = [accusation.severity or self._rubrics[accusation.kind].severity]
        if not accusation.evidence:  # lowering a finding takes evidence
            levels += [item.severity for item in replaced if isinstance(item, Finding)]
        return max(levels, key=SEVERITIES.index)

    def _new_id(self, kind: str, claim: Span) -> str:
        """From the sentence, however much of it the judge quoted. A second error in it adds the marked words."""
        taken = {item.id for items in (self.standing, self.findings, self.review) for item in items}
        plain = stable_id(self._fingerprint, kind, claim)
        return stable_id(self._fingerprint, f"{kind} {claim.marks}", claim) if plain in taken else plain

    def _absorb(self, item: Finding | ReviewItem, accusation: Accusation) -> None:
        """A finding of code's never vanishes: unless it lives on at the same words, it is listed as dismissed."""
        self.standing.remove(item)
        if isinstance(item, Finding) and not accusation.sure:
            reason = say("Moved to the review list. {reason}", reason=accusation.why)
            self.dismissed.append(dismissal(item, reason, accusation.evidence))
        elif isinstance(item, Finding) and not overlap(item.claim, accusation.claim):
            self.dismissed.append(dismissal(item, say("It is the same error as another finding."), [accusation.claim]))


def _distinct(rows: list[TermRow]) -> list[TermRow]:
    """Each part of a long report may list a term. The one with a finding, or else with the report's words, is kept."""
    groups: dict[tuple[str, str], list[TermRow]] = defaultdict(list)
    for row in rows:
        groups[row.term.issue.casefold(), row.term.counterparty.casefold()].append(row)
    kept = []
    for group in groups.values():
        linked = [row for row in group if row.accusation]
        kept += linked or [max(group, key=lambda row: row.term.reported is not None)]
    return kept


def _within_limits(accusation: Accusation, transcript: ShownTranscript) -> Accusation:
    limit = transcript.limits.get(accusation.kind)
    return replace(accusation, sure=False) if limit and not limit.partly else accusation


def _is_proved(item: Finding | ReviewItem) -> bool:
    return isinstance(item, Finding) and item.basis == "proved"


def _touches(accusation: Accusation, item: Finding | ReviewItem | Accusation) -> bool:
    return any(same_error(replace(accusation, claim=span), item) for span in accusation.places)


def _twins(findings: list[Finding], accusations: list[Accusation]) -> dict[str, Accusation]:
    """The judge does not see what code found, and may mark other words of the sentence or name another kind.

    So a finding that no accusation touches takes one accusation in its sentence for its own, by the finding's id.
    """
    twins = {}
    free = [each for each in accusations if not any(_touches(each, finding) for finding in findings)]
    for finding in findings:
        if not any(_touches(each, finding) for each in accusations):
            twin = next((each for each in free if _resembles(each, finding)), None)
            if twin:
                twins[finding.id] = twin
                free.remove(twin)
    return twins


def _resembles(accusation: Accusation, finding: Finding) -> bool:
    same_kind = accusation.kind == finding.kind != "figure_mismatch"  # a sentence may well hold two wrong figures
    words = unmarked(finding.claim) if same_kind else finding.claim
    return bool(same_kind or words.marks) and any(overlap(place, words) for place in accusation.places)
