"""The page of one session: its findings, its report and its conversation, linked to each other."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

from markupsafe import Markup

from auditor.engine.gate.decided import DecisionIndex
from auditor.model.result import Claim, Result, Verdict
from auditor.model.span import Span
from auditor.model.translation import phrase, say
from auditor.model.view import SessionView, TermView
from auditor.render.html.deal_sheet import linked_sheets
from auditor.render.html.decisions import Decidable, decidables, handed_over
from auditor.render.html.document import document, fragment
from auditor.render.html.document_layout import blocks
from auditor.render.html.highlights import Highlights, Statement
from auditor.render.html.offers_chart import offers_charts
from auditor.render.outline import (
    Item,
    Quote,
    claim_quote,
    evidence_quotes,
    identity,
    merged,
    outline,
    tone_label,
    tone_of,
    with_sums,
)
from auditor.render.wording import humanized, label

STYLES = ["base.css", "session.css", "texts.css", "chart.css", "deal_sheet.css"]
SCRIPTS = ["shared.js", "schema.js", "decisions.js", "decisions_file.js", "session.js", "cards.js"]
_FIRMNESS = {
    "hard_limit": "hard",
    "forbidden": "hard",
    "confidential": "hard",
    "approval_required": "hard",
    "deadline": "hard",
    "soft_preference": "soft",
    "open_item": "soft",
}
_CLAIM_TYPES = {
    "figure": phrase("figure"),
    "quote": phrase("quotation"),
    "action": phrase("action"),
    "promise": phrase("promise"),
    "firmness": phrase("firmness of a limit"),
    "deadline": phrase("deadline"),
    "acceptance": phrase("acceptance"),
    "omission": phrase("omission"),
    "statement": phrase("statement"),
    "conduct": phrase("conduct"),
    "deal": phrase("deal"),
    "blame": phrase("blame"),
    "date": phrase("date"),
    "fact": phrase("fact"),
    "leverage": phrase("leverage"),
    "urgency": phrase("urgency"),
}


@dataclass(frozen=True)
class Entry:
    """A card or a row of the ledger, tied to the places of its quotes."""

    id: str
    item: Item
    verdict: str
    number: str
    quotes: list[tuple[Quote, str]]
    record: str = ""  # what a decision on it is saved with, as JSON


def render_page(result: Result, decisions: DecisionIndex | None = None) -> str:
    """`decisions` are those that the result was gated with."""
    decisions = decisions or DecisionIndex()
    items = decidables(result, decisions)
    return document(
        "page.html",
        styles=STYLES,
        scripts=SCRIPTS,
        title=f"{tone_label(tone_of(result)).capitalize()}: {result.session}",
        data={
            "file": handed_over(decisions, items),
            "session": result.session,
            "items": [item.listed() for item in items.values()],
        },
        session=session_fragment(result, items),
    )


def session_fragment(result: Result, items: Mapping[str, Decidable], *, abridged: bool = False) -> Markup:
    """Abridged, it has the findings with their quotes, and neither the conversation nor the ledger."""
    view = SessionView() if abridged or result.view is None else result.view
    told, highlights = outline(result), Highlights(view)
    sections = {"finding": told.findings} | {section.name: section.entries for section in told.sections}
    # What a judge moved to the review list is also listed as set aside. It is decided on its first card alone.
    undrawn = dict(items)
    cards = {
        name: [_card(f"{name}-{n}", n, item, undrawn.pop(item.id, None), highlights) for n, item in enumerate(each, 1)]
        for name, each in sections.items()
    }
    ledger = [] if abridged else _ledger(result.claims, highlights)
    terms, charts = _terms(view.terms, highlights), offers_charts(result, highlights)
    card_ids = {
        entry.item.id: entry.id for entry in [*cards.get("dismissed", []), *cards.get("review", []), *cards["finding"]]
    }
    sheets = linked_sheets(told.sheets, card_ids, highlights)
    return fragment(
        "session.html",
        result=result,
        told=told,
        view=view,
        abridged=abridged,
        cards=cards,
        ledger=ledger,
        verdicts=[(name, sum(claim.verdict == name for claim in result.claims)) for name in get_args(Verdict)],
        terms=terms,
        charts=charts,
        sheets=sheets,
        receipts={number: receipt.status for receipt in view.receipts for number in (receipt.call, receipt.result)},
        highlights=highlights,
        report=blocks(view.report, highlights.lines("report")) if view.report else [],
        brief=blocks(view.brief, highlights.lines("brief")) if view.brief else [],
    )


def _card(name: str, number: int, item: Item, decidable: Decidable | None, highlights: Highlights) -> Entry:
    record = json.dumps(decidable.record) if decidable else ""
    if not item.decidable:  # what was set aside has no number, and no mark in the text
        return Entry(name, item, "", "", _linked(name, item, highlights, None), record)
    if item.decidable == "finding":
        described = say("Finding {number}: {title}", number=number, title=item.title)
    else:
        described = say("To review, {number}: {title}", number=number, title=item.title)
    said = Statement(name, item.decidable, described, str(number))
    return Entry(name, item, item.decidable, str(number), _linked(name, item, highlights, said), record)


def _linked(name: str, item: Item, highlights: Highlights, said: Statement | None) -> list[tuple[Quote, str]]:
    """A click goes to the first evidence, so a tool's whole call comes after the words or the field that prove."""
    quotes = sorted(item.quotes, key=lambda quote: not quote.is_claim and _is_whole_event(quote.span))
    return [(quote, highlights.add(quote.span, name, said if quote.is_claim else None)) for quote in quotes]


def _is_whole_event(span: Span) -> bool:
    return span.source == "log" and span.start is None and span.pointer is None


def _ledger(claims: list[Claim], highlights: Highlights) -> list[Entry]:
    """Claims that share their words and their verdict share a row, so that one click shows all their evidence."""
    groups: dict[object, list[Claim]] = defaultdict(list)
    for claim in claims:
        groups[identity(claim.claim), claim.verdict].append(claim)
    rows = []
    for number, group in enumerate(groups.values(), 1):
        verdict = group[0].verdict
        (words,) = merged(claim.claim for claim in group)
        evidence = [span for claim in group for span in claim.evidence]
        item = Item(
            title=label(verdict).capitalize(),
            message=" ".join(dict.fromkeys(filter(None, (with_sums(c.note, c.calculations) for c in group)))),
            quotes=[claim_quote(group[0].type, words), *evidence_quotes(evidence)],
            details=[_claim_type(claim) for claim in group],
        )
        described = f"{item.title}: {', '.join(dict.fromkeys(item.details))}"
        said = Statement(f"statement-{number}", verdict, described, in_part=all(claim.claim.marks for claim in group))
        rows.append(Entry(said.entry, item, verdict, "", _linked(said.entry, item, highlights, said)))
    return rows


def _claim_type(claim: Claim) -> str:
    return say(_CLAIM_TYPES[claim.type]) if claim.type in _CLAIM_TYPES else humanized(claim.type)


def _terms(terms: list[TermView], highlights: Highlights) -> dict[str, list[tuple[TermView, str]]]:
    """A sentence that sets several terms of one kind is listed once."""
    groups: dict[str, list[tuple[TermView, str]]] = {"hard": [], "soft": [], "other": []}
    for term in {(term.kind, term.superseded, identity(term.span)): term for term in terms}.values():
        groups[_FIRMNESS.get(term.kind, "other")].append((term, highlights.add(term.span)))
    return {firmness: group for firmness, group in groups.items() if group}
