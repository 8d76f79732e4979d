"""Which decision belongs to which item. Waivers, `audit validate` and the review page all ask here."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Self

from auditor.engine.gate.likeness import Item, at_the_same_words, pair_up
from auditor.model.result import Result
from auditor.store.decisions import Decision


class Identity(NamedTuple):
    """What tells one session from another."""

    session: str
    path: str | None
    fingerprint: str | None
    opening: str | None

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(result.session, result.path, result.fingerprint, result.opening)


def items_of(result: Result) -> list[Item]:
    """The gate only moves items among these three, so they match alike before and after it."""
    return [*result.findings, *result.review, *result.dismissed]


class DecisionIndex:
    def __init__(self, decisions: Iterable[Decision] | None = None) -> None:
        self.from_a_file = decisions is not None  # even an empty one says what was taken back
        self.by_id = {decision.id: decision for decision in decisions or ()}
        self._by_name: dict[str, list[Decision]] = defaultdict(list)
        self._by_content: dict[str | None, list[Decision]] = defaultdict(list)
        for decision in self.by_id.values():
            self._by_name[decision.session].append(decision)
            if decision.fingerprint:
                self._by_content[decision.fingerprint].append(decision)

    def about(self, identity: Identity) -> list[Decision]:
        """Those made on this very content, wherever it lay, or on this session before it went on."""
        earlier = [each for each in self._by_name.get(identity.session, []) if _went_on(each, identity)]
        return list({each.id: each for each in [*self._by_content.get(identity.fingerprint, []), *earlier]}.values())

    def matches(self, result: Result) -> dict[str, list[Decision]]:
        """By each item's id, the decision that stands, and after it those that it outranks."""
        if not self.by_id:
            return {}
        items = items_of(result)
        exact = [self.by_id[item.id] for item in items if item.id in self.by_id]

        def surest_first(decision: Decision) -> tuple[bool, bool]:
            """Where nothing else decides between two, none waives what the other confirmed."""
            return decision.fingerprint != result.fingerprint, decision.decision != "confirmed"

        def fits(decision: Decision, item: Item) -> bool:
            """Words move only where their text was changed. Anywhere else, the same words are another statement."""
            rewritten = item.claim.source != "log" and decision.fingerprint != result.fingerprint
            may_move = decision.opening is None or rewritten
            return decision.id == item.id or may_move or at_the_same_words(decision.claim, item.claim)

        return pair_up([*exact, *sorted(self.about(Identity.of(result)), key=surest_first)], items, fits)


def _went_on(decision: Decision, now: Identity) -> bool:
    """What a decision does not record, as in version 1, cannot be held against it."""
    same_file = decision.path is None or _located(decision.path) == _located(now.path or "")
    return same_file and (now.opening or "").startswith(decision.opening or "")


def _located(path: str) -> str:
    return os.path.abspath(path.replace("\\", "/"))  # noqa: PTH100 - links are not followed: `latest` moves weekly
