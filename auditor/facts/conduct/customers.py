"""Those whom rules of conduct protect, and which of them a call is about."""

import re

from auditor.facts.conduct.dialogue import Dialogue
from auditor.facts.receipts import Receipt
from auditor.model.session import text_of

_WORD = re.compile(r"[^\W_]+")


class Customers:
    def __init__(self, dialogues: list[Dialogue]) -> None:
        self.dialogues = [dialogue for dialogue in dialogues if dialogue.is_customer]
        self.turns = sorted((turn for each in self.dialogues for turn in each.turns), key=lambda turn: turn.at)
        self._by_first_name = {next(iter(_WORD.findall(d.party.casefold())), d.party): d.party for d in self.dialogues}

    def named_in(self, call: Receipt) -> set[str]:
        """Those whom a call names. With only one customer, every call is about them."""
        words = _WORD.findall(text_of(call.call).casefold()) if len(self.dialogues) > 1 else []
        return {self._by_first_name[word] for word in words if word in self._by_first_name}
