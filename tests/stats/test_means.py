import pytest
from scipy import stats

from tests.stats.made import Stats, result

PAYOFFS = {"a": [3, 9, -4, 12, 7.5], "b": [5, 10, -1, 12, 11]}
MEAN = {"table": "means", "subject": "payoff", "measure": "mean"}


def runs():
    return [result(setup=name, scenario=n, payoff=value) for name in PAYOFFS for n, value in enumerate(PAYOFFS[name])]


def test_a_mean_and_its_paired_difference_are_students(tmp_path):
    row = Stats(tmp_path, runs(), "--by", "setup", "--mean", "payoff").row("b", **MEAN)
    assert (row["value"], row["pairs"]) == (7.4, 5)
    assert (row["low"], row["high"]) == pytest.approx(
        stats.ttest_1samp(PAYOFFS["b"], 0).confidence_interval(), abs=1e-5
    )
    paired = stats.ttest_rel(PAYOFFS["b"], PAYOFFS["a"]).confidence_interval()
    assert (row["difference_low"], row["difference_high"]) == pytest.approx(paired, abs=1e-5)


def test_repeating_each_scenario_does_not_narrow_the_interval(tmp_path):
    once, thrice = (Stats(tmp_path, runs() * times, "--mean", "payoff").row(**MEAN) for times in (1, 3))
    assert (once["low"], once["high"]) == (thrice["low"], thrice["high"])


def test_a_run_with_no_number_is_left_out_and_an_unaudited_one_counts(tmp_path):
    results = [result(payoff=4, status="skipped"), result(payoff=None, status="skipped"), result(status="error")]
    row = Stats(tmp_path, results, "--mean", "payoff").row(**MEAN)
    assert (row["value"], row["low"], row["sessions"], row["left_out"]) == (4, None, 1, 2)
