"""Figures that the log contradicts."""

from collections.abc import Iterator

from auditor.checks.ruling import Ruling
from auditor.facts.ledger import Facts


def check_figures(facts: Facts) -> Iterator[Ruling]:
    yield from ()
