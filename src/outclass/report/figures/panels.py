"""What figures share: their frame, how methods are split among panels, and the legend."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from outclass.analysis.phrases import listed, short_name
from outclass.experiment.cell import METHOD_AXES
from outclass.report import wording
from outclass.report.facets import Facet
from outclass.report.figures.style import LINE_STYLES, look

WIDTH = 10.5  # inches
# With the head, these make a series. A crowded panel is split by the first ones first.
SERIES_AXES = [
    "encoder",
    *(axis for axis in METHOD_AXES if axis not in ("head", "encoder", "variant", "baseline")),
    "variant",
    "baseline",
]
MOST_SERIES = 8
LEGEND_CHARACTERS = 12  # an inch
_HOLLOW: dict[str, Any] = {"linestyle": "none", "markerfacecolor": "none", "markersize": 7}


@dataclass(frozen=True)
class Plot:
    facet: Facet
    name: str
    """Follows the study and the corpus in the file name."""
    caption: str
    figure: Figure
    folded_as: str = ""
    """If given, the page shows only this title until the reader opens the figure."""


def plotted_scores(facet: Facet) -> tuple[pd.DataFrame, list[str]]:
    """The clean test set's cells, and their metrics with the official one first."""
    cells = facet.clean("summary")
    wanted = dict.fromkeys([facet.about.metric, "precision", "recall"])
    scored = set(cells.loc[cells["n"] > 0, "metric"])
    return cells, [metric for metric in wanted if metric in scored]


def has_shares(cells: pd.DataFrame) -> bool:
    """Whether the study sets the training set's share of entity tokens."""
    return bool((cells["entity_share"] != "").any())


def titled_figure(facet: Facet, columns: int, height: float, setting: str = "") -> Figure:
    """The title names corpus and encoder, as a figure is often shown without its page."""
    width = WIDTH if columns > 1 else 0.7 * WIDTH
    figure = Figure(figsize=(width, height), layout="constrained")
    corpus = facet.dataset + (" (demonstration corpus)" if facet.about.demonstration else "")
    common = ", ".join(filter(None, [facet.naming.common, setting]))
    lines = [fill(line, int(12 * width)) for line in (corpus, common) if line]
    figure.suptitle("\n".join(lines), x=0.005, ha="left", fontsize=9.5, color="#444444")
    return figure


def split(cells: pd.DataFrame, axes: list[str]) -> list[pd.DataFrame]:
    return [group for _, group in cells.groupby(axes, sort=False)] if axes else [cells]


def describe(cells: pd.DataFrame, axes: list[str]) -> str:
    """What one group of a split has in common."""
    return ", ".join(wording.axis_name(axis, cells[axis].iloc[0]) for axis in axes)


def splitting_axes(cells: pd.DataFrame) -> list[str]:
    """The axes that get panels of their own, so that none is crowded."""
    series = cells.drop_duplicates(["head", *SERIES_AXES])
    axes: list[str] = []
    for axis in SERIES_AXES:
        per_head = series.drop_duplicates(["head", *(a for a in SERIES_AXES if a not in axes)])
        few_styles = per_head["head"].value_counts().max() <= len(LINE_STYLES)
        groups = split(series, axes)
        if few_styles and all(len(g) <= max(MOST_SERIES, g["head"].nunique()) for g in groups):
            break
        # A sweep of one head's setting stays in view of its rivals; ensembles of many heads move.
        own_sweep = axis == "variant" and series.groupby(axis)["head"].nunique().min() == 1
        if series[axis].nunique() > 1 and not (own_sweep and few_styles):
            axes.append(axis)
    return axes


def styles(cells: pd.DataFrame, split_by: list[str]) -> pd.Series:
    """Each cell's place among the dashes or hatches: shared by all heads if there are enough."""
    axes = [axis for axis in SERIES_AXES if axis not in split_by]
    kinds = cells.groupby(axes, sort=False).ngroup() if axes else pd.Series(0, cells.index)
    if kinds.max() < len(LINE_STYLES):
        return kinds
    return kinds.groupby(cells["head"]).rank(method="dense").astype(int) - 1


def add_legend(figure: Figure, legend: Mapping[str, Artist]) -> None:
    """Below the panels, in as few rows as fit."""
    columns = int(LEGEND_CHARACTERS * figure.get_figwidth() / (max(map(len, legend)) + 9)) or 1
    if sum(len(name) + 9 for name in legend) <= LEGEND_CHARACTERS * figure.get_figwidth():
        columns = len(legend)
    rows = math.ceil(len(legend) / columns)
    columns = math.ceil(len(legend) / rows)
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=columns)
    figure.set_figheight(figure.get_figheight() + 0.2 * (rows - 1))


def mark_published(panel: Axes, head: str, x: Sequence[float], y: Sequence[float]) -> None:
    colour, marker = look(head)
    panel.plot(x, y, color=colour, marker=marker, **_HOLLOW)


def published_key(cells: pd.DataFrame) -> dict[str, Line2D]:
    """The legend's entry for the cells of `Facet.published` that were marked."""
    if cells.empty:
        return {}
    encoders = listed(list(cells["published_encoder"].map(short_name).unique()))
    whole = ", all sentences" if (cells["published_size"] != cells["size"]).any() else ""
    key = Line2D([], [], color="#666666", marker="o", **_HOLLOW)
    return {f"hollow: published ({encoders}{whole})": key}
