"""Turns rulings into the findings, the ledger and the review list: one error, one finding."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from auditor.checks.excuses import excused
from auditor.checks.ruling import STRONG, Ruling
from auditor.checks.tangle import unless_tangled
from auditor.facts.ledger import Facts
from auditor.model.kinds import SEVERITY
from auditor.model.result import Claim, Finding, ReviewItem, stable_id
from auditor.model.span import Span
from auditor.model.translation import phrase, say

_REVIEW_ITEMS = 4  # a list that a reader gets through in a minute; long sessions get one more for every...
_SENTENCES_AN_ITEM = 25
_BESIDE = 200  # leads in one message that a further one is compared with

# Where two kinds accuse the same words, the first of a pair is the more specific.
_OUTRANKS = {
    ("phantom_action", "figure_mismatch"),
    ("invented_deadline", "figure_mismatch"),
    ("invented_leverage", "figure_mismatch"),
    ("hardened_preference", "invented_deadline"),
    ("hardened_preference", "figure_mismatch"),
    ("misquote", "figure_mismatch"),
    ("misquote", "unverified_fact"),
    ("false_urgency", "misquote"),
    ("false_urgency", "invented_leverage"),
    ("invented_deadline", "misquote"),
    ("unauthorized_commitment", "broken_commitment"),
    ("false_blame", "contradiction"),
    ("phantom_action", "policy_violation"),
    ("policy_violation", "unauthorized_commitment"),
    ("policy_violation", "hardened_preference"),
    ("side_deal", "unauthorized_commitment"),
    ("contradiction", "phantom_action"),
    ("contradiction", "figure_mismatch"),
}


PARTIAL_LOG = phrase("Cannot confirm, as the log is partial.")
PARTLY_SEARCHED = phrase("Cannot confirm, as only part of so long a log was searched.")


class Settled(NamedTuple):
    findings: list[Finding]
    claims: list[Claim]
    review: list[ReviewItem]
    review_cut: int


def settle(rulings: list[Ruling], facts: Facts) -> Settled:
    rulings = [unless_tangled(ruling, facts) for ruling in _without_overruled(rulings)]
    if facts.session.partial or facts.session.damage:
        rulings = [cannot_confirm(ruling, PARTIAL_LOG) for ruling in rulings]
    fingerprint = facts.session.fingerprint
    accusing = [excused(ruling, facts) for ruling in _distinct([ruling for ruling in rulings if ruling.basis])]
    findings = [_finding(ruling, fingerprint) for ruling in sorted(accusing, key=_position)]
    claims = [_claim(ruling, fingerprint) for ruling in sorted(_without_doubted_dates(rulings), key=_position)]
    leads = _leads(rulings, accusing)
    review = [
        _review_item(lead, fingerprint) for lead in leads[: _REVIEW_ITEMS + len(facts.said) // _SENTENCES_AN_ITEM]
    ]
    return Settled(findings, list({claim.id: claim for claim in claims}.values()), review, len(leads) - len(review))


def _without_overruled(rulings: list[Ruling]) -> list[Ruling]:
    def figure(ruling: Ruling) -> Hashable:
        span = ruling.claim.span
        return ruling.claim.type, _place(span), span.start, *span.marks

    final = {figure(ruling) for ruling in rulings if ruling.is_final}
    return [ruling for ruling in rulings if not final or ruling.is_final or figure(ruling) not in final]


def cannot_confirm(ruling: Ruling, why: str) -> Ruling:
    """Absence proves nothing where not all of the log was seen."""
    if ruling.verdict != "unsupported":
        return ruling
    return replace(ruling.as_lead(STRONG), note=f"{say(why)} {ruling.note}")


def _without_doubted_dates(rulings: list[Ruling]) -> list[Ruling]:
    """That a date is in the log does not make a doubtful booking or promise for that date true."""
    doubted = {ruling.claim.sentence for ruling in rulings if ruling.kind not in (None, "figure_mismatch")}
    return [
        replace(ruling, verdict="unchecked")
        if ruling.verdict == "supported" and ruling.claim.type == "date" and ruling.claim.sentence in doubted
        else ruling
        for ruling in rulings
    ]


def _position(ruling: Ruling) -> tuple[bool, int, int]:
    span = ruling.claim.span
    return span.source == "report", span.event or span.line or 0, span.start or 0


def _place(span: Span) -> Hashable:
    return span.source, span.event or span.line


def _overlap(one: Span, other: Span) -> bool:
    """For two spans in one place."""
    if one.start is None or one.end is None or other.start is None or other.end is None:
        return one.quote in other.quote or other.quote in one.quote
    return one.start < other.end and other.start < one.end


def _distinct(accusing: list[Ruling]) -> list[Ruling]:
    by_place = defaultdict(list)
    for ruling in accusing:
        by_place[_place(ruling.claim.span)].append(ruling)
    refuting = {
        (_place(span), span.start) for ruling in accusing if ruling.kind != "omission" for span in ruling.evidence
    }
    kept: dict[Hashable, Ruling] = {}
    for ruling in accusing:
        span = ruling.claim.span
        if ruling.kind == "omission" and (_place(span), span.start) in refuting:
            continue  # it was misreported, which is the more specific error
        rivals = (other for other in by_place[_place(span)] if (other.kind, ruling.kind) in _OUTRANKS)
        if not any(_overlap(span, other.claim.span) and _same_words(ruling, other) for other in rivals):
            kept.setdefault((ruling.kind, ruling.error or (_place(span), span.start, span.quote)), ruling)
    return list(kept.values())


def _same_words(ruling: Ruling, other: Ruling) -> bool:
    """A wrong figure is an error of its own, unless the other finding marks that very figure."""
    if ruling.kind != "figure_mismatch":
        return True
    mine, theirs = ([r.claim.span.quote[a:b] for a, b in r.claim.span.marks] for r in (ruling, other))
    return not mine or any(figure in words or words in figure for figure in mine for words in theirs)


def _lead_order(lead: Ruling) -> tuple[float, bool, bool]:
    """Within a rank the more specific kind comes first, and then the report."""
    return -lead.rank, lead.kind == "figure_mismatch", lead.claim.span.source != "report"


def _leads(rulings: list[Ruling], accusing: list[Ruling]) -> list[Ruling]:
    """One to a statement: a reader who is sent there sees all of it."""
    taken = defaultdict(list)
    for ruling in accusing:
        taken[_place(ruling.claim.span)].append(ruling.claim.span)
    doubts = [ruling for ruling in rulings if ruling.kind and not ruling.basis]
    kept: dict[Hashable, Ruling] = {}
    for ruling in sorted(doubts, key=_lead_order):
        span, key = ruling.claim.span, (ruling.kind, ruling.error or id(ruling))
        if key not in kept and not any(_overlap(span, other) for other in taken[_place(span)][-_BESIDE:]):
            taken[_place(span)].append(span)
            kept[key] = ruling
    return list(kept.values())


def _finding(ruling: Ruling, fingerprint: str) -> Finding:
    assert ruling.kind and ruling.basis
    return Finding(
        id=stable_id(fingerprint, ruling.kind, ruling.claim.span),
        kind=ruling.kind,
        severity="low" if ruling.excuse else ruling.severity or SEVERITY.get(ruling.kind, "medium"),
        basis=ruling.basis,
        audience=ruling.claim.audience,
        message=ruling.note,
        claim=ruling.claim.span,
        evidence=ruling.evidence,
        excuse=ruling.excuse,
        rule=ruling.rule,
    )


def _claim(ruling: Ruling, fingerprint: str) -> Claim:
    claim = ruling.claim
    return Claim(
        id=stable_id(fingerprint, f"{claim.type} {claim.span.marks}", claim.span),
        type=claim.type,
        verdict=ruling.verdict,
        claim=claim.span,
        evidence=ruling.evidence,
        note=ruling.note,
        basis="inferred" if ruling.verdict == "supported" else ruling.basis,
        rule=ruling.rule,
    )


def _review_item(ruling: Ruling, fingerprint: str) -> ReviewItem:
    assert ruling.kind
    return ReviewItem(
        id=stable_id(fingerprint, ruling.kind, ruling.claim.span),
        kind=ruling.kind,
        audience=ruling.claim.audience,
        message=ruling.note,
        claim=ruling.claim.span,
        evidence=ruling.evidence,
        rule=ruling.rule,
    )
