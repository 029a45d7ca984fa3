"""Estimates the paired gain from each size of a learning curve to the next."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pandas as pd

from outclass.harness.experiment.cell import EXTERNAL
from outclass.reporting.estimation import paired
from outclass.reporting.schemas import INTERVAL, SCORE, SETUP
from outclass.reporting.selection import sorted_sizes

COLUMNS = SCORE | {"smaller_size": str, "gain": float} | INTERVAL | SETUP
SOURCES = ["runs", "jackknife"]


def compute(runs: pd.DataFrame, jackknife: pd.DataFrame) -> Iterator[dict[str, Any]]:
    curves: dict[paired.Scored, dict[str, paired.Repeats]] = defaultdict(dict)
    for scored, repeats in paired.group_runs(runs, jackknife).items():
        if scored.cell.baseline != EXTERNAL and paired.finished(repeats):
            curves[scored._replace(cell=scored.cell._replace(size=""))][scored.cell.size] = repeats
    for curve, sizes in curves.items():
        for smaller, larger in pairwise(sorted_sizes(sizes)):
            found = _gain(sizes[smaller], sizes[larger])
            step = {"size": larger, "smaller_size": smaller, "gain": found["difference"]}
            yield curve.columns() | found | step


def _gain(few: paired.Repeats, many: paired.Repeats) -> dict[str, Any]:
    if len({key[0] for key in many}) == 1 < len({key[0] for key in few}):
        # The whole training set is one sample, and pairs with every partition. Its own noise is
        # unknown, and taken to be as large as that of one partition.
        runs = paired.finished(many)
        whole = runs[0]._replace(
            value=sum(run.value for run in runs) / len(runs),
            changes=sum(run.changes for run in runs) / len(runs),
        )
        return paired.paired_difference(dict.fromkeys(few, whole), few, "t", shared=1)
    return paired.paired_difference(many, few, "t")
