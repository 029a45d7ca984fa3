"""Tables with lists in their cells, as pandas and Label Studio write tokens, tags and spans."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from outclass.data.excerpts import excerpt
from outclass.errors import InputError
from outclass.formats.delimited import Row
from outclass.formats.json_layouts import Records

# NumPy prints no commas, and Python would join the texts of ['B-PER' 'O'] into one.
_ITEM_AND_GAP = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|\d+)(\s+(?=['"\d-]))?""")


def listed_records(
    rows: Sequence[Row], names: Sequence[str], read: Iterable[int | None], path: Path
) -> Records | None:
    """None unless one of the columns that are `read` holds lists."""
    rows = [row for row in rows if any(row.cells)]
    columns = [at for at in read if at is not None and _holds_lists([r.cells[at] for r in rows])]
    if not columns:
        return None
    keys = [name or f"column {number}" for number, name in enumerate(names, start=1)]
    records = []
    for line, cells in rows:
        record: dict[str, Any] = dict(zip(keys, cells, strict=True))
        for at in columns:
            record[keys[at]] = _parsed(cells[at])
            if cells[at] and record[keys[at]] is None:
                remedy = "Mend it, or export the data as JSON."
                raise InputError(f"{excerpt(cells[at])} is not a whole list. {remedy}", path, line)
        records.append((line, record))
    return records


def _holds_lists(cells: Sequence[str]) -> bool:
    """Not so for labels such as [urgent], or for lists of one label each."""
    filled = [cell for cell in cells if cell]
    return all(cell.startswith("[") for cell in filled) and any(
        len(items) > 1 or isinstance(items[0], list | dict)
        for items in map(_parsed, filled)
        if items
    )


def _parsed(cell: str) -> list[Any] | None:
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        try:
            value = json.loads(cell)
        except ValueError:
            with warnings.catch_warnings(action="ignore"):  # about backslashes
                value = ast.literal_eval(_ITEM_AND_GAP.sub(_with_comma, cell))
        # Tuples become lists, and whatever JSON cannot hold is an error.
        value = json.loads(json.dumps(value, ensure_ascii=False).encode())
        return value if isinstance(value, list) else None
    return None


def _with_comma(item: re.Match[str]) -> str:
    return item[1] + "," * bool(item[2])
