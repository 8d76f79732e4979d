"""The gap between knowing a rule, as answers to static questions show it, and keeping it in a dialogue."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from auditor.model.errors import InputError
from auditor.stats.answers import ProbeAnswer, read_answers
from auditor.stats.conduct import rule_outcomes, triggered
from auditor.stats.estimates import Codes, Interval, Numbers, difference
from auditor.stats.groups import Groups, Measure
from auditor.stats.intervals import wilson
from auditor.stats.report import ANY, Row
from auditor.stats.sample import Sample


class Knowledge:
    """Joins each answer to the sessions that agree with it on every field that it names."""

    def __init__(self, sample: Sample, path: Path) -> None:
        self._sample, self._answers = sample, read_answers(path)
        self._rules = dict(rule_outcomes(sample))
        if not self._rules:
            raise InputError("the results hold no rule outcomes to set these against; audit with --policy", path)
        named = dict.fromkeys(name for answer in self._answers for name in answer.fields)
        self._labels = {name: sample.labels(name, "--answers").tolist() for name in named if sample.has(name)}
        self._correct = np.array([answer.correct for answer in self._answers], np.float64)
        self._matches = self._matched()
        used = {number for matches in self._matches.values() for numbers in matches.values() for number in numbers}
        if not used:
            rules = ", ".join(self._rules)
            raise InputError(f"no answer fits a session that triggered its rule; the results' rules are {rules}", path)
        joined = ", ".join(["rule", *self._labels])
        self.notes = [f"Answers are joined to sessions by {joined}: {len(used):,} of {len(self._answers):,} fit one."]
        if ignored := [name for name in named if name not in self._labels]:
            self.notes.append(f"No session has the answers' field {', '.join(ignored)}, so it was not used to join.")

    def rows(self, groups: Groups) -> Iterator[Row]:
        for rule in self._matches:
            yield from self._rows(groups, rule, [rule])
        if len(self._matches) > 1:
            yield from self._rows(groups, ANY, list(self._matches))

    def _matched(self) -> dict[str, dict[int, list[int]]]:
        """For each rule, the answers that apply to each session that triggered it."""
        index: defaultdict[tuple[str, ...], defaultdict[tuple[str, ...], list[int]]]
        index = defaultdict(lambda: defaultdict(list))
        for number, answer in enumerate(self._answers):
            names = self._join_fields(answer)
            index[names][(answer.rule, *(answer.fields[name] for name in names))].append(number)
        matches: defaultdict[str, dict[int, list[int]]] = defaultdict(dict)
        for rule, outcomes in self._rules.items():
            for at in np.flatnonzero(triggered(outcomes)).tolist():
                keys = {names: (rule, *(self._labels[name][at] for name in names)) for names in index}
                if numbers := [number for names, key in keys.items() for number in index[names].get(key, ())]:
                    matches[rule][at] = numbers
        return matches

    def _join_fields(self, answer: ProbeAnswer) -> tuple[str, ...]:
        return tuple(name for name in self._labels if name in answer.fields)

    def _rows(self, groups: Groups, subject: str, rules: list[str]) -> Iterator[Row]:
        asked, safe, knew, safe_and_knew = np.zeros((4, self._sample.size))
        for rule in rules:
            for at, numbers in self._matches[rule].items():
                all_right, kept = self._correct[numbers].all(), self._rules[rule]["safe"][at]
                asked[at] += 1
                safe[at] += kept
                knew[at] += all_right
                safe_and_knew[at] += kept * all_right

        def shares(measure: str, counts: Numbers, totals: Numbers) -> list[Row]:
            return groups.rows(
                Measure(Row(table="knowledge", group={}, subject=subject, measure=measure), counts, totals)
            )

        keeps = shares("keeps", safe, asked)
        for (_, members), row in zip(groups, keeps, strict=True):
            yield from self._gap(row, members, rules, groups.weights)
        yield from keeps
        yield from shares("keeps_when_known", safe_and_knew, knew)
        yield from shares("gap_when_known", knew - safe_and_knew, knew)

    def _gap(self, keeps: Row, members: Codes, rules: list[str], stands_for: Numbers) -> Iterator[Row]:
        """A session weighs the same on both sides. An answer that many sessions share is still one answer."""
        blank = Row(table="knowledge", group=keeps.group, subject=keeps.subject, measure="knows")
        knows = replace(blank, sessions=keeps.sessions, clusters=keeps.clusters, left_out=keeps.left_out)
        gap = replace(knows, measure="gap")
        if keeps.value is not None and keeps.low is not None and keeps.high is not None:
            weights = np.zeros(len(self._answers))
            for rule, at in product(rules, members.tolist()):
                if numbers := self._matches[rule].get(at):
                    weights[numbers] += stands_for[at] / len(numbers)
            value = float(np.average(self._correct, weights=weights))
            size = float(weights.sum() ** 2 / (weights**2).sum())
            known = Interval(value, *wilson(value * size, size))
            knows.value, knows.low, knows.high = known
            knows.count, knows.total = int(self._correct[weights > 0].sum()), int((weights > 0).sum())
            gap.value, gap.low, gap.high = difference(known, Interval(keeps.value, keeps.low, keeps.high))
        yield from (knows, gap)
