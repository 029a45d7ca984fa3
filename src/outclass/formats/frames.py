"""A program's data as the records of a JSON file: a frame, a list of records or some columns."""

from collections.abc import Iterable, Mapping
from typing import Any

from outclass.runtime.errors import InputError
from outclass.runtime.sentences import NESTING, TOO_DEEP


def records_of(data: Any) -> list[Any]:
    import pandas as pd

    def plain(value: Any, depth: int = 0) -> Any:
        if depth > NESTING:
            raise InputError(TOO_DEEP)
        if isinstance(value, Mapping):
            return {str(key): plain(item, depth + 1) for key, item in value.items()}
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, list | tuple | set):
            return [plain(item, depth + 1) for item in value]
        if pd.isna(value) is True:
            return None
        return value if isinstance(value, str | int | float) else str(value)

    if not isinstance(data, Iterable):
        raise InputError(f"expected a file, records or a frame, but found {type(data).__name__}.")
    try:
        data = pd.DataFrame(data) if isinstance(data, Mapping) else data
        data = data.to_pandas() if hasattr(data, "to_pandas") else data
        if isinstance(data, pd.DataFrame):
            if data.columns.has_duplicates:
                raise ValueError("two columns have the same name")
            data = data.to_dict("records")
    except (ValueError, OverflowError) as error:
        raise InputError(f"these records cannot be read: {error}.") from None
    return [plain(record) for record in data]
