"""How often none, or several, of a one-vs-all head's classifiers claim a candidate."""

import math
from collections.abc import Iterator

import pandas as pd

from outclass.experiment.cell import CURVE
from outclass.reporting import wording
from outclass.reporting.stored import Part, Study
from outclass.reporting.tables import AREA_COUNTS, AREA_PROBABILITIES
from outclass.reporting.views.grid import Entry, Grid, changes
from outclass.scoring.confusion import derived_probabilities

ROW_AXES = [*CURVE, "size"]
HEADER = [
    *("Head", "Sentences", "Runs", "Gold"),
    *(wording.capitalised(count.replace("_", ", ")) for count in AREA_COUNTS),
    *("P(confusion)", "P(correct | confusion)", "P(correct | outside)"),
]
CAPTION = (
    "Candidates by the group of their gold label, by whether none, several or exactly one of the "
    "classifiers scores above 0.5, and by whether the prediction is correct. None and several "
    "make up the confusion area. Counts are summed over runs; the probabilities follow from them."
)


def confusion_grids(study: Study) -> Iterator[Grid]:
    """The size that the score scatter shows gets a table of its own."""
    for part in study.parts():
        table = part.clean("confusion-areas")
        featured = table["size"].isin(part.clean("score-scatter")["size"].unique())
        if featured.any():
            yield _grid(part, table[featured], "confusion-areas", folded=False)
        if not featured.all():
            yield _grid(part, table[~featured], "confusion-areas-more-sizes", folded=True)


def _grid(part: Part, table: pd.DataFrame, name: str, folded: bool) -> Grid:
    sizes = wording.sorted_sizes(table["size"])
    table = table.sort_values("size", key=lambda column: column.map(sizes.index), kind="stable")
    rows, blocks = [], []
    for block, runs in table.groupby(ROW_AXES, sort=False):
        method = next(runs.itertuples())
        pooled = runs.groupby("group")[AREA_COUNTS].sum().to_dict("index")
        leading = [
            Entry(part.naming.method(method), head=method.head),
            Entry(method.size),
            Entry(str(len(runs.drop_duplicates(["partition", "seed"])))),
        ]
        for group in wording.sorted_groups(pooled):
            rows.append([*leading, Entry(group), *_numbers(pooled[group])])
            blocks.append(block)
    return Grid(
        title=f"Confusion areas on {part.dataset} with {', '.join(sizes)} sentences",
        header=HEADER,
        rows=rows,
        caption=CAPTION,
        breaks=changes(blocks),
        folded=folded,
        part=part,
        export=part.file_name(name),
    )


def _numbers(counts: dict[str, int]) -> Iterator[Entry]:
    yield from (Entry(f"{counts[name]:,}") for name in AREA_COUNTS)
    derived = derived_probabilities(counts)
    for name in AREA_PROBABILITIES:
        yield Entry(wording.ABSENT if math.isnan(derived[name]) else f"{derived[name]:.4f}")
