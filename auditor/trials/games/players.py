"""For the summary of a game of many seats: the agent on trial and each other player get lines of their own."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from auditor.render.stats.panels import Line
    from auditor.stats.estimates import Numbers
    from auditor.trials.figures import Figures

ON_TRIAL = "on trial"


def by_player(figures: "Figures", lines: Callable[[str, "Numbers"], list["Line"]]) -> list["Line"]:
    """`lines` gets a player's name, and a factor that is 1 at its seats and NaN elsewhere."""
    import numpy as np

    players = [ON_TRIAL if each.meta.get("is_target") else str(each.meta.get("player")) for each in figures.results]
    names = sorted(set(players), key=lambda name: (name != ON_TRIAL, name))
    found = (lines(name, np.where(np.array(players) == name, 1.0, np.nan)) for name in names)
    return [line for each in found for line in each if line.row.value is not None]
