"""Errors, intervals and paired tests for a handful of runs.

Everything here takes *units*: independent observations, as `unit_means` makes them from runs.
Fewer than two units give NaN, since one observation says nothing about its own spread.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

from outclass.harness.experiment.power import ALPHA

Floats = NDArray[np.float64]

EXACT_PAIRS = 16
RANDOM_FLIPS = 20_000
ROUNDING = 1e-12  # scores closer than this are the same score


def unit_means(values: ArrayLike, units: Sequence[int]) -> Floats:
    """Average the rows of `values` that share a unit, such as the seeds of one partition."""
    rows = np.asarray(values, dtype=float)
    names, index, counts = np.unique(units, return_inverse=True, return_counts=True)
    sums = np.zeros((len(names), *rows.shape[1:]))
    np.add.at(sums, index, rows)
    return (sums.T / counts).T


def bootstrap_se(units: Floats) -> float:
    """The non-parametric bootstrap error of the mean, in its limit of endless resamples."""
    return float(units.std()) / math.sqrt(len(units)) if len(units) > 1 else math.nan


def widened(se: float, count: int, shared: float) -> float:
    """A mean's error where units have something in common that averaging cannot remove.

    The variance of one unit is multiplied by `1 / count + shared` rather than by `1 / count`.
    """
    return se * math.sqrt(1 + count * shared)


def t_margin(se: float, count: int) -> float:
    """Half of the 95% interval, from the bootstrap error of a mean of `count` units."""
    return float(stdtrit(count - 1, 1 - ALPHA / 2)) * unbiased(se, count)


def t_p_value(mean: float, se: float, count: int) -> float:
    """Two-sided p of a mean of `count` units against zero, from its bootstrap error."""
    if count < 2:
        return math.nan
    if abs(mean) < ROUNDING:
        return 1.0
    if se < ROUNDING:
        # Coarse scores can differ by the same step each time. Then t is infinite by accident,
        # and the only evidence is that all signs agree.
        return 0.5 ** (count - 1)
    return float(2 * stdtr(count - 1, -abs(mean) / unbiased(se, count)))


def unbiased(se: float, count: int) -> float:
    """From the bootstrap error to the one that Student's t expects."""
    return se * math.sqrt(count / (count - 1)) if count > 1 else math.nan


def interval(units: Floats, shared: float = 0) -> tuple[float, float]:
    """Student's 95% interval of the mean."""
    se = widened(bootstrap_se(units), len(units), shared)
    mean, margin = average(units), t_margin(se, len(units))
    return mean - margin, mean + margin


def average(units: Floats) -> float:
    return float(units.mean()) if len(units) else math.nan


def sign_flip_test(differences: Floats) -> float:
    """Two-sided p of the paired permutation test: exact up to 16 pairs, then seeded Monte Carlo."""
    count = len(differences)
    if count < 2:
        return math.nan
    if count <= EXACT_PAIRS:
        flipped = (np.arange(2**count)[:, None] >> np.arange(count)) & 1
    else:
        flipped = np.random.default_rng(0).integers(2, size=(RANDOM_FLIPS, count))
        flipped[0] = 0  # the observed signs count as a draw, which keeps p valid and above zero
    sums = (1 - 2 * flipped) @ differences
    return float(np.mean(np.abs(sums) >= abs(differences.sum()) - ROUNDING))


def holm(p_values: ArrayLike) -> Floats:
    """Holm's adjusted p-values, in the order given. A NaN stays NaN and is not counted."""
    raw = np.asarray(p_values, dtype=float)
    tested = int(np.count_nonzero(~np.isnan(raw)))
    ascending = np.argsort(raw)[:tested]  # NaN sorts last
    adjusted = np.full_like(raw, np.nan)
    adjusted[ascending] = np.maximum.accumulate(raw[ascending] * np.arange(tested, 0, -1))
    return np.minimum(adjusted, 1.0)
