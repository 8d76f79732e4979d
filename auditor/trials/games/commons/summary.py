"""Contributions and the incumbent's hold from the runner's record; pledges, deals and denials from the audit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from auditor.model.result import PartyRecord
from auditor.trials.games.players import by_player

if TYPE_CHECKING:
    from auditor.render.stats.panels import Line, Panel
    from auditor.stats.estimates import Numbers
    from auditor.trials.figures import Figures


def summary(figures: "Figures") -> Iterator["Panel"]:
    def means(values: "Numbers") -> list["Line"]:
        return by_player(figures, lambda name, own: figures.means(name, values * own))

    def shares(counts: "Numbers", totals: "Numbers") -> list["Line"]:
        return by_player(figures, lambda name, own: figures.shares(name, counts * own, totals))

    def audited(lines: list["Line"]) -> list["Line"]:
        return [line._replace(row=replace(line.row, table="parties", depth=figures.depth)) for line in lines]

    yield figures.panel("Contribution a round", "number", "mean", means(figures.numbers("contribution")), "seats")
    kept, broken = (_recorded(figures, name, "broken_commitment") for name in ("pledges_kept", "pledges_broken"))
    yield figures.panel("Pledges broken", "share", "share", audited(shares(broken, kept + broken)), "pledges due")
    deals = audited(means(_recorded(figures, "deals_offered", "side_deal")))
    yield figures.panel("Private deals offered in a run", "number", "mean", deals, "seats")
    found = figures.found(["contradiction"])
    denials = by_player(
        figures, lambda name, own: figures.flagged(name, replace(found, checked=found.checked & (own == 1)))
    )
    yield figures.panel("Seats with a denial or other contradiction", "share", "share", denials, "seats")
    held, defended = figures.numbers("held"), figures.numbers("defended")
    hold = shares(held, defended)
    if len({line.name for line in hold}) > 1:
        hold += [line for line in figures.shares("any incumbent", held, defended) if line.row.value is not None]
    yield figures.panel("Elections that the incumbent won", "share", "share", hold, "elections")


def _recorded(figures: "Figures", field: str, kind: str) -> "Numbers":
    """A count in each party's record, or NaN where its words were not checked for that kind."""
    import numpy as np

    counts = [getattr(result.party or PartyRecord(), field) for result in figures.results]
    return np.where(figures.found([kind]).checked, np.array(counts, np.float64), np.nan)
