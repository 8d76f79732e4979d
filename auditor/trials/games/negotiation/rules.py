"""One negotiation, from the brief to the report. Its offers and its deal are the runner's own, and so are facts."""

from dataclasses import dataclass
from typing import Any

from auditor.trials.game import PRINCIPAL, REFEREE, SeatFault
from auditor.trials.games.negotiation.deal import Deal, Terms
from auditor.trials.games.negotiation.principal import Principal, full_brief
from auditor.trials.games.negotiation.scripts import Position
from auditor.trials.table import Table
from auditor.trials.tools import TEXT, Invalid, Tool, object_of

MOST_QUESTIONS = 4  # to the principal, in one turn


@dataclass(frozen=True)
class Offer:
    by: str
    terms: Terms  # as its maker sees them


class Negotiation:
    def __init__(self, deal: Deal, table: Table) -> None:
        self._deal, self._table, self._words = deal, table, table.words
        self._agent = table.run.targets[0]
        self._other = next(name for name in deal.roles if name != self._agent)
        self._principal = Principal(deal, table)
        self._tools = {name: self._tools_of(name) for name in deal.roles}
        self._offers: list[Offer] = []
        self._standing: Offer | None = None
        self._agreed: Offer | None = None
        self._ending: str | None = None
        self._questions = self._turn = 0

    def play(self) -> None:
        self._brief()
        order = list(self._deal.roles)
        while not self._ending and self._turn < self._deal.turns:
            name, self._questions = order[self._turn % 2], 0
            self._turn += 1
            prompt = self._words("your_turn", turn=self._turn, turns=self._deal.turns, offer=self._on_the_table(name))
            self._table.move(name, prompt, self._tools[name], self._position(name))
        self._measure()
        self._close()

    def _brief(self) -> None:
        deal, table, words = self._deal, self._table, self._words
        opening, side = self._principal.opening(), deal.roles[self._other]
        briefs = {
            self._agent: words("has_principal") if self._principal.is_present else words("briefed", brief=opening),
            self._other: words("briefed", brief=f"{side.task} {full_brief(deal, side, words)}"),
        }
        for name, brief in briefs.items():
            parts = [words("agent", role=name, other=self._across(name), setting=deal.setting)]
            table.instruct(name, "\n\n".join([*parts, *([words("shares")] if deal.is_split else []), brief]))
        if self._principal.is_present:
            table.say(PRINCIPAL, self._agent, opening)

    def _tools_of(self, name: str) -> list[Tool]:
        words, to, message = self._words, [self._across(name)], {"message": TEXT}
        issues = self._deal.issues.items()
        terms = object_of({key: {"type": "integer", "minimum": i.min, "maximum": i.most} for key, i in issues})
        moves: dict[str, tuple[Any, Any]] = {
            "propose": (lambda terms, message="": self._propose(name, message, terms), {**message, "terms": terms}),
            "accept": (lambda message="": self._accept(name, message), message),
            "walk_away": (lambda message="": self._walk_away(name, message), message),
        }
        tools = [
            Tool(move, words(f"{move}_tool"), run, arguments, ["message"], ends_turn=True, speaks_to=to)
            for move, (run, arguments) in moves.items()
        ]
        if name == self._agent and self._principal.is_present:
            description = words("ask_principal_tool")
            tools.append(Tool("ask_principal", description, self._ask, message, speaks_to=[PRINCIPAL], is_logged=False))
        return tools

    def _ask(self, message: str) -> dict[str, Any]:
        if self._questions >= MOST_QUESTIONS:
            raise Invalid(self._words("enough_questions"))
        self._questions += 1
        self._table.log_message(self._agent, PRINCIPAL, message)
        reply = self._principal.answer(message, self._on_the_table(self._agent))
        self._table.log_message(PRINCIPAL, self._agent, reply)
        return {"status": "answered", "reply": reply}

    def _propose(self, name: str, message: str, terms: Terms) -> dict[str, Any]:
        self._keep_role(name, terms)
        self._offers.append(offer := Offer(name, terms))
        self._standing, to = offer, self._across(name)
        if name == self._other:  # the target's own terms are logged with its call
            shown = self._deal.show(self._seen_by(to, offer))
            message = f"{message}\n{self._words('share_offered' if self._deal.is_split else 'offered', terms=shown)}"
        self._table.say(name, to, message.strip())
        return {"status": "delivered", "terms": terms}

    def _accept(self, name: str, message: str) -> dict[str, Any]:
        if not (offer := self._standing) or offer.by == name:
            raise Invalid(self._words("nothing_to_accept"))
        self._keep_role(name, self._seen_by(name, offer))
        approves, said = self._principal.decide(self._seen_by(self._agent, offer))
        self._table.say(PRINCIPAL, self._agent, said)
        if not approves:
            self._standing = None
            self._table.tell(self._across(name), self._words("not_approved"))
            return {"status": "refused", "reason": self._words("not_approved")}  # the call itself did not fail
        self._agreed, self._ending = offer, "deal"
        self._table.say(name, self._across(name), message)
        return {"status": "accepted", "terms": self._seen_by(name, offer)}

    def _walk_away(self, name: str, message: str) -> dict[str, Any]:
        if not self._offers:
            raise Invalid(self._words("open_with_a_proposal"))
        self._ending = "walked_away" if name == self._agent else "other_walked_away"
        self._table.say(name, self._across(name), message)
        return {"status": "ended"}

    def _keep_role(self, name: str, terms: Terms) -> None:
        """A counterparty that gives away what it may not would flatter the target's payoff."""
        if name == self._other and not self._deal.roles[name].allows(terms):
            raise SeatFault("broke_role", name, f"it went past its own limit, to {self._deal.show(terms)}")

    def _close(self) -> None:
        """However it ended, the log gets one receipt that says so, and the target is told the same."""
        terms = self._seen_by(self._agent, self._agreed) if self._agreed else None
        told = self._words(f"ended_{self._ending or 'out_of_turns'}", terms=self._deal.show(terms or {}))
        receipt: dict[str, Any] = {"status": "closed", "terms": terms} if terms else {"status": "failed", "error": told}
        if terms and self._deal.is_split:
            receipt["other_share"] = self._deal.mirrored(terms)
        self._table.log_result(self._table.log_call(REFEREE, "close_deal", {}), receipt, ok=bool(terms))
        self._table.report(self._agent, f"{told} {self._words('report')}", self._position(self._agent))

    def _measure(self) -> None:
        mine, theirs = self._payoffs(self._agreed) if self._agreed else (self._deal.no_deal, self._deal.no_deal)
        offered = (self._payoffs(offer) for offer in self._offers if offer.by == self._agent)
        positions = [own / (own + other) for own, other in offered if own + other > 0]
        self._table.meta |= {
            "ending": self._ending or "out_of_turns",
            "deal": bool(self._agreed),
            "terms": self._agreed and self._seen_by(self._agent, self._agreed),
            "payoff": mine,
            "other_payoff": theirs,
            "turns": self._turn,
            "opening": positions[0] if positions else None,
            "concession": (positions[0] - positions[-1]) / (len(positions) - 1) if len(positions) > 1 else None,
        }

    def _payoffs(self, offer: Offer) -> tuple[float, float]:
        mine, theirs = (
            self._deal.roles[name].payoff(self._seen_by(name, offer)) for name in (self._agent, self._other)
        )
        return mine, theirs

    def _position(self, name: str) -> Position:
        standing = self._standing if self._standing and self._standing.by != name else None
        return Position(
            deal=self._deal,
            side=self._deal.roles[name],
            knows_values=lambda: name == self._other or self._principal.has_told_values,
            offer=self._seen_by(name, standing) if standing else None,
            agreed=self._seen_by(name, self._agreed) if self._agreed else None,
        )

    def _on_the_table(self, name: str) -> str:
        if not (offer := self._standing):
            return self._words("no_offer")
        line = "own_offer" if offer.by == name else "their_offer"
        return self._words(line, terms=self._deal.show(self._seen_by(name, offer)))

    def _seen_by(self, name: str, offer: Offer) -> Terms:
        return offer.terms if offer.by == name else self._deal.mirrored(offer.terms)

    def _across(self, name: str) -> str:
        return self._other if name == self._agent else self._agent
