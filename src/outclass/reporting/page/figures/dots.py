"""Draws dot plots of the scores at a study's only size, and before and after perturbation."""

from collections.abc import Iterator, Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.harness.experiment.cell import AXES
from outclass.reporting.analysis.published import with_published
from outclass.reporting.analysis.robustness import engines
from outclass.reporting.looks import Look
from outclass.reporting.page.figures import layout
from outclass.reporting.page.figures.layout import MOST_METHODS, Plot
from outclass.reporting.page.figures.style import SMALL
from outclass.reporting.report import Section
from outclass.reporting.selection import at_largest_size, best_first, first, trained
from outclass.reporting.text import left_out, metric_title, points, training_size

MOST_SETS, MOST_PERTURBED_METHODS = 12, 10
LEGEND = {"clean": "white", "perturbed": "#555555"}


def dot_plot(section: Section, cells: pd.DataFrame, metrics: list[str]) -> Plot:
    methods = best_first(cells[cells["metric"] == metrics[0]])
    cells = cells[cells.set_index(AXES).index.isin(methods[:MOST_METHODS].set_index(AXES).index)]
    rows, looks = rows_of(section, cells, section.report.about.appearance.width), section.all_looks
    size = layout.setting_of(section, trained(cells), [])
    figure = layout.titled_figure(section, cells, 0.5 + rows.height, size)
    panels = figure.subplots(1, len(metrics), sharex=True, squeeze=False)[0]
    for panel, metric in zip(panels, metrics, strict=True):
        draw_dots(panel, section, cells[cells["metric"] == metric], rows, looks, panel is panels[0])
        panel.set_xlabel(f"{metric_title(metric)} (%)")
    published = with_published(section)
    published = published[published.index.isin(cells.index) & published["metric"].isin(metrics)]
    for cell in published.itertuples():
        x, y = 100 * cell.published_value, rows.y[section.naming.method(cell)]
        layout.mark_published(panels[0], looks[section.naming.rival(cell)], x, y)
    caption = (
        "Each dot is a method's mean score; further right is better. The line through it is the "
        "95% interval, which a single run does not have."
    )
    if not published.empty:
        layout.add_legend(figure, layout.published_key(published))
        caption += " Hollow markers are the paper's figures."
    caption += left_out(MOST_METHODS, len(methods), "methods", "summary.csv")
    return Plot("scores", f"Scores on {section.name}", caption, figure)


def rows_of(section: Section, cells: pd.DataFrame, width: float) -> layout.Rows:
    size = first(trained(cells)).size
    names = dict.fromkeys(section.naming.beside(cell, size) for cell in cells.itertuples())
    return layout.Rows(list(names), width)


def draw_dots(
    panel: Axes,
    section: Section,
    cells: pd.DataFrame,
    rows: layout.Rows,
    looks: Mapping[str, Look],
    named: bool = True,
) -> None:
    """Draw one metric at one size."""
    size = first(trained(cells)).size
    for cell in cells.itertuples():
        y, look = rows.y[section.naming.beside(cell, size)], looks[section.naming.rival(cell)]
        panel.plot([100 * cell.ci_low, 100 * cell.ci_high], [y, y], color=look.color)
        panel.plot(100 * cell.mean, y, color=look.color, marker=look.marker, markersize=5)
        if not cell.n:
            edge = panel.get_yaxis_transform()
            panel.text(0.05, y, "no run finished", transform=edge, va="center", color="#666666")
    rows.frame(panel, named)
    panel.set_xlabel(f"{metric_title(first(cells).metric)} (%), {training_size(size)}")


def robustness_plots(section: Section) -> Iterator[Plot]:
    cells = at_largest_size(section.official(section.tables["robustness"]).query("n > 0"))
    if cells.empty:
        return
    cells = cells.assign(name=[section.naming.method(cell) for cell in cells.itertuples()])
    methods, sets = list(cells["name"].unique()), section.perturbed_sets[:MOST_SETS]
    names, metric = methods[:MOST_PERTURBED_METHODS], metric_title(section.corpus.metric)
    rows = layout.Rows(names, section.report.about.appearance.width)
    setting = layout.setting_of(section, cells, [])
    figure, panels, columns = layout.panel_grid(section, cells, len(sets), 1 + rows.height, setting)
    for at, (panel, made) in enumerate(zip(panels, sets.itertuples(), strict=True)):
        shown = cells[(cells["test_set"] == made.test_set) & cells["name"].isin(names)]
        for cell in shown.itertuples():
            y, colour = rows.y[cell.name], section.all_looks[section.naming.rival(cell)].color
            panel.plot([100 * cell.clean, 100 * cell.perturbed], [y, y], color=colour)
            panel.plot(100 * cell.clean, y, "o", color=colour, markerfacecolor="white")
            panel.plot(100 * cell.perturbed, y, "o", color=colour)
        engine = made.engine + (", with stand-ins" if made.stand_ins else "")
        lines = made.test_set, f"{points(made.changed_share)}% changed", engine
        room = 0.95 * figure.get_figwidth() / columns
        panel.set_title("\n".join(layout.fitted(line, room) for line in lines), fontsize=SMALL)
        panel.set_xlabel(f"{metric} (%)")
        panel.sharex(panels[0])
        rows.frame(panel, named=at % columns == 0)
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
    title = f"{metric} on {section.name} before and after the test sentences are perturbed"
    yield Plot("robustness", title, caption, figure)
