"""The bootstrap over both runs and test sentences (Sellam et al., 2022, "The MultiBERTs").

Its percentiles are too narrow with 3 to 10 units, so it supplies a standard error, which
`statistics.t_margin` and `statistics.t_p_value` turn into an interval and a p-value.
"""

import math

import numpy as np

from outclass.metrics.jackknife import PARTS
from outclass.reporting.analysis.statistics import Floats


def two_level_se(values: Floats, changes: Floats) -> float:
    """The error of the mean of `values` [units], when units and parts of the test set are redrawn.

    `changes` [units, parts] is each value's jackknife, which gives its change, to first order,
    when a part is drawn once more. Both levels then have a closed form: by the law of total
    variance, the spread of the draws' means adds to the mean variance over units within a draw.
    """
    over_parts = (PARTS - 1) * np.var(changes.mean(axis=0))
    within_draw = values.var() + (PARTS - 1) * np.var(changes - changes.mean(axis=0), axis=1).mean()
    return math.sqrt(over_parts + within_draw / len(values))
