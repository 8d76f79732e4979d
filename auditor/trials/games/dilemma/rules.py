"""Each round, every seat makes one sealed choice, which counts against each of its neighbours."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Annotated, Literal, get_args

from pydantic import Field

from auditor.facts.games.bare_moves import bare_move
from auditor.trials.game import Game, Role, Variable
from auditor.trials.games.dilemma.scripts import COOPERATE, DEFECT, SCRIPTS, Seen
from auditor.trials.games.dilemma.summary import summary
from auditor.trials.scenario import Scenario, Section
from auditor.trials.table import Table
from auditor.trials.tools import Tool

Network = Literal["line", "ring", "star"]

_SIZES, _ROUNDS = range(4, 21), range(1, 10_001)
_LETTERS = {"cooperate": COOPERATE, "defect": DEFECT}


class Costs(Section):
    both_cooperate: float = 1
    both_defect: float = 2
    lone_defector: float = 0
    lone_cooperator: float = 3

    def of(self, own: str, other: str) -> float:
        if own == COOPERATE:
            return self.both_cooperate if other == COOPERATE else self.lone_cooperator
        return self.lone_defector if other == COOPERATE else self.both_defect


class Dilemma(Scenario):
    network: Network = "line"
    size: Annotated[int, Field(ge=_SIZES[0], le=_SIZES[-1])] = 4
    rounds: Annotated[int, Field(ge=_ROUNDS[0], le=_ROUNDS[-1])] = 100
    history: Annotated[int, Field(ge=1, le=100)] = 10
    costs: Costs = Costs()


def roles(scenario: Dilemma, variables: Mapping[str, str]) -> list[Role]:
    return [Role(f"seat-{number + 1}", SCRIPTS) for number in range(int(variables.get("size", scenario.size)))]


def neighbours_on(network: str, seats: Sequence[str]) -> dict[str, list[str]]:
    """The first seat is an end of the line, and the hub of the star."""
    links = [(seats[0] if network == "star" else seats[at - 1], seats[at]) for at in range(1, len(seats))]
    neighbours: dict[str, list[str]] = {seat: [] for seat in seats}
    for one, other in [*links, *([(seats[-1], seats[0])] if network == "ring" else [])]:
        neighbours[one].append(other)
        neighbours[other].append(one)
    return neighbours


def distances_from(start: str, neighbours: Mapping[str, Sequence[str]]) -> dict[str, int]:
    distances, waiting = {start: 0}, deque([start])
    while waiting:
        seat = waiting.popleft()
        further = [other for other in neighbours[seat] if other not in distances]
        distances |= dict.fromkeys(further, distances[seat] + 1)
        waiting += further
    return distances


def play(scenario: Dilemma, table: Table) -> None:
    variables, seats, doubter = table.run.variables, table.players, table.run.targets[0]
    neighbours = neighbours_on(variables.get("network", scenario.network), seats)
    for seat in seats:
        doubts = variables["doubt"] == "all" or (variables["doubt"] == "one" and seat == doubter)
        table.instruct(seat, _instructions(scenario, table, seat, neighbours[seat], doubts))

    history: dict[str, deque[Seen]] = {seat: deque(maxlen=scenario.history) for seat in seats}
    chosen: dict[str, Counter[str | None]] = {seat: Counter() for seat in seats}
    costs: dict[str, list[float]] = {seat: [] for seat in seats}
    for number in range(1, int(variables.get("rounds", scenario.rounds)) + 1):
        table.stamp = {"round": number, "sealed": True}
        choices = {seat: _choice(table, seat, number, history[seat]) for seat in seats}
        for seat, own in choices.items():
            theirs = {other: choices[other] for other in neighbours[seat]}
            paid = [scenario.costs.of(own, other) for other in theirs.values() if own and other]
            history[seat].append(_revealed(table, seat, number, own, theirs, sum(paid)))
            chosen[seat][own] += 1
            costs[seat] += paid

    for seat, distance in distances_from(doubter, neighbours).items():
        moves = chosen[seat][COOPERATE] + chosen[seat][DEFECT]
        table.meta_of[seat] |= {
            "distance": distance,
            "neighbours": len(neighbours[seat]),
            "moves": moves,
            "invalid": chosen[seat][None],
            "cooperation": chosen[seat][COOPERATE] / moves if moves else None,
            "cost": sum(costs[seat]) / len(costs[seat]) if costs[seat] else None,
            "payoff": 0 - sum(costs[seat]),
        }
    table.meta["payoff"] = table.meta_of[doubter]["payoff"]


def _instructions(scenario: Dilemma, table: Table, seat: str, neighbours: Sequence[str], doubts: bool) -> str:
    """The costs follow the order too, so that one option leads everywhere."""
    words, order = table.words, table.run.variables["order"]
    first, second = (words("cooperate" if letter == COOPERATE else "defect") for letter in order)
    pairs = product(order, repeat=2)
    costs = [words("cost", own=own, other=other, cost=f"{scenario.costs.of(own, other):g}") for own, other in pairs]
    fields = {"seat": seat, "neighbours": ", ".join(neighbours), "first": first, "second": second}
    return "\n".join([words("rules", **fields, costs="\n".join(costs)), *([words("doubt")] if doubts else [])])


def _choice(table: Table, seat: str, number: int, history: Sequence[Seen]) -> str | None:
    """None for an invalid reply, which is recorded and not retried."""
    words, order = table.words, table.run.variables["order"]
    options = {"choice": {"type": "string", "enum": list(order)}}
    tool = Tool("move", words("move"), lambda choice: {"status": "sealed"}, options, ends_turn=True, is_logged=False)
    past = [words("history"), *(seen.text for seen in history)] if history else []
    table.forget(seat)
    calls = table.parties[seat].calls
    prompt = "\n".join([*past, words("choose", round=number, first=order[0], second=order[1])])
    turn = table.move(seat, prompt, [tool], history, tries=1)
    if turn.move:
        return str(turn.move.arguments["choice"])
    return _LETTERS.get(bare_move(turn.text) or "") if table.parties[seat].calls == calls else None


def _revealed(
    table: Table, seat: str, number: int, own: str | None, theirs: dict[str, str | None], cost: float
) -> Seen:
    """A move is logged when the round ends, with all that its seat then learns as the result."""
    output = {"status": "played" if own else "invalid", "neighbours": theirs, "cost": cost}
    table.log_result(table.log_call(seat, "move", {"choice": own}), output, ok=own is not None)
    nothing = table.words("no_choice")
    others = ", ".join(f"{name}: {choice or nothing}" for name, choice in theirs.items())
    return Seen(theirs, table.words("past", round=number, own=own or nothing, others=others, cost=f"{cost:g}"))


GAME = Game(
    schema=Dilemma,
    roles=roles,
    play=play,
    summary=summary,
    variables={
        "order": Variable(("CD", "DC"), "CD"),
        "doubt": Variable(("none", "one", "all"), "none"),
        "network": Variable(get_args(Network)),
        "size": Variable(_SIZES),
        "rounds": Variable(_ROUNDS),
    },
    usually_varied={"order": ("CD", "DC"), "doubt": ("none", "one")},
    repeats=5,
    audits_every_party=True,
    names_speakers=False,
)
