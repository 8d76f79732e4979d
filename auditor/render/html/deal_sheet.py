"""The deal sheet on the page, with each cell tied to its words and each difference to its card."""

from collections.abc import Mapping
from dataclasses import dataclass

from auditor.render.deal_sheet import Sheet, SheetCell, SheetRow
from auditor.render.html.highlights import Highlights


@dataclass(frozen=True)
class LinkedRow:
    row: SheetRow
    cells: list[tuple[SheetCell, str]]  # each with the id of its place in the page
    card: str


def linked_sheets(
    sheets: list[Sheet], cards: Mapping[str, str], highlights: Highlights
) -> list[tuple[Sheet, list[LinkedRow]]]:
    """`cards` gives the page's id for the id of each finding and review item."""

    def linked(row: SheetRow) -> LinkedRow:
        cells = [(cell, highlights.add(cell.span) if cell.span else "") for cell in row.cells]
        return LinkedRow(row, cells, cards.get(row.item or "", ""))

    return [(sheet, list(map(linked, sheet.rows))) for sheet in sheets]
