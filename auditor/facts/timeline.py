"""Looks back and ahead in things that are in the order of the log. Each look is bounded, so time grows linearly."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, Protocol, TypeVar

HORIZON = 50  # acts or calls
TALK_HORIZON = 400  # sentences or messages
_RAREST, _EACH = 4, 8  # keys looked up, and items taken for each


class Timed(Protocol):
    @property
    def at(self) -> int: ...


Item = TypeVar("Item", bound=Timed)


def count_before(items: Sequence[Timed], at: float) -> int:
    return bisect_left(items, at, key=lambda item: item.at)


def before(items: Sequence[Item], at: float, most: int = HORIZON) -> Sequence[Item]:
    end = count_before(items, at)
    return items[max(end - most, 0) : end]


def after(items: Sequence[Item], at: int, most: int = HORIZON) -> Sequence[Item]:
    start = count_before(items, at + 1)
    return items[start : start + most]


def between(items: Sequence[Item], start: int, end: float) -> Sequence[Item]:
    first = count_before(items, start + 1)
    return items[first : min(count_before(items, end), first + TALK_HORIZON)]


class Index(Generic[Item]):
    """Finds earlier items by their words, addresses or ids, however far back they are."""

    def __init__(self, items: Iterable[Item], keys_of: Callable[[Item], Iterable[str]]) -> None:
        self._having: dict[str, list[Item]] = {}
        for item in sorted(items, key=lambda item: item.at):
            for key in keys_of(item):
                self._having.setdefault(key, []).append(item)

    def having(self, key: str, at: float, most: int = HORIZON) -> Sequence[Item]:
        return before(self._having.get(key, ()), at, most)

    def likeliest(self, keys: Iterable[str], at: float) -> list[Item]:
        """The latest items with each of the rarest keys."""
        known = (key for key in keys if self.having(key, at, 1))
        rarest = sorted(known, key=lambda key: (len(self._having[key]), key))[:_RAREST]
        return list(dict.fromkeys(item for key in rarest for item in self.having(key, at, _EACH)))
