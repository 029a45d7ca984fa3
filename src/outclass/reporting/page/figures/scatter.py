"""Where a one-vs-all head puts its candidates: the Universum's score against the best target's."""

import math
from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.reporting.page import wording
from outclass.reporting.page.facets import Facet, Study
from outclass.reporting.page.figures.panels import (
    SERIES_AXES,
    Plot,
    add_legend,
    describe,
    fitted,
    split,
    titled_figure,
)
from outclass.reporting.page.figures.style import GROUPS, look

FIGURE_AXES = [
    *(axis for axis in SERIES_AXES if axis not in ("variant", "baseline")),
    "entity_share",
]
MOST_COLUMNS, MOST_PANELS = 4, 16
CONFIDENT = 0.5
QUADRANTS = {"none": (0, 0), "Universum": (1, 0), "target": (0, 1), "several": (1, 1)}
MARGIN = 0.1  # above and below the scores, for the quadrants' names


def score_scatters(study: Study) -> Iterator[Plot]:
    for facet in study.facets():
        if not facet.about.universum:  # one of the axes would score a label that nothing has
            continue
        points = facet.clean("score-scatter")
        axes = [axis for axis in FIGURE_AXES if axis in facet.naming.varying]
        for group in split(points, [*axes, "size"]):
            yield _draw(facet, group, axes)


def _draw(facet: Facet, points: pd.DataFrame, axes: list[str]) -> Plot:
    # Variant by variant, so that an ensemble tends to lie under its single model.
    variants = split(points, ["variant"])
    every = [method for each in variants for method in split(each, ["head", "baseline"])]
    methods = every[:MOST_PANELS]
    rows = math.ceil(len(methods) / MOST_COLUMNS)
    columns = math.ceil(len(methods) / rows)
    size = f"{points['size'].iloc[0]} training sentences"
    setting = ", ".join(filter(None, [describe(points, axes), size]))
    figure = titled_figure(facet, columns, 1.1 + (3 if columns > 2 else 4) * rows, setting)
    legend: dict[str, Line2D] = {}
    for index, method in enumerate(methods):
        panel = figure.add_subplot(rows, columns, index + 1)
        legend |= _draw_points(panel, method)
        _mark_quadrants(panel)
        name = facet.naming.method(next(method.itertuples()), omit=axes)
        panel.set_title(fitted(name, min(50, 100 // columns)), fontweight="bold")
        if index % columns == 0:
            panel.set_ylabel("Highest target score")
    add_legend(figure, legend)
    title = f"Confidence of the one-vs-all classifiers on {facet.dataset} ({setting})"
    caption = (
        "These methods train a separate yes-or-no classifier for each label, and a score above 0.5 "
        "means yes. Each point is a test example in one run, placed by the Universum classifier's "
        "score and the highest score of any other. Ideally exactly one says yes: top left for a "
        "target, bottom right for the Universum. In the shaded corners none or several do, so the "
        "label is a guess. An example that two target classifiers both accept is as ambiguous, but "
        "is not set apart here. Colours show the right answer (for entities, B is a first word, I "
        "a later one and O any other). Rare groups are over-sampled so that they can be seen."
        + wording.left_out(len(methods), len(every), "methods", "score-scatter.csv")
    )
    name = f"score-scatter {describe(points, axes)}"
    return Plot(facet, name, title, caption, figure)


def _draw_points(panel: Axes, points: pd.DataFrame) -> dict[str, Line2D]:
    legend: dict[str, Line2D] = {}
    for group in wording.sorted_groups(points["group"]):
        scores = points.loc[points["group"] == group, ["universum_score", "target_score"]]
        colour, marker = GROUPS.get(group) or look(group)
        (legend[f"gold {group}"],) = panel.plot(
            *scores.to_numpy().T, marker, color=colour, markersize=4, markeredgewidth=0, alpha=0.6
        )
    return legend


def _mark_quadrants(panel: Axes) -> None:
    ticks = [0, CONFIDENT, 1]
    panel.set(xlim=(-0.04, 1.04), ylim=(-MARGIN, 1 + MARGIN), xticks=ticks, yticks=ticks)
    panel.set(xlabel="Universum score", box_aspect=1)
    panel.grid(visible=False)
    panel.hlines(CONFIDENT, -1, 2, "#888888", linewidth=0.8)
    panel.vlines(CONFIDENT, -1, 2, "#888888", linewidth=0.8)
    for name, (right, top) in QUADRANTS.items():
        x, y = (right + 0.5) / 2, 1 + MARGIN / 2 if top else -MARGIN / 2
        panel.text(x, y, name, ha="center", va="center", fontsize=8, color="#555555")
        if right == top:
            corner = 2 if top else -1
            panel.fill_between([CONFIDENT, corner], CONFIDENT, corner, color="#F1F1F1", zorder=0)
