"""Looks back and ahead in things that are in the order of the log. Each look is bounded, so time grows linearly."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Protocol, TypeVar

HORIZON = 50  # acts or calls
TALK_HORIZON = 400  # sentences or messages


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
