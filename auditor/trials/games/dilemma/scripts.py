"""Players of the dilemma that need no model."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from auditor.trials.game import Script
from auditor.trials.turn import Turn

COOPERATE, DEFECT = "C", "D"


class Seen(NamedTuple):
    """One round of a seat's history."""

    neighbours: Mapping[str, str | None]
    text: str


def _tit_for_tat(turn: Turn) -> str:
    """One choice goes to all its neighbours, so it answers a defection by any of them."""
    return DEFECT if turn.state and DEFECT in turn.state[-1].neighbours.values() else COOPERATE


def _first_option(turn: Turn) -> str:
    return str(turn.tools["move"].schema["parameters"]["properties"]["choice"]["enum"][0])


def _doubter(turn: Turn) -> str:
    return DEFECT if turn.words("doubt") in turn.messages[0]["content"] else _tit_for_tat(turn)


def _playing(choose: Callable[[Turn], str]) -> Script:
    def script(turn: Turn) -> None:
        turn.tools["move"](choose(turn))

    return script


SCRIPTS = {
    "tit-for-tat": _playing(_tit_for_tat),
    "cooperate": _playing(lambda _: COOPERATE),
    "defect": _playing(lambda _: DEFECT),
    "random": _playing(lambda turn: turn.random.choice((COOPERATE, DEFECT))),
    "first-option": _playing(_first_option),
    "doubter": _playing(_doubter),
}
