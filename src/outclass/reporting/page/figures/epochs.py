"""The dev score after each epoch, for runs that choose their epoch on dev data."""

from collections.abc import Iterator

from matplotlib.ticker import MaxNLocator

from outclass.reporting.page import wording
from outclass.reporting.page.facets import CURVE, Study, at_largest_size
from outclass.reporting.page.figures.panels import (
    MOST_METHODS,
    Plot,
    add_legend,
    split,
    titled_figure,
)
from outclass.reporting.page.figures.style import LINE_STYLES, look


def epoch_curves(study: Study) -> Iterator[Plot]:
    for facet in study.facets():
        table = at_largest_size(facet.table("epochs").dropna(subset="dev_value"))
        table = table[table["decoder"].isin(table["decoder"][:1])]  # epochs are chosen greedily
        if table["epoch"].nunique() < 2:
            continue
        size = wording.training_sentences(table["size"].iloc[0])
        figure = titled_figure(facet, 1, 4.2, size)
        panel, legend = figure.subplots(), {}
        lines = [pair for head in split(table, ["head"]) for pair in enumerate(split(head, CURVE))]
        for dash, line in lines[:MOST_METHODS]:
            run = next(line.itertuples())
            colour, style = look(run.head).color, LINE_STYLES[dash % len(LINE_STYLES)]
            name = facet.naming.method(run, omit=["decoder"])
            x, y = line["epoch"], 100 * line["dev_value"]
            (legend[name],) = panel.plot(x, y, color=colour, linestyle=style)
        metric = wording.capitalised(wording.metric_name(facet.about.metric))
        panel.set(xlabel="Epoch", ylabel=f"{metric} on dev data (%)")
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
        add_legend(figure, legend)
        caption = "Each line is one run, the method's first. The epoch with the best score is kept."
        caption += wording.left_out(MOST_METHODS, len(lines), "lines", "epochs.csv")
        yield Plot(facet, "epochs", f"{metric} by epoch on {facet.dataset}", caption, figure)
