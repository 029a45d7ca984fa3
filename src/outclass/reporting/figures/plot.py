"""A drawn figure with its caption, and the frame that all figures of scores share."""

from dataclasses import dataclass
from textwrap import fill

import pandas as pd
from matplotlib.figure import Figure

from outclass.evaluation.cells import CLEAN
from outclass.reporting.stored import Part

WIDTH = 10.5  # inches


@dataclass(frozen=True)
class Plot:
    name: str
    """Follows the study's name in the file name."""
    caption: str
    figure: Figure


def plotted_scores(part: Part) -> tuple[pd.DataFrame, list[str]]:
    """The clean test set's cells, and their metrics with the official one first."""
    cells = part.table("summary")
    cells = cells[cells["test_set"].isin(CLEAN)]
    wanted = dict.fromkeys([part.about.metric, "precision", "recall"])
    scored = set(cells.loc[cells["n"] > 0, "metric"])
    return cells, [metric for metric in wanted if metric in scored]


def titled_figure(part: Part, columns: int, height: float) -> Figure:
    """The title names corpus and encoder, as a figure is often shown without its page."""
    width = WIDTH if columns > 1 else 0.7 * WIDTH
    figure = Figure(figsize=(width, height), layout="constrained")
    corpus = part.dataset + (" (demonstration corpus)" if part.about.demonstration else "")
    lines = [fill(line, int(12 * width)) for line in (corpus, part.naming.common) if line]
    figure.suptitle("\n".join(lines), x=0.005, ha="left", fontsize=9.5, color="#444444")
    return figure
