"""Draws the best method's confusion matrix, with a row and a column for the Universum."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from outclass.reporting.page.figures.layout import Plot, titled_figure
from outclass.reporting.page.figures.style import SMALL, label_name
from outclass.reporting.report import Section
from outclass.reporting.text import counted, remarked, training_size
from outclass.runtime.tasks import task_named

MOST_LABELS = 15


def confusion_matrices(section: Section) -> Iterator[Plot]:
    if (cells := section.of_best("confusion-matrix")).empty:
        return
    first, universum = next(cells.itertuples()), section.corpus.universum
    every = _by_mistakes(cells, universum)
    labels = sorted(every[:MOST_LABELS], key=lambda label: (label == universum, label))
    names = [label_name(label, universum) for label in labels]

    # Columns go by number, as a label may have any name.
    places = {label: at for at, label in enumerate(labels)}
    column, columns = cells["predicted"].map(places), list(names)
    if len(every) > len(labels):
        column = column.fillna(len(columns))
        columns.append(f"any of {len(every) - len(labels):,} more")
    if section.corpus.finds_spans:
        column = column.mask(cells["kind"] == "wrong-boundary", len(columns))
        columns.append("wrong boundary")
    if finds := task_named(section.corpus.task).finds:
        columns[len(labels) - 1] = remarked(labels[-1], "missed")
        names[-1] = remarked(labels[-1], "spurious")
    shown = cells["gold"].isin(labels)
    counts = np.zeros((len(labels), len(columns)), int)
    at = (cells["gold"].map(places)[shown].to_numpy(int), column[shown].to_numpy(int))
    np.add.at(counts, at, cells.loc[shown, "examples"].to_numpy())
    shares = 100 * counts / np.maximum(counts.sum(1, keepdims=True), 1)
    if finds:
        shares[-1] = 0  # That row has only mistakes, so its shares would alarm and say nothing.

    setting = f"{section.naming.method(first)}, {training_size(first.size)}"
    column_width, margin = section.report.about.appearance.width, max(map(len, names)) / 18
    needed = 0.35 + margin + len(columns) * (0.04 + 0.058 * len(f"{counts.max():,}"))
    width = column_width if needed <= column_width else max(needed, 2 * column_width)
    height = 0.5 + max(map(len, columns)) / 28 + 0.2 * len(labels)
    figure = titled_figure(section, cells, height, setting, width)
    panel = figure.subplots()
    panel.imshow(shares, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    for y, x in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[y, x] > 60 else "#222222"
        panel.text(x, y, f"{counts[y, x]:,}", ha="center", va="center", color=colour, size=SMALL)
    if universum in places:
        panel.axhline(len(labels) - 1.5, color="#888888", linewidth=0.8)
        panel.axvline(len(labels) - 1.5, color="#888888", linewidth=0.8)
    panel.set_yticks(range(len(names)), names)
    panel.set_xticks(range(len(columns)), columns, rotation=40, ha="right", rotation_mode="anchor")
    panel.set(xlabel="Predicted", ylabel="Gold")
    panel.grid(visible=False)

    caption = (
        f"The answers of the method that scored highest ({setting}), summed over "
        f"{counted(first.n, 'run')}. Each row is a right label and each column a predicted one, "
        "so the diagonal counts right answers and every other square counts one kind of mistake. "
        "A darker square holds a larger share of its row."
    )
    if width > column_width:
        caption += " With so many labels, the figure needs the width of two columns."
    if finds:
        caption += (
            f" The counts are of {task_named(section.corpus.task).key}. "
            "The Universum's column has those that the method missed, "
            "and its unshaded row has those that the method found where there is none."
        )
    if len(every) > len(labels):
        caption += (
            f" Of {len(every):,} labels, those with the most mistakes are shown; "
            "confusion-matrix.csv has all."
        )
    yield Plot("confusion matrix", f"Confusion matrix on {section.name}", caption, figure)


def _by_mistakes(cells: pd.DataFrame, universum: str | None) -> list[str]:
    """Give the Universum, and then the labels from the most often confused down."""
    wrong = cells["examples"].where(cells["kind"] != "correct", 0)
    sides = (wrong.groupby(cells[side]).sum() for side in ("gold", "predicted"))
    totals = pd.concat(sides).groupby(level=0).sum().drop([universum], errors="ignore")
    return [*filter(None, [universum]), *totals.sort_values(ascending=False, kind="stable").index]
