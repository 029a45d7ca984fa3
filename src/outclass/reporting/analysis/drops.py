"""What each transformation of the test set costs each method."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from outclass.reporting.analysis.summaries import summarise
from outclass.reporting.tables import SCORED, TEST_SET, between_heads, make_table, perturbed_sets

UNCOMPARED = {"reference": "", "difference": math.nan, "p": math.nan, "p_holm": math.nan}


def robustness_table(
    runs: pd.DataFrame,
    comparisons: pd.DataFrame,
    test_sets: pd.DataFrame,
    references: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """A row for each perturbed cell: its scores before and after, and its gain on the reference.

    `references` names each study's reference head. Without it, a cell takes its first comparison
    between heads.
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
            row | gains.get(_key(row), UNCOMPARED)
            for row in cells.merge(sets, on=TEST_SET).to_dict("records")
        ),
    )


def _key(row: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(row[column] for column in SCORED)


def _gains(
    comparisons: pd.DataFrame, references: Mapping[str, str]
) -> dict[tuple[str, ...], dict[str, Any]]:
    gains: dict[tuple[str, ...], dict[str, Any]] = {}
    for row in comparisons[between_heads(comparisons)].to_dict("records"):
        reference = references.get(row["study"], row["reference"])
        if row["head"] == reference != row["reference"]:  # the study asked the other way round
            row |= {"head": row["reference"], "variant": row["reference_variant"]}
            row |= {"reference": reference, "difference": -row["difference"]}
        if row["reference"] == reference:
            gains.setdefault(_key(row), {column: row[column] for column in UNCOMPARED})
    return gains
