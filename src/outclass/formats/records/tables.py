"""Turns the rows of a table into records, under the names of its header or else under numbers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, excerpt
from outclass.formats.readers.conll import tag_column
from outclass.formats.reading import ReadOptions
from outclass.formats.records.cells import FLAGS, Record
from outclass.formats.records.names import UNKNOWN, USUAL, columns_flag, id_among, rank, usual_roles
from outclass.formats.records.reader import GAP, RecordReader

_TITLE_ROWS = 20
NAME = re.compile(r"(?:[^\W\d][\w#.:-]*(?: [\w#.:-]+){0,2})?")
_RULE = re.compile(":?[-=]{2,}:?|:-:")
_TOTALS = re.compile(
    r"(?i)(?:(?:grand |sub)?totals?|sum|count|summe|gesamt|totale|totaal|итого|合[计計]):?"
    r"(?: [-+]?\d[\d.,]*%?)+(?: rows)?"
)


class Row(NamedTuple):
    line: int
    cells: list[str]


class TableReader:
    """The header is told from the `start` of the table. Only a sheet may have cells beyond it."""

    def __init__(self, builder: Builder, start: Sequence[Row], is_sheet: bool = False):
        self.builder, self.is_sheet, self.reader = builder, is_sheet, RecordReader(builder)
        self._start = [row for row in start if any(row.cells)]
        if not self._start:
            raise Fault("the table is empty.")
        self.header = _header_in(self._start, builder.options)
        self.first = self.header or self._start[0]
        for title in self._start[: self._start.index(self.first)]:
            builder.note("rows above the header were skipped", title.line)
        names: dict[str, None] = {}
        for at, name in enumerate(self.first.cells):
            name = (name or f"Unnamed: {at}") if self.header else str(at + 1)
            names[name if name not in names else f"{name}{' ' * at}"] = None
        self.names = list(names)

    def read(self, rows: Sequence[Row]) -> None:
        if not self.builder.options.predicting and (totals := _totals(rows)):
            self.builder.leave_out("rows of totals", totals.line)
            rows = [row for row in rows if row is not totals]
        self.add(rows)
        self.reader.close()

    def add(self, rows: Iterable[Row]) -> None:
        self.reader.add(list(self._records(rows)))
        may_be_header = not self.header and not self.builder.has_only_ids
        if may_be_header and self._start and self.reader.columns:
            self._check_first_row([row.cells for row in self._start])
            self._start = []

    def _records(self, rows: Iterable[Row]) -> Iterator[tuple[int, Record]]:
        width = len(self.names)
        for line, cells in rows:
            if self.header and line <= self.header.line:
                continue
            if any(cells[width:]) and not self.is_sheet:
                raise Fault(
                    f"this row has {len(cells)} cells, but line {self.first.line} has {width}. Put "
                    "quotes around a text that holds the delimiter, and a header below any title.",
                    line,
                )
            padded = cells[:width] + [""] * (width - len(cells))
            if self.header and padded == self.header.cells:  # Joined files repeat it.
                self.builder.note("repeats of the header were skipped", line)
                yield line, GAP
            # In a single column, a blank line is an empty cell.
            elif _is_rule(cells) or (cells in ([], [""]) and width > 1):
                yield line, GAP
            else:
                beyond = {f"Unnamed: {at}": c for at, c in enumerate(cells[width:], width) if c}
                yield line, dict(zip(self.names, padded, strict=True)) | beyond

    def _check_first_row(self, rows: Sequence[Sequence[str]]) -> None:
        """A header whose names are all unknown looks like a row, but no label repeats it."""
        builder, first = self.builder, rows[0]
        places = {str(r): int(n) - 1 for r, n in builder.columns.items() if n.isdecimal()}
        answer = places.get("label", places.get("tag"))
        if answer is not None and (_recurs(rows, answer) or not _could_name(first[answer])):
            return
        at = places.get("text", 0) if answer is None else answer
        is_unlike = len(rows) > 1 and all(" " in "".join(row[at : at + 1]) for row in rows[1:20])
        is_doubtful = "label" in places or (is_unlike and first[at].isidentifier())
        if is_doubtful and not builder.options.columns:
            as_header, as_data = (
                columns_flag(names, builder.options, **{r: names[at] for r, at in places.items()})
                for names in (first, self.names)
            )
            raise Fault(
                f"is {excerpt(first[at])} a {'text' if answer is None else 'label'} or a column's "
                f"name? If the first row is a header, add {as_header}, and otherwise {as_data}.",
                self.first.line,
            )
        if "text" in places or builder.options.columns:
            builder.warnings.append(
                "the first row was read as data; if it is a header, use its names"
            )


def _header_in(rows: Sequence[Row], options: ReadOptions) -> Row | None:
    """Find it among rows that are not blank. A title above it has a single cell."""
    if header := find_header(rows, options):
        return header
    wide = (n for n, row in enumerate(rows[:_TITLE_ROWS]) if sum(map(bool, row.cells)) > 1)
    for start in dict.fromkeys((next(wide, 0), 0)):
        if is_header([row.cells for row in rows[start:]]):
            return rows[start]
    return None


def find_header(rows: Sequence[Row], options: ReadOptions) -> Row | None:
    """Find the first row with the names that the options give, or of a text and another role."""
    named = (name for role, name in options.columns.items() if role != "prediction")
    given = {name.casefold() for name in named if not name.replace("+", "").isdecimal()}
    filled = list(islice((row for row in rows if any(row.cells)), _TITLE_ROWS + 1))
    for row, below in zip(filled[:_TITLE_ROWS], [*filled[1:], Row(0, [])], strict=False):
        cells = {cell.casefold() for cell in row.cells}
        if given and all(name in cells or set(name.split("+")) <= cells for name in given):
            return row
        names = [cell for cell in row.cells if len(cell) < 40]
        roles = usual_roles(names) | {"spans" for name in names if rank(name, "spans") <= USUAL}
        for role in ("text", "prediction"):
            roles |= {role for name in names if " " not in name and rank(name, role) < UNKNOWN}
        if sum(cell.casefold() in FLAGS for cell in below.cells) > 1 and cells.isdisjoint(FLAGS):
            roles.add("label")  # There is a column for each label.
        if len(roles) + bool(id_among(names)) > 1 and roles & {"word", "text"}:
            return row
    return None


def is_header(rows: Sequence[Sequence[str]]) -> bool:
    """Tell whether the first row has a telling name, a name above numbers, or is pandas's 0,1."""
    names, body = rows[0], rows[1:]
    numbers = [name for name in names if name]
    if len(names) > 1 and numbers == [str(number) for number in range(len(numbers))]:
        return True
    if tag_column([names]) is not None or any(_recurs(rows, at) for at in range(len(names))):
        return len(names) == 1 and bool(usual_roles(names) & {"text", "word"})
    if usual_roles(names) or (len(names) > 1 and NAME.fullmatch(id_among(names) or "?")):
        return True
    for at, name in enumerate(names if all(map(NAME.fullmatch, names)) else ()):
        below = [row[at] for row in body if any(row[at : at + 1])]
        heads_numbers = len(names) > 1 and name and below and all(map(str.isdecimal, below))
        if heads_numbers or (" " not in name and rank(name, "text") < UNKNOWN):
            return True
    return False


def _could_name(cell: str) -> bool:
    return bool(cell and NAME.fullmatch(cell))


def _recurs(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Tell whether the first row's cell comes again, as a label does and a name does not."""
    return bool(rows[0][at]) and any(
        row[at : at + 1] == [rows[0][at]] and row != rows[0] for row in rows
    )


def _totals(rows: Sequence[Row]) -> Row | None:
    """Find a last row such as `Total,42`, unless its number is a label that other rows have."""
    *above, last = (row for row in rows if any(row.cells))
    if not _TOTALS.fullmatch(" ".join(filter(None, last.cells))):
        return None
    table = [row.cells for row in (last, *above)]
    _, *numbers = (at for at, cell in enumerate(last.cells) if cell)
    return None if all(_recurs(table, at) for at in numbers) else last


def _is_rule(cells: Sequence[str]) -> bool:
    """A Markdown table has such a row below its header."""
    filled = list(filter(None, cells))
    return len(filled) > 1 and all(map(_RULE.fullmatch, filled))
