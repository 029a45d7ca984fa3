"""Picks, orders and groups the rows of a report's tables."""

import math
from collections.abc import Iterable
from types import SimpleNamespace

import pandas as pd

from outclass.harness.experiment.cell import AXES, EXTERNAL, Cell, axes_without
from outclass.reporting.schemas import REFERENCE
from outclass.reporting.text import SHOTS, Row

CURVE = axes_without("study", "dataset", "size")  # In a section, these make one learning curve.
STRATUM = ["entity_share", "recipe"]  # Methods are ranked among those that share these and a size.


def size_order(size: str) -> float:
    return int(count) if (count := size.removesuffix(SHOTS)).isdecimal() else math.inf


def sorted_sizes(sizes: Iterable[str]) -> list[str]:
    return sorted(set(sizes), key=size_order)


def by_size(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("size", key=lambda sizes: sizes.map(size_order), kind="stable")


def best_first(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.sort_values("mean", ascending=False, kind="stable")


def trained(cells: pd.DataFrame) -> pd.DataFrame:
    """Leave out other tools' predictions, unless there is nothing else."""
    ours = cells[cells["baseline"] != EXTERNAL]
    return cells if ours.empty else ours


def trained_sizes(cells: pd.DataFrame) -> list[str]:
    return sorted_sizes(trained(cells)["size"])


def at_largest_size(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["size"].isin(trained_sizes(table)[-1:])]


def perturbed_sets(test_sets: pd.DataFrame) -> pd.DataFrame:
    """Keep the test sets that an engine made. The others are the user's own files."""
    return test_sets[test_sets["engine"] != ""]


def first(table: pd.DataFrame) -> Row:
    """This is many times quicker than starting `itertuples()`."""
    return SimpleNamespace(**table.iloc[0].to_dict())


def cell_of(row: Row) -> Cell:
    return Cell._make(getattr(row, axis) for axis in AXES)


def reference_of(comparison: Row) -> Cell:
    return Cell._make(getattr(comparison, REFERENCE.get(axis, axis)) for axis in AXES)


def matching(table: pd.DataFrame, row: Row, columns: list[str]) -> pd.DataFrame:
    return table[(table[columns] == [getattr(row, column) for column in columns]).all(axis=1)]


def grouped(table: pd.DataFrame, *columns: str) -> pd.api.typing.DataFrameGroupBy:
    return table.groupby(list(columns), sort=False, as_index=False)


def split(table: pd.DataFrame, columns: list[str]) -> list[pd.DataFrame]:
    return [group for _, group in grouped(table, *columns)] if columns else [table]
