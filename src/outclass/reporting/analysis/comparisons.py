"""Paired differences: between methods, and between the sizes of a learning curve."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from outclass.harness.experiment.cell import EXTERNAL, Cell
from outclass.harness.experiment.contrasts import Contrast, pair_cells
from outclass.harness.experiment.power import ALPHA, CORRECTED_T, TESTS
from outclass.reporting.analysis import statistics
from outclass.reporting.analysis.bootstrap import two_level_se
from outclass.reporting.analysis.phrases import sorted_sizes
from outclass.reporting.analysis.pooling import Term, coverage, pool
from outclass.reporting.analysis.repeats import (
    Repeats,
    Scored,
    count_partitions,
    finished,
    group_runs,
    overlap_of,
    units_of,
)
from outclass.reporting.tables import REFERENCE, make_table
from outclass.runtime.errors import InputError, suggest

FAMILY = ["dataset", "metric", "test_set"]


def compare(
    runs: pd.DataFrame,
    contrasts: Iterable[Contrast],
    test: str = "t",
    jackknife: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """A row for each pair of cells: the candidate's mean gain on the reference, and its p-value.

    Holm's correction covers all comparisons on one dataset, metric and test set, in whichever
    studies they are. Cross-validated cells get the corrected resampled t-test, whatever `test` is.
    """
    if test not in TESTS:
        raise InputError(f"unknown statistical test '{test}'. {suggest(test, TESTS)}")
    cells = group_runs(runs, jackknife)
    rows, identities = [], []
    for candidate, reference in _pairs(cells, contrasts):
        row, sides = candidate.columns(), _sides(cells, candidate, reference)
        rows.append(
            row
            | _difference(*sides, test)
            | {column: getattr(reference.cell, axis) for axis, column in REFERENCE.items()}
            | {"family": "/".join(row[column] for column in FAMILY), "p_holm": np.nan}
        )
        identities.append(frozenset(map(_identity, (candidate, reference), sides)))
    table = make_table("comparisons", rows)
    # A comparison that several studies list counts once, whichever way round.
    distinct = table.assign(identity=identities).groupby([*FAMILY, "identity"], sort=False)
    tests = distinct[["p"]].first().groupby(level=FAMILY)["p"]
    of_row = distinct.ngroup().to_numpy()
    return table.assign(
        p_holm=tests.transform(statistics.holm).to_numpy()[of_row],
        family_size=tests.transform("count").to_numpy()[of_row],
    )


def _identity(side: Scored, runs: Repeats) -> Hashable:
    """The values tell a sample of the test set from the whole, which share the runs' keys."""
    return side.cell.decoder, frozenset((one.run_key, one.value) for one in finished(runs).values())


def size_gains(runs: pd.DataFrame, jackknife: pd.DataFrame | None = None) -> pd.DataFrame:
    """For each step of each learning curve, the paired gain on the size before."""
    curves: dict[Scored, dict[str, Repeats]] = defaultdict(dict)
    for scored, repeats in group_runs(runs, jackknife).items():
        if scored.cell.baseline != EXTERNAL and finished(repeats):
            curves[scored._replace(cell=scored.cell._replace(size=""))][scored.cell.size] = repeats
    rows = (
        curve.columns()
        | {"size": larger, "smaller_size": smaller}
        | _size_gain(sizes[smaller], sizes[larger])
        for curve, sizes in curves.items()
        for smaller, larger in pairwise(sorted_sizes(sizes))
    )
    return make_table("size-gains", rows)


def _size_gain(few: Repeats, many: Repeats) -> dict[str, Any]:
    shared = 0
    if count_partitions(many) == 1 < count_partitions(few):
        # The whole training set is one sample, and pairs with every partition. Its own noise is
        # unknown, and taken to be as large as that of one partition.
        runs = list(finished(many).values())
        changes = [run.changes for run in runs if run.changes is not None]
        whole = runs[0]._replace(
            value=float(np.mean([run.value for run in runs])),
            changes=np.mean(changes, axis=0) if changes else None,
        )
        many, shared = dict.fromkeys(few, whole), 1
    found = _difference(many, few, "t", shared)
    return found | {"gain": found["difference"]}


def _pairs(cells: Iterable[Scored], contrasts: Iterable[Contrast]) -> list[tuple[Scored, Scored]]:
    """Each contrast's pairs on every test set and metric, in the order of their candidates."""
    position = {scored: index for index, scored in enumerate(cells)}
    families: dict[str, dict[tuple[str, str], list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for cell, test_set, metric in position:
        families[cell.study][test_set, metric].append(cell)
    pairs: dict[frozenset[Scored], tuple[Scored, Scored]] = {}
    for contrast in contrasts:
        found = [
            (Scored(candidate, *measure), Scored(reference, *measure))
            for measure, family in families[contrast.study].items()
            for candidate, reference in pair_cells(family, [contrast])
        ]
        for pair in sorted(found, key=lambda pair: position[pair[0]]):
            pairs.setdefault(frozenset(pair), pair)
    return list(pairs.values())


def _sides(
    cells: dict[Scored, Repeats], candidate: Scored, reference: Scored
) -> tuple[Repeats, Repeats]:
    """Another tool's one set of predictions meets every run of the other side."""

    def side(own: Scored, other: Scored) -> Repeats:
        runs = cells[own]
        if own.cell.baseline == EXTERNAL and len(runs) == 1 and not overlap_of(cells[other]):
            return dict.fromkeys(cells[other], next(iter(runs.values())))
        return runs

    return side(candidate, reference), side(reference, candidate)


def _difference(
    candidate: Repeats, reference: Repeats, test: str, shared: float = 0
) -> dict[str, Any]:
    """The interval is that of a verdict. `shared` is noise that more units would not remove."""
    if overlap := overlap_of(candidate, reference):
        test = CORRECTED_T
    planned = [repeat for repeat in candidate if repeat in reference]
    pairs = {
        repeat: (candidate[repeat], reference[repeat])
        for repeat in planned
        if candidate[repeat].status == reference[repeat].status == "ok"
    }
    units = units_of(pairs, planned)
    gains = statistics.unit_means([a.value - b.value for a, b in pairs.values()], units)
    term = Term(1, "", dict(enumerate(gains)), overlap + shared)
    sides = [(a.changes, b.changes) for a, b in pairs.values()]
    changes = [a - b for a, b in sides if a is not None and b is not None]
    # Each fold tests on other sentences, so the spread of folds has their noise already.
    if by_part := bool(not overlap and pairs and len(changes) == len(pairs)):
        term = term._replace(jackknife=dict(enumerate(statistics.unit_means(changes, units))))
    mean, count = statistics.average(gains), len(gains)
    found = pool([term] if count else [])
    if test == "bootstrap" and term.jackknife and count > 1:
        se = two_level_se(gains, np.array(list(term.jackknife.values())))
        margin, p = statistics.t_margin(se, count), statistics.t_p_value(mean, se, count)
    elif found.noise:
        margin, p = found.half_width(ALPHA), found.p_value(0)
    else:
        margin, p = statistics.t_margin(0, count), statistics.t_p_value(mean, 0, count)
    low, high = np.clip([mean - margin, mean + margin], -1, 1)
    return {
        "n": len(pairs),
        "difference": mean,
        "ci_low": low,
        "ci_high": high,
        "p": statistics.sign_flip_test(gains) if test == "sign-flip" else p,
        "test": test,
        "planned": len(planned),
        "units": count,
        "interval_covers": coverage(by_part or bool(overlap)) if count > 1 else "",
    }
