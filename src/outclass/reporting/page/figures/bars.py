"""Draws bars with 95% intervals, for scores by entity share and for how compact each class is."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.patches import Patch

from outclass.reporting.page.figures import layout
from outclass.reporting.page.figures.layout import MOST_METHODS, SERIES_AXES, Plot
from outclass.reporting.page.figures.style import HATCHES, UNIVERSUM, label_name
from outclass.reporting.report import Section
from outclass.reporting.selection import at_largest_size, first, sorted_sizes, split
from outclass.reporting.text import left_out, metric_title, training_size

CLUSTER_WIDTH = 0.84  # This is a share of the distance between two clusters.
MEASURES = ("rmssd", "msd")
MOST_TAGS, MOST_LABELS, MOST_SIZES = 12, 25, 6
TARGET_COLOUR = "#56B4E9"


def imbalance_bars(section: Section, cells: pd.DataFrame, metrics: list[str]) -> Iterator[Plot]:
    axes = layout.splitting_axes(cells)
    for group in split(cells, axes):
        yield _draw_imbalance(section, group, metrics, axes)


def _draw_imbalance(
    section: Section, cells: pd.DataFrame, metrics: list[str], axes: list[str]
) -> Plot:
    every = sorted_sizes(cells["size"])
    sizes = every[-MOST_SIZES:]
    cells = cells[cells["size"].isin(sizes)]
    shares = sorted(set(cells["entity_share"]), key=lambda share: float(share or math.inf))
    methods, setting = split(cells, ["head", *SERIES_AXES]), layout.shared(section, cells, axes)
    width = CLUSTER_WIDTH / len(methods[:MOST_METHODS])
    figure = layout.titled_figure(section, cells, 0.2 + 1.5 * len(sizes) * len(metrics), setting)
    grid = figure.subplots(len(sizes) * len(metrics), sharey=True, squeeze=False)
    grid, omit = grid.reshape(len(sizes), len(metrics)), [*axes, "entity_share"]
    legend, looks = {}, section.looks(cells, omit)
    for slot, method in enumerate(methods[:MOST_METHODS]):
        cell, offset = first(method), (slot + 0.5) * width - CLUSTER_WIDTH / 2
        look = looks[name := section.naming.method(cell, omit)]
        paint: dict[str, Any] = {"facecolor": look.color, "hatch": HATCHES[look.style]}
        paint |= {"edgecolor": "white", "linewidth": 0}
        legend[name] = Patch(**paint)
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
            panel.grid(visible=False, axis="x")
        layout.set_title(panels[0], training_size(size))
    grid[-1, -1].set_xlabel("Share of training words in entities")
    layout.add_legend(figure, legend)
    caption = (
        "Each group of bars is a training sample in which the given share of the words belongs to "
        "entities; the share that was actually reached is in brackets. A bar is a method's mean "
        "score, and the black line is its 95% interval."
        + left_out(len(sizes), len(every), "training sizes", "summary.csv")
        + left_out(MOST_METHODS, len(methods), "methods", "summary.csv")
    )
    title = f"Scores on {section.name}{setting and f' ({setting})'} when entities are rare"
    return Plot(layout.file_name("imbalance", cells, axes), title, caption, figure)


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
    setting = f"{section.naming.method(cell)}, {training_size(cell.size)}"
    names = {label: label_name(label, universum) for label in labels}
    rows = layout.Rows(list(names.values()), section.report.about.appearance.width)
    figure = layout.titled_figure(section, classes, 0.5 + rows.height, setting)
    for panel, measure in zip(figure.subplots(1, len(MEASURES)), MEASURES, strict=True):
        bars = classes[classes["measure"] == measure].set_index("label").loc[labels]
        y = [rows.y[name] for name in names.values()]
        colours = [UNIVERSUM.color if label == universum else TARGET_COLOUR for label in labels]
        panel.barh(y, bars["mean"], 0.1, color=colours)
        panel.hlines(y, bars["ci_low"], bars["ci_high"], "black", linewidth=0.8)
        panel.set_xlabel(measure.upper())
        rows.frame(panel, named=measure == MEASURES[0])
    title = f"How spread out each class of {section.name} is ({setting})"
    caption = (
        "The model turns each test example into a vector. A bar measures how far the vectors of "
        "one class lie from their centre, so a longer bar is a more varied class. It is the mean "
        f"over runs, from up to {classes['points'].max():,} examples a class, and the black line "
        "is its 95% interval. RMSSD is the root-mean-square standard deviation, and MSD the mean "
        "square distance from the centre."
        + left_out(len(labels), len(every), "classes", "compactness-summary.csv")
    )
    if len(labels) < len(every):
        caption += " Those drawn are the Universum and the most spread out."
    return Plot(f"compactness {cell.baseline}", title, caption, figure)
