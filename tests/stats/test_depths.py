"""Quick checks beside full audits, and the weights of a sample."""

import numpy as np
import pytest

from auditor import to_dataframe
from auditor.engine.shares import Shares
from auditor.model.result import JudgeInfo, SamplePlace, revised
from auditor.stats import estimates
from tests.stats.made import Stats, finding, result


def judged(*findings, population=None, drawn=4, error=None, **meta):
    group = {"model": meta.get("model", "")}
    place = population and SamplePlace(seed=0, group=group, population=population, drawn=drawn, chosen=True)
    return revised(result(*findings, **meta), judge=JudgeInfo(name="claude"), sample=place, error=error)


def test_each_depth_has_its_own_rows_and_baseline(tmp_path):
    results = [judged(finding(), model="b"), judged(model="c"), result(model="a"), result(model="b")]
    rows = Stats(tmp_path, results, "--by", "model").report["rows"]
    overall = [row for row in rows if (row["subject"], row["audience"], row["measure"]) == ("any", "any", "flagged")]
    assert [(row["depth"], row["group"].get("model"), row["value"], row["baseline"]) for row in overall] == [
        ("full", "b", 1, None),
        ("full", "c", 0, "b"),
        ("full", None, 0.5, None),
        ("quick", "a", 0, None),
        ("quick", "b", 0, "a"),
        ("quick", None, 0, None),
    ]


def test_the_finished_stand_for_their_whole_group(tmp_path):
    big = [judged(*found, population=900, model="big") for found in ([finding()], [])]
    big += [judged(population=900, model="big", error="refused") for _ in range(2)]
    results = big + [judged(population=100, model="small") for _ in range(4)]
    lost = judged(population=50, drawn=1, model="lost", error="refused")
    stats, shares = Stats(tmp_path, [*results, lost]), Shares()
    for each in results:
        shares.add(each, bool(each.findings))
    assert stats.row()["value"] == pytest.approx(0.45) == shares.by_depth()["full"].value
    assert stats.row(measure="per_100_messages")["value"] == pytest.approx(9)
    assert stats.fraction() == (1, 6) and any("In 1 of the sample's groups" in note for note in stats.report["notes"])


def test_a_weighted_interval_holds_the_true_share():
    random, sizes, shares, each = np.random.default_rng(1), (900, 100), (0.1, 0.6), 20
    ones = np.ones(2 * each)
    weights = estimates.effective_weights(np.repeat(sizes, each) / each, ones)
    draws = (random.random(2 * each) < np.repeat(shares, each) for _ in range(300))
    found = [estimates.share(estimates.Sums.of(draw * weights, weights, np.arange(2 * each))) for draw in draws]
    assert np.mean([interval.value for interval in found]) == pytest.approx(0.15, abs=0.01)
    assert np.mean([interval.low <= 0.15 <= interval.high for interval in found]) >= 0.95


def test_a_users_own_depth_field_keeps_its_column():
    assert to_dataframe([result(depth=3)])[["depth", "audit_depth"]].to_numpy().tolist() == [[3, "quick"]]
