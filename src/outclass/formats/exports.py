"""The exports of annotation tools, each reduced to the plain records of `json_records`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from outclass.formats import prodigy
from outclass.formats.base import Format, Reading, ReadOptions
from outclass.formats.builder import Builder
from outclass.formats.json_layouts import Record, Records, records_in, unexpected
from outclass.formats.json_records import add_records, without_skipped
from outclass.formats.json_text import looks_like_json
from outclass.formats.label_studio import (
    NO_ANNOTATION,
    SEVERAL_ANNOTATIONS,
    one_row_a_task,
    refuse_address,
)
from outclass.formats.offsets import CHARACTERS, UTF16


def _doccano(builder: Builder, records: Records) -> Records:
    for line, record in records:
        if record.get("relations"):
            builder.note("texts whose relations between entities were not read", line)
    return records


def _label_studio(builder: Builder, records: Records) -> Records:
    if any("annotation_id" in record for _, record in records):
        plain = _json_min(builder, records)
    else:
        tasks = ((line, _task(builder, record, line)) for line, record in records)
        plain = [(line, task) for line, task in tasks if task is not None]
    for line, record in plain:
        refuse_address(record.get("text"), builder.path, line, remote=True)
    return plain


def _json_min(builder: Builder, rows: Records) -> Records:
    """An annotation that marks nothing lacks the key of the spans."""
    ids = [
        (line, row.get("id"), None if _is_skipped(row) else row.get("annotation_id"))
        for line, row in rows
    ]
    kept = [rows[index] for index in one_row_a_task(ids, builder.note)]
    blank: Record = {key: [] for _, row in kept for key in row if isinstance(row[key], list)}
    return [(line, blank | row) for line, row in kept]


def _is_skipped(annotation: Record) -> bool:
    return bool(annotation.get("was_cancelled") or annotation.get("skipped"))


def _task(builder: Builder, record: Record, line: int) -> Record | None:
    data = record.get("data")
    if not isinstance(data, dict) or "text" in record:
        return record
    every = _objects(builder, record.get("annotations", record.get("completions", [])), line)
    done = [annotation for annotation in every if not _is_skipped(annotation)]
    if not done:
        builder.note(NO_ANNOTATION, line)
        return None
    if len(done) > 1:
        builder.note(SEVERAL_ANNOTATIONS, line)
    chosen = max(done, key=lambda annotation: bool(annotation.get("ground_truth")))
    spans, choices = [], []
    for result in _objects(builder, chosen.get("result"), line):
        match result.get("value"):
            case {"labels": _} as span:
                spans.append(span)
            case {"choices": list(names)}:
                choices += names
            case _:
                builder.note("results that are neither spans nor choices were not read", line)
    return _texts(data) | {"spans": spans, "label": choices}


def _texts(data: Record) -> Record:
    """A project names its own fields, so a task's only string is its text."""
    strings = [value for value in data.values() if isinstance(value, str)]
    return data | {"text": strings[0]} if len(strings) == 1 else data


def unlabelled(record: Record) -> Record:
    """The fields that hold the text. An id among a task's own data wins over the tool's."""
    if not isinstance(data := record.get("data"), dict):
        return record
    return ({"id": record["id"]} if "id" in record else {}) | _texts(data)


def _objects(builder: Builder, value: Any, line: int) -> list[Record]:
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise unexpected("a list of annotations or results", value, builder.path, line)
    return value


def _export(
    name: str, description: str, sign: str, reduce: Callable[[Builder, Records], Records]
) -> Format:
    def read(text: str, path: Path, options: ReadOptions) -> Reading:
        builder, records = Builder(path, options), records_in(text, path)
        if options.predicting:
            records = [(line, unlabelled(record)) for line, record in records]
        else:
            records = reduce(builder, without_skipped(builder, records))
        add_records(builder, records, UTF16 if name == "doccano" else CHARACTERS)
        return builder.finish(name)

    def recognises(text: str) -> bool:
        return looks_like_json(text) and re.search(sign, text) is not None

    return Format(name, description, recognises, read)


FORMATS = (
    _export(
        "label-studio",
        "Label Studio's JSON or JSON-MIN export, with spans or choices",
        r'"(?:result"\s*:\s*\[|data"\s*:\s*\{|annotation_id"\s*:)',
        _label_studio,
    ),
    _export(
        "prodigy",
        "Prodigy's JSON Lines, with spans or choices",
        r'"(?:_input_hash"\s*:|answer"\s*:\s*"(?:accept|reject|ignore)")',
        prodigy.plain_records,
    ),
    _export(
        "doccano",
        "Doccano's JSON Lines, with spans or a label",
        r'"(?:start_offset"\s*:|Comments"\s*:|labels?"\s*:\s*\[\s*\[)',
        _doccano,
    ),
)
