"""Excel workbooks: one sheet is read as a table."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from outclass.data.excerpts import excerpt
from outclass.formats.base import ReadOptions, first_bytes
from outclass.formats.builder import Builder
from outclass.formats.delimited import Row, find_header
from outclass.formats.packed import Allowance, Table, packed_format
from outclass.formats.roles import plain

_CELL_BYTES = 8  # what even an empty cell takes in memory
_LAST_ROW = 1_048_576
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")
_SPLIT_NAMES = {
    "train": ("train", "training"),
    "dev": ("dev", "val", "valid", "validation"),
    "test": ("test", "testing"),
}


def _holds(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm") and first_bytes(path).startswith(b"PK")


def _unpack(builder: Builder) -> Table:
    from openpyxl import load_workbook

    with ZipFile(path := builder.path) as archive:
        Allowance(path).take(sum(part.file_size for part in archive.infolist()))
    allowance = Allowance(path)  # a text is stored once, however many cells show it
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = {
            sheet.title: rows
            for sheet in book.worksheets
            if sheet.sheet_state == "visible" and (rows := _rows(sheet, allowance))
        }
    if len(sheets) < 2:
        return Table(next(iter(sheets.values()), []))
    name = _chosen(sheets, builder.options)
    if plain(name) not in _SPLIT_NAMES[builder.options.split] or builder.options.predicting:
        builder.warnings.append(
            f"of {len(sheets)} sheets, only {excerpt(name)} was read (for another, move it first)"
        )
    return Table(sheets[name])


def _chosen(sheets: dict[str, list[Row]], options: ReadOptions) -> str:
    """The sheet that is named after the split, or else the first with a header."""
    return max(
        sheets,
        key=lambda name: (
            plain(name) in _SPLIT_NAMES[options.split],
            find_header(sheets[name], options) is not None,
        ),
    )


def _rows(sheet: Any, allowance: Allowance) -> list[Row]:
    """The smallest rectangle that holds every value, as a CSV export would have it."""
    sheet.reset_dimensions()  # which many programs state wrongly
    rows: list[Row] = []
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        if number > _LAST_ROW:
            raise ValueError("a sheet has more rows than Excel allows")
        allowance.take(sum(_CELL_BYTES + (len(v) if isinstance(v, str) else 0) for v in values))
        cells = list(map(_text, values))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows += (Row(blank, []) for blank in range(len(rows) + 1, number))
            rows.append(Row(number, cells))
    for column, top, bottom in _merges(sheet):
        _fill_down(rows[top - 1 : bottom], column, allowance)
    filled = [row.cells for row in rows if row.cells]
    left = min((next(at for at, cell in enumerate(cells) if cell) for cells in filled), default=0)
    width = max(map(len, filled), default=0)
    allowance.take(_CELL_BYTES * sum(width - len(cells) for cells in filled))
    return [Row(line, cells and cells[left:] + [""] * (width - len(cells))) for line, cells in rows]


def _merges(sheet: Any) -> Iterator[tuple[int, int, int]]:
    """Each one's first column from 0, and its first and last row.

    openpyxl reports merged cells only if it loads the whole workbook as objects.
    """
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:
        for column, top, bottom in _MERGE.findall(source.read()):
            yield column_index_from_string(column.decode()) - 1, int(top), int(bottom)


def _fill_down(rows: list[Row], column: int, allowance: Allowance) -> None:
    """A merged cell shows its value beside each of its rows, but only the first row stores it."""
    value = "".join(rows[0].cells[column : column + 1]) if rows else ""
    for _, cells in rows[1:]:
        missing = max(column + 1 - len(cells), 0)
        allowance.take(_CELL_BYTES * (1 + missing) + len(value))
        if cells and value:
            cells += [""] * missing
            cells[column] = value


def _text(value: Any) -> str:
    match value:
        case None:
            return ""
        case str():
            return _unescaped(value).replace("\r\n", "\n").strip(" \t\n")
        case bool():
            return str(value).upper()
        case float() if value.is_integer():
            return str(int(value))
        case datetime() if value.time() == time():
            return str(value.date())
    return str(value)


def _unescaped(text: str) -> str:
    if "_x00" not in text:  # as in _x000D_, a carriage return
        return text
    from openpyxl.utils.escape import unescape

    return str(unescape(text)).encode(errors="replace").decode()


FORMAT = packed_format("xlsx", "an Excel sheet laid out as for csv", "openpyxl", _holds, _unpack)
