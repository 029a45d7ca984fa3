"""Curves of the score against training sentences, against a swept option, and by epoch."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from outclass.harness.experiment.cell import Variant, variant_name
from outclass.reporting.analysis.published import with_published
from outclass.reporting.page.figures import layout
from outclass.reporting.page.figures.layout import MOST_METHODS, SERIES_AXES, Plot
from outclass.reporting.page.figures.style import LINE_STYLES, look
from outclass.reporting.report import Section
from outclass.reporting.selection import CURVE, at_largest_size, first, sorted_sizes, split, trained
from outclass.reporting.text import left_out, metric_title

CLOSEST_TICKS = 0.13  # Labels that are closer than this share of the axis are turned.
LOGARITHMIC_FROM = 16  # An axis is logarithmic if its values span this factor.
_BANDS = "The band around it is the 95% interval, which a single run does not have."


def learning_curves(
    section: Section, cells: pd.DataFrame, metrics: list[str], most_rows: int
) -> Plot:
    positions = _positions(cells)
    cells = cells.assign(x=cells["size"].map(positions))
    ours = trained(cells)
    tools, row_axes = cells.drop(index=ours.index), layout.splitting_axes(ours)
    rows, lines, dashes = split(ours, row_axes)[:most_rows], 0, layout.styles(ours, row_axes)
    figure = layout.titled_figure(section, len(metrics), height=0.9 + 3.0 * len(rows))
    grid = figure.subplots(len(rows), len(metrics), sharey=True, squeeze=False)
    legend: dict[str, Line2D] = {}
    published = with_published(section).query("size == published_size")
    for panels, row in zip(grid, rows, strict=True):
        for head, theirs in published[published.index.isin(row.index)].groupby("head"):
            x = theirs["size"].map(positions)
            layout.mark_published(panels[0], head, x, 100 * theirs["published_value"])
        for panel, metric in zip(panels, metrics, strict=True):
            for line in split(row[row["metric"] == metric], ["head", *SERIES_AXES])[:MOST_METHODS]:
                lines += metric == metrics[0]
                name = section.naming.method(first(line), omit=row_axes)
                legend[name] = _draw_band(panel, line, dashes[line.index[0]])
            for tool in split(tools[tools["metric"] == metric], ["head"]):
                legend[section.naming.method(first(tool))] = _draw_tool(panel, tool)
            _label_sizes(panel, positions)
            panel.set_ylabel(f"{metric_title(metric)} (%)")
            panel.tick_params(labelleft=True)
        panels[0].set_title(layout.fitted(layout.shared(row, row_axes), 45), fontweight="bold")
    low, high = grid[0, 0].get_ylim()
    grid[0, 0].set_ylim(max(low, -2), min(high, 102))
    layout.add_legend(figure, legend | layout.published_key(published))
    caption = (
        "Each line is a method's mean score as the training set grows; higher is better. "
        f"{_BANDS} A line that still rises at the right would probably gain from more data."
    )
    if len(published):
        caption += " Hollow markers are the paper's figures."
    caption += left_out(lines, len(split(ours, ["head", *SERIES_AXES])), "methods", "summary.csv")
    return Plot("curves", f"Learning curves on {section.dataset}", caption, figure)


def _positions(cells: pd.DataFrame) -> dict[str, int]:
    """Place each size on the axis. Size "all" has no place until one of its runs is done."""
    counts = cells.groupby("size")["train_sentences"].max()
    sizes = sorted_sizes(counts.index)
    places = {size: int(size if size.isdecimal() else counts[size]) for size in sizes}
    return {size: place for size, place in places.items() if place > 0}


def _draw_band(panel: Axes, line: pd.DataFrame, dash: int) -> Line2D:
    """Draw one method's cells, each at its `x`."""
    (colour, marker), line = look(first(line).head), line.sort_values("x")
    x, mean, low, high = (line[key].to_numpy() for key in ("x", "mean", "ci_low", "ci_high"))
    panel.fill_between(x, 100 * low, 100 * high, color=colour, alpha=0.12, linewidth=0)
    # A band needs two neighbouring intervals; this also shows one that stands alone.
    panel.vlines(x, 100 * low, 100 * high, color=colour, alpha=0.35, linewidth=1)
    return panel.plot(x, 100 * mean, color=colour, marker=marker, linestyle=LINE_STYLES[dash])[0]


def _draw_tool(panel: Axes, cells: pd.DataFrame) -> Line2D:
    """Another tool's one score is a level to reach, with a marker where its size is known."""
    line = _draw_band(panel, cells, dash=LINE_STYLES.index("dotted"))
    if len(cells) == 1:
        panel.axhline(100 * first(cells).mean, color=line.get_color(), linestyle="dotted")
    return line


def _label_sizes(panel: Axes, positions: dict[str, int]) -> None:
    ticks = {x: f"{x:,}" if size.isdecimal() else f"all\n{x:,}" for size, x in positions.items()}
    gaps = np.diff(np.log(sorted(ticks)))
    crowded = len(gaps) > 0 and gaps.min() < CLOSEST_TICKS * gaps.sum()
    panel.set(xscale="log", xlabel="Training sentences (log scale)")
    panel.minorticks_off()
    panel.set_xticks(list(ticks), ticks.values(), rotation=90 if crowded else 0)


def _dashed(cells: pd.DataFrame, axes: list[str]) -> list[tuple[int, pd.DataFrame]]:
    """Split the cells into lines, each with a dash that tells it from its head's others."""
    lines = (enumerate(split(head, axes)) for head in split(cells, ["head"]))
    return [(dash % len(LINE_STYLES), line) for head in lines for dash, line in head]


def sweep_curves(section: Section) -> Iterator[Plot]:
    for cells in split(at_largest_size(section.headline("summary")), section.naming.varying):
        for swept in _sweeps(cells, section.report.about.variants):
            if swept["n"].any():
                yield _draw_sweep(section, cells, swept)


def _sweeps(cells: pd.DataFrame, variants: Mapping[str, Variant]) -> list[pd.DataFrame]:
    """Give each swept option's cells, with its value as `x` and the other options as `variant`."""
    found = []
    for index, cell in cells.to_dict("index").items():
        settings = variants.get(cell["variant"], {})
        for option, value in settings.items():
            if type(value) in (int, float):
                others = variant_name({k: v for k, v in settings.items() if k != option})
                found.append(
                    cell | {"cell": index, "option": option, "x": value, "variant": others}
                )
    table = pd.DataFrame(found, columns=[*cells, "cell", "option", "x"])
    values = table.groupby(["option", "head", "variant"])["x"].transform("nunique")
    return split(table[values > 1], ["option"])


def _draw_sweep(section: Section, cells: pd.DataFrame, swept: pd.DataFrame) -> Plot:
    axes, option, lines = section.naming.varying, first(swept).option, _dashed(swept, ["variant"])
    setting, metric = layout.setting_of(cells, axes), metric_title(section.corpus.metric)
    figure = layout.titled_figure(section, 1, 4.2, setting)
    panel, legend = figure.subplots(), {}
    for dash, line in lines[:MOST_METHODS]:
        legend[section.naming.method(first(line), omit=axes)] = _draw_band(panel, line, dash)
    unswept = cells.drop(index=swept["cell"])
    references = unswept[(unswept["head"] == section.design.reference) & (unswept["n"] > 0)]
    for dash, cell in enumerate(references[: len(LINE_STYLES)].itertuples(), start=1):
        colour, style = look(cell.head).color, LINE_STYLES[dash % len(LINE_STYLES)]
        name = f"{section.naming.method(cell, omit=axes)}, the reference"
        legend[name] = panel.axhline(100 * cell.mean, color=colour, linestyle=style)
        if cell.units > 1:
            panel.axhspan(100 * cell.ci_low, 100 * cell.ci_high, color=colour, alpha=0.08, lw=0)
    values = sorted(set(swept["x"]))
    panel.set(xlabel=option, ylabel=f"{metric} (%)")
    if 0 < LOGARITHMIC_FROM * values[0] <= values[-1]:
        panel.set(xscale="log", xlabel=f"{option} (log scale)")
        panel.minorticks_off()
    panel.set_xticks(values, [f"{value:g}" for value in values])
    layout.add_legend(figure, legend)
    title = f"{metric} on {section.dataset} against {option} ({setting})"
    caption = f"Each line is a method's mean score as its option “{option}” changes. {_BANDS}"
    if len(references):
        caption += " A level line is the reference method, for which that option was not varied."
    caption += left_out(MOST_METHODS, len(lines), "lines", "summary.csv")
    return Plot(f"sweep {option} {layout.shared(cells, axes)}", title, caption, figure)


def epoch_curves(section: Section) -> Iterator[Plot]:
    """Only runs that choose their epoch on dev data have a score after each."""
    table = at_largest_size(section.tables["epochs"].dropna(subset="dev_value"))
    table = table[table["decoder"].isin(table["decoder"][:1])]  # Epochs are chosen greedily.
    if table["epoch"].nunique() < 2:
        return
    figure = layout.titled_figure(section, 1, 4.2, layout.setting_of(table, []))
    panel, legend, lines = figure.subplots(), {}, _dashed(table, CURVE)
    for dash, line in lines[:MOST_METHODS]:
        colour, style = look(first(line).head).color, LINE_STYLES[dash]
        name = section.naming.method(first(line), omit=["decoder"])
        (legend[name],) = panel.plot(line["epoch"], 100 * line["dev_value"], c=colour, ls=style)
    metric = metric_title(section.corpus.metric)
    panel.set(xlabel="Epoch", ylabel=f"{metric} on dev data (%)")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    layout.add_legend(figure, legend)
    caption = "Each line is one run, the method's first. The epoch with the best score is kept."
    caption += left_out(MOST_METHODS, len(lines), "lines", "epochs.csv")
    yield Plot("epochs", f"{metric} by epoch on {section.dataset}", caption, figure)
