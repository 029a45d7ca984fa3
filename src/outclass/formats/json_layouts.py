"""The records in a JSON file, whether it lists them, wraps them or holds them by column."""

from collections.abc import Iterable, Sequence
from itertools import starmap
from pathlib import Path
from typing import Any

from outclass.errors import InputError
from outclass.formats.json_text import parse_lists, parse_records
from outclass.formats.roles import usual_roles

Record = dict[str, Any]
Records = Sequence[tuple[int, Record]]  # each with its line


def records_in(text: str, path: Path) -> Records:
    found = list(parse_records(text, path))
    match found:
        case [(line, dict(table))] if rows := rows_by_columns(table):
            found = [(line, {name: cells[row] for name, cells in table.items()}) for row in rows]
        case [(line, dict(lists))] if _are_texts_by_name(lists):
            raise InputError(
                "there is a list of texts under each name. If the names are labels, write an "
                'object for each text, as in {"text": ..., "label": ...}. If they are columns, '
                "call them text and label.",
                path,
                line,
            )
        case [(line, dict(wrapper))] if not usual_roles([k for k in wrapper if k != "data"]):
            # NER Annotator lists its labels as "classes".
            names = [k for k, each in wrapper.items() if isinstance(each, list) and k != "classes"]
            if len(names) == 1 and not isinstance(wrapper.get("data"), dict | str):
                is_bare = text.lstrip().startswith("{")  # as in {"data": [...]}
                found = (
                    parse_lists(text, path)[names[0]]
                    if is_bare
                    else [(line, each) for each in wrapper[names[0]]]
                )
    return as_records(found, path)


def rows_by_columns(table: Record) -> Sequence[str | int]:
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


def as_records(values: Iterable[tuple[int, Any]], path: Path) -> Records:
    records = []
    for line, value in values:
        match value:
            case dict():
                records.append((line, value))
            case None:
                records.append((line, {}))
            case [str(words), dict(labels)]:  # as spaCy's examples are written
                records.append((line, {"text": words, **labels}))
            case [str(words), str(label)]:
                records.append((line, {"text": words, "label": label}))
            case _:
                raise unexpected('an object such as {"text": ..., "label": ...}', value, path, line)
    return records


def unexpected(expected: str, value: Any, path: Path, line: int) -> InputError:
    found = "nothing" if value is None else f"{value!r:.80}"
    return InputError(f"expected {expected}, but found {found}.", path, line)
