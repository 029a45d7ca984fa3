"""From the table of runs to the summary and the comparisons."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from outclass.analysis import statistics
from outclass.analysis.bootstrap import Score, resampled_scores, two_level_se
from outclass.analysis.statistics import Floats
from outclass.errors import InputError, suggest
from outclass.experiment.cell import CELL, EXTERNAL, Cell
from outclass.experiment.contrasts import Contrast, pair_cells
from outclass.experiment.power import CORRECTED_T, TESTS, fold_overlap
from outclass.reporting.tables import make_table

__all__ = ["Contrast", "Scorers", "compare", "size_gain", "summarise"]

Scorers = Callable[[str, str, str, str], tuple[int, Score]]
"""(study, run_key, test_set, metric) to the number of sentences and the run's score on them."""

FAMILY = ["study", "metric", "test_set"]


class Repeat(NamedTuple):
    partition: int
    seed: int


class Run(NamedTuple):
    value: float
    status: str
    run_key: str
    train_sentences: int
    dev_sentences: int
    folds: int


def summarise(runs: pd.DataFrame, least: float = 0) -> pd.DataFrame:
    """A row for each cell: its mean over units, standard error and 95% interval.

    Values, and so intervals, lie between `least` and 1.
    """
    rows = []
    for cell, planned in _group(runs).items():
        done = {repeat: run for repeat, run in planned.items() if run.status == "ok"}
        units = statistics.unit_means([run.value for run in done.values()], _units(done, planned))
        se, overlap = statistics.bootstrap_se(units), _overlap(planned)
        if overlap:
            se = statistics.unbiased(statistics.widened(se, len(units), overlap), len(units))
        low, high = np.clip(statistics.interval(units, overlap), least, 1)
        sized = (done or planned).values()
        rows.append(
            cell._asdict()
            | {
                "n": len(done),
                "mean": statistics.average(units),
                "se": se,
                "ci_low": low,
                "ci_high": high,
                "planned": len(planned),
                "units": len(units),
                "train_sentences": round(sum(run.train_sentences for run in sized) / len(sized)),
                "dev_sentences": max(run.dev_sentences for run in sized),
            }
        )
    return make_table("summary", rows)


def compare(
    runs: pd.DataFrame,
    contrasts: Iterable[Contrast],
    test: str = "t",
    scorers: Scorers | None = None,
) -> pd.DataFrame:
    """A row for each pair of cells: the candidate's mean gain on the reference, and its p-value.

    Holm's correction covers all comparisons of one study, metric and test set. Cross-validated
    cells get the corrected resampled t-test, whatever `test` is.
    """
    if test not in TESTS:
        raise InputError(f"unknown statistical test '{test}'. {suggest(test, TESTS)}")
    resampler = _resampler(scorers) if test == "bootstrap" else None
    cells = _group(runs)
    rows = [
        candidate._asdict()
        | _difference(candidate, *_sides(cells, candidate, reference), test, resampler)
        | {
            "reference": reference.head,
            "reference_baseline": reference.baseline,
            "reference_recipe": reference.recipe,
            "reference_variant": reference.variant,
            "reference_encoder": reference.encoder,
            "family": "/".join(getattr(candidate, axis) for axis in FAMILY),
            "p_holm": np.nan,
        }
        for candidate, reference in pair_cells(cells, contrasts)
    ]
    table = make_table("comparisons", rows)
    table["p_holm"] = table.groupby(FAMILY)["p"].transform(statistics.holm)
    return table


def size_gain(smaller: pd.DataFrame, larger: pd.DataFrame) -> tuple[float, float, float]:
    """The mean gain and its 95% interval, from the runs of one method at two training sizes."""
    ((cell, few),), (many,) = _group(smaller).items(), _group(larger).values()
    if larger["partition"].nunique() > 1 or smaller["partition"].nunique() == 1:
        found = _difference(cell, many, few, "t", None)
        return found["difference"], found["ci_low"], found["ci_high"]
    # The whole training set is one sample, and pairs with every partition. Its own noise is
    # unknown, and taken to be as large as that of one partition.
    whole = np.mean([run.value for run in many.values() if run.status == "ok"])
    done = {repeat: whole - run.value for repeat, run in few.items() if run.status == "ok"}
    gains = statistics.unit_means(list(done.values()), _units(done, few))
    low, high = np.clip(statistics.interval(gains, shared=1), -1, 1)
    return statistics.average(gains), low, high


def _sides(
    cells: dict[Cell, dict[Repeat, Run]], candidate: Cell, reference: Cell
) -> tuple[dict[Repeat, Run], dict[Repeat, Run]]:
    """Another tool's one set of predictions meets every run of its rival."""

    def side(cell: Cell, rival: Cell) -> dict[Repeat, Run]:
        runs = cells[cell]
        if cell.baseline == EXTERNAL and len(runs) == 1 and not _overlap(cells[rival]):
            return dict.fromkeys(cells[rival], next(iter(runs.values())))
        return runs

    return side(candidate, reference), side(reference, candidate)


def _overlap(*cells: dict[Repeat, Run]) -> float:
    return fold_overlap(max(run.folds for runs in cells for run in runs.values()))


def _group(runs: pd.DataFrame) -> dict[Cell, dict[Repeat, Run]]:
    def rows(columns: Iterable[str]) -> Iterable[tuple[Any, ...]]:
        return zip(*(runs[column].tolist() for column in columns), strict=True)

    cells: dict[Cell, dict[Repeat, Run]] = defaultdict(dict)
    if runs.empty:
        return cells
    for axes, numbers, run in zip(rows(CELL), rows(Repeat._fields), rows(Run._fields), strict=True):
        cell, repeat = Cell(*axes), Repeat(*numbers)
        if repeat in cells[cell]:
            raise InputError(
                f"study '{cell.study}' has {cell.head} on {cell.dataset} at size {cell.size} "
                f"twice (partition {repeat.partition}, seed {repeat.seed}). List it once."
            )
        cells[cell][repeat] = Run(*run)
    return cells


def _units(done: Iterable[Repeat], planned: Collection[Repeat]) -> list[int]:
    """The plan decides what a unit is, so that failures never make seeds count as samples."""
    several_partitions = len({repeat.partition for repeat in planned}) > 1
    return [repeat.partition if several_partitions else repeat.seed for repeat in done]


Resampler = Callable[[Cell, Run, Run], Floats]


def _resampler(scorers: Scorers | None) -> Resampler:
    """Gives two runs' difference on each resample of the test set, scoring each run once."""
    if scorers is None:
        raise ValueError("the bootstrap needs `scorers`")

    @cache
    def resample(study: str, run_key: str, test_set: str, metric: str) -> tuple[int, Floats]:
        sentences, score = scorers(study, run_key, test_set, metric)
        return sentences, resampled_scores(sentences, score)

    def difference(cell: Cell, candidate: Run, reference: Run) -> Floats:
        sentences, ours = resample(cell.study, candidate.run_key, cell.test_set, cell.metric)
        other_sentences, theirs = resample(
            cell.study, reference.run_key, cell.test_set, cell.metric
        )
        if sentences != other_sentences:
            raise InputError(
                f"runs {candidate.run_key} and {reference.run_key} were scored on different "
                "sentences, so the bootstrap cannot pair them. Use the t-test."
            )
        return ours - theirs

    return difference


def _difference(
    cell: Cell,
    candidate: dict[Repeat, Run],
    reference: dict[Repeat, Run],
    test: str,
    resampler: Resampler | None,
) -> dict[str, Any]:
    if overlap := _overlap(candidate, reference):
        test, resampler = CORRECTED_T, None
    planned = [repeat for repeat in candidate if repeat in reference]
    pairs = {
        repeat: (candidate[repeat], reference[repeat])
        for repeat in planned
        if candidate[repeat].status == reference[repeat].status == "ok"
    }
    units = _units(pairs, planned)
    gains = statistics.unit_means([a.value - b.value for a, b in pairs.values()], units)
    mean, count = statistics.average(gains), len(gains)
    if resampler and count > 1:
        resampled = [resampler(cell, *pair) for pair in pairs.values()]
        se = two_level_se(statistics.unit_means(resampled, units))
    else:
        se = statistics.widened(statistics.bootstrap_se(gains), count, overlap)
    if test == "sign-flip":
        p = statistics.sign_flip_test(gains)
    else:
        p = statistics.t_p_value(mean, se, count)
    margin = statistics.t_margin(se, count)
    low, high = np.clip([mean - margin, mean + margin], -1, 1)
    return {
        "n": len(pairs),
        "difference": mean,
        "ci_low": low,
        "ci_high": high,
        "p": p,
        "test": test,
        "planned": len(planned),
        "units": count,
    }
