"""`outclass.fit`: the command's work, for a program."""

import json
import logging
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from outclass.errors import InputError
from outclass.serving.predictor import Predictor
from outclass.training.device import threads_limited
from outclass.workflow.final_model import FinalModel
from outclass.workflow.selection import choose_for
from outclass.workflow.validation import describe_expectation

_log = logging.getLogger("outclass")


def fit(
    data: Any,
    wanted: Mapping[str, str | None],
    overrides: Mapping[str, Any],
    unlabelled: str | PathLike[str] | Iterable[str] | None,
    cores: int | None,
) -> Predictor:
    texts = Path(unlabelled) if isinstance(unlabelled, str | PathLike) else unlabelled
    with _as_file(data) as (file, reworded):
        chosen = choose_for([file], wanted, overrides)
        final = FinalModel(chosen, texts)
        for warning in final.warnings():
            warnings.warn(reworded(warning), stacklevel=3)
    _log.info(chosen.describe())
    with threads_limited(cores):
        model, validation = final.fit()
    _log.info(describe_expectation(validation, final.info))
    return Predictor(model)


@contextmanager
def _as_file(data: Any) -> Iterator[tuple[Path, Callable[[str], str]]]:
    """Records are read as a file of them would be. Messages then name a record, not a line."""
    if isinstance(data, str | PathLike):
        yield Path(data), str
        return
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "records.jsonl").resolve()
        # A line that is a list is read as several records, so each has a list of its own.
        file.write_text("".join(f"{json.dumps([one])}\n" for one in _records(data)), "ascii")

        def reworded(message: str) -> str:
            message = message.replace(f"{file}:", "records:").replace(str(file), "the records")
            return re.sub(r"\brecords:(?=\d)|\bline (?=\d)", "record ", message)

        try:
            yield file, reworded
        except InputError as error:
            raise InputError(reworded(str(error))) from None


def _records(data: Any) -> list[Any]:
    """pandas turns NumPy's values and its own missing ones into JSON's."""
    if not isinstance(data, Iterable):
        raise InputError(f"expected a file, records or a frame, but found {type(data).__name__}.")
    try:
        is_columns = isinstance(data, Mapping | pd.DataFrame)
        table = pd.DataFrame(data) if is_columns else pd.Series(list(data), dtype=object)
        records = json.loads(table.to_json(orient="records"))
    except (ValueError, OverflowError) as error:
        raise InputError(f"these records cannot be read: {error}.") from None
    if not records:
        raise InputError("there are no records to learn from.")
    return records
