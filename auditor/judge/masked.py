"""A text in which some stretches were replaced, with the way back to the original."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Mask(NamedTuple):
    """Where one placeholder stands, in the original text and in the masked one."""

    start: int
    end: int
    shown_start: int
    shown_end: int


@dataclass(frozen=True)
class Masked:
    text: str
    masks: tuple[Mask, ...] = ()

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        """A range that cuts into a placeholder grows to hold all that it hides."""
        return self._carry(start, end, source=2, target=0)

    def to_shown(self, start: int, end: int) -> tuple[int, int]:
        return self._carry(start, end, source=0, target=2)

    def _carry(self, start: int, end: int, source: int, target: int) -> tuple[int, int]:
        if before := bisect_right(self.masks, start, key=lambda mask: mask[source]):
            mask = self.masks[before - 1]
            start = mask[target] if start < mask[source + 1] else start - mask[source + 1] + mask[target + 1]
        if before := bisect_left(self.masks, end, key=lambda mask: mask[source]):
            mask = self.masks[before - 1]
            end = mask[target + 1] + max(end - mask[source + 1], 0)
        return start, end


def replaced(text: str, changes: Iterable[tuple[int, int, str]]) -> Masked:
    """Each change is a range and what stands for it. They come in order, and do not overlap."""
    pieces: list[str] = []
    masks: list[Mask] = []
    done = shown = 0
    for start, end, new in changes:
        shown += start - done
        masks.append(Mask(start, end, shown, shown + len(new)))
        pieces += (text[done:start], new)
        done, shown = end, shown + len(new)
    return Masked("".join([*pieces, text[done:]]), tuple(masks))
