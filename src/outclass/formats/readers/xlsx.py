"""Reads Excel workbooks: one sheet is read as a table."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from outclass.formats.builder import Builder
from outclass.formats.errors import excerpt
from outclass.formats.records.names import SPLIT_OF, plain
from outclass.formats.records.tables import Row, TableReader, find_header
from outclass.formats.unpacking import Allowance, unpacking

EXPECTED = "an Excel sheet laid out as for csv"
_CELL_BYTES = 8  # Even an empty cell takes so much memory.
_LONGEST_GAP = 1000  # More blank rows than this lie before a stray cell.
_LAST_ROW = 1_048_576
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")


def read(builder: Builder) -> None:
    with unpacking(builder, "openpyxl"):
        sheets, options = _sheets(builder.path), builder.options
    # The sheet that is named after the split is read, or else the first with a header.
    named = [name for name in sheets if SPLIT_OF.get(plain(name)) == options.split]
    headed = (name for name in named or sheets if find_header(sheets[name], options))
    name = next(chain(headed, named, sheets), "")
    if len(sheets) > 1 and (not named or options.predicting):
        builder.warnings.append(
            f"of {len(sheets)} sheets one was read (for another, move it first): {excerpt(name)}"
        )
    TableReader(builder, rows := sheets.get(name, []), is_sheet=True).read(rows)


def _sheets(path: Path) -> dict[str, list[Row]]:
    """Read the sheets that are visible and not empty."""
    from openpyxl import load_workbook

    with ZipFile(path) as archive:
        Allowance().take(sum(part.file_size for part in archive.infolist()))
    allowance = Allowance()  # A text is stored once, however many cells show it.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # Styles cause them.
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        return {sheet.title: rows for sheet in visible if (rows := _rows(sheet, allowance))}


def _rows(sheet: Any, allowance: Allowance) -> list[Row]:
    """Rows start at the first column with a value, and are not padded out to a stray cell."""
    sheet.reset_dimensions()  # Many programs state them wrongly.
    rows: dict[int, list[str]] = {}
    last = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        if number > _LAST_ROW:
            raise ValueError("a sheet has more rows than Excel allows")
        if values and any(cells := list(map(_text, values))):
            allowance.take(_CELL_BYTES * len(cells) + sum(map(len, cells)))
            while not cells[-1]:
                cells.pop()
            rows |= {blank: [] for blank in range(last + 1, min(number, last + _LONGEST_GAP))}
            rows[last := number] = cells
    for column, top, bottom in _merges(sheet):
        allowance.take(_CELL_BYTES * (bottom - top))
        _fill_down([rows.get(n, []) for n in range(top, bottom + 1)], column, allowance)
    filled = list(filter(None, rows.values()))
    left = min((next(at for at, cell in enumerate(cells) if cell) for cells in filled), default=0)
    # The table is as wide as most of its rows, whose last cells may be empty.
    width = sorted(map(len, filled))[len(filled) * 3 // 4] if filled else 0
    return [Row(n, c and c[left:] + [""] * (width - len(c))) for n, c in rows.items()]


def _merges(sheet: Any) -> Iterator[tuple[int, int, int]]:
    """Yield each merged range's first column from 0, and its first and last row.

    openpyxl reports merged cells only if it loads the whole workbook as objects.
    """
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:
        for column, top, bottom in _MERGE.findall(source.read()):
            yield column_index_from_string(column.decode()) - 1, int(top), int(bottom)


def _fill_down(rows: list[list[str]], column: int, allowance: Allowance) -> None:
    """A merged cell shows its value beside each of its rows, but only the first row stores it."""
    value = "".join(rows[0][column : column + 1]) if rows else ""
    for cells in rows[1:]:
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
    if "_x00" not in text:  # A carriage return, for one, is _x000D_.
        return text
    from openpyxl.utils.escape import unescape

    return str(unescape(text)).encode(errors="replace").decode()
