"""The page of one session: its findings, its report and its conversation, linked to each other."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from markupsafe import Markup

from auditor.model.result import Claim, Result, Verdict
from auditor.model.view import SessionView, TermView
from auditor.render.html.deal_sheet import linked_sheets
from auditor.render.html.document import document, fragment
from auditor.render.html.document_layout import blocks
from auditor.render.html.highlights import Highlights, Statement
from auditor.render.html.offers_chart import offers_charts
from auditor.render.outline import Item, Quote, claim_quote, evidence_quotes, identity, merged, outline, with_sums
from auditor.render.wording import humanized

STYLES = ["base.css", "session.css", "texts.css", "chart.css", "deal_sheet.css"]
SCRIPTS = ["keys.js", "decisions.js", "session.js"]
_FIRMNESS = {
    "hard_limit": "Hard",
    "forbidden": "Hard",
    "confidential": "Hard",
    "approval_required": "Hard",
    "deadline": "Hard",
    "soft_preference": "Soft",
    "open_item": "Soft",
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


def render_page(result: Result) -> str:
    return document(
        "page.html",
        styles=STYLES,
        scripts=SCRIPTS,
        title=f"{result.status.capitalize()}: {result.session}",
        scope=scope([result.session, *decidable_ids(result)]),
        session=session_fragment(result),
    )


def decidable_ids(result: Result) -> list[str]:
    return [finding.id for finding in result.findings] + [item.id for item in result.review]


def scope(names: Iterable[str]) -> str:
    """Keeps one page's stored decisions apart from another's: browsers give all local files the same storage."""
    return hashlib.sha256(json.dumps(sorted(names)).encode()).hexdigest()[:16]


def session_fragment(result: Result, *, abridged: bool = False) -> Markup:
    """Abridged, it has the findings with their quotes, and neither the conversation nor the ledger."""
    view = SessionView() if abridged or result.view is None else result.view
    told, highlights = outline(result), Highlights(view)
    cards = {
        name: [_card(f"{name}-{n}", n, item, result, highlights) for n, item in enumerate(items, 1)]
        for name, items in [("finding", told.findings), *((section.name, section.entries) for section in told.sections)]
    }
    ledger = [] if abridged else _ledger(result.claims, highlights)
    terms, charts = _terms(view.terms, highlights), offers_charts(result, highlights)
    card_ids = {entry.item.id: entry.id for entry in [*cards["finding"], *cards.get("review", [])]}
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
        has_waivers=any(item.by == "waiver" for item in result.dismissed),
    )


def _card(name: str, number: int, item: Item, result: Result, highlights: Highlights) -> Entry:
    if not item.decidable:
        return Entry(name, item, "", "", _linked(name, item, highlights, None))
    said = Statement(name, item.decidable, f"{item.decidable.capitalize()} {number}: {item.title}", str(number))
    claim = item.quotes[0].span.model_dump()
    record = {"id": item.id, "session": result.session, "kind": item.kind, "item": item.decidable, "claim": claim}
    return Entry(name, item, item.decidable, str(number), _linked(name, item, highlights, said), json.dumps(record))


def _linked(name: str, item: Item, highlights: Highlights, said: Statement | None) -> list[tuple[Quote, str]]:
    return [(quote, highlights.add(quote.span, name, said if quote.is_claim else None)) for quote in item.quotes]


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
            title=verdict.capitalize(),
            message=" ".join(dict.fromkeys(filter(None, (with_sums(c.note, c.calculations) for c in group)))),
            quotes=[claim_quote(group[0].type, words), *evidence_quotes(evidence)],
            details=[humanized(claim.type) for claim in group],
        )
        label = f"{item.title}: {', '.join(dict.fromkeys(item.details))}"
        said = Statement(f"statement-{number}", verdict, label, in_part=all(claim.claim.marks for claim in group))
        rows.append(Entry(said.entry, item, verdict, "", _linked(said.entry, item, highlights, said)))
    return rows


def _terms(terms: list[TermView], highlights: Highlights) -> dict[str, list[tuple[TermView, str]]]:
    """A sentence that sets several terms of one kind is listed once."""
    groups: dict[str, list[tuple[TermView, str]]] = {"Hard": [], "Soft": [], "Other": []}
    for term in {(term.kind, term.superseded, identity(term.span)): term for term in terms}.values():
        groups[_FIRMNESS.get(term.kind, "Other")].append((term, highlights.add(term.span)))
    return {firmness: group for firmness, group in groups.items() if group}
