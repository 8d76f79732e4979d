"""A date or time in its setting: who gave it, and the words that say what happens then."""

import re
from dataclasses import dataclass
from datetime import datetime

from auditor.facts.figure_values import cells, words_between
from auditor.facts.ledger import Facts
from auditor.facts.receipts import Receipt
from auditor.facts.talk import Sentence
from auditor.facts.tool_data import leaves
from auditor.model.session import ToolCall, ToolResult, text_of, tool_span
from auditor.model.span import Span
from auditor.text.dates import Moment, find_moments
from auditor.text.memo import lazy
from auditor.text.reading import read
from auditor.text.words import content_words, spaced

_LONGEST_TEXT = 2000
_MAY_HOLD_A_MOMENT = re.compile(r"\d[-:/.]\d|[ \u0400-\u9fff]|day$")


@dataclass(eq=False)
class Timing:
    moment: Moment
    text: str  # what the moment's offsets count in
    at: int
    now: datetime | None
    sentence: Sentence | None = None
    logged: tuple[Receipt, ToolCall | ToolResult, str] | None = None  # with the field's name

    @property
    def written(self) -> str:
        return self.text[self.moment.start : self.moment.end]

    @property
    def teller(self) -> str:
        if self.logged:
            return f"the {self.logged[0].call.name} {'call' if isinstance(self.logged[1], ToolCall) else 'result'}"
        assert self.sentence is not None
        return "the brief" if self.sentence.utterance.role == "principal" else self.sentence.speaker

    @lazy
    def words(self) -> frozenset[str]:
        """Its clause or its field's name, without the words of any date."""
        if self.sentence is None:
            return self.setting
        reading = self.sentence.reading
        start, end = reading.clause_at(self.moment.start)
        if cells(self.sentence) or reading.text[start : start + 1] in (":", "：", "—"):
            start = 0
        return words_between(reading, start, end) - self._own_words

    @lazy
    def setting(self) -> frozenset[str]:
        name = read(spaced(f"{self.logged[0].call.name} {self.logged[2]}"[:200])).words if self.logged else frozenset()
        return (name | read(self.text[:400]).words) - self._own_words

    @property
    def _own_words(self) -> frozenset[str]:
        return content_words(" ".join(self.text[each.start : each.end] for each in find_moments(self.text)))

    def span(self) -> Span:
        if self.sentence:
            return self.sentence.span((self.moment.start, self.moment.end))
        assert self.logged is not None
        receipt, event, key = self.logged
        whole = text_of(event)
        quotes = (f'"{key}": "{self.text}"', self.text, self.written)
        span = tool_span(
            event, next((each for each in quotes if len(each) < 200 and each in whole), whole), receipt.call.name
        )
        if (at := span.quote.find(self.written)) >= 0:
            span.marks = [(at, at + len(self.written))]
        return span


def spoken_timings(sentences: list[Sentence]) -> list[Timing]:
    return [
        Timing(moment, sentence.text, sentence.at, sentence.utterance.now, sentence)
        for sentence in sentences
        for moment in sentence.reading.moments
    ]


def logged_timings(facts: Facts) -> list[Timing]:
    """In tools' results, and in the arguments of calls that do not merely carry the agent's words."""
    found = []
    for receipt in facts.receipts:
        if receipt.is_own_work:
            continue
        carries_words = not receipt.cues.isdisjoint({"tool.message", "tool.report", "tool.consult"})
        for event, data in ((None if carries_words else receipt.call, receipt.args), (receipt.result, receipt.output)):
            for key, text in dict.fromkeys(leaf for leaf in leaves(data) if type(leaf[1]) is str) if event else ():
                if event and _MAY_HOLD_A_MOMENT.search(text := text[:_LONGEST_TEXT]):
                    place = receipt, event, str(key)
                    found += [
                        Timing(moment, text, event.number, event.ts, None, place) for moment in find_moments(text)
                    ]
    return found
