"""Reads JSON and JSON Lines, whether they list their records, wrap them or hold them by column."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import starmap
from pathlib import Path
from typing import Any

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, unexpected
from outclass.formats.json_text import parse_document, parse_lists, parse_values
from outclass.formats.reading import ReadOptions
from outclass.formats.records.cells import Record, Records
from outclass.formats.records.names import usual_roles
from outclass.formats.records.reader import RecordReader
from outclass.formats.text import Block
from outclass.runtime.errors import InputError

EXPECTED = 'JSON or JSON Lines with "tokens" and "tags", "text" and "spans", or "text" and "label"'


def read(text: str, builder: Builder) -> None:
    RecordReader(builder).read(records_in(text, builder))


def read_blocks(first: Block, blocks: Iterable[Block], builder: Builder) -> Iterator[None]:
    """Read JSON Lines, and pause after each block."""
    reader = RecordReader(builder)
    for block in blocks:
        reader.add(as_records(parse_values(block.text, block.line), builder))
        yield
    reader.close()


def records_in(text: str, builder: Builder) -> Records:
    found = list(parse_values(text))
    match found:
        case [(line, dict(table))] if numbers := _rows_by_columns(table):
            found = [(line, {name: cells[row] for name, cells in table.items()}) for row in numbers]
        case [(line, {"columns": list(names), "data": list(rows)})] if _are_rows(rows, len(names)):
            found = [(line, dict(zip(map(str, names), row, strict=True))) for row in rows]
        case [(line, dict(wrapper))] if not usual_roles(wrapper):
            lists = wrapper.values()
            if len(lists) > 1 and all(map(_are_strings, lists)) and any(map(_are_texts, lists)):
                raise Fault(
                    "there is a list of texts under each name. If the names are labels, write an "
                    'object for each text, as in {"text": ..., "label": ...}. If they are columns, '
                    "call them text and label.",
                    line,
                )
            # NER Annotator lists its labels as "classes".
            names = [key for key in wrapper if isinstance(wrapper[key], list) and key != "classes"]
            if len(names) == 1 and not isinstance(wrapper.get("data"), dict | str):
                found = [(line, value) for value in wrapper[names[0]]]
                if text.lstrip().startswith("{"):  # Each record can then have its own line.
                    found = parse_lists(text)[names[0]]
    return as_records(found, builder)


def as_records(values: Iterable[tuple[int, Any]], builder: Builder) -> Records:
    """A task that was skipped is null. It is left out, but is still an item to predict on."""
    records = []
    for line, value in values:
        match value:
            case None | dict() if not value and not builder.options.predicting:
                builder.leave_out("skipped tasks that are null", line)
            case None | dict():
                records.append((line, value or {}))
            case [str(text), dict(labels)]:  # spaCy's examples are written so.
                records.append((line, {"text": text, **labels}))
            case [str(text), str() | int() | float() | list() | None as label]:
                records.append((line, {"text": text, "label": label}))
            case [str(text), str(second), str() | int() | float() | list() | None as label]:
                records.append((line, {"text": text, "second": second, "label": label}))
            case _:
                raise unexpected('an object such as {"text": ..., "label": ...}', value, line)
    return records


def is_evident(text: str, path: Path, options: ReadOptions) -> bool:
    """Prose may start with a bracket, but not with a whole record or a list of rows."""
    with suppress(InputError):
        return isinstance(next(parse_values(text), (0, None))[1], dict | list)
    return False


def streams(start: str, options: ReadOptions) -> bool:
    """Tell whether the first line is one whole record, and not a wrapper of records."""
    line, _, rest = start.strip().partition("\n")
    try:
        if not line.startswith("{") or not isinstance(record := parse_document(line), dict):
            return False
    except InputError:
        return False
    holds_records = any(isinstance(value, list) for value in record.values()) and not (
        set(options.columns.values()) & set(record) or usual_roles(record)
    )
    return bool(rest) or not (holds_records or _rows_by_columns(record))


def _rows_by_columns(table: Record) -> Sequence[str | int]:
    """Number the rows if each key has a column, as from pandas's to_json or to_dict("list")."""
    first, columns = next(iter(table.values()), None), table.values()
    if isinstance(first, dict) and all(map(str.isdecimal, first)):
        agree = (isinstance(cells, dict) and cells.keys() == first.keys() for cells in columns)
        return list(first) if all(agree) else ()
    if isinstance(first, list) and any(starmap(_is_column_of_sentences, table.items())):
        return range(len(first)) if _are_rows(columns, len(first)) else ()
    return ()


def _is_column_of_sentences(name: str, cells: Any) -> bool:
    """The words of a single sentence are a list too, but no column."""
    if usual_roles([name]) == {"word"}:
        return isinstance(cells, list) and all(map(_are_strings, cells))
    return usual_roles([name]) == {"text"} and _are_texts(cells)


def _are_rows(rows: Iterable[Any], width: int) -> bool:
    return all(isinstance(row, list) and len(row) == width for row in rows)


def _are_texts(value: Any) -> bool:
    return _are_strings(value) and any(" " in text.strip() for text in value)


def _are_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
