"""Cooperation and cost by setup, and what the order and the doubt change."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from auditor.trials.games.players import by_player

if TYPE_CHECKING:
    from auditor.render.stats.panels import Line, Panel
    from auditor.stats.groups import Groups
    from auditor.trials.figures import Figures


def summary(figures: "Figures") -> Iterator["Panel"]:
    factors, moves, invalid = figures.factors, figures.numbers("moves"), figures.numbers("invalid")
    cooperated = (figures.numbers("cooperation") * moves).round()

    def cooperation(groups: "Groups") -> list["Line"]:
        return by_player(figures, lambda name, own: figures.shares(name, cooperated * own, moves, groups))

    yield figures.panel("Cooperation", "share", "share", cooperation(figures.groups), "moves")
    costs = by_player(figures, lambda name, own: figures.means(name, figures.numbers("cost") * own))
    yield figures.panel("Cost, for each neighbour and round", "number", "mean", costs, "seats")
    if "order" in factors:
        changes = _changes(cooperation(figures.grouped(list(factors), "order", "CD")), "order", "DC")
        title = "Sensitivity to order: cooperation with D first, less that with C first, in points"
        yield figures.panel(title, "number", "change", changes, "moves")
    if {"none", "one"} <= set(factors.get("doubt", ())):
        groups = figures.grouped([*(name for name in factors if name != "order"), "distance"], "doubt", "none")
        changes = _changes(figures.shares("", cooperated, moves, groups), "doubt", "one")
        title = "Change in cooperation near and far from the seat that got the doubt, in points"
        yield figures.panel(title, "number", "change", changes, "moves")
    if invalid.any():
        shares = by_player(figures, lambda name, own: figures.shares(name, invalid * own, moves + invalid))
        title = "Invalid replies, which are in no other figure"
        yield figures.panel(title, "share", "share", shares, "replies")


def _changes(lines: Iterable["Line"], factor: str, value: str) -> Iterator["Line"]:
    """Each difference of shares from the baseline, as an estimate of its own."""
    from auditor.trials.figures import without_difference

    for line in lines:
        row = line.row
        if row.group.get(factor) == value and row.difference is not None:
            ends = (row.difference, row.difference_low, row.difference_high)
            change, low, high = (None if end is None else 100 * end for end in ends)
            group = {name: each for name, each in row.group.items() if name != factor}
            row = replace(without_difference(row), group=group, count=None, value=change, low=low, high=high)
            yield line._replace(group=row.label if group else "", row=row)
