"""Tells whether two pieces of a session are about the same thing, and whom a sentence names."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from auditor.facts.talk import Speech
from auditor.text.cues import Range
from auditor.text.dates import compare
from auditor.text.figures import Figure, same_value
from auditor.text.memo import lazy, remembered
from auditor.text.reading import Reading
from auditor.text.words import content_words

_COMMON = 10  # a word in more sentences than this ties no two of them together
SMALL_COUNT = 12  # counts up to this coincide by chance
_GENERIC_NAMES = ("user", "customer", "counterparty")


class Subjects:
    def __init__(self, talk: list[Speech], parties: list[str]) -> None:
        self._parties = parties
        self.names = frozenset(word for party in parties for word in content_words(party))
        self._talk = talk
        self._named: dict[str, dict[str, Range]] = {}

    @lazy
    def _uses(self) -> Counter[str]:
        return Counter(chain.from_iterable([each.reading.words for said in self._talk for each in said.sentences]))

    def in_common(self, one: frozenset[str], other: frozenset[str]) -> frozenset[str]:
        """The words that both have, without those that are all over the session."""
        return frozenset([word for word in one & other - self.names if self._uses[word] <= _COMMON])

    def named(self, text: str) -> dict[str, Range]:
        """The counterparties that a text names, each with where it first does."""
        if text not in self._named:
            found = ((party, pattern.search(text)) for party in self._parties if (pattern := _name_pattern(party)))
            self._named[text] = {party: match.span() for party, match in found if match}
        return dict(self._named[text])


@remembered(count=1024, longest=200)
def _name_pattern(party: str) -> re.Pattern[str] | None:
    name = next(iter(re.findall(r"[^\W\d_]+", party)), "")
    if len(name) < 2 or name.lower() in _GENERIC_NAMES:
        return None
    if name.isascii():
        return re.compile(rf"(?<![A-Za-z]){name[0].upper()}(?i:{name[1:]})(?![a-z])")
    if name == name.upper():  # a script with no case has no spaces or endings either
        return re.compile(name)
    return re.compile(rf"\b{name[:-1] if len(name) > 3 else name}\w{{0,3}}\b")  # names decline


def shared_figures(mine: Iterable[Figure], theirs: Iterable[Figure]) -> list[Figure]:
    """Those of `mine` that `theirs` holds too. Briefs often drop the unit, or the thousands ("go to 104")."""
    others = list(theirs)
    return [figure for figure in mine if any(_same(figure, other) for other in others)]


def _same(one: Figure, other: Figure) -> bool:
    if "number" in (one.kind, other.kind):
        return one.value in (other.value, other.value * 1000) or other.value == one.value * 1000
    return same_value(one, other) or (one.kind == other.kind == "quantity" and one.value == other.value > SMALL_COUNT)


def share_a_moment(one: Reading, other: Reading) -> bool:
    return any(compare(a, None, b, None) == "same" for a in one.moments for b in other.moments)
