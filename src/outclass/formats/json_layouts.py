"""The records in a JSON file, whether it lists them, wraps them or holds them by column."""

from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import Any

from outclass.formats.base import Fault, ReadOptions, Record, Records
from outclass.formats.builder import Builder
from outclass.formats.cells import unexpected
from outclass.formats.json_text import parse_document, parse_lists, parse_records
from outclass.formats.names import usual_roles
from outclass.runtime.errors import InputError


def records_in(text: str) -> Records:
    found = list(parse_records(text))
    match found:
        case [(line, dict(table))] if numbers := _rows_by_columns(table):
            found = [(line, {name: cells[row] for name, cells in table.items()}) for row in numbers]
        case [(line, {"columns": list(names), "data": list(rows)})] if _are_rows(rows, len(names)):
            found = [(line, dict(zip(map(str, names), row, strict=True))) for row in rows]
        case [(line, dict(lists))] if _are_texts_by_name(lists):
            raise Fault(
                "there is a list of texts under each name. If the names are labels, write an "
                'object for each text, as in {"text": ..., "label": ...}. If they are columns, '
                "call them text and label.",
                line,
            )
        case [(line, dict(wrapper))] if not usual_roles(wrapper):
            # NER Annotator lists its labels as "classes".
            names = [k for k, each in wrapper.items() if isinstance(each, list) and k != "classes"]
            if len(names) == 1 and not isinstance(wrapper.get("data"), dict | str):
                is_bare = text.lstrip().startswith("{")  # as in {"data": [...]}
                found = (
                    parse_lists(text)[names[0]]
                    if is_bare
                    else [(line, each) for each in wrapper[names[0]]]
                )
    return as_records(found)


def _rows_by_columns(table: Record) -> Sequence[str | int]:
    """The rows' numbers if each key has a column, as from pandas's to_json or to_dict("list")."""
    first = next(iter(table.values()), None)
    if isinstance(first, dict) and all(map(str.isdecimal, first)):
        agree = (isinstance(each, dict) and each.keys() == first.keys() for each in table.values())
        return list(first) if all(agree) else ()
    if isinstance(first, list) and any(starmap(_is_column_of_sentences, table.items())):
        agree = (isinstance(each, list) and len(each) == len(first) for each in table.values())
        return range(len(first)) if all(agree) else ()
    return ()


def _is_column_of_sentences(name: str, cells: Any) -> bool:
    """Not so for the words of one sentence."""
    if usual_roles([name]) == {"word"}:
        return isinstance(cells, list) and all(map(_are_strings, cells))
    return usual_roles([name]) == {"text"} and _are_texts(cells)


def _are_rows(rows: list[Any], width: int) -> bool:
    return all(isinstance(row, list) and len(row) == width for row in rows)


def _are_texts_by_name(lists: Record) -> bool:
    return (
        len(lists) > 1
        and not usual_roles(list(lists))
        and all(map(_are_strings, lists.values()))
        and any(map(_are_texts, lists.values()))
    )


def _are_texts(value: Any) -> bool:
    return _are_strings(value) and any(" " in each.strip() for each in value)


def _are_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def as_records(values: Iterable[tuple[int, Any]]) -> Records:
    records = []
    for line, value in values:
        match value:
            case dict():
                records.append((line, value))
            case None:
                records.append((line, {}))
            case [str(words), dict(labels)]:  # as spaCy's examples are written
                records.append((line, {"text": words, **labels}))
            case [str(words), str() | int() | float() | None as label]:
                records.append((line, {"text": words, "label": label}))
            case [str(words), str(second), str() | int() | float() | None as label]:
                records.append((line, {"text": words, "second": second, "label": label}))
            case _:
                raise unexpected('an object such as {"text": ..., "label": ...}', value, line)
    return records


def without_skipped(builder: Builder, records: Records) -> Records:
    """A task that was skipped is null. It is still an item to predict on."""
    for line, record in () if builder.options.predicting else records:
        if not record:
            builder.leave_out("skipped tasks that are null", line)
    return [(line, record) for line, record in records if record or builder.options.predicting]


def is_json_lines(start: str, options: ReadOptions) -> bool:
    """Whether the first line is one record: no part of one, and no list of them."""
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
