"""How scores, sizes and methods are written for people, the same in text, tables and figures."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from outclass.experiment.cell import EXTERNAL

Row = Any  # one of a table's `itertuples()`

ABSENT = "–"
DEMONSTRATION = "demonstration corpus, not evidence"
MOST_LISTED = 8
AXES = ("baseline", "recipe", "encoder", "entity_share")


def points(score: float, signed: bool = False) -> str:
    if math.isnan(score):
        return ABSENT
    rounded = round(100 * score, 1) or 0.0  # never "−0.0"
    return format(rounded, "+.1f" if signed and rounded else ".1f").replace("-", "−")


def interval(row: Row, signed: bool = False) -> str:
    if math.isnan(row.ci_low):
        return ""
    return f"{points(row.ci_low, signed)} to {points(row.ci_high, signed)}"


def p_value(p: float) -> str:
    if math.isnan(p):
        return ABSENT
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    if len(names) > MOST_LISTED:
        names = [*names[: MOST_LISTED - 1], f"{len(names) - MOST_LISTED + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def between(counts: pd.Series, noun: str) -> str:
    """Either "5 runs" or, where the counts differ, "3 to 5 runs"."""
    fewest, most = counts.min(), counts.max()
    return ("" if fewest == most else f"{fewest:,} to ") + counted(most, noun)


def training_sentences(size: str) -> str:
    return f"{size} training sentence{'' if size == '1' else 's'}"


def completed(row: Row, noun: str) -> str:
    """Either "5 runs" or, when some did not finish, "8 of 10 runs"."""
    planned = counted(row.planned, noun)
    return planned if row.n == row.planned else f"{row.n} of {planned}"


def metric_name(metric: str) -> str:
    return {"f1": "F1", "auc": "AUC"}.get(metric, metric)


def short_name(encoder: str) -> str:
    return encoder.rpartition("/")[2]


def published_setting(cell: Row) -> str:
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


def size_order(size: str) -> float:
    return int(size) if size.isdecimal() else math.inf


def sorted_sizes(sizes: Iterable[str]) -> list[str]:
    return sorted(set(sizes), key=size_order)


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

    @classmethod
    def of(cls, cells: pd.DataFrame, substitutes: Mapping[str, str]) -> "Naming":
        """Substitutes go into `common`, which every table and figure shows."""
        values = {axis: trained(cells)[axis].unique() for axis in AXES}
        constant = {axis: found[0] for axis, found in values.items() if len(found) == 1}
        common = ", ".join(axis_name(axis, value) for axis, value in constant.items() if value)
        for baseline in values["baseline"]:
            if baseline in substitutes:
                common = f"{common} (in {baseline}, {substitutes[baseline]})".lstrip()
        return cls(tuple(axis for axis in AXES if axis not in constant), common)

    def method(self, row: Row, omit: Iterable[str] = ()) -> str:
        if row.baseline == EXTERNAL:
            return f"{row.head} ({EXTERNAL})"
        details = [
            axis_name(axis, getattr(row, axis)) if axis == "entity_share" else getattr(row, axis)
            for axis in ("variant", *self.varying)
            if axis not in omit and getattr(row, axis)
        ]
        return f"{row.head} ({', '.join(details)})" if details else str(row.head)

    def beside(self, row: Row, size: str) -> str:
        """The method among others of one `size`, which another tool need not share."""
        return self.method(row) + ("" if row.size == size else f", trained on {row.size} sentences")

    def reference(self, comparison: Row, omit: Iterable[str] = ()) -> str:
        return self.method(
            comparison._replace(
                head=comparison.reference,
                baseline=comparison.reference_baseline,
                recipe=comparison.reference_recipe,
                variant=comparison.reference_variant,
                encoder=comparison.reference_encoder or comparison.encoder,
            ),
            omit,
        )
