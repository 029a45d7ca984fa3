"""Draws the forest plot, which sets our difference for each claim beside the published one."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import blended_transform_factory

from outclass.reporting.page.figures.layout import Plot, fitted
from outclass.reporting.page.figures.style import LINE
from outclass.reporting.page.verdicts import SCOPES, Verdict, doubt, has_caveat
from outclass.reporting.report import Report
from outclass.reporting.selection import trained
from outclass.reporting.text import (
    UNIVERSUM,
    Row,
    joined,
    left_out,
    listed,
    points,
    short_name,
    training_size,
)

MOST_RESULTS = 20
WIDEST_RATIO = 10  # An effect so many times larger would squeeze another into the zero line.
COLOURS = {"supported": "#007A58", "contradicted": "#B84A00", "inconclusive": "#555555"}
CLAIMED, PUBLISHED = "#E6F0F8", "#222222"
_TERMS = {
    SCOPES["near"]: "A similar setting has the paper's corpus and training settings, but a "
    "substitute for some part, such as a smaller encoder.",
    SCOPES["elsewhere"]: "A different setting has other data, training settings or decoding.",
    "our variant": "A row marked “our variant” tests our own version of a method, so it does not "
    "judge the published one.",
    "recipe": "The published recipe is the paper's training settings, and the tuned one is ours.",
    "schedule": "The paper names no schedule for the learning rate of cross-entropy. It is "
    "constant unless a row says otherwise. We added the linear one after our cross-entropy had "
    "scored far above the paper's own.",
    "decoder": "The valid decoder allows only well-formed sequences of tags, and the greedy one "
    "takes each word's best tag.",
}


def forest_plot(report: Report, results: Sequence[Verdict]) -> Plot:
    """The closest settings must come first. Every claim gets a row before any gets a second."""
    numbers = [result.number for result in results]
    turns = sorted(range(len(results)), key=lambda at: numbers[:at].count(numbers[at]))
    shown = [results[at] for at in sorted(turns[:MOST_RESULTS], key=numbers.__getitem__)]
    caption = (
        "Each dot is the difference that we measured between the two sides of a claim, in "
        "percentage points, and its line is the 95% interval. A claim holds if the difference is "
        "significant and lies in the shaded range. It reverses if the difference is significant "
        "and lies outside, and is otherwise inconclusive."
    )
    if report.about.format > 1:
        caption += (
            " The test is corrected for multiple comparisons and the interval is not, so a result "
            "can be inconclusive although its line is clear of zero."
        )
    if any(result.row.role == "primary" for result in shown):
        caption += " A paper's primary claim is tested alone."
    if any(result.row.published_cells for result in shown):
        caption += " A diamond is the same difference in the paper's anonymous manuscript."
        if any(result.row.published_gain == "ruled out" for result in shown):
            caption += (
                " The paper's gain is ruled out if our whole interval falls short of it. We do "
                "not say so in a different setting, under two readings, or with a caveat."
            )
        caption += "".join(dict.fromkeys(f" {doubt(result.row)}".rstrip() for result in shown))
    if any(result.row.expects == "same" for result in shown):
        caption += (
            " A narrow shaded band holds the differences that we count as none, and a claim of "
            "“about the same” holds if the difference is significantly inside it."
        )
    settings = " ".join(result.setting for result in shown)
    caption += "".join(f" {meaning}" for word, meaning in _TERMS.items() if word in settings)
    if any("Universum" in result.row.claim for result in shown):
        caption += f" The Universum is {UNIVERSUM}."
    caption += left_out(len(shown), len(results), "results", "claims.csv")
    waiting = "A verdict “so far” waits for more runs." * any(r.is_interim for r in shown)
    marked = "A verdict with † has a caveat in the report, and a hollow dot."
    marked *= any(has_caveat(result.row) for result in shown)
    heading = joined(_material(report), waiting, marked, by=" ")
    figures = (_draw(shown, heading, w) for w in (report.about.appearance.width, 0))
    return Plot("claims", "Our results beside the claims", caption, *figures)


def _material(report: Report) -> str:
    """A figure is often shown without its page, so it names what its numbers come from."""
    sections = [s for s in report.sections if s.design.claims or s.design.own_claims]
    sections = [s for s in sections if s.tables["summary"]["n"].any()]
    if not sections:
        return ""
    cells = trained(pd.concat(section.tables["summary"].query("n > 0") for section in sections))
    encoders = listed(list(cells["encoder"].map(short_name).unique()))
    corpora = listed(list(dict.fromkeys(section.corpus_title for section in sections)))
    setting = "; ".join(dict.fromkeys(part for section in sections for part in section.caveats))
    told = f"Our runs use {encoders} on {corpora}{f' ({setting})' * bool(setting)}"
    if len(sizes := cells["size"].unique()) == 1:
        told += f", with {training_size(sizes[0])}"
    return f"{told}."


def _draw(results: Sequence[Verdict], heading: str, column: float = 0) -> Figure:
    """The words stand beside each row or, in a `column` of a paper or a phone, above it."""
    narrow = bool(column)
    width, left, right = (column, 0.1, column - 0.1) if narrow else (8.4, 3.0, 5.4)
    figure = Figure()
    panel = figure.add_subplot()
    beside = blended_transform_factory(figure.dpi_scale_trans, panel.transData)
    _set_axis(panel, [result.row for result in results])

    def write(x: float, y: float, text: str, color: str = "#1D2430", **font: Any) -> float:
        """Give the height. The panel's vertical unit is the inch."""
        panel.text(x, y, text, transform=beside, va="top", color=color, **font)
        return LINE * (text.count("\n") + 1)

    ((usual, _),) = Counter(result.setting for result in results).most_common(1)
    if usual:
        varies = any(result.setting != usual for result in results)
        heading += f" {'Unless a row says otherwise' if varies else 'All rows'}: {usual}."
    y = 0.06 + write(0.1, 0, fitted(heading.strip(), width - 0.15, lines=8), "#555555")
    room = (width if narrow else width - right) - 0.15
    previous, rows = None, Counter(result.number for result in results)
    papers = {result.row.paper: result for result in reversed(results)}
    for result in results:
        row, statement = result.row, 0.0
        if len(papers) > 1 and result is papers[row.paper]:
            y += 0.12 + write(0.1, y + 0.1, fitted(row.paper, 0.9 * width), weight="bold")
        if result.number != previous:
            figure.add_artist(Line2D([0, width], [y, y], transform=beside, color="#DDDDDD", lw=0.7))
            text = fitted(
                f"{result.number}. {row.claim}", (width if narrow else left) - 0.15, lines=4
            )
            statement = write(0.1, y := y + 0.06, text)
        previous, mark = result.number, "†" * has_caveat(row)
        # A reader takes in the colours first, so a verdict with a caveat must not look settled.
        colour = COLOURS["inconclusive" if mark else row.verdict]
        verdict = f"{result.words}{mark}: {points(row.ours, signed=True)}"
        if row.published_cells:
            is_read_once = not any(r.row.reading for r in results if r.number == result.number)
            is_firm = is_read_once and not mark
            ruled_out = " ruled out" * (row.published_gain == "ruled out" and is_firm)
            verdict += f" (paper {points(row.published, signed=True)}{ruled_out})"
            verdict = fitted(verdict, room)
        understood = result.setting == usual and rows[result.number] == 1
        setting = "" if understood else fitted(result.setting, room)
        words = "\n".join(filter(None, [verdict, setting]))
        if narrow:
            y += statement
            y += write(0.1, y, words, colour)
            _draw_row(panel, row, y, y := y + 0.18)
        else:
            height = write(right + 0.1, y, words, colour)
            _draw_row(panel, row, y - 0.02, y := y + max(statement, height, 0.22) - 0.02)
        y += 0.05

    keys = _keys(results)
    below = 0.5 + 0.15 * (len(keys) if narrow else 1)
    height = y + below + 0.05
    figure.set_size_inches(width, height)
    panel.set_position((left / width, below / height, (right - left) / width, y / height))
    panel.set_ylim(y, 0)
    figure.legend(keys.values(), keys, loc="lower center", ncols=1 if narrow else len(keys))
    return figure


def _set_axis(panel: Axes, rows: Sequence[Row]) -> None:
    values = [100 * x for row in rows for x in (row.ours, row.ci_low, row.ci_high, row.published)]
    values = [-1, 1, *(x for x in values if not math.isnan(x))]
    low, high, label = min(values), max(values), "Difference in points"
    smallest = min(100 * np.nanmax(np.abs([row.ours, row.ci_low, row.ci_high])) for row in rows)
    if max(-low, high) > WIDEST_RATIO * max(smallest, 1.5):
        panel.set_xscale("asinh", linear_width=3)
        panel.minorticks_off()
        ticks = [tick for tick in (-100, -30, -10, -3, 0, 3, 10, 30, 100) if low <= tick <= high]
        panel.set_xticks(ticks, [f"{tick:+d}".replace("-", "−") if tick else "0" for tick in ticks])
        panel.set_xlim(1.3 * low, 1.3 * high)
        label += " (on a log-like scale)"
    else:
        panel.set_xlim(low - (high - low) / 20, high + (high - low) / 20)
    panel.set(xlabel=label, yticks=[])
    panel.spines["left"].set_visible(False)
    panel.grid(visible=False)


def _draw_row(panel: Axes, row: Row, top: float, bottom: float) -> None:
    (left, right), margin = panel.get_xlim(), 100 * row.margin
    claimed = {"higher": (0, right), "lower": (left, 0), "same": (-margin, margin)}[row.expects]
    y, colour = (top + bottom) / 2, COLOURS[row.verdict]
    panel.fill_between(claimed, top, bottom, color=CLAIMED, linewidth=0)
    panel.vlines(0, top, bottom, color="#777777", linewidth=0.9)
    panel.plot(100 * row.published, y, "D", color=PUBLISHED, markerfacecolor="white")
    panel.plot([100 * row.ci_low, 100 * row.ci_high], [y, y], color=colour, linewidth=1.6)
    panel.plot(100 * row.ours, y, "o", color=colour, mfc="white" if has_caveat(row) else colour)


def _keys(results: Sequence[Verdict]) -> dict[str, Artist]:
    keys: dict[str, Artist] = {
        "ours, with its 95% interval": Line2D([], [], color="#555555", marker="o", linewidth=2)
    }
    if any(result.row.published_cells for result in results):
        keys["published"] = Line2D([], [], color=PUBLISHED, marker="D", mfc="white", linestyle="")
    return keys | {"range that the claim predicts": Patch(color=CLAIMED)}
