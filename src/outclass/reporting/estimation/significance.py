"""Implements the tests besides Student's, and the correction for many tests."""

import math

import numpy as np
from numpy.typing import ArrayLike

from outclass.metrics.jackknife import PARTS
from outclass.reporting.estimation.means import Floats
from outclass.reporting.estimation.pooling import ROUNDING

EXACT_PAIRS = 16
RANDOM_FLIPS = 20_000


def two_level_se(values: Floats, changes: Floats) -> float:
    """Give the error of the mean of `values` [units] when units and test sentences are redrawn.

    This is the bootstrap of Sellam et al. (2022), "The MultiBERTs". `changes` [units, parts] is
    each value's jackknife, which gives its change, to first order, when a part is drawn once more.
    Both levels then have a closed form: by the law of total variance, the spread of the draws'
    means adds to the mean variance over units within a draw.
    """
    over_parts = (PARTS - 1) * np.var(changes.mean(axis=0))
    within_draw = values.var() + (PARTS - 1) * np.var(changes - changes.mean(axis=0), axis=1).mean()
    return math.sqrt(over_parts + within_draw / len(values))


def sign_flip_test(differences: Floats) -> float:
    """Give the two-sided p of the paired permutation test, from seeded draws beyond 16 pairs."""
    count = len(differences)
    if count < 2:
        return math.nan
    if count <= EXACT_PAIRS:
        flipped = (np.arange(2**count)[:, None] >> np.arange(count)) & 1
    else:
        flipped = np.random.default_rng(0).integers(2, size=(RANDOM_FLIPS, count))
        flipped[0] = 0  # The observed signs count as a draw, which keeps p valid and above zero.
    sums = (1 - 2 * flipped) @ differences
    return float(np.mean(np.abs(sums) >= abs(differences.sum()) - ROUNDING))


def holm(p_values: ArrayLike) -> Floats:
    """Give Holm's adjusted p-values, in the order given. A NaN stays NaN and is not counted."""
    raw = np.asarray(p_values, dtype=float)
    tested = int(np.count_nonzero(~np.isnan(raw)))
    ascending = np.argsort(raw)[:tested]  # NaN sorts last.
    adjusted = np.full_like(raw, np.nan)
    adjusted[ascending] = np.maximum.accumulate(raw[ascending] * np.arange(tested, 0, -1))
    return np.minimum(adjusted, 1.0)
