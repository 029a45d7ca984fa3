"""Names methods by what tells them apart, and says once what they have in common."""

from collections.abc import Iterable

import pandas as pd

from outclass.harness.experiment.cell import EXTERNAL, Cell, axes_without
from outclass.methods.heads import HEADS
from outclass.reporting.about import AboutStudy
from outclass.reporting.selection import trained
from outclass.reporting.text import Row, joined

OUR_VARIANTS = {(spec.name, recipe) for spec in HEADS for recipe in spec.variants}
_NAMED_AXES = axes_without("study", "dataset", "head", "size", "variant")


def axis_name(axis: str, value: str) -> str:
    if axis == "entity_share":
        return f"entity share {value or 'as in the corpus'}"
    if axis == "variant":
        return value or "no variant"
    return f"{axis} {value or 'none'}"


class Naming:
    """Every table and figure shows `common`, so substitutes and our variants are named there."""

    def __init__(self, cells: pd.DataFrame, study: AboutStudy, caveats: list[str]):
        cells = trained(cells)
        values = {axis: cells[axis].unique() for axis in _NAMED_AXES}
        self.varying = [axis for axis, found in values.items() if len(found) != 1]
        shared = [
            axis_name(axis, found[0])
            for axis, found in values.items()
            if axis not in self.varying and found[0] not in ("", Cell._field_defaults.get(axis))
        ]
        remarks = [
            f"(in {baseline}, {study.substitutes[baseline]})"
            for baseline in values["baseline"]
            if baseline in study.substitutes
        ]
        methods = dict.fromkeys(zip(cells["head"], cells["recipe"], strict=True))
        if ours := [f"{method[1]} {method[0]}" for method in methods if method in OUR_VARIANTS]:
            remarks.append(f"(our variant, not the paper's method: {joined(*ours)})")
        self.common = joined(joined(*shared, *caveats), *remarks, by=" ")

    def method(self, row: Row, omit: Iterable[str] = ()) -> str:
        if row.baseline == EXTERNAL:
            return f"{row.head} ({EXTERNAL})"
        details = [
            axis_name(axis, getattr(row, axis)) if axis == "entity_share" else getattr(row, axis)
            for axis in ("variant", *self.varying)
            if axis not in omit and getattr(row, axis)
        ]
        return f"{row.head} ({joined(*details)})" if details else str(row.head)

    def rival(self, row: Row) -> str:
        """Name a method among those that it can be compared with, which share its entity share."""
        return self.method(row, omit=["entity_share"])

    def beside(self, row: Row, size: str) -> str:
        """Name a method among others of one `size`, which another tool need not share."""
        return self.method(row) + ("" if row.size == size else f", trained on {row.size} sentences")
