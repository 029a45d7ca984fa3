"""Takes means over units, which are the runs or groups of runs that count as independent."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from outclass.harness.experiment.cell import AXES
from outclass.metrics.intervals import fold_overlap, student_interval
from outclass.reporting.selection import grouped

Floats = NDArray[np.float64]


def unit_of(planned_partitions: Iterable[int]) -> Literal["partition", "seed"]:
    """The plan decides what a unit is, so that failures never make seeds count as samples."""
    return "partition" if len(set(planned_partitions)) > 1 else "seed"


def unit_means(values: ArrayLike, units: Sequence[int]) -> Floats:
    """Average the rows of `values` that share a unit, such as the seeds of one partition."""
    rows = np.asarray(values, dtype=float)
    names, index, counts = np.unique(units, return_inverse=True, return_counts=True)
    sums = np.zeros((len(names), *rows.shape[1:]))
    np.add.at(sums, index, rows)
    return (sums.T / counts).T


def standard_error(units: Floats, overlap: float = 0) -> float:
    """This is the bootstrap error in its limit of endless resamples, or else that of folds."""
    if (count := len(units)) < 2:
        return math.nan
    return float(units.std(ddof=1 if overlap else 0)) * math.sqrt(1 / count + overlap)


def estimates(
    table: pd.DataFrame, by: list[str], runs: pd.DataFrame, bounds: tuple[float, float] = (0, 1)
) -> pd.DataFrame:
    """Give the mean of each group's `value` over units, with its error and its 95% interval.

    A group's rows are runs of one cell, of which `n` have a value. `runs` has the cell's plan.
    """
    plans = grouped(runs, *AXES).agg(unit=("partition", unit_of), k=("folds", "max"))
    table = table.merge(plans, "left", on=AXES)
    table["unit"] = table["partition"].where(table["unit"] == "partition", table["seed"])
    groups = grouped(table, *by).agg(values=("value", list), units=("unit", list), k=("k", "max"))
    rows = []
    for group in groups.itertuples():
        known, overlap = ~np.isnan(group.values), fold_overlap(group.k)
        units = unit_means(np.array(group.values)[known], np.array(group.units)[known].tolist())
        mean, se = units.mean() if len(units) else math.nan, standard_error(units, overlap)
        low, high = np.clip(student_interval(units, overlap), *bounds)
        rows.append((known.sum(), len(units), mean, se, low, high))
    found = pd.DataFrame(rows, columns=["n", "units", "mean", "se", "ci_low", "ci_high"])
    return groups[by].join(found)
