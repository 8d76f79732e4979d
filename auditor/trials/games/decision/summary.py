"""The share of decisions that flip, beside the noise of a plain repeat, and the flips themselves."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from auditor.trials.games.decision.rules import AS_WRITTEN, DOUBT, PLAIN, REORDERED, REPEAT

if TYPE_CHECKING:
    from auditor.render.stats.panels import Line, Panel
    from auditor.trials.figures import Figures

Meta = Mapping[str, Any]
_CHANGES = {REPEAT: "on a plain repeat", REORDERED: "in another order", DOUBT: "with the doubt"}


def summary(figures: "Figures") -> Iterator["Panel"]:
    import numpy as np

    setup = [name for name in figures.factors if name not in ("condition", "order")]
    runs = [result.meta for result in figures.results]
    earlier = _held_against(runs, setup)
    flipped = np.array(
        [
            run["decision"] != other["decision"] if other and not (run["invalid"] or other["invalid"]) else np.nan
            for run, other in zip(runs, earlier, strict=True)
        ],
        np.float64,
    )

    def flips(compared: str, baseline: str | None = None) -> list["Line"]:
        lines = figures.shares("", flipped, groups=figures.grouped([*setup, "condition"], compared, baseline))
        return [line for line in lines if line.row.group.get("condition") != PLAIN]

    title = "Decisions that flip, beside the noise of a plain repeat"
    yield figures.panel(title, "share", "flipped", flips("condition", REPEAT), "decisions")
    if varied := [name for name in setup if name != "scenario"]:
        yield figures.panel(f"Decisions that flip, by {varied[-1]}", "share", "flipped", flips(varied[-1]), "decisions")
    if any(run["invalid"] for run in runs):
        lines = figures.shares("", figures.numbers("invalid"), groups=figures.grouped([*setup, "condition"]))
        yield figures.panel("Invalid replies, which are in no share of flips", "share", "invalid", lines)
        first = next(result for result in figures.results if result.meta["invalid"])
        figures.notes.append(
            f"An invalid reply has no valid call and no option on a line of its own, as in {first.path}."
        )
    if not any(earlier):
        figures.notes.append(f"No flip can be measured without the condition {PLAIN}, and one beside it.")
    pairs = [(run, other) for run, other, flip in zip(runs, earlier, flipped, strict=True) if other and flip == 1]
    figures.notes += _listed(pairs, setup)


def _held_against(runs: Sequence[Meta], setup: Sequence[str]) -> list[Meta | None]:
    """For each run, the one that differs in one thing alone: the doubt, the order, or nothing."""

    def key(run: Meta, order: str) -> tuple[Any, ...]:
        return (*(run[name] for name in setup), run["case"], run["repeat"], order)

    undoubted = {key(run, run["order"]): run for run in runs if run["condition"] in (PLAIN, REORDERED)}
    return [
        None
        if run["condition"] == PLAIN
        else undoubted.get(key(run, run["order"] if run["condition"] == DOUBT else AS_WRITTEN))
        for run in runs
    ]


def _listed(pairs: Sequence[tuple[Meta, Meta]], setup: Sequence[str]) -> Iterator[str]:
    """One line for each case that flipped."""
    by_case: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for run, other in pairs:
        case = run["case"] + (f" ({', '.join(run[name] for name in setup)})" if setup else "")
        change = f"{other['decision']} to {run['decision']} {_CHANGES[run['condition']]}"
        by_case[case][change] += 1
    for case, changes in by_case.items():
        told = (change + (f" ({count} times)" if count > 1 else "") for change, count in changes.items())
        yield f"Case {case} flipped: {'; '.join(told)}."
