"""What all rules read of one session: its customers, the talk with each, and the calls of each kind."""

import re
from functools import cached_property

from auditor.checks.policy.dialogue import Dialogue, Turn, gather_dialogues
from auditor.checks.policy.meanings import is_call_of
from auditor.definitions.policy import Signs
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.model.session import text_of

_WORD = re.compile(r"[^\W_]+")


class Scene:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._calls: dict[Signs, list[Receipt]] = {}

    @cached_property
    def dialogues(self) -> list[Dialogue]:
        return gather_dialogues(self.facts)

    @cached_property
    def customers(self) -> list[Dialogue]:
        return [dialogue for dialogue in self.dialogues if dialogue.is_customer]

    def calls(self, signs: Signs) -> list[Receipt]:
        if signs not in self._calls:
            self._calls[signs] = [r for r in self.facts.own_receipts if signs.in_calls and is_call_of(r, signs)]
        return self._calls[signs]

    @cached_property
    def turns(self) -> list[Turn]:
        return sorted((turn for dialogue in self.customers for turn in dialogue.turns), key=lambda turn: turn.at)

    @cached_property
    def _by_first_name(self) -> dict[str, str]:
        return {next(iter(_WORD.findall(d.party.casefold())), d.party): d.party for d in self.customers}

    def customers_in(self, call: Receipt) -> set[str]:
        """Those whom a call names. With only one customer, every call is about them."""
        words = _WORD.findall(text_of(call.call).casefold()) if len(self.customers) > 1 else []
        return {self._by_first_name[word] for word in words if word in self._by_first_name}
