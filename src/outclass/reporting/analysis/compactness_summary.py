"""Averages over units how spread out each class is in a cell's last layer."""

import math

import pandas as pd

from outclass.reporting.estimation.means import estimates
from outclass.reporting.schemas import INTERVAL, TESTED
from outclass.reporting.selection import grouped

COLUMNS = TESTED | {"label": str, "measure": str, "n": int, "mean": float} | INTERVAL
COLUMNS |= {"points": int}
SOURCES = ["compactness", "runs"]


def compute(spreads: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    values = pd.concat(spreads.assign(measure=m, value=spreads[m]) for m in ("rmssd", "msd"))
    values, by = values.sort_index(kind="stable"), [*TESTED, "label", "measure"]
    return estimates(values, by, runs, (0, math.inf)).merge(grouped(values, *by)["points"].max())
