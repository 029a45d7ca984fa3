"""Dots with 95% intervals, for a study that has one training size and so no curve."""

from collections.abc import Iterator
from textwrap import fill

import pandas as pd

from outclass.reporting import wording
from outclass.reporting.figures import series
from outclass.reporting.figures.plot import Plot, has_shares, plotted_scores, titled_figure
from outclass.reporting.figures.published import mark_published, published_key
from outclass.reporting.figures.style import look
from outclass.reporting.stored import Part, Study

LABEL_CHARACTERS = 44


def dot_plots(study: Study) -> Iterator[Plot]:
    for part in study.parts():
        cells, metrics = plotted_scores(part)
        if metrics and len(wording.trained_sizes(cells)) == 1 and not has_shares(cells):
            yield _draw(part, cells, metrics)


def _draw(part: Part, cells: pd.DataFrame, metrics: list[str]) -> Plot:
    (size,) = wording.trained_sizes(cells)
    names = list(dict.fromkeys(part.naming.beside(cell, size) for cell in cells.itertuples()))
    labels = [fill(name, LABEL_CHARACTERS) for name in names]
    text_lines = max(label.count("\n") + 1 for label in labels)
    figure = titled_figure(part, len(metrics), 1.3 + len(names) * (0.15 + 0.16 * text_lines))
    panels = figure.subplots(1, len(metrics), sharex=True, sharey=True, squeeze=False)[0]
    for panel, metric in zip(panels, metrics, strict=True):
        for cell in cells[cells["metric"] == metric].itertuples():
            y, (colour, marker) = names.index(part.naming.beside(cell, size)), look(cell.head)
            panel.plot([100 * cell.ci_low, 100 * cell.ci_high], [y, y], color=colour)
            panel.plot(100 * cell.mean, y, color=colour, marker=marker, markersize=7)
            if not cell.n:
                edge = panel.get_yaxis_transform()
                panel.text(0.02, y, "no run finished", transform=edge, va="center", color="#666666")
        metric_name = wording.capitalised(wording.metric_name(metric))
        panel.set_xlabel(f"{metric_name} (%), {size} training sentences")
        panel.grid(visible=False, axis="y")
    published = part.published()
    for cell in published.itertuples():
        y = names.index(part.naming.beside(cell, size))
        mark_published(panels[0], cell.head, [100 * cell.published_value], [y])
    if not published.empty:
        series.add_legend(figure, published_key(published))
    panels[0].set_yticks(range(len(names)), labels)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    panels[0].set_ylabel("Head")
    caption = f"Scores on {part.dataset}: means with 95% intervals. One run gives no interval."
    return Plot(part, "scores", caption, figure)
