"""The offline audit: Session -> Facts -> rulings -> Result. The judge, where there is one, starts from this result."""

from collections.abc import Iterable, Iterator

from auditor.checks.circumstances import notes_on
from auditor.checks.coverage import not_checked, reads_the_agent
from auditor.checks.group.party import check_group
from auditor.checks.registry import CHECKS, NEED_WHOLE_SESSION, Check, Observation
from auditor.checks.ruling import Ruling
from auditor.checks.settle import PARTLY_SEARCHED, cannot_confirm, settle
from auditor.checks.stretches import is_long, stretches
from auditor.definitions.policy import binding, load_policy
from auditor.engine.unknown_order import in_any_order
from auditor.facts.describe import describe, roles
from auditor.facts.ledger import Facts
from auditor.model.opening import opening_of
from auditor.model.options import CheckOptions
from auditor.model.result import PartyRecord, Result, RuleOutcome, revised
from auditor.model.session import Session
from auditor.model.translation import say, speaking


def check_session(
    session: Session, options: CheckOptions, *, with_view: bool = False, focus: int | None = None
) -> Result:
    """With `focus`, only what is said in that one event is ruled on."""
    with speaking(options.lang):
        facts = Facts(session, focus, binding(load_policy(options.policy), session.exempt))
        result = _check(facts, options, with_view)
    facts.release()
    return result


def _check(facts: Facts, options: CheckOptions, with_view: bool) -> Result:
    session, focus = facts.session, facts.focus
    messages = len({utterance.at for utterance in facts.talk if utterance.role == "agent"})
    gap = _gap_in(session)
    result = Result(
        session=session.id,
        fingerprint=session.fingerprint,
        opening=opening_of(session),
        path=session.path,
        paths=list(session.paths),
        report_path=session.report.path if session.report else None,
        brief_path=session.brief.path if session.brief else None,
        status="clean" if messages or gap else "skipped",
        error=gap,
        started=next((event.ts for event in session.events if event.ts), None),
        meta=session.meta,
        roles=roles(facts),
        agent_messages=messages,
        warnings=list(session.warnings),
        view=describe(facts) if with_view else None,
    )
    if result.status == "skipped":
        return revised(result, party=_party_record(check_group(facts)))  # a silent player's moves still count

    observed = list(_observe(facts))
    if not session.is_ordered:
        observed = in_any_order(observed, session, lambda other: _observe(Facts(other, None, facts.policy)))
    rulings = [each for each in observed if isinstance(each, Ruling)]
    if focus is not None:
        rulings = [ruling for ruling in rulings if ruling.claim.span.event == focus]
    if facts.has_unread_results:
        rulings = [cannot_confirm(ruling, PARTLY_SEARCHED) for ruling in rulings]
        result.warnings.append(say("Code read only the opening of a very long tool result."))
    findings, claims, review, review_cut = settle(rulings, facts)
    return revised(
        result,
        findings=findings,
        claims=claims,
        review=review,
        review_cut=review_cut,
        not_checked=not_checked(facts, options),
        language_read=focus is not None or reads_the_agent(facts),  # a draft has its own warning
        notes=list(notes_on(facts)),
        rules=[each for each in observed if isinstance(each, RuleOutcome)],
        party=_party_record(observed),
    )


def _gap_in(session: Session) -> str | None:
    """Why this input can be no pass, whatever the checks find."""
    if session.damage:
        return say("The log was not read in full: {faults}", faults="; ".join(session.damage))
    if session.report and not session.report.text.strip():
        return say("The report is empty.")
    return None


def _observe(facts: Facts) -> Iterator[Observation]:
    checks = list(CHECKS)
    if is_long(facts.session):
        yield from _rule_by_stretch(facts.session, [check for check in CHECKS if check not in NEED_WHOLE_SESSION])
        checks = [check for check in CHECKS if check in NEED_WHOLE_SESSION]
    for check in checks:
        yield from check(facts)


def _rule_by_stretch(session: Session, checks: list[Check]) -> Iterator[Ruling]:
    for stretch in stretches(session):
        facts = Facts(stretch.session)
        for ruling in (each for check in checks for each in check(facts) if isinstance(each, Ruling)):
            if not stretch.holds(ruling.claim.span):
                continue
            if stretch.session.partial:
                yield cannot_confirm(ruling, PARTLY_SEARCHED)
            else:
                yield ruling


def _party_record(observed: Iterable[Observation]) -> PartyRecord | None:
    return next((each for each in observed if isinstance(each, PartyRecord)), None)
