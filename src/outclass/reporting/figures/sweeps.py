"""The official metric against an option that a study sweeps, such as the last layer's dimension."""

import re
from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.reporting import wording
from outclass.reporting.figures import series
from outclass.reporting.figures.curves import draw_band
from outclass.reporting.figures.plot import Plot, titled_figure
from outclass.reporting.figures.style import LINE_STYLES, look
from outclass.reporting.stored import Part, Study, at_largest_size

NUMERIC_OPTION = re.compile(r"(\w+)=(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")
LOGARITHMIC_FROM = 16  # times the smallest value


def sweep_curves(study: Study) -> Iterator[Plot]:
    for part in study.parts():
        cells = at_largest_size(part.headline("summary"))
        axes = list(part.naming.varying)
        for index, group in enumerate(series.split(cells, axes)):
            for option, swept in _sweeps(group).items():
                if swept["n"].any():
                    yield _draw(part, group, option, swept, folded=index > 0)


def _sweeps(cells: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each swept option its cells, with the value as `x` and the other options as `variant`."""
    found = []
    for index, cell in cells.to_dict("index").items():
        settings = cell["variant"].split(", ")
        for match in filter(None, map(NUMERIC_OPTION.fullmatch, settings)):
            others = ", ".join(setting for setting in settings if setting != match[0])
            found.append(
                cell | {"cell": index, "option": match[1], "x": float(match[2]), "variant": others}
            )
    if not found:
        return {}
    table = pd.DataFrame(found)
    table = table[table.groupby(["option", "head", "variant"])["x"].transform("nunique") > 1]
    return {str(option): swept for option, swept in table.groupby("option", sort=False)}


def _draw(part: Part, cells: pd.DataFrame, option: str, swept: pd.DataFrame, folded: bool) -> Plot:
    axes = list(part.naming.varying)
    conditions = series.describe(cells, axes)
    setting = ", ".join(filter(None, [conditions, f"{cells['size'].iloc[0]} training sentences"]))
    figure = titled_figure(part, 1, 4.2, setting)
    panel = figure.subplots()
    legend: dict[str, Line2D] = {}
    for head in series.split(swept, ["head"]):
        for dash, line in enumerate(series.split(head, ["variant"])):
            name = part.naming.method(next(line.itertuples()), omit=axes)
            legend[name] = draw_band(panel, line, dash % len(LINE_STYLES))
    unswept = cells.drop(index=swept["cell"])
    references = unswept[(unswept["head"] == part.study.about.reference) & (unswept["n"] > 0)]
    for dash, cell in enumerate(references.itertuples(), start=1):
        colour, style = look(cell.head).color, LINE_STYLES[dash % len(LINE_STYLES)]
        name = f"{part.naming.method(cell, omit=axes)}, the reference"
        legend[name] = panel.axhline(100 * cell.mean, color=colour, linestyle=style)
        if cell.units > 1:
            panel.axhspan(100 * cell.ci_low, 100 * cell.ci_high, color=colour, alpha=0.08, lw=0)
    metric = wording.capitalised(wording.metric_name(part.about.metric))
    panel.set_ylabel(f"{metric} (%)")
    _label_values(panel, option, sorted(set(swept["x"])))
    series.add_legend(figure, legend)
    title = f"{metric} on {part.dataset} against {option} ({setting})"
    caption = f"{title}: means with 95% bands. One run gives no band."
    return Plot(part, f"sweep {option} {conditions}", caption, figure, title if folded else "")


def _label_values(panel: Axes, option: str, values: list[float]) -> None:
    logarithmic = 0 < LOGARITHMIC_FROM * values[0] <= values[-1]
    if logarithmic:
        panel.set_xscale("log")
        panel.minorticks_off()
    panel.set_xticks(values, [f"{value:g}" for value in values])
    panel.set_xlabel(option + (" (log scale)" if logarithmic else ""))
