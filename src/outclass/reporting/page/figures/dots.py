"""Dot plots of the scores at a study's only size, and of scores before and after perturbation."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.lines import Line2D

from outclass.reporting.analysis.published import with_published
from outclass.reporting.analysis.robustness import engines
from outclass.reporting.page.figures import layout
from outclass.reporting.page.figures.layout import MOST_METHODS, Plot
from outclass.reporting.page.figures.style import look
from outclass.reporting.report import Section
from outclass.reporting.selection import at_largest_size, best_first, trained_sizes
from outclass.reporting.text import left_out, metric_title, points, training_sentences

MOST_COLUMNS, MOST_SETS, MOST_PERTURBED_METHODS = 3, 12, 10
LEGEND = {"clean, on the same sentences": "white", "perturbed": "#555555"}


def dot_plot(section: Section, cells: pd.DataFrame, metrics: list[str]) -> Plot:
    (size,) = trained_sizes(cells)
    cells = cells.assign(name=[section.naming.beside(cell, size) for cell in cells.itertuples()])
    methods = cells[cells["metric"] == metrics[0]]
    cells = cells[cells["name"].isin(best_first(methods)["name"][:MOST_METHODS])]
    names = list(cells["name"].unique())
    labels, row_height = _labels(names, len(metrics))
    figure = layout.titled_figure(section, len(metrics), 1.3 + len(names) * (0.15 + row_height))
    panels = figure.subplots(1, len(metrics), sharex=True, sharey=True, squeeze=False)[0]
    for panel, metric in zip(panels, metrics, strict=True):
        for cell in cells[cells["metric"] == metric].itertuples():
            y, (colour, marker) = names.index(cell.name), look(cell.head)
            panel.plot([100 * cell.ci_low, 100 * cell.ci_high], [y, y], color=colour)
            panel.plot(100 * cell.mean, y, color=colour, marker=marker, markersize=7)
            if not cell.n:
                edge = panel.get_yaxis_transform()
                panel.text(0.02, y, "no run finished", transform=edge, va="center", color="#666666")
        panel.set_xlabel(f"{metric_title(metric)} (%), {training_sentences(size)}")
        panel.grid(visible=False, axis="y")
    published = with_published(section).join(cells["name"]).dropna(subset="name")
    for cell in published.itertuples():
        x, y = 100 * cell.published_value, names.index(cell.name)
        layout.mark_published(panels[0], cell.head, [x], [y])
    layout.label_rows(panels[0], labels)
    caption = (
        "Each dot is a method's mean score; further right is better. The line through it is the "
        "95% interval, which a single run does not have."
    )
    if not published.empty:
        layout.add_legend(figure, layout.published_key(published))
        caption += " Hollow markers are the paper's figures."
    caption += left_out(len(names), len(methods), "methods", "summary.csv")
    return Plot("scores", f"Scores on {section.dataset}", caption, figure)


def _labels(names: list[str], columns: int) -> tuple[list[str], float]:
    """Wrap the names, and give the height of the longest in inches."""
    labels = [layout.fitted(name, 44 if columns > 1 else 28, lines=3) for name in names]
    return labels, 0.16 * max(label.count("\n") + 1 for label in labels)


def robustness_plots(section: Section) -> Iterator[Plot]:
    cells = at_largest_size(section.official(section.tables["robustness"]).query("n > 0"))
    if cells.empty:
        return
    cells = cells.assign(name=[section.naming.method(cell) for cell in cells.itertuples()])
    methods, sets = list(cells["name"].unique()), section.perturbed_sets[:MOST_SETS]
    names, metric = methods[:MOST_PERTURBED_METHODS], metric_title(section.corpus.metric)
    labels, row_height = _labels(names, len(sets))
    rows, columns = layout.grid_shape(len(sets), MOST_COLUMNS)
    height = 1 + rows * (0.9 + len(names) * (0.13 + row_height))
    figure = layout.titled_figure(section, columns, height, layout.setting_of(cells, []))
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for panel, made in zip(panels, sets.itertuples(), strict=False):
        shown = cells[(cells["test_set"] == made.test_set) & cells["name"].isin(names)]
        for cell in shown.itertuples():
            y, style = names.index(cell.name), look(cell.head)._asdict() | {"markersize": 7}
            panel.plot([100 * cell.clean, 100 * cell.perturbed], [y, y], color=style["color"])
            panel.plot(100 * cell.clean, y, markerfacecolor="white", **style)
            panel.plot(100 * cell.perturbed, y, **style)
        engine = made.engine + (", with stand-ins" if made.stand_ins else "")
        panel.set_title(f"{made.test_set}, {points(made.changed_share)}% changed\n{engine}")
        panel.set_xlabel(f"{metric} (%)")
        panel.tick_params(labelbottom=True)
        panel.grid(visible=False, axis="y")
        if not made.sentences:
            panel.annotate("changed no sentence", (0.5, 0.5), xycoords="axes fraction", ha="center")
    for unused in panels[len(sets) :]:
        unused.remove()
    layout.label_rows(panels[0], labels)
    keys = {
        name: Line2D([], [], color="#555555", linestyle="", marker="o", markerfacecolor=face)
        for name, face in LEGEND.items()
    }
    layout.add_legend(figure, keys)
    caption = (
        "Each panel is one transformation of the test sentences, such as adding typos. A hollow "
        f"marker is a method's mean {metric} before it, and a filled one after it, both on the "
        "sentences that it changed. The longer the line between them, the more the score moved. "
        + engines(sets)
        + left_out(len(names), len(methods), "methods", "robustness.csv")
        + left_out(len(sets), len(section.perturbed_sets), "transformations", "robustness.csv")
    )
    title = f"{metric} on {section.dataset} before and after the test sentences are perturbed"
    yield Plot("robustness", title, caption, figure)
