"""A result as Markdown, for a pull request, a ticket or a mail."""

from auditor.model.options import SEVERITIES
from auditor.model.result import Result
from auditor.model.span import Span
from auditor.model.translation import say
from auditor.render.deal_sheet import Sheet
from auditor.render.depth import full_audit_lead
from auditor.render.outline import Item, Section, outline
from auditor.render.places import Places
from auditor.render.safe import markdown_text
from auditor.render.wording import label, marked_pieces

_BOUNDS_BOLD = ' .,;:!?"()'


def render_markdown(result: Result) -> str:
    told = outline(result)
    blocks = [f"# {told.verdict}: {markdown_text(told.summary)}", markdown_text(told.caveat)]
    for sheet in told.sheets:
        blocks += [f"## {markdown_text(sheet.title)}", _table(sheet)]
    if told.findings:
        blocks.append(f"## {say('Findings')}")
    for number, item in enumerate(told.findings, 1):
        blocks += _item(item, told.places, f"{number}. ")
    blocks.append(f"**{told.tally}**" if told.tally else "")
    for section in [*told.sections, Section("about", say("This audit"), lines=told.footer)]:
        blocks += [f"## {section.title}", section.intro]
        for item in section.entries:
            blocks += _item(item, told.places)
        blocks.append("\n".join(_bullet(name, text) for name, text in section.lines))
    if told.full_audit:
        blocks += [full_audit_lead(), f"    {told.full_audit}"]  # no backtick in a path can end an indented block
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(sheet: Sheet) -> str:
    rows = [["", *sheet.headings, ""], ["---"] * (len(sheet.headings) + 2)]
    for row in sheet.rows:
        outcome = f"**{row.outcome}**" if row.is_at_fault else row.outcome
        rows.append([markdown_text(row.issue), *(markdown_text(cell.text) for cell in row.cells), outcome])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _bullet(name: str, text: str) -> str:
    return "- " + markdown_text(f"{name}: {text}" if name else text)


def _item(item: Item, places: Places, number: str = "") -> list[str]:
    severity = f" ({label(item.tone)})" if item.tone in SEVERITIES else ""
    blocks = [f"### {number}{markdown_text(item.title)}{severity}", *map(markdown_text, (item.message, item.remark))]
    for quote in item.quotes:
        blocks += [f"{quote.label} ({markdown_text(quote.where(places))}):", f"> {_marked(quote.span)}"]
    if item.decidable:
        blocks.append(markdown_text(" · ".join([item.kind, *item.details, f"id {item.id}"])))
    return blocks


def _marked(span: Span) -> str:
    pieces = marked_pieces(span)
    texts = [" ", *(markdown_text(words) for words, _ in pieces), " "]
    line = ""
    for position, (_, marked) in enumerate(pieces):
        before, text, after = texts[position : position + 3]
        # Asterisks beside a letter, as always in Chinese, may not take effect; the tag does.
        free = before[-1] in _BOUNDS_BOLD and after[0] in _BOUNDS_BOLD
        line += (f"**{text}**" if free else f"<b>{text}</b>") if marked else text
    return line.strip(" ")
