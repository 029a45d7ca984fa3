"""Learning curves: score against training sentences, with 95% bands."""

from collections.abc import Iterator
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.reporting import wording
from outclass.reporting.figures import series
from outclass.reporting.figures.plot import Plot, has_shares, plotted_scores, titled_figure
from outclass.reporting.figures.published import mark_published, published_key
from outclass.reporting.figures.style import LINE_STYLES, look
from outclass.reporting.stored import Part, Study

CLOSEST_TICKS = 0.13  # of the axis; labels any closer are turned


def learning_curves(study: Study) -> Iterator[Plot]:
    for part in study.parts():
        cells, metrics = plotted_scores(part)
        if metrics and len(wording.trained_sizes(cells)) > 1 and not has_shares(cells):
            yield _draw(part, cells, metrics)


def _draw(part: Part, cells: pd.DataFrame, metrics: list[str]) -> Plot:
    positions = _positions(cells)
    trained = wording.trained(cells)
    tools = cells.drop(index=trained.index)
    row_axes = series.splitting_axes(trained)
    rows = series.split(trained, row_axes)
    figure = titled_figure(part, len(metrics), height=0.9 + 3.0 * len(rows))
    grid = figure.subplots(len(rows), len(metrics), sharey=True, squeeze=False)
    legend: dict[str, Line2D] = {}
    dashes = series.styles(trained, row_axes)
    published = part.published().query("size == published_size")
    for panels, row in zip(grid, rows, strict=True):
        for head, theirs in published[published.index.isin(row.index)].groupby("head"):
            x = theirs["size"].map(positions)
            mark_published(panels[0], head, x, 100 * theirs["published_value"])
        for panel, metric in zip(panels, metrics, strict=True):
            for line in series.split(row[row["metric"] == metric], ["head", *series.SERIES_AXES]):
                name = part.naming.method(next(line.itertuples()), omit=row_axes)
                placed = line.assign(x=line["size"].map(positions))
                legend[name] = draw_band(panel, placed, dashes[line.index[0]])
            for tool in series.split(tools[tools["metric"] == metric], ["head"]):
                name = part.naming.method(next(tool.itertuples()))
                legend[name] = _draw_tool(panel, tool.assign(x=tool["size"].map(positions)))
            _label_sizes(panel, positions)
            panel.set_ylabel(f"{wording.capitalised(wording.metric_name(metric))} (%)")
            panel.tick_params(labelleft=True)
        panels[0].set_title(fill(series.describe(row, row_axes), 45), fontweight="bold")
    low, high = grid[0, 0].get_ylim()
    grid[0, 0].set_ylim(max(low, -2), min(high, 102))
    series.add_legend(figure, legend | published_key(published))
    caption = f"Learning curves on {part.dataset}: means with 95% bands. One run gives no band."
    return Plot(part, "curves", caption, figure)


def _positions(cells: pd.DataFrame) -> dict[str, int]:
    """Where each size lies on the axis. Size "all" has no place until one of its runs is done."""
    counts = cells.groupby("size")["train_sentences"].max()
    sizes = wording.sorted_sizes(counts.index)
    places = {size: int(size if size.isdecimal() else counts[size]) for size in sizes}
    return {size: place for size, place in places.items() if place > 0}


def draw_band(panel: Axes, line: pd.DataFrame, dash: int) -> Line2D:
    """One method's cells, each at its `x`."""
    colour, marker = look(line["head"].iloc[0])
    line = line.sort_values("x")
    x, mean, low, high = (line[key].to_numpy() for key in ("x", "mean", "ci_low", "ci_high"))
    panel.fill_between(x, 100 * low, 100 * high, color=colour, alpha=0.12, linewidth=0)
    # A band needs two neighbouring intervals; this also shows one that stands alone.
    panel.vlines(x, 100 * low, 100 * high, color=colour, alpha=0.35, linewidth=1)
    return panel.plot(x, 100 * mean, color=colour, marker=marker, linestyle=LINE_STYLES[dash])[0]


def _draw_tool(panel: Axes, cells: pd.DataFrame) -> Line2D:
    """Another tool's one score is a level to reach, with a marker where its size is known."""
    line = draw_band(panel, cells, dash=LINE_STYLES.index("dotted"))
    if len(cells) == 1:
        panel.axhline(100 * cells["mean"].iloc[0], color=line.get_color(), linestyle="dotted")
    return line


def _label_sizes(panel: Axes, positions: dict[str, int]) -> None:
    ticks = {x: f"{x:,}" if size.isdecimal() else f"all\n{x:,}" for size, x in positions.items()}
    gaps = np.diff(np.log(sorted(ticks)))
    crowded = len(gaps) > 0 and gaps.min() < CLOSEST_TICKS * gaps.sum()
    panel.set_xscale("log")
    panel.minorticks_off()
    panel.set_xticks(list(ticks), ticks.values(), rotation=90 if crowded else 0)
    panel.set_xlabel("Training sentences (log scale)")
