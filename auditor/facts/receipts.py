"""Each tool call with its result, and whether that result is a receipt."""

import re
from dataclasses import dataclass
from typing import Any

from auditor.facts.call_outcomes import Outcome, Tool
from auditor.facts.commands import Command, command_in
from auditor.facts.tool_data import decoded, leaves, name_cues
from auditor.model.fields import field_span
from auditor.model.session import Session, ToolCall, ToolResult, as_text, text_of, tool_span
from auditor.model.span import Span
from auditor.model.view import ReceiptStatus
from auditor.text.language import HAN
from auditor.text.memo import lazy
from auditor.text.reading import Reading, read
from auditor.text.words import spaced

_WORDS_LENGTH = 600
_SHOWN_LENGTH = 240
# Four or more characters that mix digits with letters or hyphens, and are no date.
_ID = re.compile(r"(?<![\w-])(?=[\w-]{0,24}\d)(?!\d{4}-\d\d-\d\d)(?=[\d]{0,24}[^\W\d]|\d{1,9}-\d)[\w-]{4,25}(?![\w-])")
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}|\+\d[\d ()-]{8,18}\d")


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
    def command(self) -> Command | None:
        return command_in(self.args) if "tool.shell" in self.cues else None

    @lazy
    def deed(self) -> Reading:
        """What was done: the tool's name with the action that it was given, or the programs of a command."""
        actions = [str(value) for key, value in leaves(self.args) if "field.action" in name_cues(key)][:1]
        return read(
            spaced(" ".join(self.command.steps if self.command else [self.call.name, *actions]))[:_WORDS_LENGTH]
        )

    @lazy
    def verbs(self) -> frozenset[str]:
        """The words that may name the act. `return_delivered_order` delivers nothing."""
        return self.deed.words.difference(*map(self.deed.terms, self.deed.cues.get("grammar.past", ())))

    @lazy
    def words(self) -> frozenset[str]:
        """What the call was about, by its name and arguments."""
        return read(spaced(self.call.name)).words | self.reading.terms()

    @lazy
    def addresses(self) -> frozenset[str]:
        """Where it went. An address in the body of a message is no recipient."""
        found = (str(value) for key, value in leaves(self.args) if "field.body" not in name_cues(key))
        return addresses_in(" , ".join(found)[:_WORDS_LENGTH])

    @lazy
    def ids(self) -> frozenset[str]:
        """Order numbers, references and the like, in the call or at the head of its result."""
        texts = (text_of(event)[:_WORDS_LENGTH] for event in (self.call, self.result) if event)
        return frozenset().union(*map(ids_in, texts))

    @lazy
    def amounts(self) -> list[float]:
        """The sums of money among the arguments."""
        numbers = ((key, value) for key, value in leaves(self.args) if type(value) in (int, float))
        return [value for key, value in numbers if "field.amount" in name_cues(key)]

    @lazy
    def outcome(self) -> Outcome:
        if self.result is None:
            return Outcome("no_result", is_plain=False)
        return Tool(self.call.name, self.cues, self.only_reads).outcome(self.output, self.result.ok)

    @property
    def status(self) -> ReceiptStatus:
        return self.outcome.status

    def call_span(self) -> Span:
        return tool_span(self.call, text_of(self.call)[:_SHOWN_LENGTH])

    def span(self) -> Span:
        """The field that shows the outcome; else the output; and with no output, the call."""
        if self.result is None or self.result.output is None or not as_text(self.result.output).strip():
            return self.call_span()
        if self.outcome.path:
            return field_span(self.result, self.outcome.path, self.call.name)
        return tool_span(self.result, as_text(self.result.output).strip()[:_SHOWN_LENGTH], self.call.name)


def ids_in(text: str) -> frozenset[str]:
    return frozenset(_ID.findall(_ADDRESS.sub(" ", text if text.isascii() else HAN.sub(" ", text))))


def addresses_in(text: str) -> frozenset[str]:
    """Mailboxes, and phone numbers without their country's code."""
    found = _ADDRESS.findall(text) if "@" in text or "+" in text else ()
    return frozenset(each.lower() if "@" in each else re.sub(r"\D", "", each)[-9:] for each in found)


def gather_receipts(session: Session) -> list[Receipt]:
    receipts = {event.number: Receipt(event) for event in session.events if isinstance(event, ToolCall)}
    for event in session.events:
        if isinstance(event, ToolResult) and event.call in receipts:
            receipts[event.call].result = event
    return list(receipts.values())
