"""Bars with 95% intervals: score against the share of entity tokens in the training set."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from outclass.reporting import wording
from outclass.reporting.figures import series
from outclass.reporting.figures.plot import Plot, has_shares, plotted_scores, titled_figure
from outclass.reporting.figures.style import HATCHES, look
from outclass.reporting.stored import Part, Study

CLUSTER_WIDTH = 0.84  # of the distance between two shares


def imbalance_bars(study: Study) -> Iterator[Plot]:
    for part in study.parts():
        cells, metrics = plotted_scores(part)
        if metrics and has_shares(cells):
            axes = series.splitting_axes(cells)
            cells = cells.assign(style=series.styles(cells, axes))
            for group in series.split(cells, axes):
                yield _draw(part, group, metrics, axes)


def _draw(part: Part, cells: pd.DataFrame, metrics: list[str], axes: list[str]) -> Plot:
    sizes = wording.sorted_sizes(cells["size"])
    shares = sorted(set(cells["entity_share"]), key=lambda share: float(share or math.inf))
    methods = series.split(cells, ["head", *series.SERIES_AXES])
    width = CLUSTER_WIDTH / len(methods)
    setting = series.describe(cells, axes)
    figure = titled_figure(part, len(metrics), 1.1 + 2.2 * len(sizes), setting)
    grid = figure.subplots(len(sizes), len(metrics), sharey=True, squeeze=False)
    legend = {}
    for slot, method in enumerate(methods):
        first = next(method.itertuples())
        paint: dict[str, Any] = {"facecolor": look(first.head).color, "hatch": HATCHES[first.style]}
        paint |= {"edgecolor": "white", "linewidth": 0}
        legend[part.naming.method(first, omit=[*axes, "entity_share"])] = Patch(**paint)
        offset = (slot + 0.5) * width - CLUSTER_WIDTH / 2
        shown = method[method["metric"].isin(metrics) & (method["n"] > 0)]
        for (size, metric), bars in shown.groupby(["size", "metric"]):
            panel = grid[sizes.index(size), metrics.index(metric)]
            x = bars["entity_share"].map(shares.index) + offset
            panel.bar(x, 100 * bars["mean"], width, **paint)
            panel.vlines(x, 100 * bars["ci_low"], 100 * bars["ci_high"], "black", linewidth=0.9)
    for panels, size in zip(grid, sizes, strict=True):
        ticks = _ticks(part, size, shares)
        for panel, metric in zip(panels, metrics, strict=True):
            _label(panel, metric, ticks)
        panels[0].set_title(f"{size} training sentences", fontweight="bold")
    for panel in grid[-1]:
        panel.set_xlabel("Entity share asked for (and reached)")
    series.add_legend(figure, legend)
    caption = (
        f"Scores on {part.dataset}{setting and f' ({setting})'} by the share of entity tokens in "
        "the training set: means with 95% intervals. The mean share reached is in brackets."
    )
    return Plot(part, f"imbalance {setting}", caption, figure)


def _ticks(part: Part, size: str, shares: list[str]) -> list[str]:
    runs = part.table("runs")
    samples = runs[runs["size"] == size].dropna(subset="entity_share_reached")
    samples = samples.drop_duplicates(["entity_share", "partition"])
    reached = samples.groupby("entity_share")["entity_share_reached"].mean()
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
