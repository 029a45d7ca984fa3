"""The figures of a report. To add one, write a function of a study and list it in `FIGURES`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

from outclass.reporting.page import wording
from outclass.reporting.page.facets import Facet, Report, Study
from outclass.reporting.page.figures.bars import compactness_bars, imbalance_bars
from outclass.reporting.page.figures.boundaries import boundary_pictures
from outclass.reporting.page.figures.curves import learning_curves, sweep_curves
from outclass.reporting.page.figures.dots import dot_plots, robustness_plots
from outclass.reporting.page.figures.epochs import epoch_curves
from outclass.reporting.page.figures.matrix import confusion_matrices
from outclass.reporting.page.figures.panels import Plot
from outclass.reporting.page.figures.saving import save
from outclass.reporting.page.figures.scatter import score_scatters

FIGURES: list[Callable[[Study], Iterable[Plot]]] = [
    learning_curves,
    dot_plots,
    imbalance_bars,
    sweep_curves,
    epoch_curves,
    robustness_plots,
    confusion_matrices,
    score_scatters,
    boundary_pictures,
    compactness_bars,
]


@dataclass(frozen=True)
class SavedFigure:
    file: Path
    """The PNG or, if there is one, the SVG."""
    title: str
    caption: str
    inches: float
    numbered: list[str]
    """The words that are [1], [2], ... in the PNG and the PDF."""


def draw_figures(report: Report, folder: Path) -> list[tuple[Facet, SavedFigure]]:
    """Write every study's figures into `folder`. Call it within `house_style`."""
    saved: dict[str, tuple[Facet, SavedFigure]] = {}
    for study in report.studies():
        for plot in (plot for draw in FIGURES for plot in draw(study)):
            stem = wording.file_stem(plot.facet.file_name(plot.name), saved)
            figure = save_figure(plot.figure, folder / stem, plot.title, plot.caption)
            saved[stem] = plot.facet, figure
    return list(saved.values())


def save_figure(figure: Figure, stem: Path, title: str, caption: str) -> SavedFigure:
    numbered = save(figure, stem)
    file = stem.with_suffix(".svg" if numbered else ".png")
    return SavedFigure(file, title, caption, figure.get_figwidth(), numbered)
