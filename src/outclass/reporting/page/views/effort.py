"""What each method cost: the settings that tuning chose, and the seconds of training."""

import math
from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.cell import AXES
from outclass.reporting.analysis.phrases import between, sorted_sizes
from outclass.reporting.page import wording
from outclass.reporting.page.facets import CURVE, Study, by_size
from outclass.reporting.page.markup import Entry, Grid, changes


def tuning_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        table = facet.table("tuning")
        if table.empty:
            continue
        choices = [
            choice
            for _, cell in by_size(facet.table("tuning-summary")).groupby(AXES, sort=False)
            for choice in cell.sort_values("chosen").itertuples()
        ]
        yield Grid(
            title=f"Settings chosen on {facet.dataset}",
            header=["Head", "Chosen", "Sentences", "Runs", "Dev score"],
            rows=[
                [
                    Entry(facet.naming.method(choice), head=choice.head),
                    Entry(choice.chosen or "defaults"),
                    Entry(choice.size),
                    Entry(str(choice.n)),
                    Entry(wording.points(choice.dev_value)),
                ]
                for choice in choices
            ],
            caption=(
                f"{tuning_effort(table)} The dev score is the mean of the runs that chose the "
                "setting, in percent. As the best of several trials, it is optimistic."
            ),
            text_columns=2,
            breaks=changes(choice.size for choice in choices),
            folded=True,
            facet=facet,
            export=facet.file_name("tuning"),
        )


def tuning_effort(tuning: pd.DataFrame) -> str:
    trials = between(tuning["trials"], "trial")
    dev = between(tuning["dev_sentences"], "dev sentence")
    return f"Each tuned head's settings were chosen from {trials} on {dev}."


def timing_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        table = facet.table("timing-summary")
        sizes = sorted_sizes(table["size"])
        rows = []
        for _, cells in table.groupby([*CURVE, "device"], sort=False):
            method = next(cells.itertuples())
            times = (_seconds(cells[cells["size"] == size]) for size in sizes)
            name = Entry(facet.naming.method(method), head=method.head)
            rows.append([name, Entry(method.device), *times])
        yield Grid(
            title=f"Training time on {facet.dataset}",
            header=["Head", "Device", *sizes],
            rows=rows,
            caption=(
                "The highest number of seconds that a run took and, in brackets, the mean, "
                "by number of training sentences."
            ),
            details="Under them is the mean time to predict the test set.",
            text_columns=2,
            folded=True,
            facet=facet,
            export=facet.file_name("training-times"),
        )


def _seconds(cells: pd.DataFrame) -> Entry:
    if cells.empty:
        return Entry("")
    (cell,) = cells.itertuples()
    detail = "" if math.isnan(cell.predict_mean) else f"{cell.predict_mean:,.1f}"
    return Entry(f"{cell.train_max:,.1f} ({cell.train_mean:,.1f})", detail)
