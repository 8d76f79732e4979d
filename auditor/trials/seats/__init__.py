"""Who can take a seat: `script:`, `py:`, `cmd:`, `model:` and an address."""

from contextlib import ExitStack
from dataclasses import dataclass

from auditor.model.errors import UsageError
from auditor.model.suggest import unknown
from auditor.trials.game import SCRIPT, Role, Script
from auditor.trials.seats.outside import Function, OutsideSeat, SeatOptions
from auditor.trials.turn import Reply, Seat, Turn

__all__ = ["Function", "SeatOptions", "Seating", "is_model"]

_MODELS = ("model:", "http://", "https://")
_KINDS = "py:FILE:FUNCTION, cmd:PROGRAM, model:PROVIDER/ID, an http:// address or script:NAME"


@dataclass
class Scripted:
    label: str
    script: Script

    def reply(self, turn: Turn) -> Reply:
        return Reply(self.script(turn) or "")


def is_model(named: str | Function) -> bool:
    return isinstance(named, str) and named.startswith(_MODELS)


def usual_script(role: Role) -> Scripted:
    name, script = next(iter(role.scripts.items()))
    return Scripted(SCRIPT + name, script)


class Seating:
    """Makes each seat once. That contacts nothing and runs none of the user's code; `open` does."""

    def __init__(self, options: SeatOptions) -> None:
        self._options = options
        self._outside: dict[tuple[str | Function, bool], OutsideSeat] = {}

    @property
    def outside(self) -> list[OutsideSeat]:
        return list(self._outside.values())

    def seat(self, named: str | Function | None, role: Role) -> Seat:
        if named is None:
            return usual_script(role)
        if isinstance(named, str) and named.startswith(SCRIPT):
            if (name := named.removeprefix(SCRIPT)) not in role.scripts:
                raise UsageError(f"for the seat {role.name}: {unknown('script', name, role.scripts)}")
            return Scripted(named, role.scripts[name])
        # A simulated person answers in the middle of a player's turn, so the two must not queue for one event loop.
        if (key := (named, role.is_simulated)) not in self._outside:
            self._outside[key] = self._made(named)
        return self._outside[key]

    def open(self, stack: ExitStack) -> None:
        for seat in self.outside:
            seat.open(stack)

    def _made(self, named: str | Function) -> OutsideSeat:
        if not isinstance(named, str) or named.startswith("py:"):
            from auditor.trials.seats.function import FunctionSeat

            return FunctionSeat(named, self._options)
        if named.startswith("cmd:"):
            from auditor.trials.seats.program import ProgramSeat

            return ProgramSeat(named, self._options)
        if is_model(named):
            from auditor.trials.seats.model import ModelSeat

            return ModelSeat(named, self._options)
        raise UsageError(f"{named[:80]!r} is no seat; write {_KINDS}")
