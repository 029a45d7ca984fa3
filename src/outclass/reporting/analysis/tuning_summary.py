"""Counts how often tuning chose each setting, and with what dev score."""

from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.cell import AXES
from outclass.reporting.report import Section
from outclass.reporting.schemas import CELL
from outclass.reporting.selection import by_size, grouped, split
from outclass.reporting.text import points
from outclass.reporting.views import View

COLUMNS = CELL | {"chosen": str, "n": int, "dev_value": float}
SOURCES = ["tuning"]


def compute(tuning: pd.DataFrame) -> pd.DataFrame:
    choices = grouped(tuning, *CELL, "chosen")
    return choices.agg(n=("run_key", "size"), dev_value=("dev_value", "mean"))


def views(section: Section) -> Iterator[View]:
    if not (cells := split(by_size(section.tables["tuning-summary"]), AXES)):
        return
    choices = pd.concat(cell.sort_values("chosen") for cell in cells)
    yield View(
        f"Settings chosen on {section.name}",
        ["Head", "Chosen", section.size_heading, "Runs", "Dev score"],
        [
            [section.method(c), c.chosen or "defaults", c.size, str(c.n), points(c.dev_value)]
            for c in choices.itertuples()
        ],
        f"Each tuned head's settings were chosen from {section.tuning_effort}. "
        "The dev score is the mean of the runs that chose the setting, in percent. As the best of "
        "several trials, it is optimistic.",
        text_columns=2,
        blocks=choices["size"],
        folded=True,
        export="tuning",
    )
