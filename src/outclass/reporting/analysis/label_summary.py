"""Averages each label's precision, recall and F1 over a cell's runs."""

from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.cell import AXES
from outclass.reporting.report import Section
from outclass.reporting.schemas import LABEL_SCORES, TESTED
from outclass.reporting.selection import CURVE, at_largest_size, first, grouped, split
from outclass.reporting.text import metric_name, points, remarked, training_size
from outclass.reporting.views import View

COLUMNS = TESTED | {"label": str} | LABEL_SCORES | {"support": int}
SOURCES = ["per-label"]


def compute(scores: pd.DataFrame) -> pd.DataFrame:
    means = dict.fromkeys(LABEL_SCORES, "mean")
    return grouped(scores, *TESTED, "label").agg(means | {"support": "max"})


def views(section: Section) -> Iterator[View]:
    if not (table := section.clean("label-summary")).empty:
        yield _classes(section, at_largest_size(table))
    if table["size"].nunique() > 1:
        yield by_label(section, table, "f1")


def _classes(section: Section, table: pd.DataFrame) -> View:
    """Classes run down the table, so that it keeps its width however many there are."""
    means, size = table.sort_values("label", kind="stable"), first(table).size
    name, universum = section.corpus.universum, section.clean("universum-summary")
    if not (universum := universum[universum["size"] == size]).empty:
        unit = ", in words" if section.corpus.finds_spans else ""
        universum = universum.assign(label=remarked(str(name), f"Universum{unit}"))
        means = pd.concat([means[means["label"] != name], universum])
    support = means.groupby("label")["support"].max()
    return View(
        f"Precision, recall and F1 by class on {section.name}",
        ["Class", "Head", "Test examples", "Precision", "Recall", "F1"],
        [
            [row.label, section.method(row), f"{support[row.label]:,}"]
            + [points(getattr(row, score)) for score in LABEL_SCORES]
            for row in means.itertuples()
        ],
        f"Means over finished runs with {training_size(size)}, in percent.",
        text_columns=2,
        blocks=means["label"],
        folded=True,
        export="classes",
    )


def by_label(section: Section, table: pd.DataFrame, metric: str) -> View:
    support = table.groupby("label")["support"].max()
    # Rows go head by head, with each axis's values in the order that the study has them.
    order = list(dict.fromkeys(["head", *CURVE, "size"]))
    table = table.sort_values(order, key=lambda column: pd.Series(column.factorize()[0]))
    rows = []
    for cell in split(table.dropna(subset=metric), AXES):
        scores = cell.set_index("label")[metric].reindex(support.index)
        rows.append([section.method(first(cell)), first(cell).size, *map(points, scores)])
    return View(
        f"{metric_name(metric)} by label on {section.name}",
        [
            "Head",
            section.size_heading,
            *(f"{label} ({count:,})" for label, count in support.items()),
        ],
        rows,
        "Means over finished runs, in percent. Test examples are counted in brackets.",
        folded=True,
    )
