"""Bars with 95% intervals: scores by entity share, and how compact each class is."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from outclass.reporting.analysis.phrases import sorted_sizes
from outclass.reporting.page import wording
from outclass.reporting.page.facets import Facet, Study, at_largest_size
from outclass.reporting.page.figures.panels import (
    MOST_METHODS,
    SERIES_AXES,
    Plot,
    add_legend,
    describe,
    facets_to_draw,
    has_shares,
    plotted_scores,
    split,
    splitting_axes,
    styles,
    titled_figure,
)
from outclass.reporting.page.figures.style import HATCHES, UNIVERSUM, label_name, look

CLUSTER_WIDTH = 0.84  # of the distance between two shares
MEASURES = {
    "rmssd": "Root-mean-square standard deviation (RMSSD)",
    "msd": "Mean square distance from the centroid (MSD)",
}
MOST_TAGS, MOST_LABELS, MOST_SIZES = 12, 25, 6
TARGET_COLOUR = "#56B4E9"


def imbalance_bars(study: Study, brief: Facet | None = None) -> Iterator[Plot]:
    for facet in facets_to_draw(study, brief):
        cells, metrics = plotted_scores(facet, bool(brief))
        if metrics and has_shares(cells):
            axes = splitting_axes(cells)
            cells = cells.assign(style=styles(cells, axes))
            for group in split(cells, axes):
                yield _draw_imbalance(facet, group, metrics, axes, 2 if brief else MOST_SIZES)


def _draw_imbalance(
    facet: Facet, cells: pd.DataFrame, metrics: list[str], axes: list[str], most_sizes: int
) -> Plot:
    every = sorted_sizes(cells["size"])
    sizes = every[-most_sizes:]
    cells = cells[cells["size"].isin(sizes)]
    shares = sorted(set(cells["entity_share"]), key=lambda share: float(share or math.inf))
    methods = split(cells, ["head", *SERIES_AXES])
    width = CLUSTER_WIDTH / len(methods[:MOST_METHODS])
    setting = describe(cells, axes)
    figure = titled_figure(facet, len(metrics), 1.1 + 2.2 * len(sizes), setting)
    grid = figure.subplots(len(sizes), len(metrics), sharey=True, squeeze=False)
    legend = {}
    for slot, method in enumerate(methods[:MOST_METHODS]):
        first = next(method.itertuples())
        paint: dict[str, Any] = {"facecolor": look(first.head).color, "hatch": HATCHES[first.style]}
        paint |= {"edgecolor": "white", "linewidth": 0}
        legend[facet.naming.method(first, omit=[*axes, "entity_share"])] = Patch(**paint)
        offset = (slot + 0.5) * width - CLUSTER_WIDTH / 2
        shown = method[method["metric"].isin(metrics) & (method["n"] > 0)]
        for (size, metric), bars in shown.groupby(["size", "metric"]):
            panel = grid[sizes.index(size), metrics.index(metric)]
            x = bars["entity_share"].map(shares.index) + offset
            panel.bar(x, 100 * bars["mean"], width, **paint)
            panel.vlines(x, 100 * bars["ci_low"], 100 * bars["ci_high"], "black", linewidth=0.9)
    for panels, size in zip(grid, sizes, strict=True):
        ticks = _ticks(facet, size, shares)
        for panel, metric in zip(panels, metrics, strict=True):
            _label(panel, metric, ticks)
        panels[0].set_title(f"{size} training sentences", fontweight="bold")
    for panel in grid[-1]:
        panel.set_xlabel("Share of training words in entities")
    add_legend(figure, legend)
    caption = (
        "Each group of bars is a training sample in which the given share of the words belongs to "
        "entities; the share that was actually reached is in brackets. A bar is a method's mean "
        "score, and the black line is its 95% interval."
        + wording.left_out(len(sizes), len(every), "training sizes", "summary.csv")
        + wording.left_out(MOST_METHODS, len(methods), "methods", "summary.csv")
    )
    title = f"Scores on {facet.dataset}{setting and f' ({setting})'} when entities are rare"
    return Plot(facet, f"imbalance {setting}", title, caption, figure)


def _ticks(facet: Facet, size: str, shares: list[str]) -> list[str]:
    samples = facet.table("entity-shares")
    reached = samples[samples["size"] == size].set_index("entity_share")["reached"]
    return [
        (f"{100 * float(share):g}%" if share else "corpus")
        + (f"\n({reached[share]:.2%})" if share in reached else "")
        for share in shares
    ]


def _label(panel: Axes, metric: str, ticks: list[str]) -> None:
    panel.set_xticks(range(len(ticks)), ticks)
    panel.set_xlim(-0.5, len(ticks) - 0.5)
    panel.set_ylabel(f"{wording.capitalised(wording.metric_name(metric))} (%)")
    panel.tick_params(labelleft=True)
    panel.grid(visible=False, axis="x")


def compactness_bars(study: Study) -> Iterator[Plot]:
    """One figure for each baseline: its reference head, in the first of its settings."""
    for facet in study.facets():
        table = facet.clean("compactness-summary")
        table = at_largest_size(table[table["head"] == study.about.reference])
        for baseline in split(table, ["baseline"]):
            classes = split(baseline, [*SERIES_AXES, "entity_share"])[0]
            tags = classes["label"].str.startswith("B-").any()
            if not tags or classes["label"].nunique() <= MOST_TAGS:
                yield _draw_compactness(facet, classes)


def _draw_compactness(facet: Facet, classes: pd.DataFrame) -> Plot:
    first, universum = next(classes.itertuples()), facet.about.universum
    widest = classes.query("measure == 'rmssd'").sort_values("mean", ascending=False)["label"]
    every = sorted(widest, key=lambda label: label != universum)
    labels = sorted(every[:MOST_LABELS], key=lambda label: (label != universum, label))
    setting = f"{facet.naming.method(first)}, {first.size} training sentences"
    figure = titled_figure(facet, len(MEASURES), 1.3 + 0.28 * len(labels), setting)
    panels = figure.subplots(1, len(MEASURES), sharey=True)
    for y, label in enumerate(labels):
        rows = classes[classes["label"] == label]
        colour = UNIVERSUM.color if label == universum else TARGET_COLOUR
        for panel, measure in zip(panels, MEASURES, strict=True):
            (found,) = rows[rows["measure"] == measure].itertuples()
            panel.barh(y, found.mean, 0.7, color=colour)
            panel.plot([found.ci_low, found.ci_high], [y, y], color="black", linewidth=1)
    for panel, name in zip(panels, MEASURES.values(), strict=True):
        panel.set_xlabel(name)
        panel.grid(visible=False, axis="y")
    panels[0].set_yticks(range(len(labels)), [label_name(label, universum) for label in labels])
    panels[0].set_ylim(len(labels) - 0.5, -0.5)
    title = f"How spread out each class of {facet.dataset} is ({setting})"
    caption = (
        "The model turns each test example into a vector. A bar measures how far the vectors of "
        "one class lie from their centre, so a longer bar is a more varied class. It is the mean "
        f"over runs, from up to {classes['points'].max():,} examples a class, and the black line "
        "is its 95% interval."
        + wording.left_out(len(labels), len(every), "classes", "compactness-summary.csv")
    )
    if len(labels) < len(every):
        caption += " Those drawn are the Universum and the most spread out."
    return Plot(facet, f"compactness {first.baseline}", title, caption, figure)
