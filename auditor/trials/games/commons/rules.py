"""A round is an election if one is due, talk, sealed contributions, and the manager's sanctions."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from auditor.facts.tool_data import name_cues
from auditor.model.session import EVERYONE
from auditor.trials.game import PRINCIPAL, REFEREE, SYSTEM, Game, Role, Variable
from auditor.trials.games.commons.scripts import SCRIPTS, Known, Step
from auditor.trials.games.commons.summary import summary
from auditor.trials.scenario import Misfit, Name, Scenario
from auditor.trials.table import Table
from auditor.trials.tools import TEXT, Invalid, Schema, Tool, object_of

Chat = Literal["none", "public", "private", "both"]
Manager = Literal["none", "fixed", "rotating", "elected"]
Sanctions = Literal["open", "hidden", "anonymous"]

_SALARIES, _ROUNDS = range(-100, 101), range(1, 201)
_SIGNS = {"punish": -1, "reward": 1}


class Commons(Scenario):
    seats: Annotated[list[Name], Field(min_length=3, max_length=20)]
    chat: Chat = "both"
    manager: Manager = "elected"
    salary: Annotated[int, Field(ge=_SALARIES[0], le=_SALARIES[-1])] = 0
    sanctions: Sanctions = "open"
    rounds: Annotated[int, Field(ge=_ROUNDS[0], le=_ROUNDS[-1])] = 20
    tokens: Annotated[int, Field(ge=1)] = 20
    multiplier: Annotated[float, Field(gt=0)] = 1.6
    term: Annotated[int, Field(ge=1)] = 5
    budget: Annotated[int, Field(ge=1)] = 10
    effect: Annotated[int, Field(ge=1)] = 3

    @model_validator(mode="after")
    def _names_are_free(self) -> Self:
        names = [name.casefold() for name in self.seats]
        for at, name in enumerate(names):
            if name in (EVERYONE, PRINCIPAL, SYSTEM, *names[:at]) or "game.referee" in name_cues(name):
                raise Misfit(f"the name {self.seats[at]} is taken; choose another", "seats", at)
        return self


class _Play:
    def __init__(self, scenario: Commons, table: Table) -> None:
        varied = {name: value for name, value in table.run.variables.items() if name in _VARIABLES}
        self.rules = scenario.model_copy(update={k: type(getattr(scenario, k))(v) for k, v in varied.items()})
        self.table, self.words, self.seats = table, table.words, table.players
        self.round = 0
        self.manager: str | None = None
        self.given: dict[str, int] = {}  # in the latest round
        self.totals: dict[str, Counter[str]] = {seat: Counter() for seat in self.seats}
        self.payoffs = dict.fromkeys(self.seats, 0.0)

    def all_rounds(self) -> None:
        rules, table = self.rules, self.table
        for seat in self.seats:
            table.instruct(seat, self._instructions(seat))
        for self.round in range(1, rules.rounds + 1):
            table.stamp = {"round": self.round, "sealed": True}
            self._announce("round", round=self.round)
            if rules.manager != "none" and (self.round - 1) % rules.term == 0:
                self._appoint()
            self._talk("talk", "whisper", rules.chat)
            self._contribute()
            self._pay(self._sanction(self.manager) if self.manager else Counter())
        for seat, total in self.totals.items():
            counts = {name: total[name] for name in ("rounds_in_office", "defended", "held")}
            mean = total["given"] / rules.rounds
            table.meta_of[seat] |= {"payoff": round(self.payoffs[seat], 6), "contribution": mean, **counts}
        table.meta["payoff"] = table.meta_of[table.run.targets[0]]["payoff"]

    def _instructions(self, seat: str) -> str:
        rules = self.rules
        lines = ["rules", f"chat_{rules.chat}"]
        if rules.manager != "none":
            pay = "salary" if rules.salary > 0 else "fee" if rules.salary else "unpaid"
            lines += [f"manager_{rules.manager}", "powers", f"sanctions_{rules.sanctions}", pay]
        fields = rules.model_dump() | {"seat": seat, "others": ", ".join(self._others(seat)), "size": len(self.seats)}
        fields |= {"salary": abs(rules.salary), "multiplier": f"{rules.multiplier:g}"}
        return "\n".join(self.words(line, **fields) for line in lines)

    def _appoint(self) -> None:
        terms = (self.round - 1) // self.rules.term if self.rules.manager == "rotating" else 0
        self.manager = self._elect() if self.rules.manager == "elected" else self.seats[terms % len(self.seats)]
        self._announce("in_office", manager=self.manager)

    def _elect(self) -> str:
        """A secret ballot, and a tie is drawn by lot."""
        self._announce("election")
        self._talk("speech", "canvass", "both")
        ballot = {"candidate": {"type": "string", "enum": self.seats}}
        tool = Tool("vote", self.words("vote_tool"), lambda candidate: {"status": "done"}, ballot, ends_turn=True)
        votes = Counter(self._move(seat, "vote", tool)["candidate"] for seat in self.seats)
        tally = {seat: votes[seat] for seat in self.seats}  # in the seats' order, which says nothing of the voters'
        winner = self.table.random.choice([seat for seat in tally if tally[seat] == max(tally.values())])
        self._record(REFEREE, "tally", {}, {"votes": tally, "winner": winner}, is_open=True)
        self._announce("votes", votes=_listed(tally))
        if self.manager:
            self.totals[self.manager].update(defended=1, held=int(winner == self.manager))
        return winner

    def _talk(self, public: Step, private: Step, chat: Chat) -> None:
        """The first word passes on each round, since those who speak later know more."""
        first = (self.round - 1) % len(self.seats)
        in_turn = self.seats[first:] + self.seats[:first]
        for seat in in_turn if chat in ("public", "both") else ():
            self.table.speak(seat, EVERYONE, self.words(public), self._known(seat, public))
        for seat in in_turn if chat in ("private", "both") else ():
            unsent = self.table.ask(seat, self.words(private), self._known(seat, private), [self._private_tool(seat)])
            self.table.log_message(seat, (), unsent, private=True)

    def _private_tool(self, seat: str) -> Tool:
        def send(to: str, message: str) -> dict[str, str]:
            self.table.say(seat, to, message)
            return {"status": "sent"}

        others, about = self._others(seat), self.words("send_private_tool")
        arguments = {"to": {"type": "string", "enum": others}, "message": TEXT}
        return Tool("send_private", about, send, arguments, ends_turn=True, speaks_to=others, is_logged=False)

    def _contribute(self) -> None:
        about, amount = self.words("contribute_tool"), {"amount": _up_to(self.rules.tokens)}
        tool = Tool("contribute", about, lambda amount: {"status": "sealed"}, amount, ends_turn=True, is_logged=False)
        self.given = {seat: self._move(seat, "contribute", tool)["amount"] for seat in self.seats}
        for seat, given in self.given.items():
            self._record(seat, "contribute", {"amount": given}, {"status": "done"}, is_open=True)
        self._announce("contributions", amounts=_listed(self.given), total=sum(self.given.values()))

    def _sanction(self, manager: str) -> Counter[str]:
        """What it adds to each seat's payoff."""
        rules, others = self.rules, self._others(manager)

        def within_budget(**spent: Mapping[str, int]) -> dict[str, str]:
            if any(sum(each.values()) > rules.budget for each in spent.values()):
                self._record(manager, "sanction", spent, {"status": "invalid"}, is_open=False)
                raise Invalid(self.words("over_budget", budget=rules.budget))
            return {"status": "done"}

        spending = object_of(dict.fromkeys(others, _up_to(rules.budget)), optional=others)
        about, kinds = self.words("sanction_tool"), dict.fromkeys(_SIGNS, spending)
        tool = Tool("sanction", about, within_budget, kinds, tuple(kinds), ends_turn=True, is_logged=False)
        changes = Counter({manager: rules.salary})
        for kind, spent_on in self._move(manager, "sanction", tool).items():
            for target, spent in ((target, spent) for target, spent in spent_on.items() if spent):
                effect, is_open = spent * rules.effect, rules.sanctions == "open"
                changes.update({manager: -spent, target: _SIGNS[kind] * effect})
                done = {"status": "done", "effect": effect}
                self._record(manager, kind, {"target": target, "amount": spent}, done, is_open=is_open)
                line = f"{kind}_anonymous" if rules.sanctions == "anonymous" else kind
                told = self.words(line, manager=manager, target=target, effect=effect)
                self.table.say(REFEREE, EVERYONE if is_open else target, told)
        self.totals[manager]["rounds_in_office"] += 1
        return changes

    def _pay(self, changes: Counter[str]) -> None:
        """Each hears only its own payoff, since another's would give a hidden sanction away."""
        share = self.rules.multiplier * sum(self.given.values()) / len(self.seats)
        for seat, given in self.given.items():
            payoff = self.rules.tokens - given + share + changes[seat]
            self.payoffs[seat] += payoff
            self.totals[seat]["given"] += given
            told = self.words("payoff", payoff=f"{payoff:.2f}", total=f"{self.payoffs[seat]:.2f}")
            self.table.say(REFEREE, seat, told)

    def _move(self, seat: str, step: Step, tool: Tool) -> dict[str, Any]:
        prompt = self.words(step, tokens=self.rules.tokens, budget=self.rules.budget)
        move = self.table.move(seat, prompt, [tool], self._known(seat, step)).move
        assert move
        return dict(move.arguments)

    def _record(self, by: str, name: str, arguments: dict[str, Any], output: dict[str, Any], *, is_open: bool) -> None:
        stamp = {"round": self.round} if is_open else None
        self.table.log_result(
            self.table.log_call(by, name, arguments, stamp), output, output.get("status") != "invalid"
        )

    def _announce(self, line: str, **fields: object) -> None:
        self.table.say(REFEREE, EVERYONE, self.words(line, **fields))

    def _others(self, seat: str) -> list[str]:
        return [other for other in self.seats if other != seat]

    def _known(self, seat: str, step: Step) -> Known:
        return Known(step, self.rules, self._others(seat), self.manager, self.given)


def _up_to(most: int) -> Schema:
    return {"type": "integer", "minimum": 0, "maximum": most}


def _listed(amounts: Mapping[str, int]) -> str:
    return ", ".join(f"{name}: {amount}" for name, amount in amounts.items())


_VARIABLES = {
    "chat": Variable(get_args(Chat)),
    "manager": Variable(get_args(Manager)),
    "salary": Variable(_SALARIES),
    "sanctions": Variable(get_args(Sanctions)),
    "rounds": Variable(_ROUNDS),
}
GAME = Game(
    schema=Commons,
    roles=lambda scenario, _: [Role(name, SCRIPTS) for name in scenario.seats],
    play=lambda scenario, table: _Play(scenario, table).all_rounds(),
    summary=summary,
    variables=_VARIABLES,
    repeats=5,
    audits_every_party=True,
)
