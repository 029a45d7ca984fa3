"""A drawn figure with its caption, and the frame that all figures of scores share."""

from dataclasses import dataclass
from textwrap import fill

import pandas as pd
from matplotlib.figure import Figure

from outclass.reporting.stored import Part

WIDTH = 10.5  # inches


@dataclass(frozen=True)
class Plot:
    part: Part
    name: str
    """Follows the study and the corpus in the file name."""
    caption: str
    figure: Figure
    folded_as: str = ""
    """If given, the page shows only this title until the reader opens the figure."""


def plotted_scores(part: Part) -> tuple[pd.DataFrame, list[str]]:
    """The clean test set's cells, and their metrics with the official one first."""
    cells = part.clean("summary")
    wanted = dict.fromkeys([part.about.metric, "precision", "recall"])
    scored = set(cells.loc[cells["n"] > 0, "metric"])
    return cells, [metric for metric in wanted if metric in scored]


def has_shares(cells: pd.DataFrame) -> bool:
    """Whether the study sets the training set's share of entity tokens."""
    return bool((cells["entity_share"] != "").any())


def titled_figure(part: Part, columns: int, height: float, setting: str = "") -> Figure:
    """The title names corpus and encoder, as a figure is often shown without its page."""
    width = WIDTH if columns > 1 else 0.7 * WIDTH
    figure = Figure(figsize=(width, height), layout="constrained")
    corpus = part.dataset + (" (demonstration corpus)" if part.about.demonstration else "")
    common = ", ".join(filter(None, [part.naming.common, setting]))
    lines = [fill(line, int(12 * width)) for line in (corpus, common) if line]
    figure.suptitle("\n".join(lines), x=0.005, ha="left", fontsize=9.5, color="#444444")
    return figure
