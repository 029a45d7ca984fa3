"""From the clean score to the perturbed one: a panel for each transformation."""

import math
from collections.abc import Iterator
from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.reporting import wording
from outclass.reporting.figures.dots import LABEL_CHARACTERS
from outclass.reporting.figures.plot import Plot, titled_figure
from outclass.reporting.figures.series import add_legend
from outclass.reporting.figures.style import look
from outclass.reporting.stored import Part, Study, at_largest_size
from outclass.reporting.wording import Row

MOST_COLUMNS = 3
LEGEND = {"clean, on the same sentences": "white", "perturbed": "#555555"}


def robustness_plots(study: Study) -> Iterator[Plot]:
    for part in study.parts():
        cells = at_largest_size(part.robustness().query("n > 0"))
        if not cells.empty:
            yield _draw(part, cells)


def _draw(part: Part, cells: pd.DataFrame) -> Plot:
    names = list(dict.fromkeys(part.naming.method(cell) for cell in cells.itertuples()))
    labels = [fill(name, LABEL_CHARACTERS) for name in names]
    text_lines = max(label.count("\n") + 1 for label in labels)
    sets = part.perturbed_sets()
    rows = math.ceil(len(sets) / MOST_COLUMNS)
    columns = math.ceil(len(sets) / rows)
    height = 1 + rows * (0.9 + len(names) * (0.13 + 0.16 * text_lines))
    setting = f"{cells['size'].iloc[0]} training sentences"
    metric = wording.capitalised(wording.metric_name(part.about.metric))
    figure = titled_figure(part, columns, height, setting)
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for panel, made in zip(panels, sets.itertuples(), strict=False):
        for cell in cells[cells["test_set"] == made.test_set].itertuples():
            y, (colour, marker) = names.index(part.naming.method(cell)), look(cell.head)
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
        f"Mean {metric} on {part.dataset} with {setting}, before and after each transformation, "
        f"on the sentences that it changed. {wording.sources(sets)}"
    )
    return Plot(part, "robustness", caption, figure)


def _label(panel: Axes, made: Row, metric: str) -> None:
    engine = made.engine + (", with stand-ins" if made.stand_ins else "")
    panel.set_title(f"{made.test_set}, {wording.points(made.changed_share)}% changed\n{engine}")
    panel.set_xlabel(f"{metric} (%)")
    panel.tick_params(labelbottom=True)
    panel.grid(visible=False, axis="y")
    if not made.sentences:
        panel.annotate("changed no sentence", (0.5, 0.5), xycoords="axes fraction", ha="center")
