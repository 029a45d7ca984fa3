"""Draws the opening picture of an experiment without claims, with a panel for each corpus."""

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from outclass.reporting.page.figures import curves, dots, layout
from outclass.reporting.report import Section
from outclass.reporting.selection import CURVE, at_largest_size, best_first, first, trained_sizes
from outclass.reporting.text import factored, joined, left_out, listed

_SCREEN_PANEL, _SCREEN_COLUMNS = 2.9, 3


def overview(sections: list[Section]) -> layout.Plot:
    every = {section: _methods(section) for section in sections}
    shown = {section: _best(cells) for section, cells in every.items()}
    width, wide = sections[0].report.about.appearance.width, None
    if len(sections) > 1:
        columns = layout.grid_shape(len(sections), _SCREEN_COLUMNS + (len(sections) > 6))[1]
        wide = _draw(shown, _SCREEN_PANEL * columns, columns)
    kinds = {_is_curve(cells) for cells in shown.values()}
    caption = joined(
        "A line is a method's mean score as the training set grows." * (True in kinds),
        "A dot is a method's mean score; further right is better." * (False in kinds),
        "Bands and bars are 95% intervals, which a single run does not have.",
        by=" ",
    )
    counts = (sum(len(t.drop_duplicates(CURVE)) for t in part.values()) for part in (shown, every))
    caption += left_out(next(counts), next(counts), "methods", "summary.csv")
    title = f"Scores on {listed([section.name for section in sections])}"
    return layout.Plot("overview", title, caption, _draw(shown, width, 1), wide)


def _methods(section: Section) -> pd.DataFrame:
    cells = section.headline("summary")
    return cells[cells["entity_share"] == cells.loc[cells["n"] > 0, "entity_share"].min()]


def _best(cells: pd.DataFrame) -> pd.DataFrame:
    ranked = pd.concat([best_first(at_largest_size(cells)), cells])[CURVE].drop_duplicates()
    return cells.merge(ranked[: layout.MOST_SERIES])


def _is_curve(cells: pd.DataFrame) -> bool:
    return len(trained_sizes(cells)) > 1


def _headings(shown: dict[Section, pd.DataFrame], room: float) -> tuple[list[str], list[str]]:
    """Give the lines above the figure, and the title of each panel."""
    facts = []
    for section, cells in shown.items():
        share = first(cells).entity_share if "entity_share" in section.naming.varying else ""
        facts.append([*section.facts(cells), share and section.naming.axis("entity_share", share)])
    (common, rests), corpora = factored(facts), [section.corpus_title for section in shown]
    if len(shown) == 1:
        return [*corpora, joined(*common)], [""]
    titles = ((corpus, joined(*rest)) for corpus, rest in zip(corpora, rests, strict=True))
    fitted = ([layout.fitted(line, room - 0.4, lines=5) for line in title] for title in titles)
    return [joined(*common)], [joined(*lines, by="\n") for lines in fitted]


def _draw(shown: dict[Section, pd.DataFrame], width: float, columns: int) -> Figure:
    report, rows = next(iter(shown)).report, layout.grid_shape(len(shown), columns)[0]
    looks, room = report.looks(shown, omit=["entity_share"]), width / columns
    (headings, titles), heights = _headings(shown, room), []
    for (section, cells), title in zip(shown.items(), titles, strict=True):
        body = 1.9 if rows == 1 else 1.45
        if not _is_curve(cells):
            body = 0.5 + dots.rows_of(section, cells, room).height
        heights.append(body + layout.LINE * layout.line_count(title))
    ratios = [max(heights[at : at + columns]) for at in range(0, len(heights), columns)]
    figure = layout.headed_figure(width, sum(ratios), *headings)
    grid = figure.add_gridspec(rows, columns, height_ratios=ratios, wspace=0.06)
    legend: dict[str, Artist] = {}
    for at, (section, cells) in enumerate(shown.items()):
        panel = figure.add_subplot(grid[at])
        panel.set_title(titles[at])
        if _is_curve(cells):
            legend |= curves.draw_curves(panel, section, cells, looks, ["entity_share"], room)
        else:
            dots.draw_dots(panel, section, cells, dots.rows_of(section, cells, room), looks)
    if legend:
        layout.add_legend(figure, legend)
    return figure
