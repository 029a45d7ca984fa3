"""Averages the seconds that each cell's runs took to train and to predict."""

import math
from collections.abc import Iterator

import pandas as pd

from outclass.reporting.report import Section
from outclass.reporting.schemas import CELL, typed
from outclass.reporting.selection import CURVE, first, grouped, sorted_sizes
from outclass.reporting.text import Row
from outclass.reporting.views import Styled, View

COLUMNS = CELL | {"device": str} | typed(float, "train_max", "train_mean", "predict_mean")
SOURCES = ["timings"]


def compute(timings: pd.DataFrame) -> pd.DataFrame:
    return grouped(timings.dropna(subset="train_seconds"), *CELL, "device").agg(
        train_max=("train_seconds", "max"),
        train_mean=("train_seconds", "mean"),
        predict_mean=("predict_seconds", "mean"),
    )


def views(section: Section) -> Iterator[View]:
    table = section.tables["timing-summary"]
    sizes, rows = sorted_sizes(table["size"]), []
    for (*_, device), curve in grouped(table, *CURVE, "device"):
        times = {cell.size: _seconds(cell) for cell in curve.itertuples()}
        rows.append([section.method(first(curve)), device, *(times.get(s, "") for s in sizes)])
    yield View(
        f"Training time on {section.name}",
        ["Head", "Device", *sizes],
        rows,
        "The highest number of seconds that a run took and, in brackets, the mean, by the size "
        "of the training sample.",
        details="Under them is the mean time to predict the test set.",
        text_columns=2,
        folded=True,
        export="training-times",
    )


def _seconds(cell: Row) -> Styled:
    detail = "" if math.isnan(cell.predict_mean) else f"{cell.predict_mean:,.1f}"
    return Styled(f"{cell.train_max:,.1f} ({cell.train_mean:,.1f})", detail)
