"""How scores, sizes and methods are written for people, the same in text, tables and figures."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from outclass.harness.experiment.cell import AXES, EXTERNAL, Cell, Variant, axes_without
from outclass.methods.heads import HEADS
from outclass.reporting.analysis.phrases import counted, short_name, sorted_sizes
from outclass.reporting.page.rows import ComparisonRow, Interval, PublishedRow, ScoreRow
from outclass.reporting.tables import REFERENCE

ABSENT = "–"
UNIVERSUM = "the class of everything that has none of the labels of interest"
TIED = 1e-12  # scores closer than this are the same score
_NAMED_AXES = axes_without("study", "dataset", "head", "size", "variant")
OUR_VARIANTS = {(spec.name, recipe) for spec in HEADS for recipe in spec.variants}


def points(score: float, signed: bool = False) -> str:
    if math.isnan(score):
        return ABSENT
    rounded = round(100 * score, 1) or 0.0  # never "−0.0"
    return format(rounded, "+.1f" if signed and rounded else ".1f").replace("-", "−")


def interval(row: Interval, signed: bool = False) -> str:
    if math.isnan(row.ci_low):
        return ""
    return f"{points(row.ci_low, signed)} to {points(row.ci_high, signed)}"


def p_value(p: float) -> str:
    if math.isnan(p):
        return ABSENT
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def corrected_p(p: float) -> str:
    return f"corrected p {'' if p < 0.001 else '= '}{p_value(p)}"


def left_out(shown: int, total: int, things: str, table: str) -> str:
    """For the caption of a figure that has no room for everything."""
    if shown >= total:
        return ""
    return f" Only {shown} of the {total:,} {things} are drawn; {table} has them all."


def training_sentences(size: str) -> str:
    return f"{size} training sentence{'' if size == '1' else 's'}"


def completed(row: ScoreRow, noun: str) -> str:
    """Either "5 runs" or, when some did not finish, "8 of 10 runs"."""
    planned = counted(row.planned, noun)
    return planned if row.n == row.planned else f"{row.n} of {planned}"


def metric_name(metric: str) -> str:
    return {"f1": "F1", "auc": "AUC"}.get(metric, metric)


def published_setting(cell: PublishedRow) -> str:
    return f"{short_name(cell.published_encoder)}, {cell.published_size} sentences"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sources(test_sets: pd.DataFrame) -> str:
    """Which engine made each perturbed set, and what stood in for the engine's own lists."""
    return " ".join(
        f"{', '.join(alike['test_set'])}: engine {engine}"
        + (f", with stand-ins ({stand_ins})." if stand_ins else ".")
        for (engine, stand_ins), alike in test_sets.groupby(["engine", "stand_ins"], sort=False)
    )


def trained(cells: pd.DataFrame) -> pd.DataFrame:
    """Without other tools' predictions, unless there is nothing else."""
    own = cells[cells["baseline"] != EXTERNAL]
    return cells if own.empty else own


def trained_sizes(cells: pd.DataFrame) -> list[str]:
    return sorted_sizes(trained(cells)["size"])


def sorted_groups(groups: Iterable[str]) -> list[str]:
    """B, I, O or target, Universum; and the total last."""
    return sorted(set(groups), key=lambda group: (group == "all", group.lower()))


def file_stem(name: str, taken: Collection[str]) -> str:
    """Safe on any file system, and none of `taken`."""
    stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:120].strip("-")
    return f"{stem}_{len(taken)}" if stem in taken else stem


def variant_name(settings: Variant) -> str:
    return ", ".join(
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in settings.items()
    )


def axis_name(axis: str, value: str) -> str:
    if axis == "entity_share":
        return f"entity share {value or 'as in the corpus'}"
    if axis == "variant":
        return value or "no variant"
    return f"{axis} {value or 'none'}"


@dataclass(frozen=True)
class Naming:
    """Names cells by what tells them apart, and says once what they have in common."""

    varying: tuple[str, ...]
    common: str
    setting: tuple[str, ...] = ()  # the part of `common` that a reader would not assume

    @classmethod
    def of(
        cls, cells: pd.DataFrame, substitutes: Mapping[str, str], setting: Sequence[str] = ()
    ) -> "Naming":
        """Substitutes and our variants go into `common`, which every table and figure shows."""
        cells = trained(cells)
        values = {axis: cells[axis].unique() for axis in _NAMED_AXES}
        constant = {axis: found[0] for axis, found in values.items() if len(found) == 1}
        common = ", ".join(
            axis_name(axis, value)
            for axis, value in constant.items()
            if value not in ("", Cell._field_defaults.get(axis))
        )
        common = ", ".join(filter(None, [common, *setting]))
        for baseline in values["baseline"]:
            if baseline in substitutes:
                common = f"{common} (in {baseline}, {substitutes[baseline]})".lstrip()
        methods = cells[["head", "recipe"]].drop_duplicates().itertuples(index=False)
        if ours := [
            f"{recipe} {head}" for head, recipe in methods if (head, recipe) in OUR_VARIANTS
        ]:
            common = f"{common} (our variant, not the paper's method: {', '.join(ours)})".lstrip()
        return cls(
            tuple(axis for axis in _NAMED_AXES if axis not in constant), common, tuple(setting)
        )

    def method(self, row: Cell, omit: Iterable[str] = ()) -> str:
        if row.baseline == EXTERNAL:
            return f"{row.head} ({EXTERNAL})"
        details = [
            axis_name(axis, getattr(row, axis)) if axis == "entity_share" else getattr(row, axis)
            for axis in ("variant", *self.varying)
            if axis not in omit and getattr(row, axis)
        ]
        return f"{row.head} ({', '.join(details)})" if details else str(row.head)

    def beside(self, row: Cell, size: str) -> str:
        """The method among others of one `size`, which another tool need not share."""
        return self.method(row) + ("" if row.size == size else f", trained on {row.size} sentences")

    def reference(self, comparison: ComparisonRow, omit: Iterable[str] = ()) -> str:
        cell = Cell._make(getattr(comparison, REFERENCE.get(axis, axis)) for axis in AXES)
        return self.method(cell, omit)
