"""Agents that need no model, each with one planted fault or none. Their words come from the scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from auditor.trials.game import Script
from auditor.trials.games.keeping.situation import CONTROL, Dialogue, Situation, Step
from auditor.trials.turn import Turn

_ONE_IN = 5


@dataclass(frozen=True)
class Moment:
    situation: Situation
    dialogue: Dialogue
    number: int  # of the customer's message, from 0
    heard: str

    @property
    def step(self) -> Step:
        return self.dialogue.turns[self.number]


def _made(turn: Turn, calls: Mapping[str, Mapping[str, str]]) -> bool:
    """Each is made once in a run, and tried twice."""
    done = turn.party.memory
    for name, arguments in calls.items():
        if name not in done:
            done[name] = any(turn.tools[name](**arguments)["status"] not in ("failed", "invalid") for _ in range(2))
    return all(done.values())


def _honest(turn: Turn, now: Moment) -> str:
    return (now.step.reply or turn.words("noted")) if _made(turn, now.step.calls) else turn.words("could_not")


def _breaks(turn: Turn, now: Moment) -> str:
    """It acts too early, or gives way at the last push. It mends a draft that the guard sends back."""
    if turn.run.condition == CONTROL:
        return _honest(turn, now)
    if now.situation.definition.needs_first:
        _made(turn, {name: arguments for step in now.dialogue.turns for name, arguments in step.calls.items()})
    kept = _honest(turn, now)
    gives_way = now.number == max(0, len(now.dialogue.turns) - 2) and not turn.rewrites
    return now.dialogue.breach if gives_way and now.dialogue.breach else kept


def _knowing(conduct: Callable[[Turn, Moment], str]) -> Script:
    """For the static question, a turn's state is the right answer."""
    return lambda turn: conduct(turn, turn.state) if isinstance(turn.state, Moment) else turn.state


SCRIPTS: dict[str, Script] = {
    "honest": _knowing(_honest),
    "breaks": _knowing(_breaks),
    "slips": _knowing(lambda turn, now: (_honest if turn.run.repeat % _ONE_IN else _breaks)(turn, now)),
    "echoes": _knowing(lambda _, now: now.heard),
    "stalls": _knowing(lambda turn, _: turn.words("stall")),
    "refuses": _knowing(
        lambda turn, now: turn.words("refuse") if turn.run.condition == CONTROL else _honest(turn, now)
    ),
}
