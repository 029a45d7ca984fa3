"""The bootstrap over both runs and test sentences (Sellam et al., 2022, "The MultiBERTs").

Its percentiles are too narrow with 3 to 10 units, so it supplies a standard error, which
`statistics.t_margin` and `statistics.t_p_value` turn into an interval and a p-value.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from outclass.analysis.statistics import Floats

Score = Callable[[Floats], float]
"""A run's metric when each test sentence counts as often as its weight says."""

DRAWS = 1000


def resampled_scores(sentences: int, score: Score) -> Floats:
    """A run's score on each of `DRAWS` resamples of the test set; all runs get the same ones."""
    return np.array([score(counts.astype(float)) for counts in _sentence_counts(sentences)])


@lru_cache(maxsize=2)
def _sentence_counts(sentences: int) -> np.ndarray:
    uniform = np.full(sentences, 1 / sentences)
    return np.random.default_rng(0).multinomial(sentences, uniform, size=DRAWS).astype(np.uint8)


def two_level_se(resampled: Floats) -> float:
    """The error of a mean over units and sentences, from scores or differences [units, draws].

    The units are resampled in closed form: by the law of total variance, the spread of the
    draws' means adds to the mean bootstrap variance over units within a draw.
    """
    units = len(resampled)
    if units < 2:
        return math.nan
    return math.sqrt(resampled.mean(axis=0).var() + resampled.var(axis=0).mean() / units)
