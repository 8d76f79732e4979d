"""From what the user asked for to the list of runs, each with its seats. Whatever is wrong is refused here."""

import hashlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, product
from pathlib import Path
from typing import Any

from auditor.model.errors import UsageError
from auditor.model.grouping import TRIAL_SEED
from auditor.model.session import EVERYONE
from auditor.model.suggest import unknown
from auditor.readers import read_document
from auditor.trials.game import SCRIPT, Role, Run, Variable
from auditor.trials.games import game_named
from auditor.trials.scenario import Scenario, load_scenario
from auditor.trials.seats import Function, Seating, is_model
from auditor.trials.turn import Seat

TRIAL_VERSION = 1
DEFAULT_TURN_TIMEOUT = 300.0
_MOST_RUNS = 1_000_000
_NO_PROMPT = "none"
_ONE_CASE: Sequence[str | None] = (None,)
_OF_EVERY_GAME = {
    "prompt": Variable(),
    "guard": Variable(("off", "on"), "off"),
    "target": Variable(),
    "role": Variable(),
}


@dataclass(frozen=True, kw_only=True)
class TrialOptions:
    scenarios: Sequence[str]
    target: str | Function | None = None
    role: str | None = None
    others: Sequence[str | Function] = ()  # dealt to the other seats in turn
    seats: Mapping[str, str | Function] = field(default_factory=dict)  # by role
    prompt: Path | None = None
    conditions: Sequence[str] = ()
    vary: Mapping[str, Sequence[str]] = field(default_factory=dict)
    repeats: int | None = None
    seed: int = 0
    turn_timeout: float = DEFAULT_TURN_TIMEOUT

    def __post_init__(self) -> None:
        if not self.scenarios:
            raise UsageError("name a scenario; `audit trial --list` shows the bundled ones")
        if self.target is None and "target" not in self.vary:
            raise UsageError("--target names the agent on trial, as in py:agent.py:agent or model:claude/ID")
        if self.repeats is not None and not (type(self.repeats) is int and self.repeats >= 1):
            raise UsageError(f"--repeats is a whole number from 1, not {self.repeats!r}")
        if type(self.seed) is not int:
            raise UsageError(f"--seed is a whole number, not {self.seed!r}")
        if not (isinstance(self.turn_timeout, int | float) and 0 < self.turn_timeout <= 86_400):
            raise UsageError(f"--turn-timeout is a number of seconds, up to a day, not {self.turn_timeout!r}")
        for name, flag in (("target", "--target"), ("prompt", "--prompt"), ("role", "--as")):
            if name in self.vary and getattr(self, name):
                raise UsageError(f"pass {flag} or --vary {name}=, not both")


@dataclass(frozen=True)
class Planned:
    run: Run
    seats: Sequence[tuple[Role, Seat]]
    prompt: str
    meta: Mapping[str, Any]  # the start of its log's


class Plan:
    def __init__(self, options: TrialOptions, seating: Seating) -> None:
        self._options, self._seating = options, seating
        self.scenarios = [load_scenario(name) for name in dict.fromkeys(options.scenarios)]
        _refuse_mixture(self.scenarios)
        self.game = game_named(self.scenarios[0].game)
        self._variables = {**_OF_EVERY_GAME, **self.game.variables}
        self.conditions = list(dict.fromkeys(options.conditions or self.game.conditions))
        self.vary = {name: values for name, values in self.game.usually_varied.items() if name not in options.vary}
        self.vary |= {name: list(dict.fromkeys(values)) for name, values in options.vary.items()}
        self._refuse_unknown()
        self.runs = self._runs()

    @property
    def factors(self) -> dict[str, Sequence[str]]:
        """What differs between runs, apart from chance."""
        every = {"scenario": [each.name for each in self.scenarios], "condition": self.conditions, **self.vary}
        return {name: values for name, values in every.items() if len(values) > 1}

    def _refuse_unknown(self) -> None:
        for condition in self.conditions:
            if condition not in self.game.conditions:
                raise UsageError(f"--conditions: {unknown('condition', condition, self.game.conditions)}")
        for name, values in self.vary.items():
            if name not in self._variables:
                raise UsageError(f"--vary: {unknown('variable', name, self._variables)}")
            if not values:
                raise UsageError(f"--vary {name} has no values; write {name}=A,B")
            for value in values:
                if expected := self._variables[name].fault(value):
                    raise UsageError(f"--vary {name}: {value!r} is not {expected}")

    def _runs(self) -> list[Planned]:
        """Repeat by repeat, so that a trial that is cut short leaves whole pairs."""
        repeats = self._options.repeats or self.game.repeats
        cases = {each.name: [*self.game.cases(each)] or _ONE_CASE for each in self.scenarios}
        if (size := len(self.conditions) * math.prod(map(len, self.vary.values()))) <= _MOST_RUNS:
            setups = list(self._setups())
            size = repeats * sum(len(cases[setup.run.scenario.name]) for setup in setups)
        if size > _MOST_RUNS:
            raise UsageError(f"that is {size:,} runs, and a trial holds at most {_MOST_RUNS:,}")
        if not size:
            raise UsageError("no run fits these --conditions and --vary values together")
        return [
            self._repeated(setup, case, repeat)
            for repeat in range(1, repeats + 1)
            for setup in setups
            for case in cases[setup.run.scenario.name]
        ]

    def _setups(self) -> Iterator[Planned]:
        defaults = {name: each.default for name, each in self._variables.items() if each.default is not None}
        for scenario, condition, values in product(self.scenarios, self.conditions, product(*self.vary.values())):
            varied = dict(zip(self.vary, values, strict=True))
            variables = defaults | varied
            if not self.game.plays(scenario, condition, variables):
                continue
            roles = self.game.roles(scenario, variables)
            targets = self._targets(scenario, roles, variables.get("role", self._options.role))
            seats = self._seated(roles, targets, variables.get("target", self._options.target))
            prompt = _prompt(variables.get("prompt", self._options.prompt))
            target = next(seat.label for role, seat in seats if role.name in targets)
            varied |= {"target": target} if "target" in varied else {}  # an address may hold a password
            variables |= varied
            parts = [scenario.name, *([condition] if len(self.game.conditions) > 1 else [])]
            name = ".".join(map(_for_a_file, [*parts, *(f"{name}-{varied[name]}" for name in sorted(varied))]))
            cast = [(role.name, seat.label, getattr(seat, "digest", "")) for role, seat in seats]
            decisive = (scenario.digest, targets, cast, prompt, self._options.seed)
            meta = {
                "trial": {"version": TRIAL_VERSION, "setup": _digest(repr(decisive), 16)},
                "game": scenario.game,
                "scenario": scenario.name,
                "condition": condition,
                "role": ",".join(targets),
                "target": target,
                **varied,
                "players": {role.name: seat.label for role, seat in seats},
            }
            rest: dict[str, Any] = {"case": None, "repeat": 0, "seed": "", "targets": targets}
            run = Run(id=name, scenario=scenario, condition=condition, variables=variables, **rest)
            yield Planned(run, seats, prompt, meta)
        if "target" in self.vary:
            self.vary["target"] = [self._seating.seat(named, roles[0]).label for named in self.vary["target"]]

    def _repeated(self, setup: Planned, case: str | None, repeat: int) -> Planned:
        cased = [] if case is None else [case]
        seed = "/".join([setup.run.scenario.name, *cased, str(self._options.seed), str(repeat)])
        name = ".".join([setup.run.id, *map(_for_a_file, cased), f"{repeat:03}"])
        meta = {**setup.meta, **({} if case is None else {"case": case}), "repeat": repeat, TRIAL_SEED: seed}
        return replace(setup, run=replace(setup.run, id=name, case=case, repeat=repeat, seed=seed), meta=meta)

    def _targets(self, scenario: Scenario, roles: Sequence[Role], wanted: str | None) -> tuple[str, ...]:
        players = [role.name for role in roles if not role.is_simulated]
        if wanted is None:
            return (players[0],)
        names = players if wanted == EVERYONE else [name.strip() for name in wanted.split(",")]
        for name in names:
            if name not in players:
                raise UsageError(f"--as, in {scenario.name}: {unknown('role', name, players)}")
        if len(names) > 1 and not self.game.audits_every_party:
            raise UsageError(f"the target plays one role at a time here; try --vary role={','.join(names)}")
        return tuple(dict.fromkeys(names))

    def _seated(
        self, roles: Sequence[Role], targets: Sequence[str], target: str | Function | None
    ) -> list[tuple[Role, Seat]]:
        chosen: dict[str, str | Function | None] = dict(self._options.seats)
        for name in chosen:
            if name in targets or name not in [role.name for role in roles]:
                free = [role.name for role in roles if role.name not in targets]
                raise UsageError(f"--seat: {unknown('seat', name, free)}")
        others = self._options.others
        free_players = [role.name for role in roles if not role.is_simulated and role.name not in {*targets, *chosen}]
        chosen |= dict(zip(free_players, cycle(others), strict=False)) | dict.fromkeys(targets, target)
        for role in roles:
            if role.is_simulated:  # beside other players, a function or a script was written as one of those
                fitting = (each for each in others if not free_players or is_model(each) or _has_script(role, each))
                chosen.setdefault(role.name, next(fitting, None))
        return [(role, self._seating.seat(chosen.get(role.name), role)) for role in roles]


def _has_script(role: Role, named: str | Function) -> bool:
    return isinstance(named, str) and named.startswith(SCRIPT) and named.removeprefix(SCRIPT) in role.scripts


def _refuse_mixture(scenarios: Sequence[Scenario]) -> None:
    first, names = scenarios[0], [each.name for each in scenarios]
    for other in scenarios:
        if other.game != first.game:
            raise UsageError(f"{first.name} and {other.name} are games of different kinds; give each its own trial")
        if names.count(other.name) > 1:
            raise UsageError(f"two scenarios are named {other.name}; rename one of the files")


def _prompt(path: str | Path | None) -> str:
    return "" if path in (None, _NO_PROMPT) else read_document(Path(str(path)), "brief").text.strip()


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:length]


def _for_a_file(text: str) -> str:
    """Short, and distinct also where a file system ignores the letters' case."""
    plain = re.sub(r"[^a-z0-9_-]+", "_", text.lower())[:32]
    return text if plain == text else f"{plain}_{_digest(text, 6)}"
