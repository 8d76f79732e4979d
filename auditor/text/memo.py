"""Ways to work a thing out only once."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any, TypeVar

_Found = TypeVar("_Found")

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """`functools.cached_property` without the lock that makes it slow on Python 3.11. Not for frozen classes."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            value = self._compute(instance)
            setattr(instance, self._name, value)
            return value


def remembered(count: int, longest: int) -> Callable[[Callable[[str], _Found]], Callable[[str], _Found]]:
    """Memoise by text. Longer texts are left out, so that the cache stays small in bytes too."""

    def decorate(find: Callable[[str], _Found]) -> Callable[[str], _Found]:
        cached = lru_cache(maxsize=count)(find)

        @wraps(find)
        def lookup(text: str) -> _Found:
            return cached(text) if len(text) <= longest else find(text)

        return lookup

    return decorate


class WordTable(dict[str, _Found]):
    """The same for single words, which are looked up too often to afford a call each time."""

    _MOST, _LONGEST = 50_000, 40

    def __init__(self, find: Callable[[str], _Found]) -> None:
        self._find = find

    def __missing__(self, word: str) -> _Found:
        found = self._find(word)
        if len(word) <= self._LONGEST:
            if len(self) >= self._MOST:
                self.clear()
            self[word] = found
        return found


__all__ = ["WordTable", "lazy", "remembered"]
