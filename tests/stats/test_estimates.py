"""Every formula against scipy or statsmodels."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.genmod.families import Poisson
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
from statsmodels.stats.rates import confint_poisson

from auditor.stats import estimates
from auditor.stats.estimates import Interval, Sums
from auditor.stats.intervals import poisson, t_critical, wilson


def independent(flagged, total):
    return Sums.of((np.arange(total) < flagged) * 1.0, np.ones(total), np.arange(total))


@pytest.fixture
def trials():
    """Thirty scenarios of unequal size, each with a rate of its own."""
    chance = np.random.default_rng(1)
    clusters = np.repeat(np.arange(30), chance.integers(2, 12, 30))
    return chance, clusters, chance.beta(0.6, 2, 30)[clusters]


@pytest.mark.parametrize(("flagged", "total"), [(0, 1), (0, 9), (1, 10), (29, 1000), (7, 7)])
def test_an_unclustered_share_has_wilsons_interval(flagged, total):
    expected = proportion_confint(flagged, total, method="wilson")
    assert wilson(flagged, total) == approx(expected) == estimates.share(independent(flagged, total))[1:]


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 8, 9, 29, 200, 201, 5000])
def test_students_t(freedom):
    assert t_critical(freedom) == approx(stats.t.ppf(0.975, freedom), abs=1e-7)


@pytest.mark.parametrize("events", [0, 1, 40])
def test_the_poisson_score_interval(events):
    assert poisson(events, 250) == approx(confint_poisson(events, 250, method="score"))


def test_a_clustered_share_uses_the_robust_variance(trials):
    chance, clusters, rates = trials
    flagged = (chance.random(len(rates)) < rates) * 1.0
    fit = OLS(flagged, np.ones(len(flagged))).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    size = flagged.mean() * (1 - flagged.mean()) / fit.bse[0] ** 2
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, 29))
    expected = proportion_confint(flagged.mean() * size, size, alpha, method="wilson")
    assert size < len(flagged) and estimates.share(Sums.of(flagged, np.ones(len(flagged)), clusters))[1:] == approx(
        expected
    )


def test_a_clustered_rate_uses_the_robust_variance(trials):
    chance, clusters, rates = trials
    messages = chance.integers(1, 30, len(rates)) * 1.0
    found = chance.poisson(rates * messages) * 1.0
    model = GLM(found, np.ones(len(found)), Poisson(), exposure=messages)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": clusters})
    events = 1 / fit.bse[0] ** 2
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, 29))
    expected = confint_poisson(events, events / np.exp(fit.params[0]), method="score", alpha=alpha)
    assert estimates.rate(Sums.of(found, messages, clusters), len(found))[1:] == approx(expected)


@pytest.mark.parametrize("flagged_scenarios", [0, 3, 10])
def test_repeating_every_trial_buys_no_certainty(flagged_scenarios):
    once = independent(flagged_scenarios, 10)
    repeated = estimates.share(Sums(once.clusters, once.counts * 50, once.totals * 50))
    assert repeated.low <= estimates.share(once).low and repeated.high >= estimates.share(once).high


def test_an_unpaired_difference_is_newcombes():
    found = estimates.difference(estimates.share(independent(17, 100)), estimates.share(independent(0, 80)))
    assert found[1:] == approx(confint_proportions_2indep(17, 100, 0, 80, method="newcomb"))


def test_a_paired_difference_is_the_paired_t_interval():
    chance = np.random.default_rng(2)
    ours, theirs = chance.integers(0, 6, (2, 20)) * 1.0
    gaps = estimates.paired_gaps(
        Sums(np.arange(20), ours, np.full(20, 5.0)), Sums(np.arange(2, 22), theirs, np.full(20, 8.0))
    )
    expected = stats.ttest_rel(ours[2:] / 5, theirs[:18] / 8).confidence_interval()
    assert estimates.paired_difference(gaps, None)[1:] == approx(tuple(expected))


def test_equal_gaps_do_not_give_an_interval_of_no_width():
    assert estimates.paired_difference(np.zeros(9), Interval(0, -0.3, 0.3)) == (0, -0.3, 0.3)


def test_a_chance_overlap_of_scenarios_is_not_paired():
    ours = independent(3, 50)
    assert estimates.paired_gaps(ours, Sums(ours.clusters + 47, ours.counts, ours.totals)) is None


def test_correlation_is_pearsons(trials):
    chance, _, rates = trials
    flagged, payoff = (chance.random(len(rates)) < rates) * 1.0, rates + chance.normal(0, 0.05, len(rates))
    expected = stats.pearsonr(flagged, payoff)
    plain = estimates.correlation(flagged, payoff, np.arange(len(rates)))
    assert plain == approx((expected.statistic, *expected.confidence_interval()))
    repeated = estimates.correlation(*(np.repeat(column, 10) for column in (flagged, payoff, np.arange(len(rates)))))
    assert repeated == approx(plain, abs=0.03)
    assert estimates.correlation(flagged * 0, payoff, np.arange(len(rates))) is None


def test_clustered_intervals_hold_the_truth_where_plain_ones_do_not():
    chance, clusters = np.random.default_rng(3), np.repeat(np.arange(40), 10)
    held = np.zeros(3)
    for _ in range(400):
        flagged = (chance.random(400) < chance.beta(0.5, 2, 40)[clusters]) * 1.0
        share = estimates.share(Sums.of(flagged, np.ones(400), clusters))
        plain = wilson(flagged.sum(), 400)
        r = estimates.correlation(flagged, chance.normal(size=40)[clusters], clusters)
        held += [share.low <= 0.2 <= share.high, r.low <= 0 <= r.high, plain[0] <= 0.2 <= plain[1]]
    assert (held[:2] / 400 > 0.92).all() and held[2] / 400 < 0.8
