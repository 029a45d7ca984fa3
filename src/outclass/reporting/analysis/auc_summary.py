"""Averages each label's AUC over a cell's runs."""

from collections.abc import Iterator

import pandas as pd

from outclass.reporting.analysis.label_summary import by_label
from outclass.reporting.report import Section
from outclass.reporting.schemas import TESTED
from outclass.reporting.selection import grouped
from outclass.reporting.views import View

COLUMNS = TESTED | {"label": str, "auc": float, "support": int}
SOURCES = ["auc"]


def compute(scores: pd.DataFrame) -> pd.DataFrame:
    return grouped(scores, *TESTED, "label").agg({"auc": "mean", "support": "max"})


def views(section: Section) -> Iterator[View]:
    yield by_label(section, section.clean("auc-summary"), "auc")
