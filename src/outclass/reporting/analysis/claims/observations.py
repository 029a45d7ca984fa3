"""What runs measured and what papers printed, in the one form that contrasts read."""

import math
from collections.abc import Mapping

import pandas as pd

from outclass.harness.experiment.cell import AXES, CLEAN, EXTERNAL, Cell, Variant, axes_without
from outclass.reporting.analysis.about import Results
from outclass.reporting.analysis.papers import Besides, Paper, Selector
from outclass.reporting.tables import TEST_SET, WITHOUT_PART

DEFAULT_DECODER = Cell._field_defaults["decoder"]
_SETTINGS = ["ensemble", "dimension"]
# The axes that only a claim that names them may see set.
SPECIAL = ["entity_share", *_SETTINGS]
CLAIM_AXES = [*axes_without("study", "variant", *SPECIAL), "test_set", "label", *SPECIAL]
_RUN = [*AXES, "partition", "seed", "run_key"]
# Cells weigh the same, so the noise of a handful of sentences would drown the other cells.
_FEWEST_PERTURBED = 100
_DECODED = ("score", "perturbed", "precision")  # the measures that depend on the decoder


def observed(results: Results) -> pd.DataFrame:
    """A row for each run and measure. A run that did not finish has values of NaN."""
    tables, datasets = results.tables, results.about.datasets
    universum = {name: about.universum for name, about in datasets.items()}

    def targets(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["label"] != table["dataset"].map(universum)]

    runs = tables["runs"][tables["runs"]["baseline"] != EXTERNAL]
    runs = runs[runs["metric"] == runs["dataset"].map({n: d.metric for n, d in datasets.items()})]
    scores = runs[runs["test_set"].isin(CLEAN)]
    spread = tables["compactness"]
    small = runs.set_index(TEST_SET).index.isin(small_sets(results).set_index(TEST_SET).index)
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
    table = table[table["measure"].isin(_DECODED) | _is_first_decoder(table)]
    sample = ["train_sentences", "dev_sentences", "folds"]
    table = table.merge(scores[[*_RUN, *sample]], on=_RUN)
    return table.merge(_changes(tables["jackknife"]), "left", on=[*_RUN, "test_set", "measure"])


def _changes(table: pd.DataFrame) -> pd.DataFrame:
    """The jackknife's columns as one array in `changes`, since pandas is slow with many columns."""
    table = table[table["measure"].isin(_DECODED)]
    is_perturbed = ~table["test_set"].isin(CLEAN) & (table["measure"] == "score")
    return table[[*_RUN, "test_set"]].assign(
        measure=table["measure"].mask(is_perturbed, "perturbed"),
        changes=pd.Series(list(table[WITHOUT_PART].to_numpy()), table.index, dtype=object),
    )


def small_sets(results: Results) -> pd.DataFrame:
    """The perturbed test sets with too few sentences to count towards a claim."""
    sets = results.tables["test-sets"]
    return sets[sets["sentences"] < _FEWEST_PERTURBED]


def published(paper: Paper, figures: pd.DataFrame) -> pd.DataFrame:
    """A paper's means, as if each were one run."""
    cell = ["dataset", "baseline", "head", "size", "variant", "encoder", "test_set", "measure"]
    means = figures.groupby(cell, as_index=False)["value"].mean()  # over labels
    unset = dict.fromkeys(("study", "recipe", "label", "entity_share", "run_key"), "")
    zero = dict.fromkeys(("partition", "seed", "folds", "dev_sentences"), 0)
    means = means.assign(changes=math.nan)
    means = means.assign(**unset, **zero, decoder=DEFAULT_DECODER, train_sentences=10**9)
    return as_in_papers(means, paper.variants)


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
    empty = failed.merge(rows[[*TEST_SET, "label"]].drop_duplicates())
    return rows.merge(empty, "outer", on=named)


def _is_first_decoder(rows: pd.DataFrame) -> pd.Series:
    """Whether a row has the default decoder, or else its study's only one."""
    default = rows["decoder"] == DEFAULT_DECODER
    return default | ~rows["study"].isin(rows.loc[default, "study"])


def under_reading(table: pd.DataFrame, variant: str) -> pd.DataFrame:
    """With the runs of this variant in the place of their heads' plain ones."""
    chosen = table["variant"] == variant
    kept = table[chosen | ~table["head"].isin(table.loc[chosen, "head"])] if variant else table
    return kept.assign(variant=kept["variant"].mask(chosen, ""))


def as_in_papers(table: pd.DataFrame, variants: Mapping[str, Variant]) -> pd.DataFrame:
    """Variants become numbers. One that sets anything else is no paper's method, and is dropped."""
    methods: dict[str, Variant] = {"": {}} | {
        name: settings
        for name, settings in variants.items()
        if all(key in _SETTINGS and type(value) is int for key, value in settings.items())
    }
    table = table[table["variant"].isin(methods)]
    numbers = {
        key: table["variant"].map({name: one.get(key, math.nan) for name, one in methods.items()})
        for key in _SETTINGS
    } | {
        "entity_share": table["entity_share"],
        "sentences": table["size"].where(table["size"] != "all", table["train_sentences"].map(str)),
    }
    return table.assign(**{axis: pd.to_numeric(values) for axis, values in numbers.items()})
