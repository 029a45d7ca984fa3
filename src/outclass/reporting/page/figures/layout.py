"""What figures share: their frame, how methods are split among panels, and the legend."""

import math
from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any, NamedTuple
from unicodedata import east_asian_width

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from outclass.reporting.naming import axis_name
from outclass.reporting.page.figures.style import LINE_STYLES, look
from outclass.reporting.report import Section
from outclass.reporting.selection import first, split
from outclass.reporting.text import joined, listed, short_name, training_sentences

WIDTH, NARROW = 10.5, 5.2  # These are inches. A narrow figure can be read on a phone.
# With the head, these make a series. A crowded panel is split by the first ones first.
SERIES_AXES = ["encoder", "recipe", "decoder", "variant", "baseline"]
MOST_SERIES = 8
MOST_METHODS = 24  # No panel has more.
CHARACTERS_PER_INCH = 12
_HOLLOW: dict[str, Any] = {"linestyle": "none", "markerfacecolor": "none", "markersize": 7}


class Plot(NamedTuple):
    name: str  # It follows the study and the corpus in the file's name.
    title: str  # The page shows only this until the reader opens the figure.
    caption: str
    figure: Figure
    for_phones: Figure | None = None


def fitted(text: str, width: int, lines: int = 2) -> str:
    """Wrap text to the room of `width` Latin letters, and cut it short after so many lines."""
    wide = sum(east_asian_width(letter) in "WF" for letter in text)
    width = int(width * len(text) / (len(text) + wide)) if wide else width
    # A name such as bert-base-cased stays whole, unless it is too long for a line.
    is_long = any(len(word) > width for word in text.split())
    return fill(text, width, max_lines=lines, placeholder="…", break_on_hyphens=is_long)


def titled_figure(section: Section, columns: int, height: float, setting: str = "") -> Figure:
    """The title names corpus and encoder, as a figure is often shown without its page."""
    width = WIDTH if columns > 1 else NARROW
    figure = Figure(figsize=(width, height), layout="constrained")
    lines = filter(None, [section.corpus_title, joined(section.naming.common, setting)])
    title = "\n".join(fitted(line, int(13 * width), lines=4) for line in lines)
    figure.suptitle(title, x=0.005, ha="left", fontsize=9.5, color="#444444")
    return figure


def grid_shape(panels: int, most_columns: int) -> tuple[int, int]:
    """Give as few rows as will do, and the columns that fill them evenly."""
    rows = math.ceil(panels / most_columns)
    return rows, math.ceil(panels / rows)


def shared(cells: pd.DataFrame, axes: list[str]) -> str:
    """Say what one group of a split has in common."""
    return ", ".join(axis_name(axis, cells[axis].iloc[0]) for axis in axes)


def setting_of(cells: pd.DataFrame, axes: list[str]) -> str:
    return joined(shared(cells, axes), training_sentences(first(cells).size))


def splitting_axes(cells: pd.DataFrame) -> list[str]:
    """Choose the axes that get panels of their own, so that none is crowded."""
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
    """Give each cell's place among the dashes or hatches, the same for all heads if they last."""
    axes = [axis for axis in SERIES_AXES if axis not in split_by]
    kinds = cells.groupby(axes, sort=False).ngroup() if axes else pd.Series(0, cells.index)
    if kinds.max() < len(LINE_STYLES):
        return kinds
    return kinds.groupby(cells["head"]).rank(method="dense").astype(int) - 1


def add_legend(figure: Figure, legend: Mapping[str, Artist]) -> None:
    """It goes below the panels, in as few rows as fit."""
    room = int(CHARACTERS_PER_INCH * figure.get_figwidth())
    names = [fitted(name, room - 6) for name in legend]
    fits_a_row = sum(len(name) + 9 for name in names) <= room
    most = len(names) if fits_a_row else room // (max(map(len, names)) + 9) or 1
    rows, columns = grid_shape(len(names), most)
    figure.legend(legend.values(), names, loc="outside lower center", ncols=columns)
    lines = rows + sum("\n" in name for name in names)
    figure.set_figheight(figure.get_figheight() + 0.2 * (lines - 1))


def label_rows(panel: Axes, labels: Sequence[str]) -> None:
    panel.set_yticks(range(len(labels)), labels)
    panel.set_ylim(len(labels) - 0.5, -0.5)


def mark_published(panel: Axes, head: str, x: Sequence[float], y: Sequence[float]) -> None:
    panel.plot(x, y, **look(head)._asdict(), **_HOLLOW)


def published_key(cells: pd.DataFrame) -> dict[str, Line2D]:
    """Give the legend's entry for the published figures that were marked."""
    if cells.empty:
        return {}
    encoders = listed(list(cells["published_encoder"].map(short_name).unique()))
    whole = ", all sentences" if (cells["published_size"] != cells["size"]).any() else ""
    key = Line2D([], [], color="#666666", marker="o", **_HOLLOW)
    return {f"published ({encoders}{whole})": key}
