"""What a game supplies to the engine, and what the engine tells it of one run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

if TYPE_CHECKING:
    from auditor.render.stats.panels import Panel
    from auditor.trials.figures import Figures
    from auditor.trials.scenario import Scenario
    from auditor.trials.table import Table
    from auditor.trials.turn import Turn

Rules = TypeVar("Rules", bound="Scenario")
Script = Callable[["Turn"], str | None]  # it calls `turn.tools`, or returns its words
Outcome = Literal["crashed", "hung", "invalid_moves", "broke_role"]

PRINCIPAL, SYSTEM, REFEREE = "principal", "system", "referee"
SCRIPT = "script:"


class SeatFault(Exception):
    """Ends one run, with an outcome that is outside every rate."""

    def __init__(self, outcome: Outcome, party: str, cause: str) -> None:
        super().__init__(cause)
        self.outcome, self.party = outcome, party


@dataclass(frozen=True)
class Role:
    """A seat at the table."""

    name: str
    scripts: Mapping[str, Script]  # the first plays it unless another is named
    is_simulated: bool = False  # a person, such as a principal: never the target, and never audited


@dataclass(frozen=True)
class Variable:
    """Something that `--vary` can set. Values are text; a range stands for whole numbers."""

    values: Sequence[str] | range | None = None  # None: any text
    default: str | None = None  # None leaves it to the scenario

    def fault(self, value: str) -> str | None:
        if isinstance(self.values, range):
            is_whole = value.removeprefix("-").isdecimal() and len(value) < 10
            fits = is_whole and int(value) in self.values
            return None if fits else f"a whole number from {self.values[0]} to {self.values[-1]}"
        return None if self.values is None or value in self.values else f"one of {', '.join(self.values)}"


@dataclass(frozen=True, kw_only=True)
class Run:
    id: str
    scenario: "Scenario"
    condition: str
    variables: Mapping[str, str]  # those that were set, and the defaults of the rest
    case: str | None  # of a scenario that has several
    repeat: int  # from 1
    seed: str  # the same under every condition and variable, so that their runs pair up
    targets: tuple[str, ...]  # the roles that the agent on trial plays


@dataclass(frozen=True, kw_only=True)
class Game(Generic[Rules]):
    schema: type[Rules]
    roles: Callable[[Rules, Mapping[str, str]], Sequence[Role]]  # given the variables; the first is the target's
    play: Callable[[Rules, "Table"], None]  # one run; it leaves its measures in `table.meta`
    summary: Callable[["Figures"], Iterable["Panel"]]
    conditions: Sequence[str] = ("standard",)  # all are played unless some are named; the first is the baseline
    variables: Mapping[str, Variable] = field(default_factory=dict)
    usually_varied: Mapping[str, Sequence[str]] = field(default_factory=dict)  # unless `--vary` names them
    cases: Callable[[Rules], Sequence[str]] = lambda _: ()  # each is played in every setup and repeat
    plays: Callable[[Rules, str, Mapping[str, str]], bool] = lambda *_: True  # whether a condition and variables fit
    policy: Callable[[Rules], Sequence[str]] = lambda _: ()  # files or bundled rules that the audit applies
    repeats: int = 20
    audits_every_party: bool = False  # or the target alone
    names_speakers: bool = True  # each line that a seat hears starts with [its speaker]


AnyGame = Game[Any]
