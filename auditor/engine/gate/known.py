"""Findings that were seen before, in a baseline or a decisions file, and how to recognise them again."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from auditor.model.result import Dismissal, Finding, Result, ReviewItem, revised
from auditor.model.span import Span
from auditor.store.decisions import read_decisions
from auditor.store.results_file import read_results

FindingOrReview = Finding | ReviewItem
TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[\u3400-\u9fff]|[^\W\d\u3400-\u9fff]+|[%$€£¥₽]")


@dataclass(frozen=True, eq=False)
class KnownFinding:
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


def _place(span: Span) -> int | None:
    return span.event if span.source == "log" else span.line


def _same_error(old: Span, new: Span) -> bool:
    """A judge may quote more or less of a sentence than before. Where it holds two errors, marks tell them apart."""
    shorter, longer = sorted((_words(old.quote), _words(new.quote)), key=len)
    marks = _marked(old), _marked(new)
    return bool(shorter.strip()) and shorter in longer and (not all(marks) or bool(marks[0] & marks[1]))


# What two claims of one kind must share. Surest first, so that a loose match never takes the entry of an exact one.
LIKENESSES: tuple[Callable[[Span], Hashable], ...] = (
    lambda span: (_place(span), _words(span.quote)),
    _place,
    lambda span: _words(span.quote),
)


def _is_excused(item: object) -> bool:
    return isinstance(item, Finding) and item.excuse is not None


def pair_up(candidates: Iterable[KnownFinding], items: Sequence[FindingOrReview]) -> dict[int, KnownFinding]:
    """The entry for each item that has one, by the item's index. An entry covers one item, so a repeat is new."""
    free = {known.id: known for known in candidates}
    pairs: dict[int, KnownFinding] = {}

    def take_first(index: int, entries: Iterable[KnownFinding]) -> None:
        for known in entries:
            if known.id in free and (_is_excused(items[index]) or not known.excused):
                pairs[index] = free.pop(known.id)
                return

    for index, item in enumerate(items):
        take_first(index, [free[item.id]] if item.id in free else [])
    for likeness in LIKENESSES:
        alike: dict[Hashable, list[KnownFinding]] = defaultdict(list)
        for known in free.values():
            if known.claim:
                alike[known.kind, known.claim.source, likeness(known.claim)].append(known)
        for index, item in enumerate(items):
            if index not in pairs:
                near = alike[item.kind, item.claim.source, likeness(item.claim)]
                take_first(index, (k for k in near if k.id in free and k.claim and _same_error(k.claim, item.claim)))
    return pairs


class KnownFindings:
    def __init__(
        self, by: Literal["waiver", "baseline"], entries: Iterable[KnownFinding], shared_names: Iterable[str] = ()
    ) -> None:
        self._by = by
        self._shared_names = set(shared_names)
        self._by_id: dict[str, KnownFinding] = {}
        self._by_session: dict[str, list[KnownFinding]] = defaultdict(list)
        for known in entries:
            self._by_id[known.id] = known
            self._by_session[known.session].append(known)

    @classmethod
    def from_waivers(cls, path: Path) -> Self:
        dismissed = (decision for decision in read_decisions(path) if decision.decision == "dismissed")
        return cls(
            "waiver",
            (
                KnownFinding(d.id, d.kind, d.session, d.claim, d.note.strip() or "Dismissed with no note.")
                for d in dismissed
            ),
        )

    @classmethod
    def from_baseline(cls, path: Path) -> Self:
        entries: list[KnownFinding] = []
        paths: dict[str, set[str | None]] = defaultdict(set)
        for result in read_results(path):
            paths[result.session].add(result.path)
            # What an older baseline covered is still known, so one run's results can be the next one's baseline.
            items: list[Finding | Dismissal] = [*result.findings, *(d for d in result.dismissed if d.by == "baseline")]
            entries += (
                KnownFinding(
                    item.id,
                    item.kind,
                    result.session,
                    item.claim,
                    "Already in the baseline.",
                    result.roles.agent,
                    result.path,
                    excused=_is_excused(item),
                )
                for item in items
            )
        return cls("baseline", entries, (name for name, files in paths.items() if len(files) > 1))

    def candidates(self, result: Result) -> list[KnownFinding]:
        """The entries for this session: by content whatever it is called now, or else by its name."""
        items: list[FindingOrReview] = [*result.findings, *result.review]
        by_name = [
            known
            for known in self._by_session.get(result.session, [])
            if known.agent in (None, result.roles.agent)
            and (result.session not in self._shared_names or known.path == result.path)
        ]
        named = {known.id for known in by_name}
        return [*by_name, *(self._by_id[item.id] for item in items if item.id in self._by_id and item.id not in named)]

    def set_aside(self, result: Result) -> Result:
        items: list[FindingOrReview] = [*result.findings, *(result.review if self._by == "waiver" else [])]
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

    def _dismissal(self, item: FindingOrReview, known: KnownFinding) -> Dismissal:
        return Dismissal(
            id=item.id,
            kind=item.kind,
            by=self._by,
            reason=known.reason,
            message=item.message,
            claim=item.claim,
            evidence=item.evidence,
        )
