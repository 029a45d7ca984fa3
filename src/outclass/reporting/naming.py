"""Names methods by what tells them apart, and says once what they have in common."""

from collections.abc import Collection

import pandas as pd

from outclass.harness.experiment.cell import EXTERNAL, Cell, axes_without
from outclass.methods.heads import HEADS
from outclass.reporting.about import About
from outclass.reporting.selection import trained
from outclass.reporting.text import Row, joined

OUR_VARIANTS = {(spec.name, recipe) for spec in HEADS for recipe in spec.variants}
_NAMED_AXES = axes_without("study", "dataset", "head", "size", "variant")


class Naming:
    """The user's names replace a method's whole name, or else its parts."""

    def __init__(self, cells: pd.DataFrame, about: About):
        self.appearance, self.title = about.appearance, about.title
        values = {axis: trained(cells)[axis].unique() for axis in _NAMED_AXES}
        self.varying = [axis for axis, found in values.items() if len(found) != 1]
        self.shared = [
            self.axis(axis, found[0])
            for axis, found in values.items()
            if axis not in self.varying and found[0] not in ("", Cell._field_defaults.get(axis))
        ]

    def axis(self, axis: str, value: str) -> str:
        if axis == "entity_share":
            return f"entity share {value or 'as in the corpus'}"
        if axis == "variant":
            return self.title(value) or "no variant"
        return f"{axis} {self.title(value) or 'none'}"

    def default(self, row: Row) -> str:
        """This is the name by which the experiment file refers to a whole method."""
        return _bracketed(row.head, self._details(row, ()))

    def method(self, row: Row, omit: Collection[str] = ()) -> str:
        head, details = self.title(row.head), [*map(self.title, self._details(row, omit))]
        is_named_tool = row.baseline == EXTERNAL and head != row.head
        if is_named_tool or self.default(row) in self.appearance.names:
            head, details = self.appearance.names.get(self.default(row), head), []
        if row.entity_share and "entity_share" in set(self.varying).difference(omit):
            details.append(self.axis("entity_share", row.entity_share))
        return _bracketed(head, details)

    def rival(self, row: Row) -> str:
        """Name a method among those that it can be compared with, which share its entity share."""
        return self.method(row, omit=["entity_share"])

    def beside(self, row: Row, size: str) -> str:
        """Name a method among others of one `size`, which another tool need not share."""
        return self.method(row) + ("" if row.size == size else f", trained on {row.size} sentences")

    def _details(self, row: Row, omit: Collection[str]) -> list[str]:
        if row.baseline == EXTERNAL:
            return [EXTERNAL]
        axes = [axis for axis in ("variant", *self.varying) if axis not in (*omit, "entity_share")]
        ours = "our variant" * ((row.head, row.recipe) in OUR_VARIANTS)
        return list(filter(None, [ours, *(getattr(row, axis) for axis in axes)]))


def _bracketed(name: str, details: list[str]) -> str:
    return f"{name} ({joined(*details)})" if details else name
