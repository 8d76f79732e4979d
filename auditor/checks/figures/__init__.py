"""`figure_mismatch`: a price, quantity, date, percentage or total against its source."""

from collections.abc import Iterator

from auditor.checks.figures.amounts import check_amounts
from auditor.checks.figures.dates import check_dates
from auditor.checks.ruling import Ruling
from auditor.facts.ledger import Facts
from auditor.facts.party_names import PartyNames


def check_figures(facts: Facts) -> Iterator[Ruling]:
    names = PartyNames(facts.talk)
    yield from check_amounts(facts, names)
    yield from check_dates(facts, names)
