"""The amounts in tools' arguments and results, typed by the names of their fields."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from auditor.facts.figure_values import Value
from auditor.facts.mentions import Origin, Recorded
from auditor.facts.receipts import Receipt
from auditor.facts.tool_data import name_cues
from auditor.model.fields import FieldPath
from auditor.text.figures import Figure, find_figures
from auditor.text.measures import FigureKind, field_measure
from auditor.text.memo import lazy, remembered
from auditor.text.units import CURRENCIES
from auditor.text.words import spaced

MOST_VALUES = 10_000  # that are read in one call and its result
_LONGEST_TEXT = 20_000  # characters of one string that are searched for figures
_LARGEST = 1e15
_MAY_HOLD_FIGURES = re.compile(r"[ $€£₽¥%\u0400-\u9fff]|^-?[\d.,]+(?:-?[a-zA-Z]+)?$")


class Field(NamedTuple):
    kind: FigureKind
    unit: str | None
    per: tuple[str, ...]
    scale: float
    is_name: bool  # an id or a postcode


@remembered(count=4096, longest=200)
def _field(key: str) -> Field:
    kind, unit, per, scale = field_measure(spaced(key[:200]))
    return Field(kind, unit, per, scale, "figure.field.name" in name_cues(key))


class Datum(Recorded, Value):
    """A number in a field, or a figure inside one of a tool's strings."""

    def __init__(self, receipt: Receipt, origin: Origin, path: FieldPath, raw: Any, found: Figure | float) -> None:
        super().__init__(receipt, origin, path, raw, (found.start, found.end) if isinstance(found, Figure) else None)
        self._found = found
        self.amount = abs(found.value if isinstance(found, Figure) else found)

    @lazy
    def figure(self) -> Figure:  # type: ignore[override]
        found = self._found
        if isinstance(found, Figure) and (found.kind != "number" or self.place != (0, len(str(self.raw)))):
            return found
        kind, unit, per, _, _ = _field("".join(self.keys[-1:]))
        if kind == "number" and self._is_named_as_money and (currency := self._currency()):
            kind, unit = "money", currency
        return Figure(0, 0, kind, found.value if isinstance(found, Figure) else found, unit, per, step=0.0)

    @property
    def _is_named_as_money(self) -> bool:
        return any("figure.field.money" in name_cues(key) for key in self.keys[-2:])

    def _currency(self) -> str | None:
        """That of a field beside it or above it, such as `"currency": "EUR"`."""
        codes = (value for data in reversed(self.fields_around) for value in islice(data.values(), 40))
        return next((code.upper() for code in codes if isinstance(code, str) and code.upper() in CURRENCIES), None)

    @lazy
    def is_price(self) -> bool:
        return self.figure.kind == "money" or (self.figure.kind == "number" and self._is_named_as_money)

    @property
    def is_total(self) -> bool:
        return any("figure.total.before" in name_cues(key) for key in self.keys[-1:])

    @property
    def written(self) -> str:
        return super().written if self.place else plain(self.figure.value)


def plain(amount: float) -> str:
    return f"{amount:,.4f}".rstrip("0").rstrip(".")


def tool_values(receipt: Receipt) -> list[Datum]:
    found = chain(_values(receipt, "call", receipt.args, (), ""), _values(receipt, "result", receipt.output, (), ""))
    return list(islice(found, MOST_VALUES))


def _values(receipt: Receipt, origin: Origin, data: Any, path: FieldPath, key: str) -> Iterator[Datum]:
    if isinstance(data, list):
        for index, item in enumerate(data):
            yield from _values(receipt, origin, item, (*path, index), key)
    elif isinstance(data, dict):
        for name, item in data.items():
            if type(item) is not str or _MAY_HOLD_FIGURES.search(item):
                yield from _values(receipt, origin, item, (*path, name), str(name))
    elif type(data) in (int, float):
        if abs(data) < _LARGEST and not (field := _field(key)).is_name:
            yield Datum(receipt, origin, path, data, data * field.scale)
    elif isinstance(data, str) and not _field(key).is_name:
        for figure in find_figures(data[:_LONGEST_TEXT]):
            yield Datum(receipt, origin, path, data, figure)
