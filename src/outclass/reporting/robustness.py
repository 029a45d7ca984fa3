"""What each transformation of the test set costs each method."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from outclass.experiment.cell import CELL, Cell
from outclass.reporting.aggregate import summarise
from outclass.reporting.tables import make_table

TEST_SET = ["study", "dataset", "test_set"]
UNCOMPARED = {"reference": "", "difference": math.nan, "p": math.nan, "p_holm": math.nan}


def perturbed_sets(test_sets: pd.DataFrame) -> pd.DataFrame:
    """The rows of `test-sets` that an engine made. The others are the user's own files."""
    return test_sets[test_sets["engine"] != ""]


def robustness_table(
    runs: pd.DataFrame,
    comparisons: pd.DataFrame,
    test_sets: pd.DataFrame,
    references: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """A row for each perturbed cell: its scores before and after, and its gain on the reference.

    `references` names each study's reference head. Without it, a cell takes its first comparison
    within its baseline and recipe.
    """
    sets = perturbed_sets(test_sets).query("sentences > 0")
    runs = runs.merge(sets[TEST_SET], on=TEST_SET)
    drops = summarise(runs.assign(value=runs["clean_value"] - runs["value"]), least=-1)
    cells = drops.assign(
        drop=drops["mean"],
        clean=summarise(runs.assign(value=runs["clean_value"]))["mean"],
        perturbed=summarise(runs)["mean"],
    )
    gains = _gains(comparisons, references or {})
    return make_table(
        "robustness",
        (
            row | gains.get(_cell(row), UNCOMPARED)
            for row in cells.merge(sets, on=TEST_SET).to_dict("records")
        ),
    )


def _cell(row: Mapping[str, Any]) -> Cell:
    return Cell(*(row[axis] for axis in CELL))


def _gains(comparisons: pd.DataFrame, references: Mapping[str, str]) -> dict[Cell, dict[str, Any]]:
    gains: dict[Cell, dict[str, Any]] = {}
    alike = comparisons.query("baseline == reference_baseline and recipe == reference_recipe")
    for row in alike.to_dict("records"):
        reference = references.get(row["study"], row["reference"])
        if row["head"] == reference != row["reference"]:  # the study asked the other way round
            row |= {"head": row["reference"], "variant": row["reference_variant"]}
            row |= {"reference": reference, "difference": -row["difference"]}
        if row["reference"] == reference:
            gains.setdefault(_cell(row), {column: row[column] for column in UNCOMPARED})
    return gains
