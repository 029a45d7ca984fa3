"""Curves with 95% bands: score against training sentences, or against a swept option."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.harness.experiment.cell import Variant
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
    fitted,
    has_shares,
    mark_published,
    plotted_scores,
    published_key,
    split,
    splitting_axes,
    styles,
    titled_figure,
)
from outclass.reporting.page.figures.style import LINE_STYLES, look

MOST_ROWS = 8
CLOSEST_TICKS = 0.13  # of the axis; labels any closer are turned
LOGARITHMIC_FROM = 16  # times the smallest value
_BANDS = "The band around it is the 95% interval, which a single run does not have."


def learning_curves(study: Study, brief: Facet | None = None) -> Iterator[Plot]:
    for facet in facets_to_draw(study, brief):
        cells, metrics = plotted_scores(facet, bool(brief))
        if metrics and len(wording.trained_sizes(cells)) > 1 and not has_shares(cells):
            yield _draw_curves(facet, cells, metrics, 2 if brief else MOST_ROWS)


def _draw_curves(facet: Facet, cells: pd.DataFrame, metrics: list[str], most_rows: int) -> Plot:
    positions = _positions(cells)
    trained = wording.trained(cells)
    tools = cells.drop(index=trained.index)
    row_axes = splitting_axes(trained)
    every = split(trained, row_axes)
    rows, lines = every[:most_rows], 0
    figure = titled_figure(facet, len(metrics), height=0.9 + 3.0 * len(rows))
    grid = figure.subplots(len(rows), len(metrics), sharey=True, squeeze=False)
    legend: dict[str, Line2D] = {}
    dashes = styles(trained, row_axes)
    published = facet.published().query("size == published_size")
    for panels, row in zip(grid, rows, strict=True):
        for head, theirs in published[published.index.isin(row.index)].groupby("head"):
            x = theirs["size"].map(positions)
            mark_published(panels[0], head, x, 100 * theirs["published_value"])
        for panel, metric in zip(panels, metrics, strict=True):
            for line in split(row[row["metric"] == metric], ["head", *SERIES_AXES])[:MOST_METHODS]:
                lines += metric == metrics[0]
                name = facet.naming.method(next(line.itertuples()), omit=row_axes)
                placed = line.assign(x=line["size"].map(positions))
                legend[name] = _draw_band(panel, placed, dashes[line.index[0]])
            for tool in split(tools[tools["metric"] == metric], ["head"]):
                name = facet.naming.method(next(tool.itertuples()))
                legend[name] = _draw_tool(panel, tool.assign(x=tool["size"].map(positions)))
            _label_sizes(panel, positions)
            panel.set_ylabel(f"{wording.capitalised(wording.metric_name(metric))} (%)")
            panel.tick_params(labelleft=True)
        panels[0].set_title(fitted(describe(row, row_axes), 45), fontweight="bold")
    low, high = grid[0, 0].get_ylim()
    grid[0, 0].set_ylim(max(low, -2), min(high, 102))
    add_legend(figure, legend | published_key(published))
    caption = (
        "Each line is a method's mean score as the training set grows; higher is better. "
        f"{_BANDS} A line that still rises at the right would probably gain from more data."
    )
    if len(published):
        caption += " Hollow markers are the paper's figures."
    methods = len(trained.drop_duplicates(["head", *SERIES_AXES]))
    caption += wording.left_out(lines, methods, "methods", "summary.csv")
    return Plot(facet, "curves", f"Learning curves on {facet.dataset}", caption, figure)


def _positions(cells: pd.DataFrame) -> dict[str, int]:
    """Where each size lies on the axis. Size "all" has no place until one of its runs is done."""
    counts = cells.groupby("size")["train_sentences"].max()
    sizes = sorted_sizes(counts.index)
    places = {size: int(size if size.isdecimal() else counts[size]) for size in sizes}
    return {size: place for size, place in places.items() if place > 0}


def _draw_band(panel: Axes, line: pd.DataFrame, dash: int) -> Line2D:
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
    line = _draw_band(panel, cells, dash=LINE_STYLES.index("dotted"))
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


def sweep_curves(study: Study) -> Iterator[Plot]:
    for facet in study.facets():
        cells = at_largest_size(facet.headline("summary"))
        axes = list(facet.naming.varying)
        for group in split(cells, axes):
            for option, swept in _sweeps(group, study.report.about.variants).items():
                if swept["n"].any():
                    yield _draw_sweep(facet, group, option, swept)


def _sweeps(cells: pd.DataFrame, variants: Mapping[str, Variant]) -> dict[str, pd.DataFrame]:
    """For each swept option its cells, with the value as `x` and the other options as `variant`."""
    found = []
    for index, cell in cells.to_dict("index").items():
        settings = variants.get(cell["variant"], {})
        for option, value in settings.items():
            if isinstance(value, int | float) and not isinstance(value, bool):
                others = wording.variant_name({k: v for k, v in settings.items() if k != option})
                found.append(
                    cell | {"cell": index, "option": option, "x": float(value), "variant": others}
                )
    if not found:
        return {}
    table = pd.DataFrame(found)
    table = table[table.groupby(["option", "head", "variant"])["x"].transform("nunique") > 1]
    return {str(option): swept for option, swept in table.groupby("option", sort=False)}


def _draw_sweep(facet: Facet, cells: pd.DataFrame, option: str, swept: pd.DataFrame) -> Plot:
    axes = list(facet.naming.varying)
    conditions = describe(cells, axes)
    setting = ", ".join(filter(None, [conditions, f"{cells['size'].iloc[0]} training sentences"]))
    figure = titled_figure(facet, 1, 4.2, setting)
    panel = figure.subplots()
    legend: dict[str, Line2D] = {}
    lines = [
        pair for head in split(swept, ["head"]) for pair in enumerate(split(head, ["variant"]))
    ]
    for dash, line in lines[:MOST_METHODS]:
        name = facet.naming.method(next(line.itertuples()), omit=axes)
        legend[name] = _draw_band(panel, line, dash % len(LINE_STYLES))
    unswept = cells.drop(index=swept["cell"])
    references = unswept[(unswept["head"] == facet.study.about.reference) & (unswept["n"] > 0)]
    for dash, cell in enumerate(references[: len(LINE_STYLES)].itertuples(), start=1):
        colour, style = look(cell.head).color, LINE_STYLES[dash % len(LINE_STYLES)]
        name = f"{facet.naming.method(cell, omit=axes)}, the reference"
        legend[name] = panel.axhline(100 * cell.mean, color=colour, linestyle=style)
        if cell.units > 1:
            panel.axhspan(100 * cell.ci_low, 100 * cell.ci_high, color=colour, alpha=0.08, lw=0)
    metric = wording.capitalised(wording.metric_name(facet.about.metric))
    panel.set_ylabel(f"{metric} (%)")
    _label_values(panel, option, sorted(set(swept["x"])))
    add_legend(figure, legend)
    title = f"{metric} on {facet.dataset} against {option} ({setting})"
    caption = f"Each line is a method's mean score as its option “{option}” changes. {_BANDS}"
    if len(references):
        caption += " A level line is the reference method, for which that option was not varied."
    caption += wording.left_out(MOST_METHODS, len(lines), "lines", "summary.csv")
    return Plot(facet, f"sweep {option} {conditions}", title, caption, figure)


def _label_values(panel: Axes, option: str, values: list[float]) -> None:
    logarithmic = 0 < LOGARITHMIC_FROM * values[0] <= values[-1]
    if logarithmic:
        panel.set_xscale("log")
        panel.minorticks_off()
    panel.set_xticks(values, [f"{value:g}" for value in values])
    panel.set_xlabel(option + (" (log scale)" if logarithmic else ""))
