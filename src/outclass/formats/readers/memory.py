"""Reads a program's data as the values that a JSON file of it would hold."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from outclass.formats.builder import Builder
from outclass.formats.detection import JSON_FORMATS, reader, recognises
from outclass.formats.errors import Fault, unexpected
from outclass.formats.json_text import has_half_a_character
from outclass.formats.readers.json_records import as_records
from outclass.formats.records.cells import cell_items
from outclass.formats.records.reader import RecordReader
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import NESTING, TOO_DEEP


def read(values: list[Any], builder: Builder) -> None:
    """Labelled values may be in any tool's layout. Bare texts can only be predicted on."""
    numbered = list(enumerate(values, start=1))
    for value in builder.walk(numbered):
        if has_half_a_character(value):
            raise Fault("a text has half of a character. Remove it, or decode the text again.")
    if not builder.options.predicting:
        _read_as_json(values, builder)
    elif any(isinstance(value, dict) for value in values):
        RecordReader(builder).read(as_records(numbered, builder))
    else:
        for value in builder.walk(numbered):
            if not all(isinstance(text, str) for text in cell_items(value or "")):
                raise unexpected("a text or a pair of texts", value)
            builder.offer(value or "")


def _read_as_json(values: list[Any], builder: Builder) -> None:
    if not values:
        raise InputError("there are no records to learn from.")
    # Each value gets a line, and a list of its own, since a list is read as several records.
    text = "".join(f"{json.dumps([value])}\n" for value in values)
    recognised = (name for name in JSON_FORMATS if recognises(name, text))
    builder.format = builder.options.format or next(recognised, "json")
    if builder.format not in JSON_FORMATS:
        raise Fault(f"the format {builder.format} is for files. Leave it out.")
    reader(builder.format).read(text, builder)


def as_rows(data: Any) -> list[Any]:
    """Take the rows of a frame or of some columns, or the items of anything else."""
    if not isinstance(data, Iterable):
        raise InputError(f"expected a file, records or a frame, but found {type(data).__name__}.")
    try:
        if isinstance(data, Mapping):
            from pandas import DataFrame

            data = DataFrame(data)
        data = data.to_pandas() if hasattr(data, "to_pandas") else data
        if hasattr(getattr(data, "columns", None), "has_duplicates"):
            if data.columns.has_duplicates:
                raise ValueError("two columns have the same name")
            data = data.to_dict("records")
    except (ValueError, OverflowError) as error:
        raise InputError(f"these records cannot be read: {error}.") from None
    return list(map(as_plain, data))


def as_plain(value: Any, depth: int = 0) -> Any:
    """Turn NumPy's values into Python's, and every kind of missing value into None."""
    if depth > NESTING:
        raise InputError(TOO_DEEP)
    if isinstance(value, Mapping):
        return {str(key): as_plain(item, depth + 1) for key, item in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple | set):
        return [as_plain(item, depth + 1) for item in value]
    if value is None or type(value).__name__ == "NAType" or (value != value) is True:
        return None
    return value if isinstance(value, str | int | float) else str(value)
