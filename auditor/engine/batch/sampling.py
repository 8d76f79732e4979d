"""Which sessions of a batch go to the judge, when only some are to: a seeded random sample, even over the groups."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from auditor.engine.pipeline import Checked
from auditor.model.errors import UsageError
from auditor.model.grouping import META, MISSING, fields_of, label_of
from auditor.model.result import SamplePlace
from auditor.model.suggest import unknown

Group = tuple[str, ...]


@dataclass(frozen=True)
class Sampling:
    size: int
    seed: int = 0
    by: tuple[str, ...] = ()

    def drawn(self, checked: Iterable[Checked]) -> Iterator[Checked]:
        """Goes through `checked` twice. Each result learns its place, and only the chosen keep their session."""
        groups = self._groups(checked)
        chosen = self._chosen(groups)
        drawn = Counter(chosen.values())
        for at, each in enumerate(checked):
            if _may_be_drawn(each):
                group = self._group_of(each)
                place = SamplePlace(
                    seed=self.seed,
                    group=dict(zip(self.by, group, strict=True)),
                    population=len(groups[group]),
                    drawn=drawn[group],
                    chosen=at in chosen,
                )
                each.update(each.result.model_copy(update={"sample": place}))
            yield each if at in chosen else replace(each, session=None)

    def _groups(self, checked: Iterable[Checked]) -> dict[Group, list[tuple[bytes, int]]]:
        """Each session's lot and position. A lot follows from the seed and the session, not from its path or turn."""
        groups: defaultdict[Group, list[tuple[bytes, int]]] = defaultdict(list)
        twins: Counter[bytes] = Counter()
        known: set[str] = set()
        for at, each in enumerate(checked):
            if each.session and _may_be_drawn(each):
                group = self._group_of(each)
                identity = self._lot(group, each.session.fingerprint, each.session.id)
                twins[identity] += 1
                groups[group].append((self._lot(identity, twins[identity]), at))
                known.update(name for name, value in fields_of(each.result).items() if label_of(value) != MISSING)
        for name in self.by if groups else ():
            if name not in known and META + name not in known:
                raise UsageError(f"--by: {unknown('field', name, sorted(each.removeprefix(META) for each in known))}")
        if len(groups) > self.size:
            raise UsageError(f"--by gives {len(groups):,} groups, so --sample must be at least {len(groups):,}")
        return groups

    def _chosen(self, groups: dict[Group, list[tuple[bytes, int]]]) -> dict[int, Group]:
        """The groups take turns until the sample is full, so a larger sample holds every smaller one."""
        turns = [
            (turn, self._lot(group), at, group)
            for group, members in groups.items()
            for turn, (_, at) in enumerate(sorted(members)[: self.size])
        ]
        return {at: group for *_, at, group in sorted(turns)[: self.size]}

    def _group_of(self, each: Checked) -> Group:
        fields = fields_of(each.result)
        return tuple(label_of(fields.get(META + name, fields.get(name))) for name in self.by)

    def _lot(self, *parts: object) -> bytes:
        return hashlib.sha256(ascii((self.seed, parts)).encode()).digest()[:12]


def _may_be_drawn(each: Checked) -> bool:
    """No judge could make a full audit of the others."""
    return bool(each.session and not each.session.damage and each.result.status != "skipped")
