import math
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from outclass.harness.experiment.power import design_warnings
from outclass.metrics.intervals import student_interval
from outclass.reporting.estimation.means import standard_error, unit_means
from outclass.reporting.estimation.paired import paired_difference
from outclass.reporting.estimation.significance import holm, sign_flip_test, two_level_se

SCORES = np.array([0.52, 0.61, 0.47, 0.58, 0.66])
OTHERS = np.array([0.50, 0.55, 0.49, 0.51, 0.60])


def t_test(gains):
    sides = [
        {(n, 0): SimpleNamespace(value=v, status="ok", folds=0, changes=np.nan) for n, v in values}
        for values in (enumerate(gains), enumerate(0 * gains))
    ]
    return paired_difference(*sides, "t")["p"]


def test_se_is_that_of_every_possible_resample():
    means = [np.mean(resample) for resample in product(SCORES, repeat=len(SCORES))]
    assert standard_error(SCORES) == pytest.approx(np.std(means))


def test_interval_and_t_test_equal_scipys():
    expected = stats.ttest_1samp(SCORES, 0).confidence_interval()
    assert student_interval(SCORES) == pytest.approx(tuple(expected))
    assert t_test(SCORES - OTHERS) == pytest.approx(stats.ttest_rel(SCORES, OTHERS)[1])


@pytest.mark.parametrize(("pairs", "tolerance"), [(2, 0), (5, 0), (16, 0), (17, 0.01)])
def test_sign_flip_equals_scipys_exact_test(pairs, tolerance):
    steps = np.random.default_rng(pairs).integers(-3, 6, pairs)  # coarse, so that sums tie
    exact = stats.permutation_test(
        (steps,), np.sum, permutation_type="samples", n_resamples=np.inf, vectorized=True
    )
    assert sign_flip_test(steps / 10) == pytest.approx(exact.pvalue, abs=tolerance)


def test_monte_carlo_p_is_never_zero():
    assert 0 < sign_flip_test(np.linspace(0.1, 0.2, 40)) < 0.001


@pytest.mark.parametrize("test", [t_test, sign_flip_test])
def test_degenerate_differences(test):
    assert test(np.zeros(5)) == 1
    assert test(np.array([0.1 + 0.2 - 0.3] * 5)) == 1
    assert test(np.full(3, 0.02)) == 0.25
    assert math.isnan(test(np.array([0.3])))


@pytest.mark.parametrize("units", [[], [0.4]])
def test_fewer_than_two_units_have_no_spread(units):
    units = np.array(units)
    assert np.isnan([standard_error(units), *student_interval(units)]).all()


def test_holm_keeps_the_order_and_ignores_nan():
    assert holm([0.9, 0.001, 0.5]) == pytest.approx([1, 0.003, 1])
    assert holm([0.04, np.nan, 0.01]) == pytest.approx([0.04, np.nan, 0.02], nan_ok=True)


def test_holm_equals_statsmodels(monkeypatch):
    monkeypatch.setattr("gc.collect", lambda: 0)  # statsmodels collects on every call

    @given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
    def check(p_values):
        assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])

    check()


@pytest.mark.parametrize("seeds", [1, 3])
@pytest.mark.parametrize("partitions", [3, 5, 10])
def test_coverage_and_false_alarms(partitions, seeds):
    """Seeds of one partition are correlated at about 0.8, and the two heads in part."""
    trials, truth = 4000, 0.6
    rng = np.random.default_rng([partitions, seeds])
    shared = rng.normal(truth, 0.03, (1, trials, partitions, 1))
    own = rng.normal(0, 0.03, (2, trials, partitions, 1))
    scores = (shared + own + rng.normal(0, 0.02, (2, trials, partitions, seeds))).reshape(
        2, trials, -1
    )
    partition_of = np.repeat(range(partitions), seeds)
    first, second = (unit_means(head.T, partition_of).T for head in scores)
    coverage = np.mean([low <= truth <= high for low, high in map(student_interval, first)])
    alarms = np.mean([np.prod(student_interval(gains)) > 0 for gains in first - second])
    print(f"{partitions} partitions, {seeds} seeds: covers {coverage:.1%}, rejects {alarms:.1%}")
    assert 0.92 <= coverage <= 0.97
    assert 0.03 <= alarms <= 0.07


def test_two_level_se_equals_resampling_both_levels():
    rng = np.random.default_rng(1)
    runs, sentences = 4, 30  # each is a part
    ease = rng.uniform(0.1, 0.9, sentences) + rng.normal(0, 0.1, (runs, 1))
    correct = (rng.random((runs, sentences)) < ease).astype(float)
    plain = [
        correct[
            np.ix_(rng.integers(runs, size=runs), rng.integers(sentences, size=sentences))
        ].mean()
        for _ in range(5000)
    ]
    means = correct.mean(axis=1)
    changes = (means[:, None] - correct) / (sentences - 1)
    assert two_level_se(means, changes) == pytest.approx(np.std(plain), rel=0.05)


@pytest.mark.parametrize(
    ("pairs", "comparisons", "test", "expected"),
    [
        (1, 2, "t", "no p-value"),
        (5, 1, "sign-flip", "can give is 0.0625. Use at least 6 pairs"),
        (6, 2, "sign-flip", "Use at least 7 pairs"),
        (3, 10, "t", "t > 14.1"),
        (3, 10, "bootstrap", "Use at least 6 pairs"),
    ],
)
def test_weak_designs_are_warned_of(pairs, comparisons, test, expected):
    (warning,) = design_warnings(pairs, comparisons, test)
    assert expected in warning


@pytest.mark.parametrize("design", [(6, 1, "sign-flip"), (5, 9, "t"), (10, 99, "t")])
def test_sound_designs_are_not(design):
    assert design_warnings(*design) == []
