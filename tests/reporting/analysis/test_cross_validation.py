import numpy as np
import pytest
from made_up import AGAINST_SOFTMAX, cell, compare, runs, store, summarise
from scipy import stats

from outclass.harness.experiment.power import design_warnings
from outclass.metrics.intervals import fold_overlap, student_interval
from outclass.reporting.page.render import draw_report

CRF = np.array([0.60, 0.66, 0.58, 0.71, 0.63, 0.65])
SOFTMAX = np.array([0.55, 0.64, 0.59, 0.62, 0.60, 0.58])
TABLE = runs(cell("softmax", SOFTMAX, folds=3), cell("crf", CRF, folds=3))


def by_hand(values):
    se = np.sqrt(values.var(ddof=1) * (1 / 6 + 1 / 2))
    return se, stats.t.interval(0.95, 5, values.mean(), se)


def test_the_summary_has_the_corrected_error():
    row, (se, interval) = summarise(TABLE).iloc[1], by_hand(CRF)
    assert (row.se, row.ci_low, row.ci_high) == pytest.approx((se, *interval))


@pytest.mark.parametrize("test", ["t", "sign-flip", "bootstrap"])
def test_comparisons_are_corrected_whatever_the_test(test):
    (row,) = compare(TABLE, AGAINST_SOFTMAX, test).itertuples()
    se, interval = by_hand(CRF - SOFTMAX)
    p = 2 * stats.t.sf((CRF - SOFTMAX).mean() / se, 5)
    assert (row.p, row.ci_low, row.ci_high) == pytest.approx((p, *interval))
    assert row.test == "corrected-t"


def test_only_the_corrected_test_holds_its_level_on_overlapping_folds():
    """Two nearest-mean classifiers, each on one of two equally good features, do not differ."""
    rng, studies, size, folds, repeats = np.random.default_rng(0), 1000, 100, 5, 3
    sign = np.resize([1, -1], size)
    features = 0.4 * sign + rng.normal(size=(studies, 2, size))
    gains = []
    for _ in range(repeats):
        for held_out in rng.permutation(size).reshape(folds, -1):
            train = np.setdiff1d(np.arange(size), held_out)
            high, low = (
                features[..., train[sign[train] == side]].mean(-1, keepdims=True)
                for side in (1, -1)
            )
            predicted = np.sign((features[..., held_out] - (high + low) / 2) * (high - low))
            accuracy = (predicted == sign[held_out]).mean(-1)
            gains.append(accuracy[:, 0] - accuracy[:, 1])
    plain, corrected = (
        np.mean([np.prod(student_interval(study, shared)) > 0 for study in np.transpose(gains)])
        for shared in (0, fold_overlap(folds))
    )
    print(f"plain t rejects {plain:.1%}, corrected t {corrected:.1%}")
    assert plain > 0.2
    assert 0.02 < corrected < 0.065


def test_advice_speaks_of_repeats():
    (warning,) = design_warnings(5, 10, "sign-flip", folds=5)
    assert f"needs {stats.t.isf(0.0025, 4) * 0.45**0.5:.1f} standard deviations" in warning
    assert "`repeats` to at least 2" in warning
    assert design_warnings(10, 10, "sign-flip", folds=5) == []
    assert "Raise `folds`" in design_warnings(2, 10, "t", folds=2)[0]


def test_the_page_names_the_test_that_was_used(tmp_path):
    page = draw_report(store(tmp_path, TABLE, test="sign-flip")).read_text()
    assert "Scores on notes come from cross-validation" in page
    assert "held-out folds of 3-fold cross-validation" in page
    assert "sign-flip" not in page
    assert "bootstrap" not in page
