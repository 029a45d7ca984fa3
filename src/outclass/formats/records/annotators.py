"""Handles what annotation tools add to records, such as a row for each annotator.

The layout is that of Label Studio's flat exports, to which other exports are reduced.
"""

import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, excerpt, unexpected
from outclass.formats.reading import Role
from outclass.formats.records.cells import Record, Records, as_labels
from outclass.formats.records.columns import Columns
from outclass.formats.records.names import USUAL, rank

NO_ANNOTATION = "tasks with no annotation"
_OWN_KEYS = {"annotator", "created_at", "updated_at", "lead_time", "was_cancelled", "skipped"}
_UPLOAD = r"/data/(?:upload/\S+|local-files/\?d=.+)"
_OWN_FILE = re.compile(_UPLOAD)
_ANY_FILE = re.compile(rf"{_UPLOAD}|(?:s3|gs|azure-blob)://.+|https?://\S+\.txt(?:\?\S*)?")


class TaskId(NamedTuple):
    """The answers to a task share a `key`, since its own id may be missing or come again."""

    key: object
    id: Any


def refuse_address(text: str, remote: bool = False) -> None:
    """`remote` counts URLs too, which in other files may well be the texts to classify."""
    if (_ANY_FILE if remote else _OWN_FILE).fullmatch(text):
        raise Fault(
            f"{excerpt(text)} is the path of a text, not the text. Label Studio exports only the "
            'path if a project has valueType="url". Replace each path with its file\'s content.'
        )


def task_data(task: Record) -> Record:
    """An id among a task's own data wins over the tool's. A relation model needs the spans."""
    if not isinstance(data := task.get("data"), dict):
        return task
    match task.get("annotations"):
        case [{"result": list(results)}, *_] if spans := list(filter(is_span, results)):
            data = data | {"spans": [span.get("value") for span in spans]}
    return ({"id": task["id"]} if "id" in task else {}) | data


def annotated(builder: Builder, rows: Records) -> tuple[Records, list[str] | None]:
    """Keep the rows of a flat export that have an annotation, and name its controls if known.

    Other records come back as they are, with None.
    """
    keys = {key for _, row in rows for key in row}
    is_flat = "annotation_id" in keys and ("id" in keys or builder.format == "label-studio")
    if not is_flat or builder.options.predicting:
        return rows, None
    kept, controls = [], dict[str, None]()
    for line, row in rows:
        if row.get("annotation_id") not in (None, "") and not is_skipped(row):
            kept.append((line, {key: _choices(row[key]) for key in row if key not in _OWN_KEYS}))
            del kept[-1][1]["annotation_id"]
            if {"id", "annotator"} <= row.keys():  # JSON has the controls between these two.
                names = list(row)
                controls |= dict.fromkeys(names[names.index("id") + 1 : names.index("annotator")])
        elif any(row.values()):
            builder.leave_out(NO_ANNOTATION, line)
    # An annotation that marks nothing lacks the key of the spans.
    lists = {key for _, row in kept for key in row if isinstance(row[key], list)}
    kept = [(line, row | {key: [] for key in lists - row.keys()}) for line, row in kept]
    return kept, list(controls) if all(rank(key, "text") > USUAL for key in controls) else []


def _choices(cell: Any) -> Any:
    """One choice stands alone, but several are wrapped in an object."""
    return cell.get("choices", cell) if isinstance(cell, dict) else cell


def agreed(builder: Builder, rows: Records, columns: Columns) -> Records:
    """Keep a row for each task, with the label of most votes or the spans that all gave."""
    tasks, has_spans = defaultdict(list), columns.shape != "label"
    for number, (line, row) in enumerate(rows):
        tasks[number if row.get("id") in (None, "") else str(row["id"])].append((line, row))
    kept = []
    for group in builder.walk((group[0][0], group) for group in tasks.values()):
        given = [columns.row(row) for _, row in group if len(group) > 1]
        answers = [_spans(row) if has_spans else _labels(row) for row in given]
        votes = Counter(filter(None, answers)).most_common(2)
        if len(votes) > 1 and (has_spans or votes[0][1] == votes[1][1]):
            builder.leave_out("texts on which the annotators disagree")
            continue
        if len(votes) > 1:
            builder.note("texts whose annotators disagree got the label that most gave")
        line, row = group[answers.index(votes[0][0]) if votes else 0]
        kept.append(
            (line, row | {"id": row["id"].id} if isinstance(row.get("id"), TaskId) else row)
        )
    return kept


def _labels(row: dict[Role, Any]) -> str:
    return "\0".join(sorted(as_labels(row.get("label"))))


def _spans(row: dict[Role, Any]) -> str:
    """Describe an annotation regardless of the order and the ids of its spans."""
    spans = row.get("label") or row.get("tag") or []
    if not isinstance(spans, list) or not all(map(is_span, spans)):
        return str(spans)
    places = [str([span.get(key) for key in ("start", "end", "labels", "label")]) for span in spans]
    named = {str(span.get("id")): place for span, place in zip(spans, places, strict=True)}
    for link in as_objects(row.get("relations") or []):
        ends = (named.get(str(link.get(key))) for key in ("from_id", "to_id"))
        places.append(str([*ends, link.get("labels"), link.get("direction")]))
    return str(sorted(places))


def is_span(result: Any) -> bool:
    value = result.get("value", result) if isinstance(result, dict) else None
    return isinstance(value, dict) and "start" in value


def is_skipped(annotation: Record) -> bool:
    return str(annotation.get("was_cancelled") or annotation.get("skipped")).lower() == "true"


def as_objects(value: Any) -> list[Record]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise unexpected("a list of annotations or results", value)
    return value
