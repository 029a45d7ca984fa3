"""A program's data as the values that a JSON file of it would hold."""

from collections.abc import Iterable, Mapping
from typing import Any

from outclass.runtime.errors import InputError
from outclass.runtime.sentences import NESTING, TOO_DEEP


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
