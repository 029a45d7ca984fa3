"""Delimited text as rows of cells, whichever way a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from outclass.formats.base import Fault, ReadOptions
from outclass.formats.names import UNKNOWN, USUAL, id_among, rank, usual_roles

DELIMITERS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_DECLARATION = re.compile(r'"?sep=(.)"?\n')  # Excel's
_SAMPLE_CHARACTERS = 50_000
TITLE_ROWS = 20


class Row(NamedTuple):
    line: int
    cells: list[str]


def delimiter_named(name: str) -> str:
    delimiter = DELIMITERS.get(name.lower(), "\t" if name == "\\t" else name)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise Fault(f"the delimiter is one character, or one of: {', '.join(DELIMITERS)}.")
    return delimiter


def guess_delimiter(text: str, options: ReadOptions) -> str | None:
    """The one that gives a header, or else that cuts most rows into as many cells."""
    if options.delimiter:
        return delimiter_named(options.delimiter)
    if (declared := _DECLARATION.match(text)) and declared[1] != '"':
        return declared[1]

    def merit(delimiter: str) -> tuple[bool, float]:
        rows = sample_rows(text, delimiter)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        agreeing = max(widths.values(), default=0) / max(len(rows), 1)
        return find_header(rows, options) is not None, agreeing

    best = max(DELIMITERS.values(), key=merit)
    has_header, agreeing = merit(best)
    return best if has_header or agreeing > 0.5 else None


def sample_rows(text: str, delimiter: str) -> list[Row]:
    """The first rows that are not blank, read leniently."""
    rows = []
    with suppress(csv.Error):
        for row in islice(_quoted(text[:_SAMPLE_CHARACTERS], delimiter, strict=False), 200):
            if any((row := _stripped(row)).cells):
                rows.append(row)
    return rows


def find_header(rows: Sequence[Row], options: ReadOptions) -> Row | None:
    """The first row with the names that the options give, or that names a text and another role."""
    named = (name for role, name in options.columns.items() if role != "prediction")
    given = {name.casefold() for name in named if not name.isdecimal()}
    for row in islice((row for row in rows if any(row.cells)), TITLE_ROWS):
        if given and given <= {cell.casefold() for cell in row.cells}:
            return row
        names = [cell for cell in row.cells if len(cell) < 40]
        roles = usual_roles(names) | {"spans" for name in names if rank(name, "spans") <= USUAL}
        roles |= {"text" for name in names if " " not in name and rank(name, "text") < UNKNOWN}
        if len(roles) + bool(id_among(names)) > 1 and roles & {"word", "text"}:
            return row
    return None


def row_blocks(texts: Iterable[str], delimiter: str) -> Iterator[list[Row]]:
    """The rows of a stream that comes in blocks of lines, which may end within a quoted cell."""
    line, rest = 1, ""
    for text in texts:
        lines = (text := rest + text).split("\n", whole := _whole_rows(text, delimiter))
        rest = lines[whole] if whole < len(lines) else ""
        yield read_rows(text := text[: len(text) - len(rest)], delimiter, line)
        line += text.count("\n")
    yield read_rows(rest, delimiter, line)


def _whole_rows(text: str, delimiter: str) -> int:
    """How many of the lines come before a row whose quote is still open at the end."""
    lines = 0
    try:
        for row in _quoted(text, delimiter, strict=True):
            lines = row.line + sum(cell.count("\n") for cell in row.cells)
    except csv.Error as error:
        if "unexpected end of data" in str(error):
            return lines
    return text.count("\n") + 1


def read_rows(text: str, delimiter: str, first_line: int = 1) -> list[Row]:
    """All rows, the blank ones too."""
    rows: list[Row] = []
    try:
        rows.extend(_quoted(text, delimiter, strict=True, first_line=first_line))
    except csv.Error as error:
        if delimiter != "\t":
            raise Fault(
                f"the table is broken after this line ({error}). "
                'Close each quote, and within quotes write " as "".',
                rows[-1].line if rows else first_line,
            ) from None
        return _unquoted(text, first_line)
    # Many TSV files know no quoting, and there a quote that seems to span cells is just text.
    if delimiter == "\t" and any(_spans_cells(cell) for row in rows for cell in row.cells):
        return _unquoted(text, first_line)
    if swallowing := _swallowing(rows, delimiter):
        last = swallowing.line + sum(cell.count("\n") for cell in swallowing.cells)
        raise Fault(
            f"a quote opens on this line and closes on line {last}, which makes one row of what "
            'look like several. Put quotes around both texts, and write " as "" within them.',
            swallowing.line,
        )
    return list(map(_stripped, rows))


def _swallowing(rows: Sequence[Row], delimiter: str) -> Row | None:
    """The first row whose lines would each be a row but for the quotes, and not by chance."""
    known: set[tuple[int, str]] = set()
    for row in rows:
        if len(row.cells) < 2 or "\n" not in (whole := delimiter.join(row.cells)):
            continue
        lines = [line.split(delimiter) for line in whole.split("\n") if line.strip()]
        if len(lines) < 2 or any(len(cells) != len(row.cells) for cells in lines):
            continue
        known = known or {
            (at, _kind(c)) for each in rows for at, c in enumerate(each.cells) if c.strip()
        }
        quoted = next(at for at, cell in enumerate(row.cells) if "\n" in cell)
        swallowed = [(at, cells[at]) for cells in lines[1:] for at in range(quoted)]
        swallowed += [
            (at, cells[at]) for cells in lines[:-1] for at in range(quoted + 1, len(cells))
        ]
        is_prose = any(not cell or " " in cell for _, cell in swallowed)
        if any((at, _kind(cell)) in known for at, cell in swallowed) or (
            len(lines) > 2 and not is_prose
        ):
            return row
    return None


def _kind(cell: str) -> str:
    """Labels come again as they are, and ids as numbers."""
    return "0" if cell.isdecimal() else cell.strip()


def _spans_cells(cell: str) -> bool:
    return "\t" in cell and ("\n" in cell or "\t" in (cell[0], cell[-1]))


def _stripped(row: Row) -> Row:
    return Row(row.line, [cell.strip(" \t\n") for cell in row.cells])


def _quoted(text: str, delimiter: str, strict: bool, first_line: int = 1) -> Iterator[Row]:
    if declared := _DECLARATION.match(text):
        text = text[declared.end() - 1 :]
    lines = io.StringIO(text, newline="\n")
    reader = csv.reader(
        lines, delimiter=delimiter, strict=strict, skipinitialspace=delimiter != " "
    )
    line = first_line
    limit = csv.field_size_limit(max(len(text), csv.field_size_limit()))  # the whole program's
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + first_line
    finally:
        csv.field_size_limit(limit)


def _unquoted(text: str, first_line: int) -> list[Row]:
    return [
        _stripped(Row(number, line.split("\t")))
        for number, line in enumerate(text.removesuffix("\n").split("\n"), start=first_line)
    ]
