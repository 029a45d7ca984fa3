"""Draws the score against training sentences, against a swept option, and by epoch."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from outclass.harness.experiment.cell import EXTERNAL, Variant, variant_name
from outclass.reporting.analysis.published import with_published
from outclass.reporting.looks import LINE_STYLES, Look
from outclass.reporting.page.figures import layout
from outclass.reporting.page.figures.layout import MOST_METHODS, SERIES_AXES, Plot
from outclass.reporting.page.figures.style import CHARACTERS_PER_INCH
from outclass.reporting.report import Section
from outclass.reporting.selection import (
    CURVE,
    at_largest_size,
    first,
    size_order,
    sorted_sizes,
    split,
    trained,
)
from outclass.reporting.text import capitalised, left_out, metric_title, size_unit

MOST_ROWS, MOST_REFERENCES = 8, 6
LOGARITHMIC_FROM = 16  # An axis is logarithmic if its values span this factor.
_BANDS = "The band around it is the 95% interval, which a single run does not have."


def learning_curves(section: Section, cells: pd.DataFrame, metrics: list[str]) -> Plot:
    ours = trained(cells)
    tools, row_axes = cells.drop(index=ours.index), layout.splitting_axes(ours)
    methods = ["head", *SERIES_AXES]
    rows = [
        pd.concat([*split(row, methods)[:MOST_METHODS], tools])
        for row in split(ours, row_axes)[:MOST_ROWS]
    ]
    height = len(rows) * ((2.1 if len(metrics) == 1 else 1.7) + 0.2 * bool(row_axes))
    figure = layout.titled_figure(section, ours, height)
    grid = figure.subplots(len(rows), len(metrics), sharey=True, squeeze=False)
    looks, legend = section.looks(pd.concat(rows), row_axes), dict[str, Line2D]()
    published = with_published(section).query("size == published_size")
    published = published[published["metric"].isin(metrics)]
    width = figure.get_figwidth() / len(metrics)
    for panels, row in zip(grid, rows, strict=True):
        for cell in published[published.index.isin(row.index)].itertuples():
            look, x = looks[section.naming.method(cell, row_axes)], _positions(row).get(cell.size)
            layout.mark_published(panels[0], look, x or math.nan, 100 * cell.published_value)
        for panel, metric in zip(panels, metrics, strict=True):
            lines = row[row["metric"] == metric]
            legend |= draw_curves(panel, section, lines, looks, row_axes, width)
        layout.set_title(panels[0], layout.shared(section, row, row_axes))
    layout.add_legend(figure, legend | layout.published_key(published))
    caption = (
        "Each line is a method's mean score as the training set grows; higher is better. "
        f"{_BANDS} A line that still rises at the right would probably gain from more data."
    )
    if len(published):
        caption += " Hollow markers are the paper's figures."
    drawn, every = (len(table.drop_duplicates(methods)) for table in (pd.concat(rows), cells))
    caption += left_out(drawn, every, "methods", "summary.csv")
    return Plot("curves", f"Learning curves on {section.name}", caption, figure)


def draw_curves(
    panel: Axes,
    section: Section,
    cells: pd.DataFrame,
    looks: Mapping[str, Look],
    omit: list[str],
    width: float,
) -> dict[str, Line2D]:
    """Draw one metric in a panel of that width, and give the legend's keys."""
    positions, legend = _positions(cells), {}
    for line in split(cells.assign(x=cells["size"].map(positions)), ["head", *SERIES_AXES]):
        name = section.naming.method(first(line), omit)
        legend[name] = drawn = _draw_band(panel, line, looks[name])
        if len(line) == 1 and first(line).baseline == EXTERNAL:
            # Another tool's one score is a level to reach, with a marker where its size is known.
            panel.axhline(100 * first(line).mean, c=drawn.get_color(), ls=_dashes(looks[name]))
    label = f"{capitalised(size_unit(first(cells).size))} (log scale)"
    is_long = len(label) > CHARACTERS_PER_INCH * (width - 0.3)
    panel.set(xscale="log", xlabel=section.size_heading if is_long else label)
    panel.set_ylabel(f"{metric_title(first(cells).metric)} (%)")
    panel.minorticks_off()
    ticks = {x: f"all\n{x:,}" if size == "all" else f"{x:,}" for size, x in positions.items()}
    _set_ticks(panel, ticks, inches=width - 0.6)
    return legend


def _set_ticks(panel: Axes, ticks: Mapping[Any, str], inches: float) -> None:
    """Every value has a tick. From the right, it has its label too unless there is no room."""
    values = sorted(ticks)
    places = np.log(values) if panel.get_xscale() == "log" else np.array(values, float)
    places = inches * places / (np.ptp(places) or 1) if values else places
    labels, edge = {}, math.inf
    for value, place in zip(values[::-1], places[::-1], strict=True):
        half = (max(map(len, ticks[value].split())) + 0.6) / CHARACTERS_PER_INCH / 2
        if place + half <= edge:
            labels[value], edge = ticks[value], place - half
    panel.set_xticks(values, [labels.get(value, "") for value in values])


def _positions(cells: pd.DataFrame) -> dict[str, int]:
    """Place each size on the axis. Size "all" has no place until one of its runs is done."""
    counts = cells.groupby("size")["train_sentences"].max()
    sizes = sorted_sizes(counts.index)
    places = {size: int(counts[size] if size == "all" else size_order(size)) for size in sizes}
    return {size: place for size, place in places.items() if place > 0}


def _dashes(look: Look) -> Any:
    return LINE_STYLES[look.style]


def _draw_band(panel: Axes, line: pd.DataFrame, look: Look) -> Line2D:
    """Draw one method's cells, each at its `x`."""
    line = line.sort_values("x")
    x, mean, low, high = (line[key].to_numpy() for key in ("x", "mean", "ci_low", "ci_high"))
    panel.fill_between(x, 100 * low, 100 * high, color=look.color, alpha=0.1, linewidth=0)
    # A band needs two neighbouring intervals; this also shows one that stands alone.
    panel.vlines(x, 100 * low, 100 * high, color=look.color, alpha=0.35, linewidth=0.8)
    return panel.plot(x, 100 * mean, color=look.color, marker=look.marker, ls=_dashes(look))[0]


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
    axes, option = section.naming.varying, first(swept).option
    setting, metric = layout.setting_of(section, cells, axes), metric_title(section.corpus.metric)
    unswept, lines = cells.drop(index=swept["cell"]), split(swept, ["head", "variant"])
    references = unswept[(unswept["head"] == section.design.reference) & (unswept["n"] > 0)]
    references = references[:MOST_REFERENCES]
    figure = layout.titled_figure(section, cells, 2.1, setting)
    looks = section.looks(pd.concat([*lines[:MOST_METHODS], references]), axes)
    panel, legend = figure.subplots(), {}
    for line in lines[:MOST_METHODS]:
        name = section.naming.method(first(line), omit=axes)
        legend[name] = _draw_band(panel, line, looks[name])
    for cell in references.itertuples():
        look = looks[name := section.naming.method(cell, omit=axes)]
        # The sweep's own line has this look if it varies the reference head.
        colour, dashes = ("#888888", "dotted") if name in legend else (look.color, _dashes(look))
        legend[f"{name}, the reference"] = panel.axhline(100 * cell.mean, c=colour, ls=dashes)
        if cell.units > 1:
            panel.axhspan(100 * cell.ci_low, 100 * cell.ci_high, color=colour, alpha=0.08, lw=0)
    values = sorted(set(swept["x"]))
    panel.set(xlabel=option, ylabel=f"{metric} (%)")
    if 0 < LOGARITHMIC_FROM * values[0] <= values[-1]:
        panel.set(xscale="log", xlabel=f"{option} (log scale)")
        panel.minorticks_off()
    _set_ticks(panel, {value: f"{value:g}" for value in values}, figure.get_figwidth() - 0.7)
    layout.add_legend(figure, legend)
    title = f"{metric} on {section.name} against {option} ({setting})"
    caption = f"Each line is a method's mean score as its option “{option}” changes. {_BANDS}"
    if len(references):
        caption += " A level line is the reference method, for which that option was not varied."
    caption += left_out(MOST_METHODS, len(lines), "lines", "summary.csv")
    return Plot(layout.file_name(f"sweep {option}", cells, axes), title, caption, figure)


def epoch_curves(section: Section) -> Iterator[Plot]:
    """Only runs that choose their epoch on dev data have a score after each."""
    table = at_largest_size(section.tables["epochs"].dropna(subset="dev_value"))
    table = table[table["decoder"].isin(table["decoder"][:1])]  # Epochs are chosen greedily.
    if table["epoch"].nunique() < 2:
        return
    figure = layout.titled_figure(section, table, 2.1, layout.setting_of(section, table, []))
    panel, legend, lines = figure.subplots(), {}, split(table, CURVE)
    looks = section.looks(table, omit=["decoder"])
    for line in lines[:MOST_METHODS]:
        look = looks[name := section.naming.method(first(line), omit=["decoder"])]
        x, y = line["epoch"].to_numpy(), 100 * line["dev_value"].to_numpy()
        (legend[name],) = panel.plot(
            x, y, color=look.color, ls=_dashes(look), marker=look.marker, markevery=[y.argmax()]
        )
    metric = metric_title(section.corpus.metric)
    panel.set(xlabel="Epoch", ylabel=f"{metric} on dev data (%)")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    layout.add_legend(figure, legend)
    caption = "Each line is the method's first run. Its marker is at the best epoch, which is kept."
    caption += left_out(MOST_METHODS, len(lines), "lines", "epochs.csv")
    yield Plot("epochs", f"{metric} by epoch on {section.name}", caption, figure)
