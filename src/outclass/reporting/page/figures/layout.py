"""Lays out what figures share: their frame, the split of methods among panels, and the legend.

Figures are drawn at their printed size, which is the width of a column. Lengths are in inches.
"""

import math
from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any, NamedTuple
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from outclass.reporting.looks import Look
from outclass.reporting.page.figures.style import CHARACTERS_PER_INCH, LINE, SMALL
from outclass.reporting.report import Section
from outclass.reporting.selection import first, split
from outclass.reporting.text import joined, listed, short_name, training_size

# With the head, these make a series. A crowded panel is split by the first ones first.
SERIES_AXES = ["encoder", "recipe", "decoder", "variant", "baseline"]
MOST_SERIES = 8
MOST_METHODS = 24  # No panel has more.
NARROWEST_PANEL = 1.25
_HOLLOW: dict[str, Any] = {"linestyle": "none", "markerfacecolor": "none", "markersize": 8}


class Plot(NamedTuple):
    name: str  # It follows the study and the corpus in the file's name.
    title: str  # The page shows only this until the reader opens the figure.
    caption: str
    figure: Figure
    for_screens: Figure | None = None  # A wide screen shows this in place of the printed figure.


def fitted(text: str, inches: float, lines: int = 2) -> str:
    """Wrap text to that width, and cut it short after so many lines."""
    wide = sum(east_asian_width(letter) in "WF" for letter in text)
    width = int(CHARACTERS_PER_INCH * inches * (len(text) / (len(text) + wide) if wide else 1))
    # A name such as bert-base-cased stays whole, unless it is too long for a line.
    is_long = any(len(word) > width for word in text.split())
    return fill(text, width, max_lines=lines, placeholder="…", break_on_hyphens=is_long)


def line_count(text: str) -> int:
    return text.count("\n") + 1 if text else 0


def headed_figure(width: float, height: float, *headings: str) -> Figure:
    heading = "\n".join(fitted(line, 1.15 * width, lines=8) for line in headings if line)
    figure = Figure(figsize=(width, height + LINE * line_count(heading)), layout="constrained")
    figure.suptitle(heading, x=0.005, ha="left", fontsize=SMALL, color="#444444")
    return figure


def titled_figure(
    section: Section, cells: pd.DataFrame, height: float, setting: str = "", width: float = 0
) -> Figure:
    """A figure is often shown without its page, so its heading gives the setting of its `cells`."""
    headings = section.corpus_title, joined(section.setting(cells), setting)
    return headed_figure(width or section.report.about.appearance.width, height, *headings)


def panel_grid(
    section: Section, cells: pd.DataFrame, count: int, height: float, setting: str = ""
) -> tuple[Figure, list[Axes], int]:
    """Give a figure with so many panels of that height, and the number that stand side by side."""
    rows, columns = grid_shape(count, int(section.report.about.appearance.width / NARROWEST_PANEL))
    figure = titled_figure(section, cells, 0.15 + rows * height, setting)
    return figure, [figure.add_subplot(rows, columns, at + 1) for at in range(count)], columns


def grid_shape(panels: int, most_columns: int) -> tuple[int, int]:
    """Give as few rows as will do, and the columns that fill them evenly."""
    rows = math.ceil(panels / most_columns)
    return rows, math.ceil(panels / rows)


def set_title(panel: Axes, title: str, columns: int = 1) -> None:
    room = 0.85 * panel.figure.bbox.width / panel.figure.dpi / columns
    panel.set_title(fitted(title, room, lines=3))


def shared(section: Section, cells: pd.DataFrame, axes: list[str]) -> str:
    """Say what one group of a split has in common."""
    return ", ".join(section.naming.axis(axis, cells[axis].iloc[0]) for axis in axes)


def setting_of(section: Section, cells: pd.DataFrame, axes: list[str]) -> str:
    return joined(shared(section, cells, axes), training_size(first(cells).size))


def file_name(kind: str, cells: pd.DataFrame, axes: list[str]) -> str:
    """The user's names play no part, so that changing them keeps a paper's links to the files."""
    values = ((axis, cells[axis].iloc[0]) for axis in axes)
    return " ".join([kind, *(v if axis == "variant" else f"{axis} {v}" for axis, v in values)])


def splitting_axes(cells: pd.DataFrame) -> list[str]:
    """Choose the axes that get panels of their own, so that none is crowded."""
    series = cells.drop_duplicates(["head", *SERIES_AXES])
    axes: list[str] = []
    for axis in SERIES_AXES:
        if all(len(g) <= max(MOST_SERIES, g["head"].nunique()) for g in split(series, axes)):
            break
        # A sweep of one head's setting stays in view of its rivals; ensembles of many heads move.
        own_sweep = axis == "variant" and series.groupby(axis)["head"].nunique().min() == 1
        if series[axis].nunique() > 1 and not own_sweep:
            axes.append(axis)
    return axes


def add_legend(figure: Figure, legend: Mapping[str, Artist]) -> None:
    """It goes below the panels, in as few rows as fit."""
    width, key = figure.get_figwidth(), 0.5
    names = [fitted(name, width - key, lines=3) for name in legend]
    room = [len(name) / CHARACTERS_PER_INCH + key for name in names]
    most = max(n for n in range(1, len(names) + 1) if n == 1 or _across(room, n) <= width)
    rows, columns = grid_shape(len(names), most)
    figure.legend(legend.values(), names, loc="outside lower center", ncols=columns)
    lines = rows + sum(line_count(name) - 1 for name in names)
    figure.set_figheight(figure.get_figheight() + 0.05 + 1.1 * LINE * lines)


def _across(room: list[float], most_columns: int) -> float:
    """A legend is filled column by column, and each is as wide as its widest entry."""
    return sum(map(max, np.array_split(room, grid_shape(len(room), most_columns)[1])))


class Rows:
    """Each row's name stands above it, as a column has no room for long names at the side."""

    def __init__(self, names: Sequence[str], width: float):
        self.labels = [fitted(name, width - 0.2, lines=3) for name in names]
        self.y, self.height = {}, 0.0
        for name, label in zip(names, self.labels, strict=True):
            self.y[name] = self.height + LINE * line_count(label) + 0.08
            self.height = self.y[name] + 0.1

    def frame(self, panel: Axes, named: bool) -> None:
        """Only the first of the panels in a row is `named`, and its names may run into the next."""
        panel.set(ylim=(self.height + 0.03, 0), yticks=[])
        panel.spines["left"].set_visible(False)
        panel.patch.set_visible(False)
        ends = [y + 0.09 for y in self.y.values()][:-1]
        panel.hlines(ends, 0, 1, "#DDDDDD", lw=0.5, transform=panel.get_yaxis_transform())
        panel.set_zorder(named)
        for label, y in zip(self.labels, self.y.values(), strict=True) if named else ():
            place = panel.get_yaxis_transform()
            panel.text(0, y - 0.055, label, transform=place, va="bottom", in_layout=False)


def mark_published(panel: Axes, look: Look, x: float, y: float) -> None:
    panel.plot(x, y, color=look.color, marker=look.marker, **_HOLLOW)


def published_key(cells: pd.DataFrame) -> dict[str, Line2D]:
    """Give the legend's entry for the published figures that were marked."""
    if cells.empty:
        return {}
    encoders = listed(list(cells["published_encoder"].map(short_name).unique()))
    whole = ", all sentences" if (cells["published_size"] != cells["size"]).any() else ""
    key = Line2D([], [], color="#666666", marker="o", **_HOLLOW)
    return {f"published ({encoders}{whole})": key}
