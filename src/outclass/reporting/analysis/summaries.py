"""Means over a cell's runs: of its scores, and of all else that runs measure."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from outclass.harness.experiment.cell import AXES
from outclass.harness.experiment.power import fold_overlap
from outclass.reporting.analysis import statistics
from outclass.reporting.analysis.repeats import finished, group_runs, overlap_of, unit_of, units_of
from outclass.reporting.tables import AREA_COUNTS, ENTITY_COUNTS, as_table, make_table

_TESTED = [*AXES, "test_set"]


def summarise(runs: pd.DataFrame, least: float = 0) -> pd.DataFrame:
    """A row for each cell: its mean over units, standard error and 95% interval.

    Values, and so intervals, lie between `least` and 1.
    """
    rows = []
    for scored, planned in group_runs(runs).items():
        done = finished(planned)
        units = statistics.unit_means([run.value for run in done.values()], units_of(done, planned))
        se, overlap = statistics.bootstrap_se(units), overlap_of(planned)
        if overlap:
            se = statistics.unbiased(statistics.widened(se, len(units), overlap), len(units))
        low, high = np.clip(statistics.interval(units, overlap), least, 1)
        sized = (done or planned).values()
        rows.append(
            scored.columns()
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


def summarise_details(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The summaries of every collected table but the scores and the confusion counts."""
    runs, timings = tables["runs"], tables["timings"].dropna(subset="train_seconds")
    samples = runs.dropna(subset="entity_share_reached")
    sample = ["study", "dataset", "size", "entity_share"]
    frames = {
        "label-summary": _label_means(tables["per-label"], "precision", "recall", "f1"),
        "auc-summary": _label_means(tables["auc"], "auc"),
        "timing-summary": _grouped(timings, *AXES, "device").agg(
            train_max=("train_seconds", "max"),
            train_mean=("train_seconds", "mean"),
            predict_mean=("predict_seconds", "mean"),
        ),
        "tuning-summary": _grouped(tables["tuning"], *AXES, "chosen").agg(
            n=("run_key", "size"), dev_value=("dev_value", "mean")
        ),
        "entity-shares": _grouped(samples.drop_duplicates([*sample, "partition"]), *sample).agg(
            reached=("entity_share_reached", "mean")
        ),
        "entity-error-summary": _grouped(tables["entity-errors"], *_TESTED).agg(
            n=("run_key", "size"), **{name: (name, "mean") for name in ENTITY_COUNTS}
        ),
        "entity-types": _entity_types(tables["label-distribution"]),
    }
    return {name: as_table(name, frame) for name, frame in frames.items()} | {
        "compactness-summary": make_table(
            "compactness-summary", _compactness(tables["compactness"], runs)
        ),
        "rejection-summary": make_table("rejection-summary", _rejections(tables["unseen"], runs)),
        "universum-summary": make_table("universum-summary", _universum(tables["universum"], runs)),
    }


def confusion_areas(counts: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The probabilities of each run's counts, and of the counts summed over a cell's runs."""
    repeats = _grouped(counts.drop_duplicates([*_TESTED, "partition", "seed"]), *_TESTED).agg(
        n=("run_key", "size")
    )
    pooled = _grouped(counts, *_TESTED, "group")[AREA_COUNTS].sum().merge(repeats, on=_TESTED)
    return {
        name: as_table(name, _with_probabilities(table))
        for name, table in (("confusion-areas", counts), ("confusion-summary", pooled))
    }


def _with_probabilities(counts: pd.DataFrame) -> pd.DataFrame:
    right = counts["none_correct"] + counts["several_correct"]
    confused = right + counts["none_incorrect"] + counts["several_incorrect"]
    clear = counts["one_correct"] + counts["one_incorrect"]
    return counts.assign(
        p_confusion=confused / (confused + clear),
        p_correct_in_confusion=right / confused,
        p_correct_outside=counts["one_correct"] / clear,
    )


def _grouped(table: pd.DataFrame, *columns: str) -> pd.api.typing.DataFrameGroupBy:
    return table.groupby(list(columns), sort=False, as_index=False)


def _label_means(table: pd.DataFrame, *scores: str) -> pd.DataFrame:
    return _grouped(table, *_TESTED, "label").agg(
        dict.fromkeys(scores, "mean") | {"support": "max"}
    )


def _entity_types(tags: pd.DataFrame) -> pd.DataFrame:
    starts = tags[tags["label"].str.startswith("B-")]  # one for each entity
    entities = starts.groupby(["dataset", "split"])["count"].transform("sum")
    return starts.assign(
        label=starts["label"].str.removeprefix("B-"), share=starts["count"] / entities
    )


def _compactness(table: pd.DataFrame, runs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for _, rows in _grouped(_with_plan(table, runs), *_TESTED, "label"):
        shared = rows.iloc[0].to_dict() | {"points": rows["points"].max()}
        for measure in ("rmssd", "msd"):
            yield shared | {"measure": measure} | _estimate(rows, rows[measure], math.inf)


def _rejections(table: pd.DataFrame, runs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """The shares of unseen examples and of known targets that each cell calls Universum."""
    for _, rows in _grouped(_with_plan(table, runs), *_TESTED):
        first = rows.iloc[0].to_dict()
        for kind in ("unseen", "known"):
            found = _estimate(rows, rows[f"{kind}_rejected"] / rows[kind], 1)
            yield first | {"measure": kind, "examples": first[kind]} | found


def _universum(table: pd.DataFrame, runs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """The interval is the recall's. A run counts only towards the ratios that it defines."""
    for _, rows in _grouped(_with_plan(table, runs), *_TESTED):
        tested = rows["support"] > 0
        found = _estimate(rows, rows["recall"].where(tested), 1)
        means = {
            "precision": rows["precision"].where(rows["predicted"] > 0).mean(),
            "recall": found["mean"],
            "f1": rows["f1"].where(tested).mean(),
            "support": rows["support"].max(),
        }
        yield rows.iloc[0].to_dict() | found | means


def _with_plan(table: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    plans = _grouped(runs, *AXES).agg(partitions=("partition", "nunique"), folds=("folds", "max"))
    return table.merge(plans, on=AXES)


def _estimate(rows: pd.DataFrame, values: pd.Series, most: float) -> dict[str, float]:
    """Of `values` from 0 to `most`, one for each of a cell's `rows`."""
    values, unit = values.dropna(), unit_of(rows["partitions"].iloc[0])
    units = statistics.unit_means(values.to_numpy(), rows.loc[values.index, unit].tolist())
    low, high = np.clip(statistics.interval(units, fold_overlap(rows["folds"].iloc[0])), 0, most)
    return {"n": len(values), "mean": statistics.average(units), "ci_low": low, "ci_high": high}
