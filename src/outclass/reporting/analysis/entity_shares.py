"""Averages the share of words in entities that a study's training samples reached."""

import pandas as pd

from outclass.reporting.schemas import typed
from outclass.reporting.selection import grouped

_SAMPLE = ["study", "dataset", "size", "entity_share"]
COLUMNS = typed(str, *_SAMPLE) | {"reached": float}
SOURCES = ["runs"]


def compute(runs: pd.DataFrame) -> pd.DataFrame:
    samples = runs.dropna(subset="entity_share_reached").drop_duplicates([*_SAMPLE, "partition"])
    return grouped(samples, *_SAMPLE).agg(reached=("entity_share_reached", "mean"))
