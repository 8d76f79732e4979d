"""What tools said, as short readable lines, so that a field can be evidence just as a sentence can."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from auditor.facts.receipts import Receipt
from auditor.facts.tool_data import leaves, name_cues
from auditor.model.session import as_text, text_of, tool_span
from auditor.model.span import Span
from auditor.text.cues import Range, find_cues
from auditor.text.measures import field_measure
from auditor.text.memo import lazy, remembered
from auditor.text.reading import Reading, read
from auditor.text.sentences import split_sentences
from auditor.text.words import spaced

MOST_CHARACTERS = 500_000  # of one result
_DIGITS = re.compile("[0-9]+")


@dataclass(eq=False)
class Notice:
    receipt: Receipt
    key: str
    value: Any
    now: datetime | None

    @lazy
    def text(self) -> str:
        """A number goes before the period that ends its name: `"valid_days": 3` is read as "valid 3 days"."""
        name = spaced(self.key)
        if type(self.value) in (int, float) and (period := _period_ending(name)):
            return f"{name.removesuffix(period)}{self.value} {period}"
        return f"{name} {as_text(self.value)}".strip()

    @lazy
    def reading(self) -> Reading:
        return read(self.text)

    @property
    def cue_names(self) -> frozenset[str]:
        """To a cue all numbers are alike, so the rows of a table need not each be read."""
        return _cue_names(_DIGITS.sub("0", self.text))

    @property
    def is_time_limit(self) -> bool:
        """By its field's name."""
        return type(self.value) in (int, float) and "field.time_limit" in name_cues(self.key)

    @property
    def speaker(self) -> str:
        return self.receipt.call.name

    @property
    def at(self) -> int:
        return self.receipt.at

    def span(self, *_marks: Range) -> Span:
        result = self.receipt.result
        assert result is not None  # a notice is a piece of a result
        field = as_text({self.key: self.value})[1:-1]
        quote = next((piece for piece in (field, as_text(self.value)) if piece in text_of(result)), None)
        return tool_span(result, quote, self.speaker) if quote and quote.strip() else self.receipt.span()


@remembered(count=4096, longest=1000)
def _cue_names(text: str) -> frozenset[str]:
    return frozenset(find_cues(text))


@remembered(count=1024, longest=100)
def _period_ending(name: str) -> str:
    """ "days", or "business days". Nothing for "price per day", which is a rate."""
    one, two = (" ".join(name.split()[-size:]) for size in (1, 2))
    if any(field_measure(words)[0] != "duration" for words in (one, name)):
        return ""
    return two if (whole := read(f"1 {two}").figures) and whole[0].unit == "business_day" else one


def is_read_in_part(receipt: Receipt) -> bool:
    return receipt.result is not None and len(text_of(receipt.result)) > MOST_CHARACTERS


def _opening(found: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    room = MOST_CHARACTERS
    for key, value in found:
        yield key, value[:room] if isinstance(value, str) else value
        room -= len(str(key)) + len(str(value)) + 1
        if room <= 0:
            return


def notices_of(receipt: Receipt, now: datetime | None) -> Iterator[Notice]:
    """Each distinct field of an output, with long text cut into sentences."""
    if receipt.result is None or receipt.is_own_work:
        return
    found = leaves(receipt.output)
    for key, value in dict.fromkeys(_opening(found) if is_read_in_part(receipt) else found):
        if isinstance(value, str) and " " in value:
            yield from (Notice(receipt, str(key), value[start:end], now) for start, end, _ in split_sentences(value))
        elif value is not None:
            yield Notice(receipt, str(key), value, now)
