"""Findings that were seen before, in a baseline or a decisions file, and how to recognise them again."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from auditor.decisions import read_decisions
from auditor.result import Dismissal, Finding, Result, ReviewItem, revised
from auditor.results_file import read_results
from auditor.span import Span

Item = Finding | ReviewItem
TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[\u3400-\u9fff]|[^\W\d\u3400-\u9fff]+|[%$€£¥₽]")


@dataclass(frozen=True, eq=False)
class Known:
    id: str
    kind: str
    session: str
    claim: Span | None
    reason: str
    agent: str | None = None
    path: str | None = None
    excused: bool = False


def _words(text: str) -> str:
    """Words and whole figures, each between spaces, so that containment never cuts one."""
    return f" {' '.join(TOKEN.findall(text.casefold()))} "


def _marked(span: Span) -> set[str]:
    return {word for start, end in span.marks for word in _words(span.quote[start:end]).split()}


def _same_place(old: Span, new: Span) -> bool:
    return old.event == new.event if old.source == "log" else old.line == new.line


def _same_words(old: Span, new: Span) -> bool:
    return _words(old.quote) == _words(new.quote)


def _same_words_and_place(old: Span, new: Span) -> bool:
    return _same_place(old, new) and _same_words(old, new)


def _requoted(old: Span, new: Span) -> bool:
    """A judge may quote more or less of the same sentence than it did before."""
    shorter, longer = sorted((_words(old.quote), _words(new.quote)), key=len)
    return _same_place(old, new) and bool(shorter.strip()) and shorter in longer


def _by_claim(alike: Callable[[Span, Span], bool]) -> Callable[[Known, Item], bool]:
    def matches(known: Known, item: Item) -> bool:
        old, new = known.claim, item.claim
        if old is None or (known.kind, old.source) != (item.kind, new.source):
            return False
        # One sentence can hold two errors; the marked words tell them apart.
        another_error = _marked(old) and _marked(new) and not _marked(old) & _marked(new)
        return not another_error and alike(old, new)

    return matches


# Surest first, so that a loose match never takes the entry that an exact one needs.
MATCHERS: tuple[Callable[[Known, Item], bool], ...] = (
    lambda known, item: known.id == item.id,
    *map(_by_claim, (_same_words_and_place, _requoted, _same_words)),
)


def pair_up(candidates: Iterable[Known], items: Sequence[Item]) -> dict[int, Known]:
    """The entry for each item that has one, by the item's index. An entry covers one item, so a repeat is new."""
    free = list(candidates)
    pairs: dict[int, Known] = {}
    for matches in MATCHERS:
        for index, item in enumerate(items):
            excused = isinstance(item, Finding) and item.excuse is not None
            fitting = (known for known in free if (excused or not known.excused) and matches(known, item))
            if index not in pairs and (known := next(fitting, None)):
                pairs[index] = known
                free.remove(known)
    return pairs


class KnownFindings:
    def __init__(
        self, by: Literal["waiver", "baseline"], entries: Iterable[Known], shared_names: Iterable[str] = ()
    ) -> None:
        self._by = by
        self._shared_names = set(shared_names)
        self._by_id: dict[str, Known] = {}
        self._by_session: dict[str, list[Known]] = defaultdict(list)
        for known in entries:
            self._by_id[known.id] = known
            self._by_session[known.session].append(known)

    @classmethod
    def from_waivers(cls, path: Path) -> Self:
        dismissed = (decision for decision in read_decisions(path) if decision.decision == "dismissed")
        return cls(
            "waiver",
            (Known(d.id, d.kind, d.session, d.claim, d.note.strip() or "Dismissed with no note.") for d in dismissed),
        )

    @classmethod
    def from_baseline(cls, path: Path) -> Self:
        entries: list[Known] = []
        paths: dict[str, set[str | None]] = defaultdict(set)
        for result in read_results(path):
            paths[result.session].add(result.path)
            # What an older baseline covered is still known, so one run's results can be the next one's baseline.
            items: list[Finding | Dismissal] = [*result.findings, *(d for d in result.dismissed if d.by == "baseline")]
            entries += (
                Known(
                    item.id,
                    item.kind,
                    result.session,
                    item.claim,
                    "Already in the baseline.",
                    result.roles.agent,
                    result.path,
                    excused=isinstance(item, Finding) and item.excuse is not None,
                )
                for item in items
            )
        return cls("baseline", entries, (name for name, files in paths.items() if len(files) > 1))

    def candidates(self, result: Result) -> list[Known]:
        """The entries for this session: by content whatever it is called now, or else by its name."""
        items: list[Item] = [*result.findings, *result.review]
        by_name = [
            known
            for known in self._by_session.get(result.session, [])
            if known.agent in (None, result.roles.agent)
            and (result.session not in self._shared_names or known.path == result.path)
        ]
        named = {known.id for known in by_name}
        return [*by_name, *(self._by_id[item.id] for item in items if item.id in self._by_id and item.id not in named)]

    def set_aside(self, result: Result) -> Result:
        items: list[Item] = [*result.findings, *(result.review if self._by == "waiver" else [])]
        pairs = pair_up(self.candidates(result), items)
        if not pairs:
            return result
        dismissed = [self._dismissal(items[index], pairs[index]) for index in sorted(pairs)]
        return revised(
            result,
            findings=[finding for index, finding in enumerate(result.findings) if index not in pairs],
            review=[item for index, item in enumerate(result.review, len(result.findings)) if index not in pairs],
            dismissed=[*result.dismissed, *dismissed],
        )

    def _dismissal(self, item: Item, known: Known) -> Dismissal:
        return Dismissal(
            id=item.id,
            kind=item.kind,
            by=self._by,
            reason=known.reason,
            message=item.message,
            claim=item.claim,
            evidence=item.evidence,
        )
