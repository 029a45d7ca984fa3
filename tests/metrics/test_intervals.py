import numpy as np
import pytest
from scipy import stats

from outclass.metrics.intervals import fold_overlap, student_interval, wilson_interval

SCORES = np.array([0.71, 0.64, 0.69, 0.8, 0.75])


def test_students_interval_is_scipys_and_widens_for_folds():
    expected = stats.ttest_1samp(SCORES, 0).confidence_interval()
    assert student_interval(SCORES) == pytest.approx(tuple(expected))
    corrected = student_interval(SCORES, fold_overlap(5))
    assert np.ptp(corrected) == pytest.approx(np.ptp(expected) * (1 + 5 / 4) ** 0.5)
    assert np.isnan(student_interval(SCORES[:1])).all()


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_wilsons_interval_is_scipys(hits):
    expected = stats.binomtest(hits, 20).proportion_ci(method="wilson")
    assert wilson_interval(hits / 20, 20) == pytest.approx(tuple(expected))
