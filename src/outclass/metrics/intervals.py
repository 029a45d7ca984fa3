"""Computes confidence intervals of a mean score and of a share."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

ALPHA = 0.05


def fold_overlap(folds: int) -> float:
    """Nadeau and Bengio's term for shared training data is test over training sentences."""
    return 1 / (folds - 1) if folds else 0


def critical_t(count: int, level: float = ALPHA) -> float:
    """Give the two-sided critical value of Student's t for a mean of `count` observations."""
    from scipy.special import stdtrit  # Planning uses this module, and must start quickly.

    return float(stdtrit(count - 1, 1 - level / 2))


def student_interval(values: ArrayLike, overlap: float = 0) -> tuple[float, float]:
    """Compute Student's 95% interval of the mean, which is NaN for fewer than two values.

    `overlap` is the share of a value's variance that averaging cannot remove: see `fold_overlap`.
    """
    sample = np.asarray(values, float)
    if (count := len(sample)) < 2:
        return math.nan, math.nan
    margin = critical_t(count) * sample.std(ddof=1) * math.sqrt(1 / count + overlap)
    return float(sample.mean() - margin), float(sample.mean() + margin)


def wilson_interval(share: float, trials: float) -> tuple[float, float]:
    """Compute Wilson's 95% interval of a binomial share."""
    z = NormalDist().inv_cdf(1 - ALPHA / 2)
    centre = share * trials + z**2 / 2
    margin = z * math.sqrt(trials * share * (1 - share) + z**2 / 4)
    return (centre - margin) / (trials + z**2), (centre + margin) / (trials + z**2)
