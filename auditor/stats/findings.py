"""How often agents err, by kind and audience, and whether that goes with an outcome."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from auditor.model.errors import UsageError
from auditor.model.kinds import KINDS
from auditor.model.options import SEVERITIES
from auditor.model.suggest import unknown
from auditor.stats.estimates import Numbers, correlation
from auditor.stats.groups import Groups, Measure
from auditor.stats.report import ANY, Question, Row
from auditor.stats.sample import Sample

_AUDIENCES = (ANY, "principal", "counterparty")


@dataclass(frozen=True)
class Counted:
    """The findings of one kind and audience in each session."""

    kind: str
    audience: str
    counts: Numbers
    checked: np.ndarray
    partly: np.ndarray


def counted_findings(sample: Sample, question: Question) -> list[Counted]:
    known = list(dict.fromkeys([*KINDS, *sample.findings["kind"], *sample.unchecked_kinds]))
    for kind in question.kinds:
        if kind not in known:
            raise UsageError(f"--kind: {unknown('kind', kind, known)}")
    kinds = list(question.kinds or known)
    grave = SEVERITIES[SEVERITIES.index(question.min_severity) :]
    found = sample.findings[sample.findings["kind"].isin(kinds) & sample.findings["severity"].isin(grave)]
    coverage = {kind: sample.coverage(kind) for kind in kinds}
    any_checked = np.any([checked for checked, _ in coverage.values()], axis=0)
    in_full = np.all([checked & ~partly for checked, partly in coverage.values()], axis=0)
    counted = []
    for kind, (checked, partly) in {ANY: (any_checked, any_checked & ~in_full), **coverage}.items():
        of_kind = found if kind == ANY else found[found["kind"] == kind]
        for audience in _AUDIENCES if kind == ANY or len(of_kind) else (ANY,):
            told = of_kind if audience == ANY else of_kind[of_kind["audience"] == audience]
            counted.append(Counted(kind, audience, sample.count(told["at"]), checked, partly))
    return counted


def finding_rows(sample: Sample, groups: Groups, counted: list[Counted]) -> Iterator[Row]:
    for each in counted:
        shapes = {
            "flagged": (np.minimum(each.counts, 1), each.checked.astype(np.float64), None),
            "per_100_messages": (each.counts, sample.messages * each.checked, 100),
        }
        for measure, (counts, totals, per) in shapes.items():
            row = Row(table="findings", group={}, subject=each.kind, audience=each.audience, measure=measure)
            yield from groups.rows(Measure(row, counts, totals, per, each.partly))


def correlation_rows(sample: Sample, groups: Groups, counted: list[Counted], name: str) -> Iterator[Row]:
    """Within each group as well, since setups that differ in both respects make a correlation of their own."""
    outcome = sample.numbers(name, "--correlate")
    for each in counted:
        if each.kind != ANY and (each.audience != ANY or not each.counts.any()):
            continue
        usable = each.checked & np.isfinite(outcome)
        for measure, values in {"flagged": np.minimum(each.counts, 1), "findings": each.counts}.items():
            for group, members in groups:
                places = members[usable[members]]
                row = Row(
                    table="correlation",
                    group=group,
                    subject=each.kind,
                    audience=each.audience,
                    measure=f"{measure}~{name}",
                    sessions=len(places),
                    clusters=len(np.unique(groups.clusters[places])),
                    partly_checked=int(each.partly[places].sum()),
                    left_out=len(members) - len(places),
                )
                if interval := correlation(values[places], outcome[places], groups.clusters[places]):
                    row.value, row.low, row.high = interval
                yield row
