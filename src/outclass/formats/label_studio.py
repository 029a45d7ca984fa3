"""Label Studio's exports. The full one is reduced to the flat ones, with a row an annotation."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from outclass.formats.base import Fault, Record, Records, Role
from outclass.formats.builder import Builder
from outclass.formats.cells import label_in, unexpected
from outclass.formats.excerpts import excerpt
from outclass.formats.names import USUAL, rank
from outclass.runtime.tasks import NER

_NO_ANNOTATION = "tasks with no annotation"
_OWN_KEYS = {"annotator", "created_at", "updated_at", "lead_time", "was_cancelled", "skipped"}
_UPLOAD = r"/data/(?:upload/\S+|local-files/\?d=.+)"
_OWN_FILE = re.compile(_UPLOAD)
_ANY_FILE = re.compile(rf"{_UPLOAD}|(?:s3|gs|azure-blob)://.+|https?://\S+\.txt(?:\?\S*)?")


def refuse_address(text: str, remote: bool = False) -> None:
    """`remote` counts URLs too, which in other files may well be the texts to classify."""
    if (_ANY_FILE if remote else _OWN_FILE).fullmatch(text):
        raise Fault(
            f"{excerpt(text)} is the path of a text, not the text. Label Studio exports only the "
            'path if a project has valueType="url". Replace each path with its file\'s content.'
        )


def unlabelled(task: Record) -> Record:
    """An id among a task's own data wins over the tool's. A relation model needs the spans."""
    if not isinstance(data := task.get("data"), dict):
        return task
    match task.get("annotations"):
        case [{"result": list(results)}, *_] if spans := list(filter(_is_span, results)):
            data = data | {"spans": [span.get("value") for span in spans]}
    return ({"id": task["id"]} if "id" in task else {}) | data


def flattened(builder: Builder, tasks: Records) -> Records:
    """Each control's results are under its `from_name`, and are about the field `to_name`."""
    if not any(isinstance(task.get("data"), dict) for _, task in tasks):
        return tasks
    found, targets = [], defaultdict[bool, dict[Any, None]](dict)
    for task in builder.each(tasks):
        if not isinstance(data := task.get("data"), dict):
            raise unexpected("a task's data", data)
        every = _objects(task.get("annotations", task.get("completions", [])))
        if not (done := [annotation for annotation in every if not _is_skipped(annotation)]):
            builder.leave_out(_NO_ANNOTATION)
        for annotation in [each for each in done if each.get("ground_truth")] or done:
            results = _objects(annotation.get("result"))
            found.append((builder.line, id(task), data, results))
            for result in (each for each in results if "to_name" in each):
                targets[_is_span(result)][str(result["to_name"])] = None
    has_spans = targets[True] and not (builder.options.task or NER).labels_texts
    fields = [name for name in targets[bool(has_spans)] if any(name in each[2] for each in found)]
    if has_spans and len(fields) < len(targets[True]) > 1:
        raise Fault(
            f"the spans are in several texts, {', '.join(targets[True])}, but no fields of the "
            "tasks have those names. Give each field the name of its text."
        )
    if len(fields) == 1 and rank(fields[0], "second") > USUAL:
        columns: dict[Role, str] = {"text": fields[0], **builder.options.columns}
        builder.options = replace(builder.options, columns=columns)
    rows = []
    for line, key, data, results in found:
        for field in fields if has_spans and len(fields) > 1 else [None]:
            own = [each for each in results if field is None or each.get("to_name") == field]
            answers = _by_control(builder, own, line) | {"annotator": None}
            row = {name: data[name] for name in data if name != "id" and name not in answers}
            if field:
                row = {n: row[n] for n in row if n not in fields} | {"text": data.get(field)}
            rows.append((line, row | {"id": (key, field), **answers, "annotation_id": 1}))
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


def annotated(builder: Builder, rows: Records) -> tuple[Records, list[str] | None]:
    """The rows of a flat export that have an annotation, and the keys of its controls, if known.

    Other records come back as they are, with None.
    """
    keys = {key for _, row in rows for key in row}
    is_flat = "annotation_id" in keys and ("id" in keys or builder.format == "label-studio")
    if not is_flat or builder.options.predicting:
        return rows, None
    kept, controls = [], dict[str, None]()
    for line, row in rows:
        if row.get("annotation_id") not in (None, "") and not _is_skipped(row):
            kept.append((line, {key: row[key] for key in row if key not in _OWN_KEYS}))
            del kept[-1][1]["annotation_id"]
            if {"id", "annotator"} <= row.keys():  # JSON has the controls between these two
                names = list(row)
                controls |= dict.fromkeys(names[names.index("id") + 1 : names.index("annotator")])
        elif any(row.values()):
            builder.leave_out(_NO_ANNOTATION, line)
    # An annotation that marks nothing lacks the key of the spans.
    lists = {key for _, row in kept for key in row if isinstance(row[key], list)}
    kept = [(line, row | {key: [] for key in lists - row.keys()}) for line, row in kept]
    return kept, list(controls) if all(rank(key, "text") > USUAL for key in controls) else []


def agreed(
    builder: Builder, rows: Records, read: Callable[[Record], dict[Role, Any]], has_spans: bool
) -> Records:
    """A row for each task: that of the label with most votes, or of the spans that all gave."""
    tasks = defaultdict(list)
    for number, (line, row) in enumerate(rows):
        tasks[number if row.get("id") in (None, "") else str(row["id"])].append((line, row))
    kept = []
    for group in builder.each((group[0][0], group) for group in tasks.values()):
        given = [read(row) for _, row in group if len(group) > 1]
        answers = [_spans(row) if has_spans else label_in(row.get("label")) for row in given]
        votes = Counter(filter(None, answers)).most_common(2)
        if len(votes) > 1 and (has_spans or votes[0][1] == votes[1][1]):
            builder.leave_out("texts on which the annotators disagree")
            continue
        if len(votes) > 1:
            builder.note("texts whose annotators disagree got the label that most gave")
        kept.append(group[answers.index(votes[0][0]) if votes else 0])
    return kept


def _spans(row: dict[Role, Any]) -> str:
    """The same for annotations that differ only in the order and the ids of their spans."""
    spans = row.get("label") or row.get("tag") or []
    if not isinstance(spans, list) or not all(map(_is_span, spans)):
        return str(spans)
    places = [str([span.get(key) for key in ("start", "end", "labels", "label")]) for span in spans]
    named = {str(span.get("id")): place for span, place in zip(spans, places, strict=True)}
    for link in _objects(row.get("relations") or []):
        ends = (named.get(str(link.get(key))) for key in ("from_id", "to_id"))
        places.append(str([*ends, link.get("labels"), link.get("direction")]))
    return str(sorted(places))


def _is_span(result: Any) -> bool:
    value = result.get("value", result) if isinstance(result, dict) else None
    return isinstance(value, dict) and "start" in value


def _is_skipped(annotation: Record) -> bool:
    return str(annotation.get("was_cancelled") or annotation.get("skipped")).lower() == "true"


def _objects(value: Any) -> list[Record]:
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise unexpected("a list of annotations or results", value)
    return value
