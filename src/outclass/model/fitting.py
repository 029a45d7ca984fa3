"""`outclass.fit`: the command's work, for a program."""

import json
import logging
import os
import re
import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from outclass.datasets.options import DatasetOptions
from outclass.datasets.splits import GUESSED
from outclass.files import scratch_folder
from outclass.formats import InMemory, read_file
from outclass.formats.overrides import as_keys, as_name
from outclass.formats.readers.memory import as_plain, as_rows
from outclass.harness.workflow.selection import choose_for
from outclass.model.final_model import FinalModel
from outclass.model.pipeline import Pipeline
from outclass.model.summary import describe_validation
from outclass.runtime.errors import InputError
from outclass.training.device import threads_limited

_log = logging.getLogger("outclass")


def fit(
    data: Any,
    wanted: Mapping[str, str | None],
    overrides: Mapping[str, Any],
    unlabelled: str | PathLike[str] | Iterable[str] | None,
    cores: int | None,
    with_test: bool,
) -> Pipeline:
    with scratch_folder() as scratch:
        files, records = _as_files(data, scratch / "records.jsonl")
        universum = overrides["universum"]
        overrides = {key: as_name(value) for key, value in overrides.items()}
        try:
            chosen = choose_for(files, wanted, overrides)
            final = FinalModel(chosen, _texts(unlabelled, scratch / "unlabelled.jsonl"), with_test)
        except InputError as error:
            raise InputError(_reworded(str(error), scratch, bool(records))) from None
        found = final.warnings()
        if GUESSED in final.info.summary:  # a program has no other way to see the guess
            name = final.info.universum
            found.append(
                f"the Universum is {name}, {GUESSED} (to confirm it, add --universum {name})"
            )
        for warning in found:
            warnings.warn(_reworded(warning, scratch, bool(records)), stacklevel=3)
        values = _label_values(records, chosen.plan.experiment.datasets[chosen.cell.dataset])
    _log.info(chosen.describe())
    with threads_limited(cores):
        model, validation = final.fit()
    _log.info(describe_validation(validation, final.info, quotes=False))
    model.label_values = values
    if not isinstance(universum, str | None):
        model.label_values[final.info.universum] = as_plain(universum)
    return Pipeline(model)


def _as_files(data: Any, file: Path) -> tuple[list[Path], list[Any]]:
    """Records go to a file, since a model is planned as an experiment's is."""
    if isinstance(data, str | PathLike):
        return [Path(data)], []
    if not (records := as_rows(data)):
        raise InputError("there are no records to learn from.")
    if all(isinstance(name, str) and os.path.exists(name) for name in records):  # noqa: PTH110
        return list(map(Path, records)), []
    # A line that is a list is read as several records, so each has a list of its own.
    file.write_text("".join(f"{json.dumps([record])}\n" for record in records), "ascii")
    return [file], records


def _texts(unlabelled: Any, file: Path) -> Path | list[Any] | None:
    if unlabelled is None or isinstance(unlabelled, str | PathLike):
        return None if unlabelled is None else Path(unlabelled)
    items = as_rows(unlabelled)
    if any(isinstance(item, dict) for item in items):
        return _as_files(items, file)[0][0]
    return [item or "" for item in items]


def _label_values(records: list[Any], options: DatasetOptions) -> dict[str, Any]:
    """The labels that were given as numbers or truth values, by their names."""
    if not records:
        return {}
    return dict(read_file(InMemory(records), options.reading).label_values)


def _reworded(message: str, scratch: Path, has_records: bool) -> str:
    """With keywords in place of flags, and records in place of the lines of their file."""
    message = as_keys(message, "{}={!r}")
    file = rf"{re.escape(str(scratch.resolve()))}\W(\w+)\.jsonl"
    message = re.sub(rf"^{file}:(?=\d)", "record ", message)
    message = re.sub(file, r"the \1", message)
    return re.sub(r"\bline (?=\d)", "record ", message) if has_records else message
