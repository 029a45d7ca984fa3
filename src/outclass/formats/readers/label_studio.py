"""Reads Label Studio's exports. The full one is reduced to the flat ones, with a row an answer."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, unexpected
from outclass.formats.readers.json_records import records_in
from outclass.formats.reading import Role
from outclass.formats.records.annotators import (
    NO_ANNOTATION,
    TaskId,
    as_objects,
    is_skipped,
    is_span,
)
from outclass.formats.records.cells import Record, Records
from outclass.formats.records.names import USUAL, rank
from outclass.formats.records.reader import RecordReader
from outclass.runtime.tasks import NER

EXPECTED = "Label Studio's JSON or JSON-MIN export, with spans or choices"


def read(text: str, builder: Builder) -> None:
    tasks = records_in(text, builder)
    RecordReader(builder).read(tasks if builder.options.predicting else _flattened(builder, tasks))


def _flattened(builder: Builder, tasks: Records) -> Records:
    """Each control's results are under its `from_name`, and are about the field `to_name`."""
    if not any(isinstance(task.get("data"), dict) for _, task in tasks):
        return tasks
    found, targets = [], defaultdict[bool, dict[Any, None]](dict)
    for task in builder.walk(tasks):
        if not isinstance(data := task.get("data"), dict):
            raise unexpected("a task's data", data)
        every = as_objects(task.get("annotations", task.get("completions", [])))
        if not (done := [annotation for annotation in every if not is_skipped(annotation)]):
            builder.leave_out(NO_ANNOTATION)
        for annotation in [found for found in done if found.get("ground_truth")] or done:
            results = as_objects(annotation.get("result"))
            found.append((builder.line, task, data, results))
            for result in (result for result in results if "to_name" in result):
                targets[is_span(result)][str(result["to_name"])] = None
    has_spans = targets[True] and not (builder.options.task or NER).labels_texts
    fields = [name for name in targets[bool(has_spans)] if any(name in row[2] for row in found)]
    if has_spans and len(fields) < len(targets[True]) > 1:
        raise Fault(
            f"the spans are in several texts, {', '.join(targets[True])}, but no fields of the "
            "tasks have those names. Give each field the name of its text."
        )
    if len(fields) == 1 and rank(fields[0], "second") > USUAL:
        columns: dict[Role, str] = {"text": fields[0], **builder.options.columns}
        builder.options = replace(builder.options, columns=columns)
    rows = []
    for line, task, data, results in found:
        for field in fields if has_spans and len(fields) > 1 else [None]:
            own = [result for result in results if field in (None, result.get("to_name"))]
            answers = _by_control(builder, own, line) | {"annotator": None}
            row = {name: data[name] for name in data if name != "id" and name not in answers}
            if field:
                row = {n: row[n] for n in row if n not in fields} | {"text": data.get(field)}
            task_id = TaskId((id(task), field), data.get("id", task.get("id")))
            rows.append((line, row | {"id": task_id, **answers, "annotation_id": 1}))
    return rows


def _by_control(builder: Builder, results: list[Record], line: int) -> Record:
    """The spans of all controls are read together, unless the user names one."""
    answers: defaultdict[str, list[Any]] = defaultdict(list, spans=[])
    for result in results:
        control = str(result.get("from_name", "label"))
        match result.get("value", result):
            case {"labels": _, "start": _} as span:
                is_named = control == builder.options.columns.get("label")
                answers[control if is_named else "spans"].append({"id": result.get("id"), **span})
            case {"choices": list(names)}:
                answers[control] += names
            case {"taxonomy": list(paths)} if all(isinstance(path, list) for path in paths):
                answers[control] += ("/".join(map(str, path)) for path in paths)
            case {"rating": rating}:
                answers[control].append(rating)
            case {"from_id": _}:
                answers["relations"].append(result)
            case _:
                builder.leave_out(f"results of the control {control[:30]}", line)
    return dict(answers)
