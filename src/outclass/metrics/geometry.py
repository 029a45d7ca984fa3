"""Measures where test candidates lie in the last layer's space, and how compact each class is."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from outclass.runtime.labels import Labels

_PICTURED = 150  # So many points of each class are drawn.


@dataclass(frozen=True)
class Geometry:
    """`points` [n, width] is a sample of each class's rows, and `classes` [n] their gold labels.

    In two dimensions, `regions` [y, x] has the head's decisions on a grid, whose edges `extent`
    gives as left, right, bottom and top.
    """

    points: np.ndarray
    classes: np.ndarray
    regions: np.ndarray | None = None
    extent: np.ndarray | None = None


def compactness(geometry: Geometry, labels: Labels) -> dict[str, dict[str, float]]:
    """Give the root-mean-square standard deviation and the mean square distance to the centroid."""
    found = {}
    for index, name in enumerate(labels.names):
        points = geometry.points[geometry.classes == index].astype(float)
        if (count := len(points)) > 1:
            squares = float(np.square(points - points.mean(0)).sum())
            rmssd = (squares / points.shape[1] / (count - 1)) ** 0.5
            found[name] = {"rmssd": rmssd, "msd": squares / count, "points": count}
    return found


def picture(geometry: Geometry, labels: Labels) -> dict[str, list[dict[str, Any]]]:
    """Give the decision regions as a rectangle for each stretch of a grid row, and some points."""
    assert geometry.regions is not None
    assert geometry.extent is not None
    left, right, bottom, top = geometry.extent.tolist()
    xs = np.linspace(left, right, geometry.regions.shape[1] + 1).round(4).tolist()
    ys = np.linspace(bottom, top, geometry.regions.shape[0] + 1).round(4).tolist()
    regions = []
    for y, row in enumerate(geometry.regions.tolist()):
        x = 0
        for label, stretch in groupby(row):
            start, x = x, x + len(list(stretch))
            box = {"left": xs[start], "right": xs[x], "bottom": ys[y], "top": ys[y + 1]}
            regions.append({"label": labels.names[label]} | box)
    points = [
        {"label": name, "x": round(across, 4), "y": round(up, 4)}
        for index, name in enumerate(labels.names)
        for across, up in geometry.points[geometry.classes == index][:_PICTURED].tolist()
    ]
    return {"regions": regions, "points": points}
