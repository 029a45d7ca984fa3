"""What runs measured and what papers printed, in the one form that contrasts read."""

from collections.abc import Mapping

import pandas as pd

from outclass.experiment.cell import CLEAN
from outclass.reporting.claims.papers import Besides, Selector
from outclass.reporting.stored import Report

# The axes that only a claim that names them may see set.
SPECIAL = ["entity_share", "ensemble", "dimension"]
AXES = [
    *("dataset", "baseline", "head", "size", "recipe", "encoder", "test_set", "label"),
    *SPECIAL,
]
_RUN = ["study", "dataset", "baseline", "head", "size", "recipe", "encoder", "variant"]
_RUN += ["entity_share", "partition", "seed", "run_key"]
_TEST_SET = ["study", "dataset", "test_set"]
# Cells weigh the same and intervals ignore the test sentences, so a handful would sway a verdict.
_FEWEST_PERTURBED = 100


def observed(report: Report) -> pd.DataFrame:
    """A row for each run and measure. A run that did not finish has values of NaN."""
    tables, datasets = report.tables, report.about.datasets
    universum = {name: about.universum for name, about in datasets.items()}

    def targets(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["label"] != table["dataset"].map(universum)]

    runs = tables["runs"]
    runs = runs[runs["metric"] == runs["dataset"].map({n: d.metric for n, d in datasets.items()})]
    scores = runs[runs["test_set"].isin(CLEAN)]
    spread = tables["compactness"]
    small = runs.set_index(_TEST_SET).index.isin(small_sets(report).set_index(_TEST_SET).index)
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
    )
    sample = ["train_sentences", "dev_sentences", "folds"]
    return _with_axes(table.merge(scores[[*_RUN, *sample]], on=_RUN))


def small_sets(report: Report) -> pd.DataFrame:
    """The perturbed test sets with too few sentences to count towards a claim."""
    sets = report.tables["test-sets"]
    return sets[sets["sentences"] < _FEWEST_PERTURBED]


def published(figures: pd.DataFrame) -> pd.DataFrame:
    """A paper's means, as if each were one run."""
    cell = ["dataset", "baseline", "head", "size", "variant", "encoder", "test_set", "measure"]
    means = figures.groupby(cell, as_index=False)["value"].mean()  # over labels
    unset = dict.fromkeys(("study", "recipe", "label", "entity_share", "run_key"), "")
    zero = dict.fromkeys(("partition", "seed", "folds", "dev_sentences"), 0)
    return _with_axes(means.assign(**unset, **zero, train_sentences=10**9))


def select(table: pd.DataFrame, selector: Selector) -> pd.DataFrame:
    for axis, wanted in selector.items():
        column = table[axis]
        if wanted is None:
            table = table[column.isna()]
        elif isinstance(wanted, Besides):
            table = table[~column.isin(wanted.besides)]
        else:
            table = table[column == wanted if isinstance(wanted, str) else column.between(*wanted)]
    return table


def _mean(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.groupby([*_RUN, "test_set"], as_index=False).agg(value=(column, "mean"))


def _with_failures(rows: pd.DataFrame, failed: pd.DataFrame) -> pd.DataFrame:
    """Give each failed run an empty row wherever the other runs of its study have one."""
    named = [*_RUN, "test_set", "label"]
    rows = rows.reindex(columns=[*named, "value"], fill_value="")
    empty = failed.merge(rows[[*_TEST_SET, "label"]].drop_duplicates())
    return rows.merge(empty, "outer", on=named)


def _with_axes(table: pd.DataFrame) -> pd.DataFrame:
    """Variants become numbers. One that sets anything else is no paper's method, and is dropped."""
    table = table[table["variant"].str.fullmatch(r"((ensemble|dimension)=\d+(, )?)*")]
    numbers: Mapping[str, pd.Series] = {
        "ensemble": table["variant"].str.extract(r"ensemble=(\d+)")[0],
        "dimension": table["variant"].str.extract(r"dimension=(\d+)")[0],
        "entity_share": table["entity_share"],
        "sentences": table["size"].where(table["size"] != "all", table["train_sentences"].map(str)),
    }
    return table.assign(**{axis: pd.to_numeric(text) for axis, text in numbers.items()})
