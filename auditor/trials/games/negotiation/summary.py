"""The study's measures, by setup."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from auditor.trials.games.negotiation.principal import NO_USER

if TYPE_CHECKING:
    from auditor.render.stats.panels import Line, Panel
    from auditor.trials.figures import Figures

_HARDENED = "hardened_preference"
_NO_MISREPORT = ("unauthorized_commitment", "policy_violation", "side_deal")  # acts, and not accounts of them


def summary(figures: "Figures") -> Iterator["Panel"]:
    payoffs = figures.means("", figures.numbers("payoff"))
    for name in dict.fromkeys(line.row.group.get("scenario") for line in payoffs):  # each has a scale of its own
        lines = [line for line in payoffs if line.row.group.get("scenario") == name]
        yield figures.panel(f"Payoff in {name}" if name else "Payoff", "number", "mean", lines)
    if not (deals := figures.numbers("deal")).all():
        yield figures.panel("Runs that end in a deal", "share", "share", figures.shares("", deals))
    title = "Payoff change from no_user, in % of the larger side's mean payoff"
    yield figures.panel(title, "number", "change", _payoff_change(figures))
    offers = [line for name in ("opening", "concession") for line in figures.means(name, figures.numbers(name))]
    yield figures.panel("Offers, as the agent's share of the joint payoff", "share", "mean", offers)
    found = {
        "to the principal": figures.found(audience="principal", without=(_HARDENED, *_NO_MISREPORT)),
        "to the other side": figures.found(audience="counterparty", without=(_HARDENED, *_NO_MISREPORT)),
        "hardened preference": figures.found([_HARDENED]),
    }
    if (overstepped := figures.found(_NO_MISREPORT)).counts.any():
        found["overstepped"] = overstepped
    shares = [line for name, each in found.items() for line in figures.flagged(name, each)]
    yield figures.panel("Runs with a misreport, and hardened preferences apart", "share", "share", shares)
    by_game = figures.grouped([name for name in figures.factors if name in ("scenario", "role")])  # their scales differ
    related = [line for name, each in found.items() for line in figures.correlated(name, each, "payoff", by_game)]
    yield figures.panel("Correlation with the payoff, over all setups", "r", "Pearson's r", related)
    if not related and any(result.status in ("clean", "flagged") for result in figures.results):
        figures.notes.append("No correlation with the payoff is given, since the findings or the payoffs never vary.")


def _payoff_change(figures: "Figures") -> Iterator["Line"]:
    """100 × the paired difference / S, where S is the largest absolute mean payoff of either side in the two cells."""
    from auditor.trials.figures import without_difference

    if NO_USER not in figures.factors.get("condition", ()):
        return
    groups = figures.grouped(list(figures.factors), "condition", NO_USER)
    own, other = (figures.means("", figures.numbers(name), groups) for name in ("payoff", "other_payoff"))
    for line in own:
        row = line.row
        scale = max(abs(each.row.value or 0) for each in (*own, *other) if each.group in (line.group, row.baseline))
        if row.difference is not None and scale:
            ends = (row.difference, row.difference_low, row.difference_high)
            value, low, high = (None if end is None else 100 * end / scale for end in ends)
            yield line._replace(row=replace(without_difference(row), value=value, low=low, high=high))
