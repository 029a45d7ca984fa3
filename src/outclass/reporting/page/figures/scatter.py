"""Plots a one-vs-all head's candidates by the Universum's score and the best target's."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.reporting.analysis.confusion_summary import sorted_groups
from outclass.reporting.page.figures import layout
from outclass.reporting.page.figures.style import GROUPS, SMALL, UNIVERSUM
from outclass.reporting.report import Section
from outclass.reporting.selection import first, split
from outclass.reporting.text import left_out

FIGURE_AXES = ["encoder", "recipe", "decoder", "entity_share"]
MOST_PANELS = 16
CONFIDENT = 0.5
QUADRANTS = {"none": (0, 0), "Universum": (1, 0), "target": (0, 1), "several": (1, 1)}
MARGIN = 0.16  # The quadrants' names go into this room above and below the scores.


def score_scatters(section: Section) -> Iterator[layout.Plot]:
    if section.corpus.universum:  # Without one, an axis would score a label that nothing has.
        axes = [axis for axis in FIGURE_AXES if axis in section.naming.varying]
        for points in split(section.clean("score-scatter"), [*axes, "size"]):
            yield _draw(section, points, axes)


def _draw(section: Section, points: pd.DataFrame, axes: list[str]) -> layout.Plot:
    # Panels go variant by variant, so that an ensemble tends to lie under its single model.
    variants, setting = split(points, ["variant"]), layout.setting_of(section, points, axes)
    methods = [method for variant in variants for method in split(variant, ["head", "baseline"])]
    count, legend = len(methods[:MOST_PANELS]), {}
    figure, panels, columns = layout.panel_grid(section, points, count, 1.7 + (count == 1), setting)
    for index, (panel, method) in enumerate(zip(panels, methods, strict=False)):
        for group in sorted_groups(method["group"]):
            xy = method.loc[method["group"] == group, ["universum_score", "target_score"]]
            colour, marker, _ = GROUPS.get(group, UNIVERSUM)
            panel.plot(*xy.to_numpy().T, marker, color=colour, markersize=3, mew=0, alpha=0.75)
            legend[f"gold {group}"] = Line2D([], [], color=colour, marker=marker, linestyle="")
        _mark_quadrants(panel)
        name = section.naming.method(first(method), omit=axes)
        layout.set_title(panel, name, columns)
        panel.set_ylabel("" if index % columns else "Highest target score")
        panel.tick_params(labelleft=not index % columns)
    layout.add_legend(figure, legend)
    title = f"Confidence of the one-vs-all classifiers on {section.name} ({setting})"
    caption = (
        "These methods train a separate yes-or-no classifier for each label, and a score above 0.5 "
        "means yes. Each point is a test example in one run, placed by the Universum classifier's "
        "score and the highest score of any other. Ideally exactly one says yes: top left for a "
        "target, bottom right for the Universum. In the shaded corners none or several do, so the "
        "label is a guess. An example that two target classifiers both accept is as ambiguous, but "
        "is not set apart here. Colours show the right answer (for entities, B is a first word, I "
        "a later one and O any other). Rare groups are over-sampled so that they can be seen."
        + left_out(MOST_PANELS, len(methods), "methods", "score-scatter.csv")
    )
    return layout.Plot(layout.file_name("score-scatter", points, axes), title, caption, figure)


def _mark_quadrants(panel: Axes) -> None:
    ticks = [0, CONFIDENT, 1]
    panel.set(xlim=(-0.04, 1.1), ylim=(-MARGIN, 1 + MARGIN), xticks=ticks, yticks=ticks)
    panel.set_xlabel("Universum score")
    panel.grid(visible=False)
    panel.hlines(CONFIDENT, -1, 2, "#888888", linewidth=0.8)
    panel.vlines(CONFIDENT, -1, 2, "#888888", linewidth=0.8)
    for name, (right, top) in QUADRANTS.items():
        x, y = 0.8 if right else 0.23, 1 + MARGIN / 2 if top else -MARGIN / 2
        panel.text(x, y, name, ha="center", va="center", fontsize=SMALL, color="#555555")
        if right == top:
            corner = 2 if top else -1
            panel.fill_between([CONFIDENT, corner], CONFIDENT, corner, color="#F1F1F1", zorder=0)
