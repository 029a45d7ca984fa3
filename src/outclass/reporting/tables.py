"""Stores a report's tables as CSV files, so that every value comes back with its type."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from outclass.files import write_text
from outclass.reporting.schemas import REBUILD, REQUIRED, columns_of, defaults_of
from outclass.runtime.errors import InputError

# A spreadsheet runs a cell that starts with one of these; a leading quote makes it text.
# The quote itself is listed so that reading can always drop exactly one.
QUOTED_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


def make_table(name: str, rows: pd.DataFrame | Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """Give the named table with its columns in order and typed, even when there are no rows."""
    columns, defaults = columns_of(name), defaults_of(name)
    if not isinstance(rows, pd.DataFrame):
        rows = pd.DataFrame([{**defaults, **row} for row in rows], columns=list(columns))
    return rows[list(columns)].astype(columns).reset_index(drop=True)


def write_table(folder: Path, name: str, table: pd.DataFrame) -> None:
    """Write `folder/NAME.csv`, where `folder` is a report's `tables`."""
    text = table.select_dtypes(exclude="number")
    safe = table.assign(**{column: text[column].map(_as_text) for column in text})
    safe = safe.rename(columns=_as_text)
    content = safe.to_csv(index=False, lineterminator="\n")
    if "\r" in content:  # Minimal quoting misses a lone carriage return.
        content = safe.to_csv(index=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    write_text(folder / f"{name}.csv", content)


def read_table(folder: Path, name: str) -> pd.DataFrame:
    """Read `folder/NAME.csv`. An optional table that is absent is empty; extra columns are text."""
    path, columns, defaults = folder / f"{name}.csv", columns_of(name), defaults_of(name)
    if name not in REQUIRED and not path.exists():
        return _empty(name).copy()
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read the table ({error.strerror}). {REBUILD}", path) from error
    except UnicodeDecodeError as error:
        raise InputError(f"the table is not UTF-8 text. {REBUILD}", path) from error
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    try:
        kinds = {column: columns.get(column, str) for column in next(reader, [])}
        if absent := [column for column in columns if column not in kinds | defaults]:
            raise ValueError(f"the header lacks {', '.join(absent)}")
        rows = [_parse_row(row, kinds) for row in reader if row]
    except (csv.Error, ValueError) as error:
        raise InputError(f"{error}. {REBUILD}", path, max(reader.line_num, 1)) from error
    added = {column: value for column, value in defaults.items() if column not in kinds}
    table = pd.DataFrame(rows, columns=list(kinds)).assign(**added)
    return table[list(columns | kinds)].astype(columns | kinds)


@cache
def _empty(name: str) -> pd.DataFrame:
    """Most reports lack most tables, and giving each column its type is slow."""
    return make_table(name, [])


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(QUOTED_STARTS) else value


def _parse_row(row: list[str], kinds: dict[str, type]) -> list[Any]:
    if len(row) != len(kinds):
        raise ValueError(f"expected {len(kinds)} fields but found {len(row)}")
    return [
        text.removeprefix("'") if kind is str else _parse_number(text, column, kind)
        for text, (column, kind) in zip(row, kinds.items(), strict=True)
    ]


def _parse_number(text: str, column: str, kind: type) -> float:
    try:
        number = float(text or "nan")
        valid = number.is_integer() if kind is int else not math.isinf(number)
    except ValueError:
        valid = False
    if not valid:
        wanted = "a whole number" if kind is int else "a number"
        raise ValueError(f"'{column}' must be {wanted}, not '{text}'")
    return number
