"""What each head decides over the plane of a two-dimensional last layer, with test points."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.reporting.page import wording
from outclass.reporting.page.facets import Facet, Study
from outclass.reporting.page.figures.panels import (
    Plot,
    add_legend,
    describe,
    fitted,
    split,
    titled_figure,
)
from outclass.reporting.page.figures.style import Look, label_looks, label_name

MOST_COLUMNS, MOST_PANELS, MOST_NAMED = 3, 12, 24
TINT = 0.16


def boundary_pictures(study: Study) -> Iterator[Plot]:
    for facet in study.facets():
        axes = [*facet.naming.varying, "size"]
        for regions in split(facet.clean("boundary-regions"), axes):
            yield _draw(facet, regions)


def _draw(facet: Facet, regions: pd.DataFrame) -> Plot:
    axes, universum = list(facet.naming.varying), facet.about.universum
    points = facet.clean("boundary-points")
    points = points.merge(regions[["run_key", "decoder"]].drop_duplicates())
    looks = label_looks({*regions["label"], *points["label"]}, universum)
    every = split(regions, ["head", "variant"])
    methods = every[:MOST_PANELS]
    rows = math.ceil(len(methods) / MOST_COLUMNS)
    columns = math.ceil(len(methods) / rows)
    conditions = describe(regions, axes)
    setting = ", ".join(filter(None, [conditions, f"{regions['size'].iloc[0]} training sentences"]))
    figure = titled_figure(facet, columns, 1.3 + (3.2 if columns > 2 else 4.6) * rows, setting)
    for index, method in enumerate(methods):
        run = next(method.itertuples())
        panel = figure.add_subplot(rows, columns, index + 1)
        own = points[(points["head"] == run.head) & (points["variant"] == run.variant)]
        for label, (colour, marker) in looks.items():
            xy = own.loc[own["label"] == label, ["x", "y"]].to_numpy()
            panel.plot(*xy.T, marker, color=colour, markersize=3.5, markeredgewidth=0, alpha=0.8)
        _draw_regions(panel, method, {k: look for k, look in looks.items() if k != universum})
        panel.set(xlabel="Dimension 1", ylabel="Dimension 2")
        panel.set_title(
            fitted(facet.naming.method(run, omit=axes), min(50, 100 // columns)), fontweight="bold"
        )
        panel.grid(visible=False)
    legend = {
        label_name(label, universum): Line2D([], [], color=colour, marker=marker, linestyle="")
        for label, (colour, marker) in list(looks.items())[:MOST_NAMED]
    }
    add_legend(figure, legend)
    title = f"Decision boundaries on {facet.dataset} ({setting})"
    caption = (
        "Each panel is one run of a method whose last layer has only two dimensions, so that its "
        "decisions can be drawn. Anything in a tinted region gets its label, and anything "
        "in the white area is called Universum. The points are test examples, coloured by their "
        "right label. Rare labels are over-sampled so that they can be seen."
        + wording.left_out(len(methods), len(every), "methods", "boundary-regions.csv")
    )
    if len(looks) > MOST_NAMED:
        caption += f" The legend names only {MOST_NAMED} of the {len(looks):,} labels."
    return Plot(facet, f"boundaries {conditions}", title, caption, figure)


def _draw_regions(panel: Axes, boxes: pd.DataFrame, looks: Mapping[str, Look]) -> None:
    left, right = boxes["left"].min(), boxes["right"].max()
    bottom, top = boxes["bottom"].min(), boxes["top"].max()
    side = round((top - bottom) / (boxes["top"] - boxes["bottom"]).mean())  # of the square grid
    # One cell beyond each edge, so that a region that runs off the picture is drawn open.
    centres = (np.arange(-1, side + 1) + 0.5) / side
    xs, ys = left + (right - left) * centres, bottom + (top - bottom) * centres
    for label, own in boxes[boxes["label"].isin(looks)].groupby("label"):
        inside = np.zeros((side, side))
        across = np.searchsorted(xs[1:-1], own[["left", "right"]].to_numpy())
        up = np.searchsorted(ys[1:-1], own[["bottom", "top"]].to_numpy())
        for columns, rows in zip(across, up, strict=True):
            inside[slice(*rows), slice(*columns)] = 1
        inside, colours = np.pad(inside, 1, mode="edge"), [looks[label].color]
        panel.contourf(xs, ys, inside, [0.5, 1.5], colors=colours, alpha=TINT)
        panel.contour(xs, ys, inside, [0.5], colors=colours, linewidths=1.1, zorder=1.5)
    panel.set(xlim=(left, right), ylim=(bottom, top))
