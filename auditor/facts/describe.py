"""The facts in the form that a result carries: who was taken for whom, and the session as it was understood."""

import re

from auditor.facts.ledger import Facts
from auditor.facts.offers import Offer
from auditor.facts.receipts import Receipt
from auditor.facts.terms import Term
from auditor.model.result import Roles
from auditor.model.session import Event, Message, text_of
from auditor.model.view import Channel, DeadlineView, EventView, OfferView, ReceiptView, SessionView, TermView
from auditor.text.units import MEASURES, PERIODS


class _Spelling:
    """A counted thing is known by its stem. It is shown as first written, so that equal units still look equal."""

    def __init__(self) -> None:
        self._units: dict[str, str] = {}
        self._issues: dict[str, str] = {}

    def unit(self, stem: str | None, quote: str) -> str | None:
        if stem and stem not in self._units:
            self._units[stem] = next(iter(_forms(stem, quote)), stem)
        return stem and self._units[stem]

    def issue(self, offer: Offer) -> str:
        if offer.issue not in self._issues:
            name = offer.issue
            for stem in set(offer.figure.per) - MEASURES - PERIODS:
                singular = min(_forms(stem, offer.span.quote), key=len, default=stem)
                name = name.replace(f" per {stem}", f" per {singular}")
            self._issues[offer.issue] = name
        return self._issues[offer.issue]


def _forms(stem: str, quote: str) -> list[str]:
    if len(stem) < 3 or not (stem.isalpha() and stem.islower()):
        return []
    start = re.escape(stem.removesuffix("i"))  # the stem of "copy" is "copi"
    return re.findall(rf"(?<![^\W\d]){start}[^\W\d]*", quote.lower())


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
    spelling = _Spelling()
    return SessionView(
        events=[_event(event, facts, channels, receipts.get(event.number)) for event in session.events],
        report=session.report.text if session.report else None,
        brief=session.brief.text if session.brief else None,
        partial=session.partial,
        terms=[_term(term, facts, spelling) for term in facts.terms],
        offers=[
            OfferView(
                by=offer.by,
                role=offer.role,
                issue=spelling.issue(offer),
                value=offer.figure.value,
                unit=spelling.unit(offer.figure.unit, offer.span.quote),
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
        file=event.file,
        thread=event.thread,
        line=event.line,
        ts=event.ts,
    )
    if isinstance(event, Message):
        view.type, view.speaker, view.to = "message", event.sender, list(event.to)
        view.role = facts.session.role_of(event.sender)
        view.channel = "private" if event.private else channels.get(event.number, "counterparty")
    return view


def _term(term: Term, facts: Facts, spelling: _Spelling) -> TermView:
    figure = term.figures[0] if term.figures else None
    span = term.span()
    return TermView(
        kind=term.kind,
        span=span,
        value=figure.value if figure else None,
        unit=spelling.unit(figure.unit, span.quote) if figure else None,
        superseded=any(later.amends(term) for later in facts.terms),
    )
