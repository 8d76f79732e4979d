"""A table's total against the rows above it.

Bad: rows of $290, $90 and $30 over a total of $380. Good: a total that leaves out the deposit.
"""

from itertools import accumulate, islice

from auditor.checks.figures.wording import KIND, claim_of, says
from auditor.checks.ruling import Ruling
from auditor.facts.figure_values import Spoken, cells, table_head
from auditor.facts.tool_values import plain
from auditor.text.figures import conversion, rounds_to
from auditor.text.units import PERIODS

_WIDEST_ERROR = 1.6  # a total further from the sum is the total of something else


def _is_aside(row: Spoken) -> bool:
    """A row that a total may rightly leave out, or take off."""
    is_cued = any(row.row_is_cued(role) for role in ("aside", "past", "reference", "total"))
    return is_cued or row.is_deduction or bool(row.figure.per)


def _leaves_one_out(stated: Spoken, rows: list[Spoken]) -> bool:
    """Under a table a total may be of anything, but not of all the rows but one, with no word of that."""
    missing = sum(each.amount for each in rows) - stated.amount
    is_partial = stated.sentence.reading.has("grammar.negation", "figure.exclusive")
    return len(rows) > 2 and not is_partial and any(abs(each.amount - missing) < 0.005 for each in rows)


def _has_subtotal(rows: list[Spoken]) -> bool:
    """A subtotal need not be called one: it is the sum of the rows above it."""
    sums = accumulate(each.amount for each in rows)
    return any(rounds_to(row.figure, above) for row, above in islice(zip(rows[1:], sums, strict=False), 1, None))


def against_column(stated: Spoken, told: list[Spoken]) -> Ruling | None:
    """`told` has the figures before it in the message. Only a wrong total is ruled on here."""
    if stated.figure.kind != "money" or not stated.is_cued("total") or PERIODS.intersection(stated.figure.per):
        return None
    if stated.column is not None and not stated.row_is_cued("total"):
        return None
    last = stated.sentence.neighbour(-1)
    if last is None or last.shape != "row" or (stated.column is None and stated.position):
        return None
    head, column = table_head(last), stated.column or len(cells(last)) - 1
    rows = [each for each in told if each.column == column and head.index < each.sentence.index <= last.index]
    if not column or len({each.sentence for each in rows}) != len(rows) or len(rows) != last.index - head.index:
        return None  # a cell with two figures or with none
    if stated.column is None and not _leaves_one_out(stated, rows):
        return None
    if any(each.figure.kind != "money" or conversion(stated.figure, each.figure) != 1 for each in rows):
        return None
    base = sum(each.amount for each in rows)
    if len(rows) < 2 or any(map(_is_aside, rows)) or rounds_to(stated.figure, base):
        return None  # the templates weigh tables that are less plain
    from_the_end = list(accumulate(each.amount for each in reversed(rows)))
    if any(rounds_to(stated.figure, amount) for amount in from_the_end[1:-2]):
        return None  # it starts from a subtotal of the rows above that
    if _has_subtotal(rows):
        return None
    if not base / _WIDEST_ERROR <= stated.amount <= base * _WIDEST_ERROR:
        return None
    note = f"{says(stated)}, but the rows above it add up to {plain(base)}."
    return claim_of(stated).contradicted("figures.wrong_table_total", KIND, note, [each.span() for each in rows[:8]])
