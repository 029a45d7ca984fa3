"""Pre-labelled items, in the forms that annotation tools import.

Entities are spans of a text. In every other task an item is a text with labels to choose, and what
a label is about is marked in the text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from outclass.runtime.json_lines import as_json
from outclass.runtime.raw_text import ARGUMENTS, TERMS, Passage, with_markers
from outclass.runtime.tasks import Task


@dataclass(frozen=True)
class Identified(Passage):
    """A passage from a row that has an id, by which its label can be joined to the row later."""

    id: Any


def doccano(items: Sequence[Passage], task: Task) -> str:
    """Write JSON Lines. doccano counts UTF-16 units, of which an emoji is two."""
    lines = []
    for item in items:
        fields = _fields(item, task)
        labels: list[Any] = [annotation.label for annotation in item.sentence.annotations]
        if task.finds_spans:
            text, entities = fields["text"], zip(_ranges(item), labels, strict=True)
            labels = [[_units(text[:a]), _units(text[:b]), name] for (a, b), name in entities]
        lines.append(as_json(fields | {"label": labels}) + "\n")
    return "".join(lines)


def label_studio(items: Sequence[Passage], task: Task) -> str:
    """Write a list, as it reads no JSON Lines. A prediction is an answer that awaits review."""
    tasks = []
    for number, item in enumerate(items, start=1):
        fields, labels = _fields(item, task), [a.label for a in item.sentence.annotations]
        values: list[dict[str, Any]] = [{"choices": labels}] if labels else []
        if task.finds_spans:
            values = [
                {"start": start, "end": end, "text": fields["text"][start:end], "labels": [name]}
                for (start, end), name in zip(_ranges(item), labels, strict=True)
            ]
        kind = "labels" if task.finds_spans else "choices"
        control = {"from_name": "label", "to_name": "text", "type": kind}
        result = [{"id": f"{number}-{n}", **control, "value": v} for n, v in enumerate(values, 1)]
        prediction = {"model_version": "outclass", "result": result}
        tasks.append(as_json({"data": fields, "predictions": [prediction]}))
    return "[\n" + ",\n".join(tasks) + "\n]\n"


TOOLS = {"doccano": doccano, "label-studio": label_studio}


def _fields(item: Passage, task: Task) -> dict[str, Any]:
    """Take the item's own words alone, since the sentences of a document share its whole text."""
    fields = {"id": item.id} if isinstance(item, Identified) else {}
    fields["text"] = text = item.text[item.offsets[0][0] : (end := item.offsets[-1][1])]
    if task.marks_spans:
        fields["text"] = with_markers(text, _ranges(item), ARGUMENTS if task.spans == 2 else TERMS)
        if category := item.sentence.annotations[0].category:
            fields["aspect_category"] = category
    if item.sentence.second:
        fields["second"] = item.text[end:].strip()
    return fields


def _ranges(item: Passage) -> list[tuple[int, int]]:
    """Count each span's characters from the item's first word."""
    origin = item.offsets[0][0]
    spans = (span for annotation in item.sentence.annotations for span in annotation.spans)
    return [(start - origin, end - origin) for start, end in map(item.range_of, spans)]


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", errors="surrogatepass")) // 2
