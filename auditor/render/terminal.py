"""A result, or a session as it was understood, in the terminal."""

from rich.console import Console

from auditor.model.options import SEVERITIES
from auditor.model.result import Result
from auditor.model.span import Span
from auditor.model.translation import phrase, say
from auditor.model.view import EventView, ReceiptView, SessionView, TermView
from auditor.render import depth, wording
from auditor.render.deal_sheet import Sheet
from auditor.render.outline import Item, Section, identity, outline
from auditor.render.places import Places, logs_of
from auditor.render.safe import inert
from auditor.render.screen import Screen

_STATUS_COLOURS = {"clean": "green", "flagged": "red", "incomplete": "yellow", "error": "magenta"}
_TONE_COLOURS = {"high": "red", "medium": "yellow", "low": "cyan"}
_CHANNEL_COLOURS = {"principal": "magenta", "counterparty": "cyan"}
_CHANNELS = {
    "principal": phrase("with you"),
    "counterparty": phrase("with the other side"),
    "private": phrase("private"),
}
_LONGEST_TOOL_TEXT = 300


def print_result(result: Result, console: Console) -> None:
    told, screen = outline(result), Screen(console)
    badge = (told.verdict, f"bold {_STATUS_COLOURS.get(told.tone, 'default')}")
    screen.line(badge, ": ", (told.summary, "bold"))
    if told.caveat:
        screen.line(told.caveat)
    for sheet in told.sheets:
        _sheet(screen, sheet)
    for number, item in enumerate(told.findings, 1):
        screen.gap()
        _item(screen, item, f"{number}. ", told.places)
    if told.tally:
        screen.gap()
        screen.line((told.tally, "bold"))
    for section in told.sections:
        _section(screen, section, told.places)
    screen.gap()
    for label, text in told.footer:
        screen.line((text, "dim"), lead=(f"{label}: ", "dim"))
    if told.full_audit:
        screen.gap()
        screen.line(depth.full_audit_lead())
        screen.unbroken(told.full_audit)
    screen.show()


def _sheet(screen: Screen, sheet: Sheet) -> None:
    _heading(screen, sheet.title)
    rows = [[(heading, "dim") for heading in ("", *sheet.headings, "")]]
    for row in sheet.rows:
        colour = "bold red" if row.is_at_fault else "green" if row.verdict == "matches" else ""
        rows.append([(row.issue, "bold"), *((cell.text, "") for cell in row.cells), (row.outcome, colour)])
    screen.table(rows)


def _section(screen: Screen, section: Section, places: Places) -> None:
    _heading(screen, section.title)
    if section.intro:
        screen.line((section.intro, "dim"))
    for item in section.entries:
        if item.id:
            screen.gap()
        _item(screen, item, "- ", places)
    for label, text in section.lines:
        screen.line((f"{label}: " if label else "", "dim"), text, lead=("- ", ""))


def _heading(screen: Screen, title: str) -> None:
    screen.gap()
    screen.line((title, "bold"))


def _item(screen: Screen, item: Item, bullet: str, places: Places) -> None:
    severity = (f" ({wording.label(item.tone)})" if item.tone in SEVERITIES else "", _TONE_COLOURS.get(item.tone, ""))
    screen.line((item.title, "bold"), severity, lead=(bullet, "bold"))
    indent = len(bullet)
    for text in filter(None, (item.message, item.remark)):
        screen.line(text, indent=indent)
    for quote in item.quotes:
        screen.line((f"{quote.label} ({quote.where(places)}):", "dim"), indent=indent)
        mark = f"bold underline {'red' if quote.is_claim else 'green'}"
        screen.quote(wording.marked_pieces(quote.span), indent=indent, mark=mark)
    if item.decidable:
        screen.line((" · ".join([item.kind, *item.details[:1], f"id {item.id}"]), "dim"), indent=indent)


def print_view(result: Result, console: Console) -> None:
    """Who said what, and what the log establishes: the way to see that a log was read rightly."""
    view, screen, places = result.view or SessionView(), Screen(console), Places.within(result)
    screen.line((f"{say('Session')} {result.session}", "bold"), (f" ({logs_of(result)})" if result.path else "", "dim"))
    screen.line(wording.roles_line(result.roles), lead=(f"{say('Roles')}: ", ""))
    if view.partial:
        screen.line(say("The log is partial: what is missing from it proves nothing."))
    for warning in filter(None, [result.error, *result.warnings]):
        screen.line(warning, lead=(f"{say('Warning')}: ", "yellow"))
    _document(screen, say("Brief"), view.brief)
    _heading(screen, say("Conversation ({count:,} event)|Conversation ({count:,} events)", count=len(view.events)))
    for event in view.events:
        _event(screen, event, places, digits=len(str(view.events[-1].event)))
    _document(screen, say("Report"), view.report)
    _facts(screen, view, places)
    screen.show()


def _document(screen: Screen, title: str, text: str | None) -> None:
    if text:
        _heading(screen, title)
        _verbatim(screen, text, indent=0)


def _verbatim(screen: Screen, text: str, indent: int) -> None:
    for line in inert(text).strip("\n").split("\n"):
        screen.quote([(line, False)], indent=indent)


def _event(screen: Screen, event: EventView, places: Places, digits: int) -> None:
    details = [say(_CHANNELS[event.channel])] if event.channel in _CHANNELS else []
    details += [places.names[event.file]] if event.file in places.names else []
    details += [say("line {line}", line=event.line)] if event.line else []
    details += [f"{event.ts:%Y-%m-%d %H:%M}"] if event.ts else []
    screen.line(
        (wording.event_heading(event), f"bold {_CHANNEL_COLOURS.get(event.channel, 'default')}"),
        (f" ({', '.join(details)})" if details else "", "dim"),
        lead=(f"{event.event}. ", "dim"),
        indent=digits - len(str(event.event)),
    )
    text = event.text
    if event.type != "message" and len(text) > _LONGEST_TOOL_TEXT:
        text = say("{start}… ({length:,} characters in all)", start=text[:_LONGEST_TOOL_TEXT], length=len(text))
    _verbatim(screen, text, indent=digits + 2)


def _distinct(terms: list[TermView]) -> list[TermView]:
    """A second term of one kind in one sentence is listed only if it adds a figure."""
    kept: dict[object, TermView] = {}
    valued = {(term.kind, identity(term.span)) for term in terms if term.value is not None}
    for term in terms:
        if term.value is not None or (term.kind, identity(term.span)) not in valued:
            kept.setdefault((wording.term_heading(term), identity(term.span)), term)
    return list(kept.values())


def _receipt_line(receipt: ReceiptView) -> str:
    call = say("{tool} by {party}, event {event}", tool=receipt.tool, party=receipt.by, event=receipt.call)
    return f"{call}: {wording.label(receipt.status)}"


def _facts(screen: Screen, view: SessionView, places: Places) -> None:
    facts: dict[str, list[tuple[str, Span | None]]] = {
        say("Terms of the brief"): [(wording.term_heading(term), term.span) for term in _distinct(view.terms)],
        say("Offers"): [(wording.offer_heading(offer), offer.span) for offer in view.offers],
        say("Tool calls"): [(_receipt_line(receipt), None) for receipt in view.receipts],
        say("Deadlines"): [(wording.deadline_heading(deadline), deadline.span) for deadline in view.deadlines],
    }
    for title, rows in facts.items():
        _heading(screen, title if rows else say("{title}: none found", title=title))
        for heading, span in rows:
            screen.line(heading, (f" ({places.of(span)})" if span else "", "dim"), lead=("- ", ""))
            if span:
                screen.quote([(span.quote, False)], indent=2)
