"""Puts what runs measured and what papers printed into the one form that contrasts read."""

import math
from collections.abc import Mapping

import pandas as pd

from outclass.harness.experiment.cell import AXES, CLEAN, Cell, Variant, axes_without
from outclass.reporting.estimation.paired import with_changes
from outclass.reporting.papers import Paper
from outclass.reporting.report import Report
from outclass.reporting.schemas import TEST_SET

DEFAULT_DECODER = Cell._field_defaults["decoder"]
_SETTINGS = ["ensemble", "dimension"]
SPECIAL = ["entity_share", *_SETTINGS]  # A claim sees these set only if it names them.
CLAIM_AXES = [*axes_without("study", "variant", *SPECIAL), "test_set", "label", *SPECIAL]
_RUN = [*AXES, "partition", "seed", "run_key"]
# Cells weigh the same, so the noise of a handful of sentences would drown the other cells.
_FEWEST_PERTURBED = 100
_DECODED = ("score", "perturbed", "precision")  # These measures depend on the decoder.


def observed(report: Report) -> pd.DataFrame:
    """Give a row for each run and measure. A run that did not finish has values of NaN."""
    tables, datasets = report.tables, report.about.datasets
    universum = {name: about.universum for name, about in datasets.items()}

    def targets(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["label"] != table["dataset"].map(universum)]

    runs = report.official("runs")
    scores = runs[runs["test_set"].isin(CLEAN)]
    spread = tables["compactness"]
    small = runs.set_index(TEST_SET).index.isin(small_sets(report).set_index(TEST_SET).index)
    by_measure = {
        "score": scores,
        "perturbed": runs[(runs["engine"] != "") & ~small],
        "precision": _mean(targets(tables["per-label"]).query("support > 0"), "precision"),
        "auc": _mean(tables["auc"], "auc"),
        "confusion": _mean(tables["confusion-areas"].query("group == 'all'"), "p_confusion"),
        # A last layer has no natural scale, so classes are measured against their run's mean.
        "spread": spread.assign(
            value=spread["rmssd"] / spread.groupby(_RUN)["rmssd"].transform("mean"),
            label=targets(spread)["label"].reindex(spread.index, fill_value="Universum"),
        ),
    }
    failed = scores.loc[scores["value"].isna(), _RUN]
    table = pd.concat(
        _with_failures(rows, failed).assign(measure=measure)
        for measure, rows in by_measure.items()
        if not rows.empty or measure == "score"
    ).reset_index(drop=True)
    # Any other measure counts once: under the default decoder, or else its study's only one.
    default = table["decoder"] == DEFAULT_DECODER
    is_first = default | ~table["study"].isin(table.loc[default, "study"])
    table = table[table["measure"].isin(_DECODED) | is_first]
    table = table.merge(scores[[*_RUN, "train_sentences", "dev_sentences", "folds"]], on=_RUN)
    changes = tables["jackknife"]
    is_perturbed = ~changes["test_set"].isin(CLEAN) & (changes["measure"] == "score")
    measures = changes["measure"].mask(is_perturbed, "perturbed")
    return with_changes(table, changes.assign(measure=measures))


def small_sets(report: Report) -> pd.DataFrame:
    """Give the perturbed test sets that have too few sentences to count towards a claim."""
    return report.tables["test-sets"].query("sentences < @_FEWEST_PERTURBED")


def published(paper: Paper) -> pd.DataFrame:
    """Give a paper's means, as if each were one run."""
    cell = ["dataset", "baseline", "head", "size", "variant", "encoder", "test_set", "measure"]
    means = paper.figures.groupby(cell, as_index=False)["value"].mean()  # Labels are averaged.
    unset = dict.fromkeys(("study", "recipe", "label", "entity_share", "run_key"), "")
    zero = dict.fromkeys(("partition", "seed", "folds", "dev_sentences"), 0)
    means = means.assign(**unset, **zero, decoder=DEFAULT_DECODER, train_sentences=10**9)
    return as_in_papers(means.assign(changes=math.nan), paper.variants)


def _mean(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.groupby([*_RUN, "test_set"], as_index=False).agg(value=(column, "mean"))


def _with_failures(rows: pd.DataFrame, failed: pd.DataFrame) -> pd.DataFrame:
    """Give each failed run an empty row wherever the other runs of its study have one."""
    named = [*_RUN, "test_set", "label"]
    rows = rows.reindex(columns=[*named, "value"], fill_value="")
    empty = failed.merge(rows[[*TEST_SET, "label"]].drop_duplicates())
    return rows.merge(empty, "outer", on=named)


def as_in_papers(
    table: pd.DataFrame, variants: Mapping[str, Variant], reading: str = ""
) -> pd.DataFrame:
    """Variants become numbers. One that sets anything else is no paper's method, and is dropped.

    The runs of the variant `reading` take the place of their heads' plain ones.
    """
    if reading:
        chosen = table["variant"] == reading
        table = table[chosen | ~table["head"].isin(table.loc[chosen, "head"])]
        table = table.assign(variant=table["variant"].mask(chosen, ""))
    methods: dict[str, Variant] = {"": {}} | {
        name: settings
        for name, settings in variants.items()
        if all(key in _SETTINGS and type(value) is int for key, value in settings.items())
    }
    table = table[table["variant"].isin(methods)]
    is_count = table["size"].str.isdecimal()
    numbers = {
        key: table["variant"].map({name: methods[name].get(key, math.nan) for name in methods})
        for key in _SETTINGS
    } | {
        "entity_share": table["entity_share"],
        "sentences": table["size"].where(is_count, table["train_sentences"].map(str)),
    }
    return table.assign(**{axis: pd.to_numeric(values) for axis, values in numbers.items()})
