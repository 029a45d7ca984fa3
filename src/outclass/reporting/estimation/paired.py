"""Tests the difference between two cells, over the runs that share a partition and a seed."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from outclass.harness.experiment.cell import AXES, Cell
from outclass.metrics.intervals import fold_overlap
from outclass.metrics.jackknife import jackknife_measure
from outclass.reporting.estimation.means import Floats, unit_of
from outclass.reporting.estimation.pooling import (
    ROUNDING,
    Noise,
    Pooled,
    Term,
    by_unit,
    coverage,
    pool,
)
from outclass.reporting.estimation.significance import sign_flip_test, two_level_se
from outclass.reporting.schemas import REPEAT, WITHOUT_PART
from outclass.reporting.selection import cell_of
from outclass.reporting.text import Row
from outclass.runtime.errors import InputError

TESTS = {
    "t": "paired t-test",
    "sign-flip": "sign-flip test",
    "bootstrap": "bootstrap over runs and test sentences",
}
CORRECTED_T = "corrected-t"  # It replaces any of these under cross-validation.

Repeats = dict[tuple[int, int], Row]  # A cell's rows of `runs` are keyed by partition and seed.


class Scored(NamedTuple):
    cell: Cell
    test_set: str
    metric: str

    def columns(self) -> dict[str, str]:
        return self.cell._asdict() | {"test_set": self.test_set, "metric": self.metric}


def with_changes(table: pd.DataFrame, jackknife: pd.DataFrame) -> pd.DataFrame:
    """Add each row's jackknife as one array, since pandas is slow with many columns, or NaN."""
    run = [*AXES, *REPEAT, "test_set", "measure"]
    changes = pd.Series(list(jackknife[WITHOUT_PART].to_numpy()), jackknife.index, dtype=object)
    return table.merge(jackknife[run].assign(changes=changes), "left", on=run)


def is_known(changes: Floats | float) -> bool:
    return not np.isnan(changes).any()


def group_runs(runs: pd.DataFrame, jackknife: pd.DataFrame) -> dict[Scored, Repeats]:
    """Group the rows of the table `runs` by what they score, in the order of first appearance."""
    runs = with_changes(runs.assign(measure=runs["metric"].map(jackknife_measure)), jackknife)
    cells: dict[Scored, Repeats] = defaultdict(dict)
    for run in runs.astype(object).itertuples():
        cell = cell_of(run)
        repeats = cells[Scored(cell, run.test_set, run.metric)]
        if repeats.setdefault((run.partition, run.seed), run) is not run:
            raise InputError(
                f"study '{cell.study}' has {cell.head} on {cell.dataset} at size {cell.size} "
                f"twice (partition {run.partition}, seed {run.seed}). List it once."
            )
    return dict(cells)


def finished(repeats: Repeats) -> list[Row]:
    return [run for run in repeats.values() if run.status == "ok"]


def overlap_of(*cells: Repeats) -> float:
    return fold_overlap(max(run.folds for runs in cells for run in runs.values()))


def paired_difference(
    candidate: Repeats, reference: Repeats, test: str, shared: float = 0
) -> dict[str, Any]:
    """The interval is that of a verdict. `shared` is noise that more units would not remove."""
    if overlap := overlap_of(candidate, reference):
        test = CORRECTED_T
    planned = [repeat for repeat in candidate if repeat in reference]
    done = [key for key in planned if candidate[key].status == reference[key].status == "ok"]
    unit = list(REPEAT).index(unit_of(partition for partition, _ in planned))
    units, pairs = [key[unit] for key in done], [(candidate[key], reference[key]) for key in done]
    term = Term(1, "", by_unit([a.value - b.value for a, b in pairs], units), overlap + shared)
    # Each fold tests on other sentences, so the spread of folds has their noise already.
    if not overlap and all(is_known(run.changes) for pair in pairs for run in pair):
        term = term._replace(jackknife=by_unit([a.changes - b.changes for a, b in pairs], units))
    gains: Floats = np.array(list(term.differences.values()))
    found, count = pool([term] if pairs else []), len(gains)
    if test == "bootstrap" and term.jackknife and count > 1:
        # Its percentiles are too narrow with few units, so its error goes to Student's t.
        se = two_level_se(gains, np.array(list(term.jackknife.values())))
        found = Pooled(found.mean, Noise(se**2 * count / (count - 1), count - 1))
    bounds, p = found.interval, found.p_value(0)
    if count > 1 and not found.noise:
        # Coarse scores can differ by the same step each time. Then t is infinite by accident,
        # and the only evidence is that all signs agree.
        bounds, p = (found.mean,) * 2, 1 if abs(found.mean) < ROUNDING else 0.5 ** (count - 1)
    low, high = np.clip(bounds, -1, 1)
    return {
        "n": len(pairs),
        "difference": found.mean,
        "ci_low": low,
        "ci_high": high,
        "p": sign_flip_test(gains) if test == "sign-flip" else p,
        "test": test,
        "planned": len(planned),
        "units": count,
        "interval_covers": coverage(bool(term.jackknife or overlap)) if count > 1 else "",
    }
