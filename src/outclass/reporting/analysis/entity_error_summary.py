"""Averages how many entities a run gets right, and how many mistakes of each kind it makes."""

from collections.abc import Iterator

import pandas as pd

from outclass.reporting.report import Section
from outclass.reporting.schemas import ENTITY_COUNTS, TESTED, typed
from outclass.reporting.selection import by_size, grouped
from outclass.reporting.views import View

COLUMNS = TESTED | {"n": int} | typed(float, *ENTITY_COUNTS)
SOURCES = ["entity-errors"]


def compute(counts: pd.DataFrame) -> pd.DataFrame:
    means = {name: (name, "mean") for name in ENTITY_COUNTS}
    return grouped(counts, *TESTED).agg(n=("run_key", "size"), **means)


def views(section: Section) -> Iterator[View]:
    table = by_size(section.clean("entity-error-summary"))
    yield View(
        f"Kinds of mistake on {section.name}",
        [
            "Head",
            section.size_heading,
            *(name.replace("_", " ").capitalize() for name in ENTITY_COUNTS),
        ],
        [
            [section.method(row), row.size, *(f"{getattr(row, k):,.1f}" for k in ENTITY_COUNTS)]
            for row in table.itertuples()
        ],
        "Entities in a run, as means over finished runs. A prediction on a gold entity's words "
        "with another type has the wrong type; one that only overlaps it has the wrong boundary. "
        "Gold entities left without a prediction are missed, and predictions left without a gold "
        "entity are spurious.",
        blocks=table["size"],
        export="entity errors",
    )
