"""Draws what each head decides over the plane of a two-dimensional last layer, with test points."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.reporting.looks import Look
from outclass.reporting.page.figures import layout
from outclass.reporting.page.figures.style import label_looks, label_name
from outclass.reporting.report import Section
from outclass.reporting.selection import first, matching, split
from outclass.reporting.text import left_out

MOST_PANELS, MOST_NAMED = 12, 24
TINT = 0.16


def boundary_pictures(section: Section) -> Iterator[layout.Plot]:
    for regions in split(section.clean("boundary-regions"), [*section.naming.varying, "size"]):
        yield _draw(section, regions)


def _draw(section: Section, regions: pd.DataFrame) -> layout.Plot:
    axes, universum = section.naming.varying, section.corpus.universum
    runs = regions[["run_key", "decoder"]].drop_duplicates()
    points = section.clean("boundary-points").merge(runs)
    looks = label_looks({*regions["label"], *points["label"]}, universum)
    methods = split(regions, ["head", "variant"])
    setting, count = layout.setting_of(section, regions, axes), len(methods[:MOST_PANELS])
    figure, panels, columns = layout.panel_grid(
        section, regions, count, 1.8 + (count == 1), setting
    )
    for panel, method in zip(panels, methods, strict=False):
        theirs = matching(points, first(method), ["head", "variant"])
        for label, (colour, marker, _) in looks.items():
            xy = theirs.loc[theirs["label"] == label, ["x", "y"]].to_numpy()
            panel.plot(*xy.T, marker, color=colour, markersize=2.2, markeredgewidth=0, alpha=0.8)
        _draw_regions(panel, method, {k: look for k, look in looks.items() if k != universum})
        name = section.naming.method(first(method), omit=axes)
        panel.set(xlabel="Dimension 1", ylabel="Dimension 2")
        layout.set_title(panel, name, columns)
        panel.grid(visible=False)
    legend = {
        label_name(label, universum): Line2D([], [], color=colour, marker=marker, linestyle="")
        for label, (colour, marker, _) in list(looks.items())[:MOST_NAMED]
    }
    layout.add_legend(figure, legend)
    title = f"Decision boundaries on {section.name} ({setting})"
    caption = (
        "Each panel is one run of a method whose last layer has only two dimensions, so that its "
        "decisions can be drawn. Anything in a tinted region gets its label, and anything "
        "in the white area is called Universum. The points are test examples, coloured by their "
        "right label. Rare labels are over-sampled so that they can be seen."
        + left_out(MOST_PANELS, len(methods), "methods", "boundary-regions.csv")
    )
    if len(looks) > MOST_NAMED:
        caption += f" The legend names only {MOST_NAMED} of the {len(looks):,} labels."
    return layout.Plot(layout.file_name("boundaries", regions, axes), title, caption, figure)


def _draw_regions(panel: Axes, boxes: pd.DataFrame, looks: Mapping[str, Look]) -> None:
    left, right = boxes["left"].min(), boxes["right"].max()
    bottom, top = boxes["bottom"].min(), boxes["top"].max()
    side = round((top - bottom) / (boxes["top"] - boxes["bottom"]).mean())  # The grid is square.
    # It gets one more cell beyond each edge, so that a region that runs off it is drawn open.
    centres = (np.arange(-1, side + 1) + 0.5) / side
    xs, ys = left + (right - left) * centres, bottom + (top - bottom) * centres
    for label, region in boxes[boxes["label"].isin(looks)].groupby("label"):
        inside = np.zeros((side, side))
        across = np.searchsorted(xs[1:-1], region[["left", "right"]].to_numpy())
        up = np.searchsorted(ys[1:-1], region[["bottom", "top"]].to_numpy())
        for columns, rows in zip(across, up, strict=True):
            inside[slice(*rows), slice(*columns)] = 1
        inside, colours = np.pad(inside, 1, mode="edge"), [looks[label].color]
        panel.contourf(xs, ys, inside, [0.5, 1.5], colors=colours, alpha=TINT)
        panel.contour(xs, ys, inside, [0.5], colors=colours, linewidths=0.8, zorder=1.5)
    panel.set(xlim=(left, right), ylim=(bottom, top))
