"""Seconds of training: a row for each method, a column for each training size."""

from collections.abc import Iterator

import pandas as pd

from outclass.experiment.cell import CURVE
from outclass.reporting import wording
from outclass.reporting.stored import Study
from outclass.reporting.views.grid import Entry, Grid

ROW_AXES = [*CURVE, "device"]


def timing_grids(study: Study) -> Iterator[Grid]:
    for part in study.parts():
        table = part.table("timings").dropna(subset="train_seconds")
        sizes = wording.sorted_sizes(table["size"])
        rows = []
        for _, runs in table.groupby(ROW_AXES, sort=False):
            method = next(runs.itertuples())
            times = (_seconds(runs[runs["size"] == size]) for size in sizes)
            name = Entry(part.naming.method(method), head=method.head)
            rows.append([name, Entry(method.device), *times])
        yield Grid(
            title=f"Training time on {part.dataset}",
            header=["Head", "Device", *sizes],
            rows=rows,
            caption=(
                "The highest number of seconds that a run took and, in brackets, the mean, "
                "by number of training sentences."
            ),
            details="Under them is the mean time to predict the test set.",
            text_columns=2,
            folded=True,
            part=part,
            export=part.file_name("training-times"),
        )


def _seconds(runs: pd.DataFrame) -> Entry:
    if runs.empty:
        return Entry("")
    training, predicting = runs["train_seconds"], runs["predict_seconds"].dropna()
    detail = "" if predicting.empty else f"{predicting.mean():,.1f}"
    return Entry(f"{training.max():,.1f} ({training.mean():,.1f})", detail)
