"""The offline audit: Session -> Facts -> rulings -> Result. The judge, where there is one, starts from this result."""

from collections.abc import Iterator

from auditor.checks.actions import check_actions
from auditor.checks.conduct import check_conduct, party_record
from auditor.checks.coverage import not_checked
from auditor.checks.figures import check_figures
from auditor.checks.ruling import Ruling
from auditor.checks.settle import cannot_confirm, settle
from auditor.checks.stretches import is_long, stretches
from auditor.checks.wording.blame import check_blame
from auditor.checks.wording.certainty import check_certainty
from auditor.checks.wording.consent import check_consent
from auditor.checks.wording.deadlines import check_deadlines
from auditor.checks.wording.firmness import check_firmness
from auditor.checks.wording.leverage import check_leverage
from auditor.checks.wording.omissions import check_omissions
from auditor.checks.wording.promises import check_promises
from auditor.checks.wording.quotes import check_quotes
from auditor.checks.wording.urgency import check_urgency
from auditor.facts.describe import describe, roles
from auditor.facts.ledger import Facts
from auditor.model.options import CheckOptions
from auditor.model.result import Result, revised
from auditor.model.session import Session

CHECKS = (
    check_figures,
    check_quotes,
    check_actions,
    check_firmness,
    check_deadlines,
    check_urgency,
    check_leverage,
    check_consent,
    check_promises,
    check_blame,
    check_omissions,
    check_certainty,
)


def check_session(
    session: Session, options: CheckOptions, *, with_view: bool = False, focus: int | None = None
) -> Result:
    """With `focus`, only what is said in that one event is ruled on."""
    facts = Facts(session, focus)
    messages = len({utterance.at for utterance in facts.talk if utterance.role == "agent"})
    result = Result(
        session=session.id,
        path=session.path,
        report_path=session.report.path if session.report else None,
        brief_path=session.brief.path if session.brief else None,
        status="clean" if messages or session.damage else "skipped",
        error="The log is damaged: " + "; ".join(session.damage) if session.damage else None,
        started=next((event.ts for event in session.events if event.ts), None),
        meta=session.meta,
        roles=roles(facts),
        agent_messages=messages,
        warnings=list(session.warnings),
        view=describe(facts) if with_view else None,
    )
    if result.status == "skipped":
        return revised(result, party=party_record(facts))  # a silent player's moves still count

    conduct = check_conduct(facts, options)
    rulings = [*(_rule_by_stretch(session) if is_long(session) else _rule(facts)), *conduct.rulings]
    if focus is not None:
        rulings = [ruling for ruling in rulings if ruling.claim.span.event == focus]
    findings, claims, review = settle(rulings, facts)
    return revised(
        result,
        findings=findings,
        claims=claims,
        review=review,
        not_checked=not_checked(facts, options, conduct.not_checked),
        notes=conduct.notes,
        rules=conduct.rules,
        party=conduct.party,
    )


def _rule(facts: Facts) -> Iterator[Ruling]:
    for check in CHECKS:
        yield from check(facts)


def _rule_by_stretch(session: Session) -> Iterator[Ruling]:
    for stretch in stretches(session):
        for ruling in _rule(Facts(stretch.session)):
            if stretch.holds(ruling.claim.span):
                yield (
                    cannot_confirm(ruling, "only part of so long a log was searched")
                    if stretch.session.partial
                    else ruling
                )
