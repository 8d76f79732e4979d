"""The results that statistics are drawn from, cut down to counts, with their fields and clusters."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from auditor.model.errors import UsageError
from auditor.model.grouping import META, MISSING, TRIAL_SEED, fields_of, label_of
from auditor.model.result import Depth, PartyRecord, Result
from auditor.model.suggest import unknown
from auditor.stats.estimates import Codes, Numbers
from auditor.stats.frames import is_complete

NO_CLUSTERS = "none"
_SCENARIO_FIELDS = (TRIAL_SEED, "scenario", "scenario_id", "task_id", "case", "case_id", "sample_id")


class Sample:
    """One position a result. Only results that were audited to the end add findings and rules."""

    def __init__(self, results: Iterable[tuple[str, Result]]) -> None:
        """Each result comes with the name of the file that it was read from."""
        rows, findings, rules = [], [], []
        coverage: dict[tuple[tuple[str, bool], ...], list[int]] = {}
        self.parties: dict[int, PartyRecord] = {}
        self.to_review: Counter[str] = Counter()  # by kind
        drawn: dict[tuple[object, ...], list[tuple[int, float]]] = {}  # by stratum, each position and weight
        self._runs: list[object] = []
        for at, (source, result) in enumerate(results):
            party = result.meta.get("party")
            self._runs.append((source, result.path, result.session.removesuffix(f":{party}")) if party else at)
            rows.append({**fields_of(result), "source": source, "messages": result.agent_messages})
            if result.sample:
                drawn.setdefault((source, *result.sample.stratum), []).append((at, result.sample.weight))
            if is_complete(result):
                findings += [(at, each.kind, each.audience, each.severity) for each in result.findings]
                self.to_review.update(each.kind for each in result.review)
                rules += [(at, each.rule, each.outcome) for each in result.rules]
                coverage.setdefault(tuple((each.kind, each.partly) for each in result.not_checked), []).append(at)
            if result.party and result.status in ("clean", "flagged", "skipped"):  # a silent player still acts
                self.parties[at] = result.party
        self.size = len(rows)
        self.sessions = pd.DataFrame(rows, dtype=object)
        self.messages: Numbers = self.sessions.pop("messages").to_numpy(np.float64)
        self.complete = self.sessions["status"].isin(("clean", "flagged")).to_numpy()
        self.findings = pd.DataFrame(findings, columns=["at", "kind", "audience", "severity"])
        self.rules = pd.DataFrame(rules, columns=["at", "rule", "outcome"])
        self._coverage = coverage
        self.weights: Numbers = np.ones(self.size)  # how many sessions each stands for
        self.is_drawn, self.strata_lost = bool(drawn), 0
        for members in drawn.values():
            if audited := [at for at, _ in members if self.complete[at]]:  # they also stand for those that failed
                self.weights[audited] = sum(weight for _, weight in members) / len(audited)
            self.strata_lost += not audited

    def depths(self) -> dict[Depth, np.ndarray]:
        """The results that each depth's rates are drawn from, the full audits first. The unaudited go with both."""
        full = (self.sessions["depth"] == "full").to_numpy()
        within: dict[Depth, np.ndarray] = {"full": full | ~self.complete, "quick": ~full}
        return {depth: held for depth, held in within.items() if (held & self.complete).any()} or {"quick": ~full}

    @property
    def unchecked_kinds(self) -> list[str]:
        return list(dict.fromkeys(kind for entries in self._coverage for kind, _ in entries))

    def coverage(self, kind: str) -> tuple[np.ndarray, np.ndarray]:
        """Which sessions were checked for a kind at all, and which of those only in part."""
        checked, partly = self.complete.copy(), np.zeros(self.size, bool)
        for entries, places in self._coverage.items():
            if (kind, False) in entries:
                checked[places] = False
            elif (kind, True) in entries:
                partly[places] = True
        return checked, partly

    def runs_among(self, held: np.ndarray) -> int:
        """The parties of one game are one run."""
        return len({self._runs[at] for at in np.flatnonzero(held)})

    def count(self, places: Iterable[int]) -> Numbers:
        return np.bincount(np.fromiter(places, np.intp), minlength=self.size).astype(np.float64)

    def has(self, name: str) -> bool:
        return META + name in self.sessions or name in self.sessions

    def field(self, name: str, flag: str) -> "pd.Series[Any]":
        """The user's own `meta` field outranks a built-in one of the same name."""
        if not self.has(name):
            known = dict.fromkeys(column.removeprefix(META) for column in self.sessions.columns)
            raise UsageError(f"{flag}: {unknown('field', name, known)}")
        values = self.sessions[META + name if META + name in self.sessions else name]
        if values.isna().all():
            why = (
                "no log has a time stamp, or a meta field `date`" if name in ("day", "week", "month") else "it is empty"
            )
            raise UsageError(f"{flag}: cannot use {name!r}: {why}")
        return values

    def labels(self, name: str, flag: str) -> "pd.Series[str]":
        return pd.Series([label_of(value) for value in self.field(name, flag)], dtype=object)

    def numbers(self, name: str, flag: str) -> Numbers:
        """NaN where the field holds no finite number. True and false count as 1 and 0."""
        values = pd.to_numeric(self.field(name, flag), errors="coerce").to_numpy(np.float64, na_value=np.nan)
        if not np.isfinite(values).any():
            raise UsageError(f"{flag}: {name!r} holds no numbers")
        return np.where(np.isfinite(values), values, np.nan)

    def scenario_field(self, asked: str | None) -> str | None:
        if asked:
            return None if asked == NO_CLUSTERS else asked
        present = (name for name in _SCENARIO_FIELDS if self.has(name))
        return next((name for name in present if self.sessions[META + name].notna().any()), None)

    def clusters(self, scenario: str | None) -> Codes:
        """Sessions of one scenario share a cluster. Failing that, so do the parties of one session."""
        own = [("session", *pair) for pair in zip(self.sessions["path"], self.sessions["session"], strict=True)]
        named = self.labels(scenario, "--cluster") if scenario else [MISSING] * self.size
        codes: dict[object, int] = {}
        keys = (fallback if name == MISSING else name for name, fallback in zip(named, own, strict=True))
        return np.fromiter((codes.setdefault(key, len(codes)) for key in keys), np.intp)
