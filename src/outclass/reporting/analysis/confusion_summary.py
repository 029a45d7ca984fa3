"""Sums each cell's confusion areas over its runs, as in the AUC paper's Table 3."""

from collections.abc import Iterable, Iterator

import pandas as pd

from outclass.harness.experiment.cell import AXES
from outclass.reporting.analysis import confusion_areas
from outclass.reporting.analysis.confusion_areas import PROBABILITIES
from outclass.reporting.report import Section
from outclass.reporting.schemas import AREA_COUNTS, REPEAT, TESTED, typed
from outclass.reporting.selection import by_size, grouped, sorted_sizes
from outclass.reporting.text import number
from outclass.reporting.views import View

COLUMNS = TESTED | {"group": str} | typed(int, "n", *AREA_COUNTS) | PROBABILITIES
SOURCES = ["confusion-counts"]


def compute(counts: pd.DataFrame) -> pd.DataFrame:
    runs = grouped(counts.drop_duplicates([*TESTED, *REPEAT]), *TESTED).agg(n=("run_key", "size"))
    return confusion_areas.compute(grouped(counts, *TESTED, "group")[AREA_COUNTS].sum().merge(runs))


def sorted_groups(groups: Iterable[str]) -> list[str]:
    """The order is B, I and O, or target and Universum, with the total last."""
    return sorted(set(groups), key=lambda group: (group == "all", group.lower()))


def views(section: Section) -> Iterator[View]:
    """The size that the score scatter shows gets a table of its own."""
    table = by_size(section.clean("confusion-summary"))
    featured = table["size"].isin(section.clean("score-scatter")["size"].unique())
    yield _areas(section, table[featured], "confusion-areas", folded=False)
    yield _areas(section, table[~featured], "confusion-areas-more-sizes", folded=True)


def _areas(section: Section, table: pd.DataFrame, export: str, folded: bool) -> View:
    rows, blocks = [], []
    for cell, groups in grouped(table, *AXES):
        for row in groups.set_index("group").loc[sorted_groups(groups["group"])].itertuples():
            counts = [f"{getattr(row, name):,}" for name in AREA_COUNTS]
            shares = [number(getattr(row, name), ".4f") for name in PROBABILITIES]
            rows.append([section.method(row), row.size, str(row.n), row.Index, *counts, *shares])
            blocks.append(cell)
    sizes = ", ".join(sorted_sizes(table["size"]))
    unit = "sentences" if section.size_heading == "Sentences" else "samples"
    return View(
        f"Confusion areas on {section.name} with {sizes} {unit}",
        [
            *("Head", section.size_heading, "Runs", "Gold"),
            *(count.replace("_", ", ").capitalize() for count in AREA_COUNTS),
            *("P(confusion)", "P(correct | confusion)", "P(correct | outside)"),
        ],
        rows,
        "Candidates by the group of their gold label, by whether none, several or exactly one of "
        "the classifiers scores above 0.5, and by whether the prediction is correct. None and "
        "several make up the confusion area. Counts are summed over runs; the probabilities follow "
        "from them.",
        blocks=blocks,
        folded=folded,
        export=export,
    )
