"""Dot plots: the scores at a study's only size, and scores before and after perturbation."""

import math
from collections.abc import Iterator
from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.report import wording
from outclass.report.facets import Facet, Study, at_largest_size
from outclass.report.figures.panels import (
    Plot,
    add_legend,
    has_shares,
    mark_published,
    plotted_scores,
    published_key,
    titled_figure,
)
from outclass.report.figures.style import look
from outclass.report.rows import TestSetRow

LABEL_CHARACTERS = 44
MOST_COLUMNS = 3
LEGEND = {"clean, on the same sentences": "white", "perturbed": "#555555"}


def dot_plots(study: Study) -> Iterator[Plot]:
    for facet in study.facets():
        cells, metrics = plotted_scores(facet)
        if metrics and len(wording.trained_sizes(cells)) == 1 and not has_shares(cells):
            yield _draw_scores(facet, cells, metrics)


def _draw_scores(facet: Facet, cells: pd.DataFrame, metrics: list[str]) -> Plot:
    (size,) = wording.trained_sizes(cells)
    names = list(dict.fromkeys(facet.naming.beside(cell, size) for cell in cells.itertuples()))
    labels = [fill(name, LABEL_CHARACTERS) for name in names]
    text_lines = max(label.count("\n") + 1 for label in labels)
    figure = titled_figure(facet, len(metrics), 1.3 + len(names) * (0.15 + 0.16 * text_lines))
    panels = figure.subplots(1, len(metrics), sharex=True, sharey=True, squeeze=False)[0]
    for panel, metric in zip(panels, metrics, strict=True):
        for cell in cells[cells["metric"] == metric].itertuples():
            y, (colour, marker) = names.index(facet.naming.beside(cell, size)), look(cell.head)
            panel.plot([100 * cell.ci_low, 100 * cell.ci_high], [y, y], color=colour)
            panel.plot(100 * cell.mean, y, color=colour, marker=marker, markersize=7)
            if not cell.n:
                edge = panel.get_yaxis_transform()
                panel.text(0.02, y, "no run finished", transform=edge, va="center", color="#666666")
        metric_name = wording.capitalised(wording.metric_name(metric))
        panel.set_xlabel(f"{metric_name} (%), {size} training sentences")
        panel.grid(visible=False, axis="y")
    published = facet.published()
    for cell in published.itertuples():
        y = names.index(facet.naming.beside(cell, size))
        mark_published(panels[0], cell.head, [100 * cell.published_value], [y])
    if not published.empty:
        add_legend(figure, published_key(published))
    panels[0].set_yticks(range(len(names)), labels)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    panels[0].set_ylabel("Head")
    caption = f"Scores on {facet.dataset}: means with 95% intervals. One run gives no interval."
    return Plot(facet, "scores", caption, figure)


def robustness_plots(study: Study) -> Iterator[Plot]:
    for facet in study.facets():
        cells = at_largest_size(facet.robustness().query("n > 0"))
        if not cells.empty:
            yield _draw_robustness(facet, cells)


def _draw_robustness(facet: Facet, cells: pd.DataFrame) -> Plot:
    names = list(dict.fromkeys(facet.naming.method(cell) for cell in cells.itertuples()))
    labels = [fill(name, LABEL_CHARACTERS) for name in names]
    text_lines = max(label.count("\n") + 1 for label in labels)
    sets = facet.perturbed_sets()
    rows = math.ceil(len(sets) / MOST_COLUMNS)
    columns = math.ceil(len(sets) / rows)
    height = 1 + rows * (0.9 + len(names) * (0.13 + 0.16 * text_lines))
    setting = f"{cells['size'].iloc[0]} training sentences"
    metric = wording.capitalised(wording.metric_name(facet.about.metric))
    figure = titled_figure(facet, columns, height, setting)
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for panel, made in zip(panels, sets.itertuples(), strict=False):
        for cell in cells[cells["test_set"] == made.test_set].itertuples():
            y, (colour, marker) = names.index(facet.naming.method(cell)), look(cell.head)
            style = {"color": colour, "marker": marker, "markersize": 7}
            panel.plot([100 * cell.clean, 100 * cell.perturbed], [y, y], color=colour)
            panel.plot(100 * cell.clean, y, markerfacecolor="white", **style)
            panel.plot(100 * cell.perturbed, y, **style)
        _label(panel, made, metric)
    for unused in panels[len(sets) :]:
        unused.remove()
    panels[0].set_yticks(range(len(names)), labels)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    keys = {
        name: Line2D([], [], color="#555555", linestyle="", marker="o", markerfacecolor=face)
        for name, face in LEGEND.items()
    }
    add_legend(figure, keys)
    caption = (
        f"Mean {metric} on {facet.dataset} with {setting}, before and after each transformation, "
        f"on the sentences that it changed. {wording.sources(sets)}"
    )
    return Plot(facet, "robustness", caption, figure)


def _label(panel: Axes, made: TestSetRow, metric: str) -> None:
    engine = made.engine + (", with stand-ins" if made.stand_ins else "")
    panel.set_title(f"{made.test_set}, {wording.points(made.changed_share)}% changed\n{engine}")
    panel.set_xlabel(f"{metric} (%)")
    panel.tick_params(labelbottom=True)
    panel.grid(visible=False, axis="y")
    if not made.sentences:
        panel.annotate("changed no sentence", (0.5, 0.5), xycoords="axes fraction", ha="center")
