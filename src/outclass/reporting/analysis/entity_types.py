"""Computes each entity type's share of all entities in a split."""

import pandas as pd

from outclass.reporting.schemas import typed

COLUMNS = typed(str, "dataset", "split", "label") | {"share": float}
SOURCES = ["label-distribution"]


def compute(tags: pd.DataFrame) -> pd.DataFrame:
    starts = tags[tags["label"].str.startswith("B-")]  # Each entity has one such tag.
    share = starts["count"] / starts.groupby(["dataset", "split"])["count"].transform("sum")
    return starts.assign(label=starts["label"].str.removeprefix("B-"), share=share)
