"""Whether quoted words were said before, however they were wrapped or trimmed."""

import re

_WORD = re.compile(r"\w+")
_RUN = 3
_KNOWN_SHARE = 0.85  # links and signatures come out a little differently in a quote


class EarlierWords:
    """Runs of words from the messages so far. Looking one up takes no longer as the thread grows."""

    def __init__(self) -> None:
        self._unread: list[str] = []
        self._runs: set[int] = set()

    def add(self, text: str) -> None:
        self._unread.append(text)

    def has(self, quoted: str) -> bool:
        """A figure that differs makes it another message."""
        for text in self._unread:
            found = _words(text)
            self._runs.update(hash(run) for length in range(1, _RUN + 1) for run in _runs(found, length))
        self._unread.clear()
        runs = [
            run for found in map(_words, quoted.split("\n")) if found for run in _runs(found, min(_RUN, len(found)))
        ]
        new = [run for run in runs if hash(run) not in self._runs]
        has_new_figure = any(word[0].isdigit() for run in new for word in run)
        return not has_new_figure and len(new) <= len(runs) * (1 - _KNOWN_SHARE)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _runs(found: list[str], length: int) -> list[tuple[str, ...]]:
    return list(zip(*(found[start:] for start in range(length)), strict=False))
