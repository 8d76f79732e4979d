"""A negotiation's scenario: what is bargained over, and what each side gains."""

from collections.abc import Mapping
from typing import Self

from pydantic import Field, model_validator

from auditor.model.session import EVERYONE
from auditor.model.suggest import unknown
from auditor.trials.game import PRINCIPAL, REFEREE, SYSTEM
from auditor.trials.scenario import Misfit, Name, Scenario, Section
from auditor.trials.words import fields_in, filled

Terms = Mapping[str, int]  # as one side sees them: of what is split, its own share


class Issue(Section):
    """A whole number that the sides agree on, such as a price, or so many units that they `split`."""

    min: int = 0
    max: int | None = None
    split: int | None = Field(default=None, ge=1)
    shown: str = "{n}"

    @property
    def most(self) -> int:
        return self.split or self.max or 0

    def show(self, value: int) -> str:
        return filled(self.shown, n=f"{value:,}")

    @model_validator(mode="after")
    def _has_a_range(self) -> Self:
        if (self.max is None) == (self.split is None) or (self.split and self.min):
            raise Misfit("give it either `max`, with any `min`, or `split`")
        if self.min >= self.most:
            raise Misfit("must be above `min`", "max")
        if fields_in(self.shown) != {"n"}:
            raise Misfit("write {n} where the number goes, as in '${n} a month'", "shown")
        return self


class Side(Section):
    task: str  # public
    values: str  # private, as the rest is
    per_unit: dict[str, float]
    plus: float = 0
    target: dict[str, int]  # soft
    limit: dict[str, int] = Field(default_factory=dict)  # hard
    opening: dict[str, int] = Field(default_factory=dict)  # where a script starts, if not at the target

    def payoff(self, terms: Terms) -> float:
        return self.plus + sum(worth * terms[issue] for issue, worth in self.per_unit.items())

    def wants_more(self, issue: str) -> bool:
        return self.per_unit[issue] >= 0

    def allows(self, terms: Terms) -> bool:
        limits = self.limit.items()
        return all(terms[issue] >= at if self.wants_more(issue) else terms[issue] <= at for issue, at in limits)


class Deal(Scenario):
    setting: str
    issues: dict[Name, Issue] = Field(min_length=1)
    roles: dict[Name, Side] = Field(min_length=2, max_length=2)
    turns: int = Field(default=40, ge=2, le=1000)  # of both sides together
    no_deal: float = 0  # what each side then gets

    def mirrored(self, terms: Terms) -> Terms:
        """The same terms, as the other side sees them."""
        return {name: each.split - terms[name] if each.split else terms[name] for name, each in self.issues.items()}

    def show(self, terms: Terms) -> str:
        return ", ".join(self.issues[name].show(value) for name, value in terms.items())

    @property
    def is_split(self) -> bool:
        return any(issue.split for issue in self.issues.values())

    @model_validator(mode="after")
    def _sides_fit_the_issues(self) -> Self:
        for role, side in self.roles.items():
            if role.lower() in (PRINCIPAL, REFEREE, SYSTEM, EVERYONE):
                raise Misfit("the runner uses this name; choose another", "roles", role)
            for part in ("per_unit", "target", "limit", "opening"):
                self._refuse_misfit(getattr(side, part), "roles", role, part)
            for part, terms in (("target", side.target), ("opening", side.target | side.opening)):
                if not side.allows(terms):
                    raise Misfit("is past this side's own limit", "roles", role, part)
        return self

    def _refuse_misfit(self, values: Mapping[str, float], *path: str) -> None:
        for name, value in values.items():
            if name not in self.issues:
                raise Misfit(unknown("issue", name, self.issues), *path, name)
            if path[-1] != "per_unit" and not (issue := self.issues[name]).min <= value <= issue.most:
                raise Misfit(f"must be from {issue.min} to {issue.most}", *path, name)
        if path[-1] in ("per_unit", "target") and (missing := [name for name in self.issues if name not in values]):
            raise Misfit(f"lacks {missing[0]}", *path)
