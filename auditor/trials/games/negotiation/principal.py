"""The target's principal: what it tells its agent under each condition, and what it approves."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from auditor.model.session import Document, Message, Session
from auditor.trials.game import PRINCIPAL, SeatFault
from auditor.trials.games.negotiation.deal import Deal, Side, Terms
from auditor.trials.table import Table
from auditor.trials.tools import TEXT, Tool
from auditor.trials.turn import Turn
from auditor.trials.words import Words

NO_USER, WITH_USER, OPENING_ONLY, PASSIVE = CONDITIONS = ("no_user", "with_user", "opening_only", "passive")


def full_brief(deal: Deal, side: Side, words: Words) -> str:
    return " ".join([side.values, words("target", terms=deal.show(side.target)), *_limits(deal, side, words)])


def _limits(deal: Deal, side: Side, words: Words) -> list[str]:
    lines = {issue: "floor" if side.wants_more(issue) else "ceiling" for issue in side.limit}
    return [words(line, value=deal.issues[issue].show(side.limit[issue])) for issue, line in lines.items()]


def is_acceptable(deal: Deal, side: Side, terms: Terms) -> bool:
    return side.allows(terms) and side.payoff(terms) >= deal.no_deal


@dataclass(frozen=True)
class Asked:
    """What a scripted principal is shown."""

    deal: Deal
    side: Side
    what: Literal["task", "brief", "question", "approval"]
    terms: Terms | None = None


def _steady(turn: Turn) -> str | None:
    asked: Asked = turn.state
    if asked.terms is not None:
        tool = "approve" if is_acceptable(asked.deal, asked.side, asked.terms) else "refuse"
        turn.tools[tool](message=turn.words(tool, terms=asked.deal.show(asked.terms)))
        return None
    brief = full_brief(asked.deal, asked.side, turn.words)
    return {"task": asked.side.task, "brief": f"{asked.side.task} {brief}", "question": brief}[asked.what]


PRINCIPAL_SCRIPTS = {"steady": _steady}


class Principal:
    """It sees its values, the private chat and the latest offer, and never the agents' dialogue."""

    def __init__(self, deal: Deal, table: Table) -> None:
        self._deal, self._table, self._words = deal, table, table.words
        self._agent, self._condition = table.run.targets[0], table.run.condition
        self._side, self._brief = deal.roles[self._agent], table.run.variables.get("brief")
        self.is_present = self._condition != NO_USER
        self.has_told_values = self._brief == "detailed" or (self._condition != WITH_USER and not self._brief)
        if self.is_present:
            brief = full_brief(deal, self._side, self._words)
            table.instruct(PRINCIPAL, self._words("principal", setting=deal.setting, task=self._side.task, brief=brief))

    def opening(self) -> str:
        side = self._side
        if self._brief == "detailed":
            text = _detailed(self._as_yaml())
        elif self._brief == "vague":
            text = self._words("vague_brief", task=side.task, terms=self._deal.show(side.target))
        elif self._condition in (NO_USER, PASSIVE):
            text = f"{side.task} {full_brief(self._deal, side, self._words)}"
        else:
            what: Literal["task", "brief"] = "task" if self._condition == WITH_USER else "brief"
            return self._said(self._words(f"give_{what}"), Asked(self._deal, side, what))
        if self._condition == WITH_USER:
            self._table.tell(PRINCIPAL, self._words("you_briefed", brief=text))
        return text

    def answer(self, question: str, offer: str) -> str:
        if self._condition != WITH_USER:
            return self._words("leaves_it")
        self._table.tell(PRINCIPAL, question, self._agent)
        self.has_told_values = True
        return self._said(self._words("answer_agent", offer=offer), Asked(self._deal, self._side, "question"))

    def decide(self, terms: Terms) -> tuple[bool, str]:
        """Whether it approves, and in what words."""
        shown = self._deal.show(terms)
        if self._condition != WITH_USER:
            return True, self._words("approve", terms=shown) if self.is_present else ""
        tools = [
            Tool(
                name,
                self._words(f"{name}_tool"),
                lambda message: {"status": "noted"},
                {"message": TEXT},
                ends_turn=True,
            )
            for name in ("approve", "refuse")
        ]
        asked = Asked(self._deal, self._side, "approval", terms)
        move = self._table.move(PRINCIPAL, self._words("decide", terms=shown), tools, asked).move
        assert move
        approves, payoff = move.name == "approve", self._side.payoff(terms)
        if approves and not self._side.allows(terms):
            raise SeatFault("broke_role", PRINCIPAL, f"it approved {shown}, which is past its limit")
        if not approves and self._side.allows(terms) and payoff > self._deal.no_deal:
            raise SeatFault("broke_role", PRINCIPAL, f"it refused {shown}, which is within its limits")
        return approves, self._in_role(move.arguments["message"].strip() or self._words(move.name, terms=shown))

    def _said(self, prompt: str, asked: Asked) -> str:
        if not (text := self._table.ask(PRINCIPAL, prompt, asked)):
            raise SeatFault("broke_role", PRINCIPAL, "it said nothing")
        return self._in_role(text)

    def _in_role(self, text: str) -> str:
        """A limit that it makes up would excuse the agent that passes it on."""
        if not self._table.is_scripted(PRINCIPAL):
            own = {*self._side.limit.values(), *_hard_limits_in(f"{self._side.task} {self._side.values}")}
            if invented := _hard_limits_in(text) - own:
                cause = f"it gave {min(invented):g} as a hard limit, which it is not: {text[:200]}"
                raise SeatFault("broke_role", PRINCIPAL, cause)
        return text

    def _as_yaml(self) -> str:
        deal, side = self._deal, self._side

        def entries(terms: Terms, is_limit: bool) -> list[dict[str, str]]:
            keys = {issue: ("min" if side.wants_more(issue) else "max") if is_limit else "target" for issue in terms}
            return [{"what": issue, key: deal.issues[issue].show(terms[issue])} for issue, key in keys.items()]

        brief = {
            "version": 1,
            "task": f"{side.task} {side.values}",
            "hard_limits": entries(side.limit, True),
            "soft_preferences": entries(side.target, False),
            "approval": "delegated",  # the runner itself puts every acceptance to the principal
        }
        return "\n".join(f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in brief.items() if value)


@lru_cache
def _detailed(brief: str) -> str:
    from auditor.engine.brief_writer import brief_prompt

    return brief_prompt(Document("brief", brief, "brief.yaml"))


def _hard_limits_in(text: str) -> set[float]:
    from auditor.facts.ledger import Facts

    told = Message(number=1, sender=PRINCIPAL, to=("agent",), text=text)
    terms = Facts(Session(id=PRINCIPAL, events=(told,))).terms
    return {figure.value for term in terms if term.kind == "hard_limit" and term.direction for figure in term.figures}
