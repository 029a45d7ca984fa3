"""A frame or records as text to predict on. Its columns get their roles as a file's would."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from outclass.formats import ReadOptions
from outclass.formats.items import items_of
from outclass.formats.passages import request_of
from outclass.runtime.raw_text import Request

if TYPE_CHECKING:
    from outclass.model.pipeline import Pipeline


def requests_of(rows: Any, model: "Pipeline") -> list[Request]:
    if isinstance(rows, Mapping) and any(isinstance(value, str) for value in rows.values()):
        rows = [rows]  # one record, and not a column for each key
    task, aspects, cut = model.model.task, model.model.aspects, model.tokenizer
    options = ReadOptions(aspects=aspects, predicting=task, cut=cut, pairs=model.model.pairs)
    return [request_of(item, task, aspects, cut) for item in items_of(rows, options)]
