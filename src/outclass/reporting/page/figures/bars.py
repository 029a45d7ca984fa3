"""Bars with 95% intervals: scores by entity share, and how compact each class is."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.patches import Patch

from outclass.reporting.page.figures import layout
from outclass.reporting.page.figures.layout import MOST_METHODS, SERIES_AXES, Plot
from outclass.reporting.page.figures.style import HATCHES, UNIVERSUM, label_name, look
from outclass.reporting.report import Section
from outclass.reporting.selection import at_largest_size, first, sorted_sizes, split
from outclass.reporting.text import left_out, metric_title, training_sentences

CLUSTER_WIDTH = 0.84  # This is a share of the distance between two clusters.
MEASURES = {
    "rmssd": "Root-mean-square standard deviation (RMSSD)",
    "msd": "Mean square distance from the centroid (MSD)",
}
MOST_TAGS, MOST_LABELS = 12, 25
TARGET_COLOUR = "#56B4E9"


def imbalance_bars(
    section: Section, cells: pd.DataFrame, metrics: list[str], most_sizes: int
) -> Iterator[Plot]:
    axes = layout.splitting_axes(cells)
    for group in split(cells.assign(style=layout.styles(cells, axes)), axes):
        yield _draw_imbalance(section, group, metrics, axes, most_sizes)


def _draw_imbalance(
    section: Section, cells: pd.DataFrame, metrics: list[str], axes: list[str], most_sizes: int
) -> Plot:
    every = sorted_sizes(cells["size"])
    sizes = every[-most_sizes:]
    cells = cells[cells["size"].isin(sizes)]
    shares = sorted(set(cells["entity_share"]), key=lambda share: float(share or math.inf))
    methods, setting = split(cells, ["head", *SERIES_AXES]), layout.shared(cells, axes)
    width = CLUSTER_WIDTH / len(methods[:MOST_METHODS])
    figure = layout.titled_figure(section, len(metrics), 1.1 + 2.2 * len(sizes), setting)
    grid = figure.subplots(len(sizes), len(metrics), sharey=True, squeeze=False)
    legend = {}
    for slot, method in enumerate(methods[:MOST_METHODS]):
        cell, offset = first(method), (slot + 0.5) * width - CLUSTER_WIDTH / 2
        paint: dict[str, Any] = {"facecolor": look(cell.head).color, "hatch": HATCHES[cell.style]}
        paint |= {"edgecolor": "white", "linewidth": 0}
        legend[section.naming.method(cell, omit=[*axes, "entity_share"])] = Patch(**paint)
        shown = method[method["metric"].isin(metrics) & (method["n"] > 0)]
        for (size, metric), bars in shown.groupby(["size", "metric"]):
            panel = grid[sizes.index(size), metrics.index(metric)]
            x = bars["entity_share"].map(shares.index) + offset
            panel.bar(x, 100 * bars["mean"], width, **paint)
            panel.vlines(x, 100 * bars["ci_low"], 100 * bars["ci_high"], "black", linewidth=0.9)
    for panels, size in zip(grid, sizes, strict=True):
        for panel, metric in zip(panels, metrics, strict=True):
            panel.set_xticks(range(len(shares)), _ticks(section, size, shares))
            panel.set(xlim=(-0.5, len(shares) - 0.5), ylabel=f"{metric_title(metric)} (%)")
            panel.tick_params(labelleft=True)
            panel.grid(visible=False, axis="x")
        panels[0].set_title(training_sentences(size), fontweight="bold")
    for panel in grid[-1]:
        panel.set_xlabel("Share of training words in entities")
    layout.add_legend(figure, legend)
    caption = (
        "Each group of bars is a training sample in which the given share of the words belongs to "
        "entities; the share that was actually reached is in brackets. A bar is a method's mean "
        "score, and the black line is its 95% interval."
        + left_out(len(sizes), len(every), "training sizes", "summary.csv")
        + left_out(MOST_METHODS, len(methods), "methods", "summary.csv")
    )
    title = f"Scores on {section.dataset}{setting and f' ({setting})'} when entities are rare"
    return Plot(f"imbalance {setting}", title, caption, figure)


def _ticks(section: Section, size: str, shares: list[str]) -> list[str]:
    samples = section.tables["entity-shares"]
    reached = samples[samples["size"] == size].set_index("entity_share")["reached"]
    return [
        (f"{100 * float(share):g}%" if share else "corpus")
        + (f"\n({reached[share]:.2%})" if share in reached else "")
        for share in shares
    ]


def compactness_bars(section: Section) -> Iterator[Plot]:
    """Each baseline gets a figure of its reference head, in the first of its settings."""
    table = section.clean("compactness-summary")
    table = at_largest_size(table[table["head"] == section.design.reference])
    for baseline in split(table, ["baseline"]):
        classes = split(baseline, [*SERIES_AXES, "entity_share"])[0]
        if classes["label"].nunique() <= MOST_TAGS or not any(classes["label"].str[:2] == "B-"):
            yield _draw_compactness(section, classes)


def _draw_compactness(section: Section, classes: pd.DataFrame) -> Plot:
    cell, universum = first(classes), section.corpus.universum
    widest = classes.query("measure == 'rmssd'").sort_values("mean", ascending=False)["label"]
    every = sorted(widest, key=lambda label: label != universum)
    labels = sorted(every[:MOST_LABELS], key=lambda label: (label != universum, label))
    setting = f"{section.naming.method(cell)}, {training_sentences(cell.size)}"
    figure = layout.titled_figure(section, len(MEASURES), 1.3 + 0.28 * len(labels), setting)
    panels = figure.subplots(1, len(MEASURES), sharey=True)
    for panel, (measure, name) in zip(panels, MEASURES.items(), strict=True):
        bars = classes[classes["measure"] == measure].set_index("label").loc[labels]
        for y, bar in enumerate(bars.itertuples()):
            colour = UNIVERSUM.color if bar.Index == universum else TARGET_COLOUR
            panel.barh(y, bar.mean, 0.7, color=colour)
            panel.plot([bar.ci_low, bar.ci_high], [y, y], color="black", linewidth=1)
        panel.set_xlabel(name)
        panel.grid(visible=False, axis="y")
    layout.label_rows(panels[0], [label_name(label, universum) for label in labels])
    title = f"How spread out each class of {section.dataset} is ({setting})"
    caption = (
        "The model turns each test example into a vector. A bar measures how far the vectors of "
        "one class lie from their centre, so a longer bar is a more varied class. It is the mean "
        f"over runs, from up to {classes['points'].max():,} examples a class, and the black line "
        "is its 95% interval."
        + left_out(len(labels), len(every), "classes", "compactness-summary.csv")
    )
    if len(labels) < len(every):
        caption += " Those drawn are the Universum and the most spread out."
    return Plot(f"compactness {cell.baseline}", title, caption, figure)
