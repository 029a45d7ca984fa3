"""Reads CSV and TSV, whichever way a spreadsheet saved them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault
from outclass.formats.reading import ReadOptions
from outclass.formats.records.cells import are_tags
from outclass.formats.records.names import id_among, usual_roles
from outclass.formats.records.tables import NAME, Row, TableReader, find_header, is_header
from outclass.formats.text import Block

EXPECTED = "a table with the columns text and label, two texts and label, or word and tag"
DELIMITERS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
_DECLARATION = re.compile(r'"?sep=(.)"?\n')  # Excel writes and reads this line.
_SAMPLE_CHARACTERS = 50_000


def confirms(text: str) -> bool:
    """A table has a header, or a tag for each word of a text in the cell beside that text."""
    for delimiter in DELIMITERS.values():
        rows = _sample(text, delimiter)
        tagged = sum(_has_tags([cell.split() for cell in row.cells]) for row in rows)
        if 2 * tagged > len(rows) or find_header(rows, ReadOptions()):
            return True
    return False


def is_evident(text: str, path: Path, options: ReadOptions) -> bool:
    """Tell whether this cannot be prose whose lines happen to have a comma or a tab."""
    suffix = path.suffix.lower()
    return (suffix == ".tsv" and confirms(text)) or any(
        _starts_with_header(text, delimiter, suffix) or _is_labelled(text, delimiter, options)
        for delimiter in DELIMITERS.values()
    )


def streams(start: str, options: ReadOptions) -> bool:
    return True


def read(text: str, builder: Builder) -> None:
    delimiter = guess_delimiter(text, builder.options) or "\t"
    names = {character: name for name, character in DELIMITERS.items()}
    builder.details["delimiter"] = names.get(delimiter, delimiter)
    builder.format = "tsv" if delimiter == "\t" else "csv"
    TableReader(builder, rows := _rows(text, delimiter)).read(rows)


def read_blocks(first: Block, blocks: Iterable[Block], builder: Builder) -> Iterator[None]:
    """Read a stream that starts with the `first` block, and pause after each."""
    delimiter = guess_delimiter(first.text, builder.options) or "\t"
    parts = filter(None, _row_blocks(blocks, delimiter))
    table = TableReader(builder, start := next(parts, []))
    for rows in chain([start], parts):
        table.add(rows)
        yield
    table.reader.close()


def delimiter_named(name: str) -> str:
    delimiter = DELIMITERS.get(name.lower(), "\t" if name == "\\t" else name)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise Fault(f"the delimiter is one character, or one of: {', '.join(DELIMITERS)}.")
    return delimiter


def guess_delimiter(text: str, options: ReadOptions) -> str | None:
    """Choose the one that gives a header, or else that cuts most rows into as many cells."""
    if options.delimiter:
        return delimiter_named(options.delimiter)
    if (declared := _DECLARATION.match(text)) and declared[1] != '"':
        return declared[1]

    def merit(delimiter: str) -> tuple[bool, float]:
        rows = _sample(text, delimiter)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        agreeing = max(widths.values(), default=0) / max(len(rows), 1)
        return find_header(rows, options) is not None, agreeing

    best = max(DELIMITERS.values(), key=merit)
    has_header, agreeing = merit(best)
    return best if has_header or agreeing > 0.5 else None


def _sample(text: str, delimiter: str) -> list[Row]:
    """Read the first rows that are not blank, leniently."""
    rows = []
    with suppress(csv.Error):
        for row in islice(_quoted(text[:_SAMPLE_CHARACTERS], delimiter, strict=False), 200):
            if any((row := _stripped(row)).cells):
                rows.append(row)
    return rows


def _has_tags(cells: list[list[str]]) -> bool:
    lengths = Counter(map(len, cells))
    return any(lengths[len(cell)] > 1 and len(cell) > 1 and are_tags(cell) for cell in cells)


def _starts_with_header(text: str, delimiter: str, suffix: str) -> bool:
    rows = [row.cells for row in _sample(text, delimiter)]
    names = rows[0] if rows else []
    has_text = bool((roles := usual_roles(names)) & {"text", "word"})
    is_even = len(rows) > 1 and len(set(map(len, rows))) == 1
    if has_text and (suffix == ".tsv" or (len(roles) > 1 and is_even)):
        return True
    is_prose = f"{delimiter} " in text.lstrip().partition("\n")[0]
    if is_prose or len(names) < 2 or not all(map(NAME.fullmatch, names)):
        return False
    is_telling = id_among(names) is not None or (has_text and len(roles) > 1)
    return is_telling or (suffix == ".tsv" and is_header(rows))


def _is_labelled(text: str, delimiter: str, options: ReadOptions) -> bool:
    """Tell whether rows of one width have a header, a column of tags or a column of labels."""
    rows = _sample(text, delimiter)[: None if len(text) < _SAMPLE_CHARACTERS else -1]
    header = find_header(rows, ReadOptions())
    cells = [row.cells for row in rows[rows.index(header) if header else 0 :]]
    if len(cells) < 3 or len(widths := set(map(len, cells))) > 1:
        return False
    if header or all(_has_tags([cell.split() for cell in row]) for row in cells):
        return True
    # Prose has a space after its commas, and a tab may part the texts of a pair.
    is_prose = text.count(f"{delimiter} ") >= len(cells)
    if is_prose or not options.predicts_texts or widths.pop() <= 1 + (options.pairs is not False):
        return False
    return any(1 < len(set(column)) <= len(cells) / 2 for column in _named_cells(cells))


def _named_cells(rows: Sequence[Sequence[str]]) -> Iterator[Sequence[str]]:
    """Yield the columns whose cells could all be labels. The 000 of 1,000 is none."""
    for column in zip(*rows, strict=True):
        if all(NAME.fullmatch(cell) or re.fullmatch(r"-?\d\d?", cell) for cell in column):
            yield column


def _row_blocks(blocks: Iterable[Block], delimiter: str) -> Iterator[list[Row]]:
    """A block of lines may end within a quoted cell, whose row then waits for the next block."""
    line, rest = 1, ""
    for block in blocks:
        text, rest, whole = rest + block.text, "", 0
        try:
            for row in _quoted(text, delimiter, strict=True):
                whole = _last_line(row)
        except csv.Error as error:
            if "unexpected end of data" in str(error):
                rest = text.split("\n", whole)[whole]
        yield _rows(text := text.removesuffix(rest), delimiter, line)
        line += text.count("\n")
    yield _rows(rest, delimiter, line)


def _last_line(row: Row) -> int:
    return row.line + sum(cell.count("\n") for cell in row.cells)


def _rows(text: str, delimiter: str, first_line: int = 1) -> list[Row]:
    rows: list[Row] = []
    try:
        rows.extend(_quoted(text, delimiter, strict=True, first_line=first_line))
    except csv.Error as error:
        if delimiter == "\t":
            return _unquoted(text, first_line)
        remedy = 'Close each quote, and within quotes write " as "".'
        line = rows[-1].line if rows else first_line
        raise Fault(f"the table is broken after this line ({error}). {remedy}", line) from None
    # Many TSV files know no quoting, and there a quote that seems to span cells is just text.
    if delimiter == "\t" and any(_spans_cells(cell) for row in rows for cell in row.cells):
        return _unquoted(text, first_line)
    if swallowing := _swallowing(rows, delimiter):
        last = _last_line(swallowing)
        raise Fault(
            f"a quote opens on this line and closes on line {last}, which makes one row of what "
            'look like several. Put quotes around both texts, and write " as "" within them.',
            swallowing.line,
        )
    return list(map(_stripped, rows))


def _swallowing(rows: Sequence[Row], delimiter: str) -> Row | None:
    """Find the first row whose lines would each be a row but for the quotes, and not by chance."""
    known: set[tuple[int, str]] = set()
    for row in rows:
        if len(row.cells) < 2 or "\n" not in (whole := delimiter.join(row.cells)):
            continue
        lines = [line.split(delimiter) for line in whole.split("\n") if line.strip()]
        if len(lines) < 2 or any(len(cells) != len(row.cells) for cells in lines):
            continue
        known = known or {(at, _kind(c)) for r in rows for at, c in enumerate(r.cells) if c.strip()}
        quoted = next(at for at, cell in enumerate(row.cells) if "\n" in cell)
        before, after = range(quoted), range(quoted + 1, len(row.cells))
        swallowed = [(at, cells[at]) for cells in lines[1:] for at in before]
        swallowed += [(at, cells[at]) for cells in lines[:-1] for at in after]
        is_prose = any(not cell or " " in cell for _, cell in swallowed)
        is_known = any((at, _kind(cell)) in known for at, cell in swallowed)
        if is_known or (len(lines) > 2 and not is_prose):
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
    limit = csv.field_size_limit(max(len(text), csv.field_size_limit()))  # The limit is global.
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + first_line
    finally:
        csv.field_size_limit(limit)


def _unquoted(text: str, first_line: int) -> list[Row]:
    lines = enumerate(text.removesuffix("\n").split("\n"), start=first_line)
    return [_stripped(Row(number, line.split("\t"))) for number, line in lines]
