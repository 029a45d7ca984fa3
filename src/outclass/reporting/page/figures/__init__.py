"""Draws a report's figures. To add one, write a function of a section and list it in `FIGURES`."""

from collections.abc import Callable, Iterable, Iterator

from outclass.reporting.page.figures import bars, boundaries, curves, dots, matrix, scatter
from outclass.reporting.page.figures.layout import Plot
from outclass.reporting.report import Section
from outclass.reporting.selection import trained_sizes


def score_plots(section: Section) -> Iterator[Plot]:
    """The official metric has a figure to itself, and precision and recall share another."""
    cells = section.clean("summary")
    scored = set(cells.loc[cells["n"] > 0, "metric"])
    for wanted in ([section.corpus.metric], ["precision", "recall"]):
        if not (metrics := [metric for metric in wanted if metric in scored]):
            continue
        if (cells["entity_share"] != "").any():
            plots = list(bars.imbalance_bars(section, cells, metrics))
        elif len(trained_sizes(cells)) > 1:
            plots = [curves.learning_curves(section, cells, metrics)]
        else:
            plots = [dots.dot_plot(section, cells, metrics)]
        for plot in plots:
            names = " and ".join(metrics)
            further = plot._replace(name=f"{plot.name} {names}", title=f"{plot.title}: {names}")
            yield plot if section.corpus.metric in metrics else further


FIGURES: list[Callable[[Section], Iterable[Plot]]] = [
    score_plots,
    curves.sweep_curves,
    curves.epoch_curves,
    dots.robustness_plots,
    matrix.confusion_matrices,
    scatter.score_scatters,
    boundaries.boundary_pictures,
    bars.compactness_bars,
]
