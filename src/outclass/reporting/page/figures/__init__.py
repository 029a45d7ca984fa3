"""The figures of a report. To add one, write a function of a section and list it in `FIGURES`."""

from collections.abc import Callable, Iterable, Iterator

from outclass.reporting.page.figures import bars, boundaries, curves, dots, matrix, scatter
from outclass.reporting.page.figures.layout import Plot
from outclass.reporting.report import Section
from outclass.reporting.selection import trained_sizes


def score_plots(section: Section, brief: bool = False) -> Iterator[Plot]:
    """A figure for the first screen is `brief`: it has only the official metric, and few panels."""
    cells = section.clean("summary")
    wanted = dict.fromkeys([section.corpus.metric, *(() if brief else ("precision", "recall"))])
    if not (metrics := [m for m in wanted if m in set(cells.loc[cells["n"] > 0, "metric"])]):
        return
    if (cells["entity_share"] != "").any():
        yield from bars.imbalance_bars(section, cells, metrics, most_sizes=2 if brief else 6)
    elif len(trained_sizes(cells)) > 1:
        yield curves.learning_curves(section, cells, metrics, most_rows=2 if brief else 8)
    else:
        yield dots.dot_plot(section, cells, metrics)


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
