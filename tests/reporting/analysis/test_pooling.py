import math

import numpy as np
import pytest
from scipy import stats

from outclass.harness.experiment.claims import Assertion
from outclass.reporting.analysis.claims.effects import evidence, verdict
from outclass.reporting.estimation.pooling import Noise, Pooled, Term, pool


def term(weight, corpus, values):
    return Term(weight, corpus, dict(enumerate(values)))


def judged(found, expects):
    margin = 1 if expects == "same" else None
    return verdict(
        *evidence(found, Assertion(statement="So", expects=expects, margin_points=margin))
    )


def test_cells_of_one_corpus_give_the_paired_interval_of_their_mean():
    first, second = np.random.default_rng(0).normal(0.02, 0.01, (2, 5))
    expected = stats.ttest_1samp((first + second) / 2, 0).confidence_interval()
    found = pool([term(0.5, "a", first), term(0.5, "a", second)])
    assert found.mean == pytest.approx((first + second).mean() / 2)
    assert found.interval == pytest.approx(expected)
    assert found.p_value(0.01) == pytest.approx(stats.ttest_1samp((first + second) / 2, 0.01)[1])


def test_two_corpora_give_welchs_interval():
    rng = np.random.default_rng(1)
    first, second = rng.normal(0.03, 0.01, 4), rng.normal(0, 0.04, 7)
    expected = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert pool([term(1, "a", first), term(-1, "b", second)]).interval == pytest.approx(expected)


def test_copies_of_a_cell_add_no_evidence():
    values = [0.01, 0.04, -0.01, 0.02]
    copies, alone = pool([term(0.1, "a", values)] * 10), pool([term(1, "a", values)])
    assert copies.interval == pytest.approx(alone.interval)


@pytest.mark.parametrize("values", [[0.02], [0.02, 0.02, 0.02]])
def test_no_spread_gives_no_interval(values):
    found = pool([term(1, "a", values)])
    assert found.mean == pytest.approx(0.02)
    assert math.isnan(found.interval[0])
    assert judged(found, "higher") == "inconclusive"


@pytest.mark.parametrize("units", [(3, 3), (5, 3), (5, 5)])
def test_coverage_where_cells_share_their_samples(units):
    rng, covered, trials = np.random.default_rng(2), 0, 1500
    for _ in range(trials):
        terms = []
        for corpus, spread in (("a", 0.01), ("b", 0.03)):
            shared = rng.normal(0, spread, max(units))
            terms += [term(0.25, corpus, shared[:n] + rng.normal(0, spread / 2, n)) for n in units]
        low, high = pool(terms).interval
        covered += low < 0 < high
    assert 0.93 <= covered / trials <= 0.985


@pytest.mark.parametrize(
    ("low", "high", "higher", "lower", "same"),
    [
        (0.02, 0.04, "supported", "contradicted", "contradicted"),
        (-0.04, -0.02, "contradicted", "supported", "contradicted"),
        (-0.005, 0.005, "inconclusive", "inconclusive", "supported"),
        (0.002, 0.008, "supported", "contradicted", "supported"),
        (-0.005, 0.03, "inconclusive", "inconclusive", "inconclusive"),
    ],
)
def test_a_verdict_needs_the_whole_interval(low, high, higher, lower, same):
    error = (high - low) / 2 / stats.t.isf(0.025, 4)
    found = Pooled((low + high) / 2, Noise(error**2, 4))
    assert [judged(found, way) for way in ("higher", "lower", "same")] == [higher, lower, same]
