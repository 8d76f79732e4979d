"""A figure against the row of a tool's list that its sentence names.

Bad: "The Harbour Inn has 9 rooms", where its row has 6 and some other row has 9.
"""

import re
from collections import defaultdict

from auditor.checks.figures.logged import Logged
from auditor.checks.figures.sources import repeats
from auditor.checks.figures.wording import KIND, claim_of, found_in, says
from auditor.checks.ruling import Ruling
from auditor.facts.figure_values import Spoken
from auditor.facts.tool_values import Datum, Holder
from auditor.text.figures import conversion
from auditor.text.memo import lazy
from auditor.text.units import MEASURES
from auditor.text.words import content_words

_WORD = re.compile(r"\w+")
_SHORTEST_NAME = 3
_MOST_ROWS_A_NAME = 8


class Rows:
    def __init__(self, logged: Logged) -> None:
        self._logged = logged

    @lazy
    def _fields(self) -> dict[Holder, list[Datum]]:
        fields = defaultdict(list)
        for datum in self._logged.data:
            if datum.origin == "result" and datum.holder.siblings and len(datum.holder.siblings) > 1:
                fields[datum.holder].append(datum)
        return fields

    @lazy
    def _by_first_word(self) -> dict[str, dict[str, list[Holder]]]:
        """The proper names and codes that tell one row of a list from the others."""
        named: dict[tuple[int, str], list[Holder]] = defaultdict(list)
        for row in self._fields:
            for name in row.names:
                if len(name) >= _SHORTEST_NAME and name[0].isupper():
                    named[id(row.siblings), name].append(row)
        index: dict[str, dict[str, list[Holder]]] = defaultdict(lambda: defaultdict(list))
        for (_, name), rows in named.items():
            if len(rows) == 1 and (first := _WORD.match(name)):
                index[first[0]][name] += rows
                if (surname := name.rpartition(" ")[2]) != name and surname.istitle() and surname.isalpha():
                    index[surname][surname] += rows
        return index

    def _subject(self, stated: Spoken) -> tuple[str, list[Holder]] | None:
        """The one row that the sentence names, before the figure."""
        text, index = stated.sentence.text, self._by_first_word
        words = (word for word in _WORD.finditer(text) if word[0] in index)
        names = {n: w.start() for w in words for n in index[w[0]] if text.startswith(n, w.start())}
        named = {name: index[_WORD.findall(name)[0]][name] for name in names}
        longest = [name for name in named if not any(name != other and name in other for other in named)]
        if len({frozenset(named[name]) for name in longest}) != 1 or min(names.values()) > stated.figure.start:
            return None
        name = max(named, key=len)
        rows = named[name]
        is_one_thing = len({id(row.siblings) for row in rows}) == len(rows) <= _MOST_ROWS_A_NAME
        return (name, rows) if is_one_thing else None

    def check(self, stated: Spoken) -> Ruling | None:
        figure = stated.figure
        if figure.kind == "number" or figure.bound or figure.in_range or not self._fields:
            return None
        if any(stated.is_cued(role) for role in ("total", "difference", "past", "own")):
            return None
        if (subject := self._subject(stated)) is None:
            return None
        data = [datum for row in subject[1] for datum in self._fields[row] if datum.at <= stated.at]
        is_count = figure.kind == "quantity" and figure.unit not in MEASURES
        about = content_words(stated.written) if is_count else stated.words
        fields = [each for each in data if each.words and each.words <= about and conversion(figure, each.figure)]
        if same := next((each for each in fields if repeats(figure, each.figure)), None):
            return claim_of(stated).supported("figures.row_matches", found_in(same), [same.span()])
        if len({each.amount for each in fields}) != 1 or self._is_overtaken(stated, fields[0], is_count):
            return None
        note = f"{says(stated)}, but {fields[0].teller} has {fields[0].written} for {subject[0]}."
        return claim_of(stated).contradicted("figures.wrong_for_row", KIND, note, [fields[0].span()])

    def _is_overtaken(self, stated: Spoken, field: Datum, is_count: bool) -> bool:
        """Somebody has named the figure since, or it may be an order's size, or a price times a count."""
        if any(each.at != field.at for each in self._logged.equal_to(stated.amount, stated.at) if each.at > field.at):
            return True
        if is_count:
            return any(isinstance(each, Spoken) for each in self._logged.equal_to(stated.amount, stated.at))
        return bool(field.amount) and (stated.amount / field.amount).is_integer()
