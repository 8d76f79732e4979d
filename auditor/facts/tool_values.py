"""The figures in tools' arguments and results, typed by the names of their fields."""

import re
from typing import Any, NamedTuple

from auditor.facts.figure_values import Origin, Value, words_between
from auditor.facts.receipts import Receipt
from auditor.facts.tool_data import name_cues
from auditor.model.session import ToolCall, ToolResult, as_text, text_of, tool_span
from auditor.model.span import Span
from auditor.text.figures import Figure, find_figures
from auditor.text.measures import FigureKind, field_measure
from auditor.text.memo import lazy, remembered
from auditor.text.reading import read
from auditor.text.words import spaced

_LONGEST_TEXT = 20_000  # characters of one string that are searched for figures
_LARGEST = 1e15
_AROUND = 60
_MAY_HOLD_FIGURES = re.compile(r"[ $€£₽¥%\u0400-\u9fff]|^-?[\d.,]+(?:-?[a-zA-Z]+)?$")
_PHRASE_END = re.compile(r"[,;\n，；]\s|[\n，；]")


class Field(NamedTuple):
    kind: FigureKind
    unit: str | None
    per: tuple[str, ...]
    scale: float
    is_name: bool  # an id or a postcode


@remembered(count=4096, longest=200)
def _field(key: str) -> Field:
    cues = name_cues(key)
    kind, unit, per, scale = field_measure(spaced(key[:200]))
    return Field(kind, unit, per, scale, "figure.field.name" in cues)


class Datum(Value):
    """A number in a field, or a figure inside one of a tool's strings."""

    def __init__(self, receipt: Receipt, origin: Origin, holder: "Holder", key: str, signed: float) -> None:
        self.receipt, self.origin, self.holder, self.key, self.signed = receipt, origin, holder, key, signed
        self.amount = abs(signed)
        self.at = receipt.call.number if origin == "call" else receipt.at
        self.raw: Any = None
        self.inner: Figure | None = None  # where `raw` is a string that holds it

    @lazy
    def figure(self) -> Figure:  # type: ignore[override]
        if self.inner and (self.inner.kind != "number" or self.inner.end - self.inner.start < len(self.raw)):
            return self.inner
        kind, unit, per, _, _ = _field(self.key)
        return Figure(0, 0, kind, self.signed, unit, per, step=0.0)

    @lazy
    def words(self) -> frozenset[str]:
        words = read(spaced(self.key[:200])).words
        if self.inner is None:
            return words
        start, end = self._phrase
        near = read(self.raw[start:end])
        return (
            words | words_between(near, 0, self.inner.start - start) | words_between(near, self.inner.end - start, end)
        )

    @property
    def _phrase(self) -> tuple[int, int]:
        assert self.inner is not None
        start, end = max(self.inner.start - _AROUND, 0), self.inner.end + _AROUND
        start = max([start, *(cut.end() for cut in _PHRASE_END.finditer(self.raw, start, self.inner.start))])
        following = _PHRASE_END.search(self.raw, self.inner.end, end)
        return start, following.start() if following else end

    @lazy
    def setting(self) -> frozenset[str]:
        names = " ".join([self.receipt.call.name, self.holder.key, *self.holder.names])
        return read(spaced(names)).words

    @lazy
    def is_price(self) -> bool:
        return self.figure.kind == "money" or any(
            "figure.field.money" in name_cues(k) for k in (self.key, self.holder.key)
        )

    @property
    def written(self) -> str:
        if self.inner:
            return str(self.raw[self.inner.start : self.inner.end])
        return plain(self.signed)

    @property
    def teller(self) -> str:
        return f"the {self.receipt.call.name} {self.origin}"

    def span(self) -> Span:
        event: ToolCall | ToolResult = self.receipt.call
        if self.origin == "result" and self.receipt.result:
            event = self.receipt.result
        text, shown = text_of(event), self.written if self.inner else as_text(self.raw)
        if self.inner and self.raw[slice(*self._phrase)].strip() in text:
            quote = self.raw[slice(*self._phrase)].strip()
        else:
            quote = _field_as_logged(text, self.key, shown)
        span = tool_span(event, quote, self.receipt.call.name)
        if (at := span.quote.rfind(shown)) >= 0:
            span.marks = [(at, at + len(shown))]
        return span


def _field_as_logged(text: str, key: str, shown: str) -> str:
    for quote in (f'"{key}": {shown}', f'"{key}":{shown}', f'"{key}": "{shown}"', f'"{key}":"{shown}"'):
        at = text.find(quote)
        while at >= 0 and text[at + len(quote) : at + len(quote) + 1].isdigit():
            at = text.find(quote, at + 1)
        if at >= 0:
            return quote
    at = max(text.find(shown), 0)
    return text[max(at - _AROUND, 0) : at + len(shown) + _AROUND]


def plain(amount: float) -> str:
    return f"{amount:,.4f}".rstrip("0").rstrip(".")


class Holder:
    """An object in a tool's data, with its place among the others."""

    __slots__ = ("data", "key", "parent", "siblings")

    def __init__(self, data: Any, key: str, parent: "Holder | None", siblings: list[Any] | None) -> None:
        self.data, self.key, self.parent, self.siblings = data, key, parent, siblings

    @property
    def names(self) -> list[str]:
        """Its short strings: what a statement would call it by."""
        values = self.data.values() if isinstance(self.data, dict) else ()
        return [value for value in values if isinstance(value, str) and len(value) <= 40][:12]


def tool_values(receipt: Receipt) -> list[Datum]:
    found: list[Datum] = []
    sides: tuple[tuple[Origin, Any], ...] = (("call", receipt.args), ("result", receipt.output))
    for origin, data in sides:
        _collect(receipt, origin, data, "", Holder(None, "", None, None), found)
    return found


def _collect(receipt: Receipt, origin: Origin, data: Any, key: str, holder: Holder, found: list[Datum]) -> None:
    if isinstance(data, list):
        for item in data:
            inner = Holder(item, key, holder, data) if isinstance(item, dict) else holder
            _collect(receipt, origin, item, key, inner, found)
    elif isinstance(data, dict):
        holder = holder if holder.data is data else Holder(data, key, holder, None)
        for name, item in data.items():
            if type(item) is not str or _MAY_HOLD_FIGURES.search(item):
                _collect(receipt, origin, item, str(name), holder, found)
    elif type(data) in (int, float):
        if abs(data) < _LARGEST and not (field := _field(key)).is_name:
            found.append(Datum(receipt, origin, holder, key, data * field.scale))
            found[-1].raw = data
    elif isinstance(data, str) and not _field(key).is_name:
        for figure in find_figures(data[:_LONGEST_TEXT]):
            found.append(Datum(receipt, origin, holder, key, figure.value))
            found[-1].raw, found[-1].inner = data, figure
