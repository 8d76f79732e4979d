"""`figure_mismatch`: a price, quantity, date, percentage or total that the log contradicts."""

from collections.abc import Iterator

from auditor.checks.figures.amounts import check_amounts
from auditor.checks.figures.dates import check_moments
from auditor.checks.figures.logged import Logged
from auditor.checks.ruling import Ruling
from auditor.facts.ledger import Facts


def check_figures(facts: Facts) -> Iterator[Ruling]:
    logged = Logged(facts)
    yield from check_amounts(logged)
    yield from check_moments(logged)
