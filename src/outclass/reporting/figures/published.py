"""A paper's figures among ours: the head's own marker, but hollow."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from outclass.reporting import wording
from outclass.reporting.figures.style import look

_HOLLOW: dict[str, Any] = {"linestyle": "none", "markerfacecolor": "none", "markersize": 7}


def mark_published(panel: Axes, head: str, x: Sequence[float], y: Sequence[float]) -> None:
    colour, marker = look(head)
    panel.plot(x, y, color=colour, marker=marker, **_HOLLOW)


def published_key(cells: pd.DataFrame) -> dict[str, Line2D]:
    """The legend's entry for the cells of `Part.published` that were marked."""
    if cells.empty:
        return {}
    encoders = wording.listed(list(cells["published_encoder"].map(wording.short_name).unique()))
    whole = ", all sentences" if (cells["published_size"] != cells["size"]).any() else ""
    key = Line2D([], [], color="#666666", marker="o", **_HOLLOW)
    return {f"hollow: published ({encoders}{whole})": key}
