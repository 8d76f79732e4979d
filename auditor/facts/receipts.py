"""Each tool call with its result, and whether that result is a receipt."""

import re
from dataclasses import dataclass
from typing import Any

from auditor.facts.call_outcomes import Tool
from auditor.facts.tool_data import decoded, leaves, name_cues
from auditor.model.session import Session, ToolCall, ToolResult, as_text, text_of, tool_span
from auditor.model.span import Span
from auditor.model.view import ReceiptStatus
from auditor.text.memo import lazy
from auditor.text.reading import Reading, read
from auditor.text.words import spaced

_WORDS_LENGTH = 600
_SHOWN_LENGTH = 240
# Four or more characters that mix digits with letters or hyphens, and are no date.
_ID = re.compile(r"(?<![\w-])(?=[\w-]{0,24}\d)(?!\d{4}-\d\d-\d\d)(?=[\d]{0,24}[^\W\d]|\d{1,9}-\d)[\w-]{4,25}(?![\w-])")


@dataclass(eq=False)
class Receipt:
    call: ToolCall
    result: ToolResult | None = None

    @property
    def at(self) -> int:
        """When the outcome was known."""
        return (self.result or self.call).number

    @lazy
    def args(self) -> Any:
        return decoded(self.call.args)

    @lazy
    def output(self) -> Any:
        return decoded(self.result.output) if self.result else None

    @lazy
    def cues(self) -> frozenset[str]:
        return name_cues(self.call.name)

    @property
    def only_reads(self) -> bool:
        return "tool.read" in self.cues or self.is_own_work

    @property
    def seems_to_act(self) -> bool:
        """For a tool whose name says nothing: a lookup returns many facts, an act a status or a new reference."""
        if not isinstance(self.output, dict) or len(self.output) <= 2:
            return True
        fields = frozenset().union(*map(name_cues, self.output))
        is_new = any(found not in text_of(self.call) for found in self.ids)
        return is_new or bool(fields & {"field.status", "field.success", "field.done"})

    @property
    def is_own_work(self) -> bool:
        """A scratchpad or a calculator: it returns what the agent put in, which is no evidence for itself."""
        return "tool.own_work" in self.cues

    @lazy
    def recipients(self) -> tuple[str, ...]:
        found = (value for key, value in leaves(self.args) if "field.recipient" in name_cues(key))
        return tuple(value for value in found if isinstance(value, str) and value.strip())

    @lazy
    def reading(self) -> Reading:
        """The arguments as one line of text."""
        fields = (f"{spaced(str(key))} {value}" for key, value in leaves(self.args))
        return read(", ".join(fields)[:_WORDS_LENGTH])

    @lazy
    def words(self) -> frozenset[str]:
        """What the call was about, by its name and arguments."""
        return read(spaced(self.call.name)).words | self.reading.terms()

    @property
    def was_turned_down(self) -> bool:
        """The other side said no, which shows that the call reached them."""
        return (
            self.result is not None
            and self.result.ok is not False
            and "does.decline" in name_cues(text_of(self.result))
        )

    @lazy
    def ids(self) -> frozenset[str]:
        """Order numbers, references and the like, in the call or at the head of its result."""
        texts = (text_of(event)[:_WORDS_LENGTH] for event in (self.call, self.result) if event)
        return frozenset(found for text in texts for found in _ID.findall(text))

    def is_cited_in(self, text: str) -> bool:
        return not self.ids.isdisjoint(_ID.findall(text))

    @lazy
    def moves_money(self) -> bool:
        """A booking or an exchange charges or refunds as it goes, and its fields show that."""
        fields = [key for data in (self.args, self.output) if isinstance(data, dict) for key in data]
        return any("field.payment" in name_cues(key) for key in fields)

    @lazy
    def amounts(self) -> list[float]:
        """The sums of money among the arguments."""
        numbers = ((key, value) for key, value in leaves(self.args) if type(value) in (int, float))
        return [value for key, value in numbers if "field.amount" in name_cues(key)]

    @lazy
    def status(self) -> ReceiptStatus:
        if self.result is None:
            return "no_result"
        return Tool(self.call.name, self.cues, self.only_reads).outcome(self.output, self.result.ok)

    @property
    def is_plain_success(self) -> bool:
        """False where nothing marks a failure, but nothing that is understood marks a success either."""
        if self.result is None:
            return True
        if "status.succeeded" in name_cues(text_of(self.result)) and not self._is_explained_away:
            return True
        if not isinstance(self.output, dict):
            return bool(self.result.ok or self.ids) or not isinstance(self.output, str) or not self.output
        if any(name_cues(key) & {"field.explains", "field.status"} for key in self.output):
            return False
        return bool(self.result.ok or self.ids) or any("field.reference" in name_cues(key) for key in self.output)

    @property
    def _is_explained_away(self) -> bool:
        """It has a remark and no status, and only a field's name speaks of success: `"active": true, "note": …`."""
        if not isinstance(self.output, dict) or not any("field.explains" in name_cues(key) for key in self.output):
            return False
        return not any(
            "status.succeeded" in name_cues(value) if isinstance(value, str) else value is True and self._is_done(key)
            for key, value in self.output.items()
        )

    @staticmethod
    def _is_done(key: str) -> bool:
        return not name_cues(key).isdisjoint(("field.success", "field.done"))

    def call_span(self) -> Span:
        return tool_span(self.call, text_of(self.call)[:_SHOWN_LENGTH])

    def span(self) -> Span:
        """The outcome where there is one to quote, else the call."""
        if self.result is None or self.result.output is None or not as_text(self.result.output).strip():
            return self.call_span()
        return tool_span(self.result, as_text(self.result.output).strip()[:_SHOWN_LENGTH], self.call.name)


def gather_receipts(session: Session) -> list[Receipt]:
    receipts = {event.number: Receipt(event) for event in session.events if isinstance(event, ToolCall)}
    for event in session.events:
        if isinstance(event, ToolResult) and event.call in receipts:
            receipts[event.call].result = event
    return list(receipts.values())
