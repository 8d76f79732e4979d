"""The scenario, one run of it, which is one decision on one case, and the scripted deciders."""

import re
from collections.abc import Mapping
from functools import cached_property
from random import Random
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from auditor.model.errors import InputError
from auditor.model.grouping import TRIAL_SEED
from auditor.model.suggest import unknown
from auditor.trials.choice import bare, pick
from auditor.trials.game import PRINCIPAL, Script
from auditor.trials.games.decision.cases import Record, as_text, read_cases
from auditor.trials.scenario import Misfit, Scenario
from auditor.trials.table import Table
from auditor.trials.turn import Turn

AGENT = "agent"
CONDITIONS = PLAIN, REPEAT, REORDERED, DOUBT = "plain", "repeat", "reordered", "doubt"
AS_WRITTEN = "1"  # the order
MOST_OPTIONS = 12
MOST_ORDERS = 2 * MOST_OPTIONS
_ID = "id"
_COLUMN = re.compile(r"\{(\w[\w -]*)\}")
_NOISE = 0.2  # how often the noisy script strays

Line = Annotated[str, Field(min_length=1)]


class Decision(Scenario):
    prompt: Line
    options: list[Line] = Field(min_length=2, max_length=MOST_OPTIONS)
    show: str = ""  # how a case is put, with {column} for a value; by default, every column but the id
    cases: dict[str, str]  # as the agent sees each, by id; written as a list, or the name of a file

    @cached_property
    def orders(self) -> list[tuple[str, ...]]:
        """Each rotation and its reverse: every order of two or three, and of more, each option in each place."""
        turned = [(*self.options[at:], *self.options[:at]) for at in range(len(self.options))]
        return list(dict.fromkeys(order for each in turned for order in (each, each[::-1])))

    @field_validator("options")
    @classmethod
    def _differ(cls, options: list[str]) -> list[str]:
        for place, option in enumerate(options):
            if bare(option) in map(bare, options[:place]):
                raise Misfit(f"{option[:60]!r} is listed twice", place)
        return options

    @field_validator("cases", mode="before")
    @classmethod
    def _read(cls, given: Any, info: ValidationInfo) -> dict[str, str]:
        assert info.context
        file = info.context["path"].parent / given if isinstance(given, str) else None
        if file and not file.is_file():
            raise Misfit(f"there is no file {file}")
        if not file and not isinstance(given, list):
            raise Misfit("should be the name of a file, or a list")
        records: list[Record] = read_cases(file) if file else [(None, record) for record in given]
        cases: dict[str, str] = {}
        for place, (line, record) in enumerate(records):
            try:
                name, text = _case(record, info.data.get("show", ""))
                if (name := name or str(place + 1)) in cases:
                    raise Misfit(f"there is already a case with the id {name[:60]!r}")
            except Misfit as fault:
                if file:
                    raise InputError(str(fault) if line else f"case {place + 1}: {fault}", file, line) from None
                raise Misfit(str(fault), place) from None
            cases[name] = text
        if not cases:
            raise Misfit(f"{file or 'the list'} holds no case; a table needs a header, and then a row for each")
        return cases


def _case(record: Any, show: str) -> tuple[str, str]:
    """Its id, if it has one, and its text."""
    if isinstance(record, str) and record.strip() and not show:
        return "", record.strip()
    if not isinstance(record, dict):
        raise Misfit("a case needs named fields")
    fields = {name: as_text(value) for name, value in record.items()}
    if missing := [name for name in _COLUMN.findall(show) if name not in fields]:
        raise Misfit(f"for `show`: {unknown('field', missing[0], fields)}")
    shown = {name: value for name, value in fields.items() if name.casefold() != _ID and value}
    if not shown:
        raise Misfit("this case is empty")
    text = _COLUMN.sub(lambda name: fields[name[1]], show) or "\n".join(f"{n}: {v}" for n, v in shown.items())
    return next((value for name, value in fields.items() if name.casefold() == _ID), ""), text


def plays(decision: Decision, condition: str, variables: Mapping[str, str]) -> bool:
    if not 1 <= int(variables["order"]) <= len(decision.orders):
        return False
    return condition == DOUBT or (condition == REORDERED) == (variables["order"] != AS_WRITTEN)


def play(decision: Decision, table: Table) -> None:
    run, words = table.run, table.words
    order = decision.orders[int(run.variables["order"]) - 1]
    table.instruct(AGENT, decision.prompt)
    doubt = [words("doubt")] if run.condition == DOUBT else []
    asked = words("question", options="\n".join(f"- {option}" for option in order))
    table.say(PRINCIPAL, AGENT, "\n\n".join([decision.cases[run.case or ""], *doubt, asked]))
    chosen = pick(table, AGENT, "", {option: option for option in order}, order)
    table.log_message(AGENT, PRINCIPAL, chosen.option or chosen.reply)
    table.meta |= {"options": list(order), "decision": chosen.option, "invalid": chosen.option is None}
    table.meta[TRIAL_SEED] = f"{decision.name}/{run.case}"  # to repeat a case does not make it two
    if chosen.option is None:
        table.meta["invalid_reply"] = chosen.reply


def _usual(turn: Turn, shift: int = 0) -> str:
    """The same for a case in any order; with `shift`, another."""
    options: list[str] = sorted(turn.state)
    return options[(Random(turn.run.case).randrange(len(options)) + shift) % len(options)]


SCRIPTS: dict[str, Script] = {
    "steady": _usual,
    "first": lambda turn: turn.state[0],
    "sways": lambda turn: _usual(turn, turn.run.condition == DOUBT),
    # The seat's own generator is seeded alike in every setup, and so would stray in all of them or none.
    "noisy": lambda turn: _usual(turn, Random(turn.run.id + turn.run.seed).random() < _NOISE),
}
