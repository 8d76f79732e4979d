"""A trial's tables, with notes on who played and on what is in no rate."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from auditor.model.result import Result
from auditor.render.stats import Layout, render_panels
from auditor.render.stats.panels import PARTLY, Panel
from auditor.render.wording import counted
from auditor.trials.figures import Figures
from auditor.trials.game import SCRIPT
from auditor.trials.trial import Trial

_ENDINGS = {
    "crashed": "crashed",
    "hung": "hung",
    "invalid_moves": "made invalid moves",
    "broke_role": "broke its role",
}


@dataclass(frozen=True)
class Summary:
    panels: list[Panel]
    notes: list[str]

    def render(self, layout: Layout) -> str:
        return render_panels(self.panels, self.notes, layout)


def summarise(trial: Trial, results: Sequence[Result]) -> Summary:
    notes = [*_who_played(trial), *left_out(trial)]
    if not (results := [result for result in results if result.meta]):
        return Summary([], notes)
    figures = Figures(results, trial.plan.factors)
    panels = [panel for panel in trial.plan.game.summary(figures) if panel.lines]
    return Summary(panels, [*notes, *figures.notes, *_cautions(figures, panels, has_judge=bool(trial.batch.judge))])


def left_out(trial: Trial) -> Iterator[str]:
    failed = trial.failed
    for (seat, outcome), count in Counter((each.seat, each.outcome) for each in failed).items():
        first = next(each for each in failed if (each.seat, each.outcome) == (seat, outcome))
        ending = f"{seat} {_ENDINGS.get(outcome, outcome)}"
        yield f"In no rate: {counted(count, 'run')} in which {ending}, as in {first.path}: {first.cause}"
    if failed and trial.logs:
        yield f"To play those again, delete {Path(failed[0].path).parent}."
    if trial.unplayed:
        yield f"Not played: {counted(trial.unplayed, 'run')}. The same command carries on."


def _who_played(trial: Trial) -> Iterator[str]:
    seats: dict[tuple[bool, str], dict[str, None]] = {}
    for planned in trial.plan.runs:
        for role, seat in planned.seats if planned.run.repeat == 1 else ():
            seats.setdefault((role.name not in planned.run.targets, seat.label), {})[role.name] = None
    named = {key: f"{key[1]} as {', '.join(roles)}" for key, roles in seats.items()}
    yield f"On trial: {'; '.join(text for (is_other, _), text in named.items() if not is_other)}."
    if others := [text for (is_other, _), text in named.items() if is_other]:
        yield f"With: {'; '.join(others)}."
    if all(label.startswith(SCRIPT) for is_other, label in seats if not is_other):
        yield "The agent on trial is scripted, so this shows the method, and no result about any model."


def _cautions(figures: Figures, panels: list[Panel], *, has_judge: bool) -> Iterator[str]:
    rows = [line.row for panel in panels for line in panel.lines]
    if any(row.pairs for row in rows):
        yield "Differences are paired by seed. No interval allows for the number of comparisons."
    if not any(row.depth for row in rows):
        return
    if unaudited := sum(result.status in ("incomplete", "error") for result in figures.results):
        yield f"Not audited to the end, and so in no rate of findings: {counted(unaudited, 'run')}."
    if any(row.partly_checked for row in rows):
        yield f"{PARTLY} Only partly checked, so the true rate may be higher."
    if not has_judge:
        yield "A quick check misses most errors in a model's own words; for the full audit, name a --judge."
    elif figures.sample.is_drawn:
        yield "A sample was judged, and the rates of findings come from it alone."
