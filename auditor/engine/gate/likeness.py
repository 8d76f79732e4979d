"""How a finding that was seen before is recognised in a session, once it is known to be the right session."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Protocol, TypeVar

from auditor.model.result import Dismissal, Finding, ReviewItem
from auditor.model.span import Span

Item = Finding | ReviewItem | Dismissal
TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[\u3400-\u9fff]|[^\W\d\u3400-\u9fff]+|[%$€£¥₽]")


class Earlier(Protocol):
    """A decision, or a finding of a baseline."""

    @property
    def id(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def claim(self) -> Span | None: ...


Entry = TypeVar("Entry", bound=Earlier)


def _words(text: str) -> str:
    """Words and whole figures, each between spaces, so that containment never cuts one."""
    return f" {' '.join(TOKEN.findall(text.casefold()))} "


def _marked(span: Span) -> set[str]:
    return {word for start, end in span.marks for word in _words(span.quote[start:end]).split()}


def _place(span: Span) -> int:
    return (span.event if span.source == "log" else span.line) or 0


def _same_error(old: Span, new: Span) -> bool:
    """A judge may quote more or less of a sentence than before. Where it holds two errors, marks tell them apart."""
    shorter, longer = sorted((_words(old.quote), _words(new.quote)), key=len)
    marks = _marked(old), _marked(new)
    return bool(shorter.strip()) and shorter in longer and (not all(marks) or bool(marks[0] & marks[1]))


def at_the_same_words(old: Span | None, new: Span) -> bool:
    return old is not None and (old.source, _place(old)) == (new.source, _place(new)) and _same_error(old, new)


# What two claims of one kind must share. Surest first, so that a loose match never takes the entry of an exact one.
LIKENESSES: tuple[Callable[[Span], Hashable], ...] = (
    lambda span: (_place(span), _words(span.quote)),
    _place,
    lambda span: _words(span.quote),
)


def pair_up(
    entries: Iterable[Entry], items: Sequence[Item], fits: Callable[[Entry, Item], bool] = lambda _entry, _item: True
) -> dict[str, list[Entry]]:
    """By each item's id, its entry, and then any others for the same words in the same place, which that outranks.

    An entry covers one item, so a repeat is new. Of entries that are equally alike, the first is taken.
    """
    free = {entry.id: entry for entry in entries}
    pairs = {item.id: [free.pop(item.id)] for item in items if item.id in free and fits(free[item.id], item)}
    in_order = sorted(items, key=lambda item: (item.claim.source, _place(item.claim), item.claim.start or 0, item.id))
    for likeness in LIKENESSES:
        alike: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in free.values():
            if entry.claim:
                alike[entry.kind, entry.claim.source, likeness(entry.claim)].append(entry)
        for item in sorted(in_order, key=lambda item: item.id in pairs):
            for entry in alike[item.kind, item.claim.source, likeness(item.claim)]:
                if entry.id not in free or not entry.claim or not fits(entry, item):
                    continue
                if (at_the_same_words if item.id in pairs else _same_error)(entry.claim, item.claim):
                    pairs.setdefault(item.id, []).append(free.pop(entry.id))
    return pairs
