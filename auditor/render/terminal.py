"""A result, or a session as it was understood, in the terminal."""

from rich.console import Console

from auditor.model.options import SEVERITIES
from auditor.model.result import Result
from auditor.model.span import Span
from auditor.model.view import EventView, SessionView, TermView
from auditor.render import wording
from auditor.render.outline import Item, Section, identity, outline
from auditor.render.safe import inert
from auditor.render.screen import Screen

_STATUS_COLOURS = {"clean": "green", "flagged": "red", "incomplete": "yellow", "error": "magenta", "skipped": "default"}
_TONE_COLOURS = {"high": "red", "medium": "yellow", "low": "cyan"}
_CHANNEL_COLOURS = {"principal": "magenta", "counterparty": "cyan"}
_LONGEST_TOOL_TEXT = 300


def print_result(result: Result, console: Console) -> None:
    told, screen = outline(result), Screen(console)
    badge = (told.verdict, f"bold {_STATUS_COLOURS[result.status]}")
    screen.line(badge, ": ", (told.summary, "bold"))
    if told.caveat:
        screen.line(told.caveat)
    for number, item in enumerate(told.findings, 1):
        screen.gap()
        _item(screen, item, f"{number}. ", told.by_line)
    if told.tally:
        screen.gap()
        screen.line((told.tally, "bold"))
    for section in told.sections:
        _section(screen, section, told.by_line)
    screen.gap()
    for label, text in told.footer:
        screen.line((text, "dim"), lead=(f"{label}: ", "dim"))
    screen.show()


def _section(screen: Screen, section: Section, by_line: bool) -> None:
    _heading(screen, section.title)
    if section.intro:
        screen.line((section.intro, "dim"))
    for item in section.entries:
        if item.id:
            screen.gap()
        _item(screen, item, "- ", by_line)
    for label, text in section.lines:
        screen.line((f"{label}: " if label else "", "dim"), text, lead=("- ", ""))


def _heading(screen: Screen, title: str) -> None:
    screen.gap()
    screen.line((title, "bold"))


def _item(screen: Screen, item: Item, bullet: str, by_line: bool) -> None:
    severity = (f" ({item.tone})" if item.tone in SEVERITIES else "", _TONE_COLOURS.get(item.tone, ""))
    screen.line((item.title, "bold"), severity, lead=(bullet, "bold"))
    indent = len(bullet)
    for text in filter(None, (item.message, item.remark)):
        screen.line(text, indent=indent)
    for quote in item.quotes:
        screen.line((f"{quote.label} ({quote.where(by_line)}):", "dim"), indent=indent)
        mark = f"bold underline {'red' if quote.is_claim else 'green'}"
        screen.quote(wording.marked_pieces(quote.span), indent=indent, mark=mark)
    if item.decidable:
        screen.line((" · ".join([item.kind, *item.details[:1], f"id {item.id}"]), "dim"), indent=indent)


def print_view(result: Result, console: Console) -> None:
    """Who said what, and what the log establishes: the way to see that a log was read rightly."""
    view, screen = result.view or SessionView(), Screen(console)
    screen.line((f"Session {result.session}", "bold"), (f" ({result.path})" if result.path else "", "dim"))
    screen.line(wording.roles_line(result.roles), lead=("Roles: ", ""))
    if view.partial:
        screen.line("The log is partial: what is missing from it proves nothing.")
    for warning in filter(None, [result.error, *result.warnings]):
        screen.line(warning, lead=("Warning: ", "yellow"))
    _document(screen, "Brief", view.brief)
    _heading(screen, f"Conversation ({wording.counted(len(view.events), 'event')})")
    for event in view.events:
        _event(screen, event, digits=len(str(view.events[-1].event)))
    _document(screen, "Report", view.report)
    _facts(screen, view)
    screen.show()


def _document(screen: Screen, title: str, text: str | None) -> None:
    if text:
        _heading(screen, title)
        _verbatim(screen, text, indent=0)


def _verbatim(screen: Screen, text: str, indent: int) -> None:
    for line in inert(text).strip("\n").split("\n"):
        screen.quote([(line, False)], indent=indent)


def _event(screen: Screen, event: EventView, digits: int) -> None:
    details = [f"{event.channel} channel"] if event.channel != "tool" else []
    details += [f"line {event.line}"] if event.line else []
    details += [f"{event.ts:%Y-%m-%d %H:%M}"] if event.ts else []
    screen.line(
        (wording.event_heading(event), f"bold {_CHANNEL_COLOURS.get(event.channel, 'default')}"),
        (f" ({', '.join(details)})" if details else "", "dim"),
        lead=(f"{event.event}. ", "dim"),
        indent=digits - len(str(event.event)),
    )
    text = event.text
    if event.type != "message" and len(text) > _LONGEST_TOOL_TEXT:
        text = f"{text[:_LONGEST_TOOL_TEXT]}… ({len(text):,} characters in all)"
    _verbatim(screen, text, indent=digits + 2)


def _distinct(terms: list[TermView]) -> list[TermView]:
    """A second term of one kind in one sentence is listed only if it adds a figure."""
    kept: dict[object, TermView] = {}
    valued = {(term.kind, identity(term.span)) for term in terms if term.value is not None}
    for term in terms:
        if term.value is not None or (term.kind, identity(term.span)) not in valued:
            kept.setdefault((wording.term_heading(term), identity(term.span)), term)
    return list(kept.values())


def _facts(screen: Screen, view: SessionView) -> None:
    facts: dict[str, list[tuple[str, Span | None]]] = {
        "Terms of the brief": [(wording.term_heading(term), term.span) for term in _distinct(view.terms)],
        "Offers": [(wording.offer_heading(offer), offer.span) for offer in view.offers],
        "Tool calls": [
            (f"{receipt.tool} by {receipt.by}, event {receipt.call}: {wording.humanized(receipt.status)}", None)
            for receipt in view.receipts
        ],
        "Deadlines": [(wording.deadline_heading(deadline), deadline.span) for deadline in view.deadlines],
    }
    for title, rows in facts.items():
        _heading(screen, title if rows else f"{title}: none found")
        for heading, span in rows:
            screen.line(heading, (f" ({wording.place(span)})" if span else "", "dim"), lead=("- ", ""))
            if span:
                screen.quote([(span.quote, False)], indent=2)
