"""Averages the Universum's own scores, which the official metric leaves out."""

from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.cell import AXES
from outclass.metrics.breakdown import POOR_RECALL
from outclass.reporting.estimation.means import estimates
from outclass.reporting.report import Section
from outclass.reporting.schemas import INTERVAL, TESTED
from outclass.reporting.selection import by_size, grouped
from outclass.reporting.text import ABSENT, interval, metric_name, points
from outclass.reporting.views import Styled, View

COLUMNS = TESTED | {"n": int, "precision": float, "recall": float} | INTERVAL
COLUMNS |= {"f1": float, "support": int}
SOURCES = ["universum", "runs"]


def compute(scores: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """The interval is the recall's. A run counts only towards the ratios that it defines."""
    scores = scores.assign(
        precision=scores["precision"].where(scores["predicted"] > 0),
        value=scores["recall"].where(scores["support"] > 0),
        f1=scores["f1"].where(scores["support"] > 0),
    )
    means = grouped(scores, *TESTED).agg({"precision": "mean", "f1": "mean", "support": "max"})
    return estimates(scores, [*TESTED], runs).rename(columns={"mean": "recall"}).merge(means)


def views(section: Section) -> Iterator[View]:
    official = section.headline("summary").set_index(AXES)["mean"].rename("official")
    table = by_size(section.clean("universum-summary").join(official, on=AXES))
    metric, by_word = metric_name(section.corpus.metric), section.corpus.finds_spans
    unit = "words outside entities" if by_word else "test examples"
    yield View(
        f"The Universum ({str(section.corpus.universum).strip('()')}) on {section.name}",
        [
            *(
                "Head",
                section.size_heading,
                f"Overall {metric}",
                "Words" if by_word else "Examples",
            ),
            *("Universum recall", "95% interval", "Universum precision", "Universum F1"),
        ],
        [
            [
                *(section.method(row), row.size, points(row.official), f"{row.support:,}"),
                Styled(points(row.recall), warning="under half" * (row.recall < POOR_RECALL)),
                *(interval(row) or ABSENT, points(row.precision), points(row.f1)),
            ]
            for row in table.itertuples()
        ],
        f"Recall is the share of the Universum's {unit} that a method rejects, that is, gives no "
        "target label. Precision is the share of its rejections that are right. Means over "
        "finished runs, in percent.",
        blocks=table["size"],
        folded=by_word,
        export="universum",
    )
