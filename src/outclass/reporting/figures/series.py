"""Sharing a study's methods out among panels, so that each can be told from the others."""

import math
from collections.abc import Mapping

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from outclass.reporting import wording
from outclass.reporting.figures.style import LINE_STYLES

# With the head, these make a series. A crowded panel is split by the first ones first.
SERIES_AXES = ["encoder", "recipe", "variant", "baseline"]
MOST_SERIES = 8
LEGEND_CHARACTERS = 12  # an inch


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
