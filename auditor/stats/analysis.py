"""From saved results and a question to a report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from auditor.model.errors import InputError, UsageError
from auditor.stats.conduct import party_rows, rule_rows
from auditor.stats.findings import correlation_rows, counted_findings, finding_rows
from auditor.stats.groups import Groups
from auditor.stats.knowledge import Knowledge
from auditor.stats.means import mean_rows
from auditor.stats.report import Question, Report
from auditor.stats.sample import Sample
from auditor.store.batch_store import UNFINISHED_NAME
from auditor.store.results_file import read_results

_FEW_CLUSTERS = 10


def analyse(paths: Sequence[Path], question: Question) -> Report:
    unfinished = [path for path in paths if path.is_dir() and (path / UNFINISHED_NAME).exists()]
    if unfinished:
        raise InputError(
            "the last batch into this folder has not finished; wait for it, or run it again", unfinished[0]
        )
    return analyse_sample(Sample((str(path), result) for path in paths for result in read_results(path)), question)


def analyse_sample(sample: Sample, question: Question) -> Report:
    statuses = {str(status): int(count) for status, count in sample.sessions["status"].value_counts().items()}
    if not (sample.complete.any() or sample.parties or question.means):
        counts = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
        raise UsageError(f"no session was audited to the end ({counts}), so there is no rate to give")
    scenario = sample.scenario_field(question.cluster)
    groups = Groups(sample, question.by, sample.clusters(scenario), question.baseline)
    judges = sorted(set(sample.sessions["judge"][sample.complete if sample.complete.any() else list(sample.parties)]))
    report = Report(statuses=statuses, judges=judges, by=question.by, cluster=scenario)

    counted = counted_findings(sample, question)
    knowledge = Knowledge(sample, question.answers) if question.answers else None
    for depth, held in sample.depths().items():  # the two find so differently that they never share a rate
        part = groups.within(held, sample.weights)
        rows = list(finding_rows(sample, part, counted))
        for outcome in question.correlate:
            rows += correlation_rows(sample, part, counted, outcome)
        rows += [*rule_rows(sample, part), *(knowledge.rows(part) if knowledge else ())]
        report.rows += [replace(row, depth=depth) for row in rows]
        report.audited[depth] = int((held & sample.complete).sum())
        report.runs_at[depth] = sample.runs_among(held & sample.complete)
        report.judges_at[depth] = sorted(set(sample.sessions["judge"][held & sample.complete]))
    for name in question.means:
        report.rows += mean_rows(sample, groups, name)
        report.runs_with[name] = sample.runs_among(np.isfinite(sample.numbers(name, "--mean")))
    report.notes += knowledge.notes if knowledge else []
    if sample.parties:
        report.rows += party_rows(sample, groups if question.by else Groups(sample, ["agent"], groups.clusters))
    report.notes += _about_the_sessions(sample, report, question)
    report.cautions += _cautions(sample, report, question)
    return report


def _about_depth(sample: Sample, report: Report, question: Question) -> Iterator[str]:
    if report.audited.get("quick"):
        yield "A quick check misses most errors, so its rates are far too low, and may follow an agent's wording."
    if len(report.audited) > 1:
        yield "Quick checks and full audits have tables of their own, and share no rate."
    if sample.is_drawn:
        yield "A sample was judged. Rates weigh each session by the size of its group, and n counts the sessions alone."
        if question.correlate:
            yield "Correlations are not weighted."
    if sample.strata_lost:
        yield f"In {sample.strata_lost:,} of the sample's groups no audit was finished, so the rates leave those out."


def _about_the_sessions(sample: Sample, report: Report, question: Question) -> Iterator[str]:
    clusters = max(row.clusters for row in report.rows)
    if not report.cluster:
        yield "Sessions are taken as independent. If they repeat scenarios, name the field with --cluster."
    else:
        few = " That is few, so the intervals are rough." if clusters < _FEW_CLUSTERS else ""
        yield f"Intervals are clustered by {report.cluster}, which gives {clusters:,} clusters.{few}"
    identity = sample.sessions[["path", "session", "agent", "judge"]].dropna(subset="path")
    if "source" not in question.by and (repeats := int(identity.duplicated().sum())):
        yield f"{repeats:,} of the results repeat the path and id of another, and are counted again; try --by source."


def _cautions(sample: Sample, report: Report, question: Question) -> Iterator[str]:
    if question.kinds:
        yield f"Only these kinds are counted: {', '.join(question.kinds)}."
    if question.min_severity != "low":
        yield f"Only findings of {question.min_severity} severity or above are counted."
    yield from _about_depth(sample, report, question)
    if any(len(judges) > 1 for judges in report.judges_at.values()):
        yield "The results come from more than one judge, and judges differ in what they find; try --by judge."
    if unsettled := sum(count for kind, count in sample.to_review.items() if kind in (question.kinds or [kind])):
        yield f"Suspicions left on the review lists are in no rate: {unsettled:,}."
    yield "These are rates of findings. What the judge misses is not in them, and what it gets wrong is."
