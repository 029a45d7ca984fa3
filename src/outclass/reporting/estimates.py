"""Means and intervals of what runs measure besides their scores."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from outclass.analysis import statistics
from outclass.experiment.cell import METHOD
from outclass.experiment.power import fold_overlap
from outclass.reporting import wording
from outclass.reporting.stored import Part
from outclass.reporting.wording import Row


class Estimate(NamedTuple):
    mean: float
    ci_low: float
    ci_high: float
    n: int


class Rejections(NamedTuple):
    """The shares of unseen examples and of known targets that one method calls Universum."""

    run: Row
    unseen: Estimate
    known: Estimate


def estimate(part: Part, runs: pd.DataFrame, values: pd.Series, most: float = math.inf) -> Estimate:
    """Of `values` from 0 to `most`, one for each of a cell's `runs`. Units are as for scores."""
    unit = "partition" if part.table("runs")["partition"].nunique() > 1 else "seed"
    values = values.dropna()
    units = statistics.unit_means(values.to_numpy(), runs.loc[values.index, unit].tolist())
    low, high = np.clip(statistics.interval(units, fold_overlap(part.folds)), 0, most)
    return Estimate(statistics.average(units), low, high, len(values))


def rejections(part: Part, counts: pd.DataFrame) -> list[Rejections]:
    """For each method and size among `counts`, which are rows of the table `unseen`."""

    def share(runs: pd.DataFrame, kind: str) -> Estimate:
        return estimate(part, runs, runs[f"{kind}_rejected"] / runs[kind], most=1)

    axes = [*METHOD, "encoder", "entity_share"]
    return [
        Rejections(next(runs.itertuples()), share(runs, "unseen"), share(runs, "known"))
        for size in wording.sorted_sizes(counts["size"])
        for _, runs in counts[counts["size"] == size].groupby(axes, sort=False)
    ]
