"""Dot plots: the scores at a study's only size, and scores before and after perturbation."""

import math
from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.reporting.page import wording
from outclass.reporting.page.facets import Facet, Study, at_largest_size
from outclass.reporting.page.figures.panels import (
    MOST_METHODS,
    Plot,
    add_legend,
    facets_to_draw,
    fitted,
    has_shares,
    mark_published,
    plotted_scores,
    published_key,
    titled_figure,
)
from outclass.reporting.page.figures.style import look
from outclass.reporting.page.rows import TestSetRow

MOST_COLUMNS, MOST_SETS, MOST_PERTURBED_METHODS = 3, 12, 10
LEGEND = {"clean, on the same sentences": "white", "perturbed": "#555555"}


def dot_plots(study: Study, brief: Facet | None = None) -> Iterator[Plot]:
    for facet in facets_to_draw(study, brief):
        cells, metrics = plotted_scores(facet, bool(brief))
        if metrics and len(wording.trained_sizes(cells)) == 1 and not has_shares(cells):
            yield _draw_scores(facet, cells, metrics)


def _draw_scores(facet: Facet, cells: pd.DataFrame, metrics: list[str]) -> Plot:
    (size,) = wording.trained_sizes(cells)
    cells = cells.assign(name=[facet.naming.beside(cell, size) for cell in cells.itertuples()])
    methods = cells[cells["metric"] == metrics[0]]
    best = methods.sort_values("mean", ascending=False, kind="stable")["name"][:MOST_METHODS]
    cells = cells[cells["name"].isin(best)]
    names = list(cells["name"].unique())
    labels = _labels(names, len(metrics))
    text_lines = max(label.count("\n") + 1 for label in labels)
    figure = titled_figure(facet, len(metrics), 1.3 + len(names) * (0.15 + 0.16 * text_lines))
    panels = figure.subplots(1, len(metrics), sharex=True, sharey=True, squeeze=False)[0]
    for panel, metric in zip(panels, metrics, strict=True):
        for cell in cells[cells["metric"] == metric].itertuples():
            y, (colour, marker) = names.index(cell.name), look(cell.head)
            panel.plot([100 * cell.ci_low, 100 * cell.ci_high], [y, y], color=colour)
            panel.plot(100 * cell.mean, y, color=colour, marker=marker, markersize=7)
            if not cell.n:
                edge = panel.get_yaxis_transform()
                panel.text(0.02, y, "no run finished", transform=edge, va="center", color="#666666")
        metric_name = wording.capitalised(wording.metric_name(metric))
        panel.set_xlabel(f"{metric_name} (%), {size} training sentences")
        panel.grid(visible=False, axis="y")
    published = facet.published()
    published = published[published.index.isin(cells.index)]
    for cell in published.itertuples():
        y = names.index(facet.naming.beside(cell, size))
        mark_published(panels[0], cell.head, [100 * cell.published_value], [y])
    if not published.empty:
        add_legend(figure, published_key(published))
    panels[0].set_yticks(range(len(names)), labels)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    caption = (
        "Each dot is a method's mean score; further right is better. The line through it is the "
        "95% interval, which a single run does not have."
    )
    if not published.empty:
        caption += " Hollow markers are the paper's figures."
    caption += wording.left_out(len(names), len(methods), "methods", "summary.csv")
    return Plot(facet, "scores", f"Scores on {facet.dataset}", caption, figure)


def _labels(names: list[str], columns: int) -> list[str]:
    return [fitted(name, 44 if columns > 1 else 28, lines=3) for name in names]


def robustness_plots(study: Study) -> Iterator[Plot]:
    for facet in study.facets():
        cells = at_largest_size(facet.robustness().query("n > 0"))
        if not cells.empty:
            yield _draw_robustness(facet, cells)


def _draw_robustness(facet: Facet, cells: pd.DataFrame) -> Plot:
    cells = cells.assign(name=[facet.naming.method(cell) for cell in cells.itertuples()])
    methods, every = list(cells["name"].unique()), facet.perturbed_sets()
    names, sets = methods[:MOST_PERTURBED_METHODS], every[:MOST_SETS]
    cells, labels = cells[cells["name"].isin(names)], _labels(names, len(sets))
    text_lines = max(label.count("\n") + 1 for label in labels)
    rows = math.ceil(len(sets) / MOST_COLUMNS)
    columns = math.ceil(len(sets) / rows)
    height = 1 + rows * (0.9 + len(names) * (0.13 + 0.16 * text_lines))
    setting = f"{cells['size'].iloc[0]} training sentences"
    metric = wording.capitalised(wording.metric_name(facet.about.metric))
    figure = titled_figure(facet, columns, height, setting)
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for panel, made in zip(panels, sets.itertuples(), strict=False):
        for cell in cells[cells["test_set"] == made.test_set].itertuples():
            y, (colour, marker) = names.index(cell.name), look(cell.head)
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
        "Each panel is one transformation of the test sentences, such as adding typos. A hollow "
        f"marker is a method's mean {metric} before it, and a filled one after it, both on the "
        "sentences that it changed. The longer the line between them, the more the score moved. "
        + wording.sources(sets)
        + wording.left_out(len(names), len(methods), "methods", "robustness.csv")
        + wording.left_out(len(sets), len(every), "transformations", "robustness.csv")
    )
    title = f"{metric} on {facet.dataset} before and after the test sentences are perturbed"
    return Plot(facet, "robustness", title, caption, figure)


def _label(panel: Axes, made: TestSetRow, metric: str) -> None:
    engine = made.engine + (", with stand-ins" if made.stand_ins else "")
    panel.set_title(f"{made.test_set}, {wording.points(made.changed_share)}% changed\n{engine}")
    panel.set_xlabel(f"{metric} (%)")
    panel.tick_params(labelbottom=True)
    panel.grid(visible=False, axis="y")
    if not made.sentences:
        panel.annotate("changed no sentence", (0.5, 0.5), xycoords="axes fraction", ha="center")
