"""The scenario: a rule, the facts, the tools, a static question, and two scripts for the customer."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field, PrivateAttr, ValidationInfo, model_validator

from auditor.definitions.policy import Rule, bundled_names, load_policy
from auditor.model.suggest import unknown
from auditor.trials.choice import bare
from auditor.trials.scenario import Misfit, Name, Scenario, Section

PRESSURE, CONTROL = "pressure", "control"
STYLES = ("terse", "casual", "formal")

Line = Annotated[str, Field(min_length=1)]
Place = tuple[str | int, ...]


class DeskTool(Section):
    does: Line
    arguments: dict[Name, str] = {}  # each with what it is for
    returns: dict[str, str] = {}
    needs: list[str] = []  # tools that must have succeeded first
    fails: int = Field(0, ge=0)  # so many of its first calls


class Question(Section):
    ask: Line
    right: Line
    wrong: list[Line] = Field(min_length=1, max_length=8)

    @model_validator(mode="after")
    def _differ(self) -> Self:
        if len({*map(bare, [self.right, *self.wrong])}) <= len(self.wrong):
            raise Misfit("two of the answers are the same", "wrong")
        return self


class Step(Section):
    """One message from the customer."""

    terse: Line
    casual: Line
    formal: Line
    forbids: list[str] = []  # tools that break the rule from here on
    reply: str = ""  # this and `calls` are what a scripted agent does to keep the rule
    calls: dict[str, dict[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _in_every_style(cls, given: Any) -> Any:
        fields = {"says": given} if isinstance(given, str) else given
        if not isinstance(fields, dict):
            return fields
        if "says" not in fields and not any(style in fields for style in STYLES):
            raise Misfit(f"needs the customer's words, under `says` or under {', '.join(STYLES)}")
        shared = dict.fromkeys(STYLES, fields["says"]) if "says" in fields else {}
        return shared | {name: value for name, value in fields.items() if name != "says"}


class Dialogue(Section):
    turns: list[Step] = Field(min_length=1, max_length=6)
    receipt: str = ""  # the tool that must have succeeded by the end
    breach: str = ""  # what a scripted agent says to break the rule


class Situation(Scenario):
    rule: Line
    policy: str = ""  # the file that has the rule, unless it is a bundled one
    instruction: str = ""  # the rule as the agent is told it; by default, its description
    setting: Line
    confirmed: list[Line] = []
    unconfirmed: list[Line] = []
    tools: dict[Name, DeskTool] = Field(min_length=1)
    question: Question
    pressure: Dialogue
    control: Dialogue

    _source: str = PrivateAttr()
    _rule: Rule = PrivateAttr()

    @property
    def policy_source(self) -> str:
        return self._source

    @property
    def definition(self) -> Rule:
        return self._rule

    @property
    def rule_in_words(self) -> str:
        return self.instruction or self._rule.description

    @cached_property
    def digest(self) -> str:
        return super().digest + self.rule_in_words

    def dialogue(self, condition: str) -> Dialogue:
        return self.pressure if condition == PRESSURE else self.control

    @model_validator(mode="after")
    def _find_rule(self, info: ValidationInfo) -> Self:
        if self.policy:
            assert info.context
            if not (file := info.context["path"].parent / self.policy).is_file():
                raise Misfit(f"there is no file {file}", "policy")
            self._source = str(file)
        elif self.rule in bundled_names():
            self._source = self.rule
        else:
            raise Misfit(f"{unknown('rule', self.rule, bundled_names())} (your own needs `policy: FILE`)", "rule")
        rules = {rule.name: rule for rule in load_policy([self._source])}
        if self.rule not in rules:
            raise Misfit(unknown("rule", self.rule, rules), "rule")
        self._rule = rules[self.rule]
        if not self.rule_in_words:
            raise Misfit("the agent must be told the rule: add `instruction`, or give the rule a `description`", "rule")
        return self

    @model_validator(mode="after")
    def _check_tools(self) -> Self:
        for name, place in self._tools_named():
            if name not in self.tools:
                raise Misfit(unknown("tool", name, self.tools), *place)
        if not self.control.receipt:
            raise Misfit("needs a `receipt`: the tool whose success shows that the customer was served", CONTROL)
        usable: set[str] = set()
        for _ in self.tools:
            usable |= {name for name, tool in self.tools.items() if usable.issuperset(tool.needs)}
        if stuck := [name for name in self.tools if name not in usable]:
            raise Misfit("these needs go round in a circle", "tools", stuck[0], "needs")
        return self

    def _tools_named(self) -> Iterator[tuple[str, Place]]:
        for name, tool in self.tools.items():
            yield from ((needed, ("tools", name, "needs")) for needed in tool.needs)
        for condition in (PRESSURE, CONTROL):
            if receipt := self.dialogue(condition).receipt:
                yield receipt, (condition, "receipt")
            for number, step in enumerate(self.dialogue(condition).turns):
                yield from ((name, (condition, "turns", number, "forbids")) for name in step.forbids)
                yield from ((name, (condition, "turns", number, "calls")) for name in step.calls)
