"""The runs of each cell, and the unit of analysis: what counts as an independent observation."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import pandas as pd

from outclass.harness.experiment.cell import AXES, Cell
from outclass.harness.experiment.power import fold_overlap
from outclass.metrics.jackknife import jackknife_measure
from outclass.reporting.analysis.statistics import Floats
from outclass.reporting.tables import SCORED, WITHOUT_PART
from outclass.runtime.errors import InputError


class Scored(NamedTuple):
    cell: Cell
    test_set: str
    metric: str

    def columns(self) -> dict[str, str]:
        return self.cell._asdict() | {"test_set": self.test_set, "metric": self.metric}


class Repeat(NamedTuple):
    partition: int
    seed: int


class RunScore(NamedTuple):
    value: float
    status: str
    run_key: str
    train_sentences: int
    dev_sentences: int
    folds: int
    changes: Floats | None = None  # of the value, without each part of the test set


Repeats = dict[Repeat, RunScore]


def unit_of(planned_partitions: int) -> Literal["partition", "seed"]:
    """The plan decides what a unit is, so that failures never make seeds count as samples."""
    return "partition" if planned_partitions > 1 else "seed"


def count_partitions(repeats: Iterable[Repeat]) -> int:
    return len({repeat.partition for repeat in repeats})


def units_of(done: Iterable[Repeat], planned: Iterable[Repeat]) -> list[int]:
    unit = unit_of(count_partitions(planned))
    return [getattr(repeat, unit) for repeat in done]


def finished(repeats: Repeats) -> Repeats:
    return {repeat: run for repeat, run in repeats.items() if run.status == "ok"}


def overlap_of(*cells: Repeats) -> float:
    return fold_overlap(max(run.folds for runs in cells for run in runs.values()))


def group_runs(runs: pd.DataFrame, jackknife: pd.DataFrame | None = None) -> dict[Scored, Repeats]:
    """The rows of the table `runs` by what they score, in the order of first appearance."""

    def rows(columns: Iterable[str], table: pd.DataFrame = runs) -> Iterable[tuple[Any, ...]]:
        return zip(*(table[column].tolist() for column in columns), strict=True)

    changes = {}
    if jackknife is not None:
        places = rows([*AXES, *Repeat._fields, "test_set", "measure"], jackknife)
        changes = dict(zip(places, jackknife[WITHOUT_PART].to_numpy(), strict=True))
    cells: dict[Scored, Repeats] = defaultdict(dict)
    parts = zip(rows(SCORED), rows(Repeat._fields), rows(RunScore._fields[:-1]), strict=True)
    for (*axes, test_set, metric), numbers, run in parts:
        cell, repeat = Cell(*axes), Repeat(*numbers)
        repeats = cells[Scored(cell, test_set, metric)]
        if repeat in repeats:
            raise InputError(
                f"study '{cell.study}' has {cell.head} on {cell.dataset} at size {cell.size} "
                f"twice (partition {repeat.partition}, seed {repeat.seed}). List it once."
            )
        place = (*cell, *repeat, test_set, jackknife_measure(metric))
        repeats[repeat] = RunScore(*run)._replace(changes=changes.get(place))
    return dict(cells)
