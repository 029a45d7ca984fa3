"""What figures share: their frame, how methods are split among panels, and the legend."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import Any
from unicodedata import east_asian_width

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from outclass.harness.experiment.cell import METHOD_AXES
from outclass.reporting.analysis.phrases import listed, short_name
from outclass.reporting.page import wording
from outclass.reporting.page.facets import Facet, Study
from outclass.reporting.page.figures.style import LINE_STYLES, look

WIDTH, NARROW = 10.5, 5.2  # inches; a narrow figure can be read on a phone
# With the head, these make a series. A crowded panel is split by the first ones first.
SERIES_AXES = [
    "encoder",
    *(axis for axis in METHOD_AXES if axis not in ("head", "encoder", "variant", "baseline")),
    "variant",
    "baseline",
]
MOST_SERIES = 8
MOST_METHODS = 24  # in a panel
LEGEND_CHARACTERS = 12  # an inch
_HOLLOW: dict[str, Any] = {"linestyle": "none", "markerfacecolor": "none", "markersize": 7}


@dataclass(frozen=True)
class Plot:
    facet: Facet
    name: str
    """Follows the study and the corpus in the file name."""
    title: str
    """The page shows only this until the reader opens the figure."""
    caption: str
    """Says how to read it."""
    figure: Figure


def fitted(text: str, width: int, lines: int = 2) -> str:
    """Wrapped to the room of `width` Latin letters, and cut short after so many lines."""
    wide = sum(east_asian_width(letter) in "WF" for letter in text)
    width = int(width * len(text) / (len(text) + wide)) if wide else width
    # A name such as bert-base-cased stays whole, unless it is too long for a line.
    is_long = any(len(word) > width for word in text.split())
    return fill(text, width, max_lines=lines, placeholder="…", break_on_hyphens=is_long)


def facets_to_draw(study: Study, brief: Facet | None) -> Iterable[Facet]:
    """A figure for the first screen is `brief`: one facet, its official metric and few panels."""
    return [brief] if brief else study.facets()


def plotted_scores(facet: Facet, brief: bool = False) -> tuple[pd.DataFrame, list[str]]:
    """The clean test set's cells, and their metrics with the official one first."""
    cells = facet.clean("summary")
    wanted = dict.fromkeys([facet.about.metric, *(() if brief else ("precision", "recall"))])
    scored = set(cells.loc[cells["n"] > 0, "metric"])
    return cells, [metric for metric in wanted if metric in scored]


def has_shares(cells: pd.DataFrame) -> bool:
    """Whether the study sets the training set's share of entity tokens."""
    return bool((cells["entity_share"] != "").any())


def titled_figure(facet: Facet, columns: int, height: float, setting: str = "") -> Figure:
    """The title names corpus and encoder, as a figure is often shown without its page."""
    width = WIDTH if columns > 1 else NARROW
    figure = Figure(figsize=(width, height), layout="constrained")
    corpus = facet.dataset + (" (demonstration corpus)" if facet.about.demonstration else "")
    common = ", ".join(filter(None, [facet.naming.common, setting]))
    lines = [fitted(line, int(13 * width), lines=4) for line in (corpus, common) if line]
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
    room = int(LEGEND_CHARACTERS * figure.get_figwidth())
    names = [fitted(name, room - 6) for name in legend]
    columns = room // (max(map(len, names)) + 9) or 1
    if sum(len(name) + 9 for name in names) <= room:
        columns = len(legend)
    rows = math.ceil(len(legend) / columns)
    columns = math.ceil(len(legend) / rows)
    figure.legend(legend.values(), names, loc="outside lower center", ncols=columns)
    lines = rows + sum("\n" in name for name in names)
    figure.set_figheight(figure.get_figheight() + 0.2 * (lines - 1))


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
    return {f"published ({encoders}{whole})": key}
