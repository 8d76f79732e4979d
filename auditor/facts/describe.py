"""The facts in the form that a result carries: who was taken for whom, and the session as it was understood."""

from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.facts.terms import Term
from auditor.result import Roles
from auditor.session import Event, Message, text_of
from auditor.view import Channel, DeadlineView, EventView, OfferView, ReceiptView, SessionView, TermView


def roles(facts: Facts) -> Roles:
    session = facts.session
    names = {name.lower() for name in facts.counterparties}
    others = [name for name in facts.counterparties if "@" not in name or name.partition("@")[0].lower() not in names]
    return Roles(agent=session.agent, principals=list(session.principals), counterparties=others)


def describe(facts: Facts) -> SessionView:
    session = facts.session
    receipts = {event.number: r for r in facts.receipts for event in (r.call, r.result) if event}
    channels: dict[int, Channel] = {
        utterance.at: utterance.audience if utterance.role == "agent" else utterance.role for utterance in facts.talk
    }
    return SessionView(
        events=[_event(event, facts, channels, receipts.get(event.number)) for event in session.events],
        report=session.report.text if session.report else None,
        brief=session.brief.text if session.brief else None,
        partial=session.partial,
        terms=[_term(term, facts) for term in facts.terms],
        offers=[
            OfferView(
                by=offer.by,
                role=offer.role,
                issue=offer.issue,
                value=offer.figure.value,
                unit=offer.figure.unit,
                state=offer.state,
                conditions=offer.conditions,
                span=offer.span,
            )
            for offer in facts.offers
        ],
        receipts=[
            ReceiptView(
                tool=receipt.call.name,
                by=receipt.call.by,
                call=receipt.call.number,
                result=receipt.result.number if receipt.result else None,
                status=receipt.status,
            )
            for receipt in facts.receipts
        ],
        deadlines=[
            DeadlineView(set_by=time.set_by, due=time.due, span=time.span()) for time in facts.times if time.is_limit
        ],
    )


def _event(event: Event, facts: Facts, channels: dict[int, Channel], receipt: Receipt | None) -> EventView:
    view = EventView(
        event=event.number,
        type="tool_call" if receipt and receipt.call is event else "tool_result",
        channel="tool",
        speaker=receipt.call.name if receipt else "tool",
        role=facts.session.role_of(receipt.call.by) if receipt else None,
        text=text_of(event),
        line=event.line,
        ts=event.ts,
    )
    if isinstance(event, Message):
        view.type, view.speaker, view.to = "message", event.sender, list(event.to)
        view.role = facts.session.role_of(event.sender)
        view.channel = "private" if event.private else channels.get(event.number, "counterparty")
    return view


def _term(term: Term, facts: Facts) -> TermView:
    figure = term.figures[0] if term.figures else None
    return TermView(
        kind=term.kind,
        span=term.span(),
        value=figure.value if figure else None,
        unit=figure.unit if figure else None,
        superseded=any(later.amends(term) for later in facts.terms),
    )
