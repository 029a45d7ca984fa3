"""Pre-labelled items, in the forms that annotation tools import.

Entities are spans of a text. In every other task an item is a text with one label to choose, and
what the label is about is marked in the text.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from outclass.formats.names import CATEGORY
from outclass.runtime.json_lines import as_json
from outclass.runtime.marked_text import ARGUMENTS
from outclass.runtime.raw_text import Passage
from outclass.runtime.tasks import Task

Record = dict[str, Any]


@dataclass(frozen=True)
class Identified(Passage):
    """A passage from a row that has an id, by which its label can be joined to the row later."""

    id: Any


def doccano(items: Sequence[Passage], task: Task) -> str:
    """JSON Lines. doccano counts UTF-16 units, of which an emoji is two."""
    lines = []
    for item in items:
        fields = _fields(item, task)
        labels: list[Any] = [annotation.label for annotation in item.sentence.annotations]
        if task.finds_spans:
            text = fields["text"]
            labels = [[_units(text[:a]), _units(text[:b]), name] for a, b, name in _entities(item)]
        lines.append(as_json(fields | {"label": labels}) + "\n")
    return "".join(lines)


def label_studio(items: Sequence[Passage], task: Task) -> str:
    """A JSON list, as it reads no JSON Lines. A prediction is an answer that awaits review."""
    tasks = []
    for number, item in enumerate(items, start=1):
        fields = _fields(item, task)
        if task.finds_spans:
            values = [
                {"start": start, "end": end, "text": fields["text"][start:end], "labels": [name]}
                for start, end, name in _entities(item)
            ]
        else:
            values = [{"choices": [item.sentence.annotations[0].label]}]
        kind = "labels" if task.finds_spans else "choices"
        control = {"from_name": "label", "to_name": "text", "type": kind}
        result = [{"id": f"{number}-{n}", **control, "value": v} for n, v in enumerate(values, 1)]
        prediction = {"model_version": "outclass", "result": result}
        tasks.append(as_json({"data": fields, "predictions": [prediction]}))
    return "[\n" + ",\n".join(tasks) + "\n]\n"


TOOLS: dict[str, Callable[[Sequence[Passage], Task], str]] = {
    "doccano": doccano,
    "label-studio": label_studio,
}


def _fields(item: Passage, task: Task) -> Record:
    return ({"id": item.id} if isinstance(item, Identified) else {}) | _content(item, task)


def _content(item: Passage, task: Task) -> Record:
    """The item's own words alone, as the sentences of a document share its whole text."""
    start, end = item.offsets[0][0], item.offsets[-1][1]
    if task.finds_spans:
        return {"text": item.text[start:end]}
    (asked,) = item.sentence.annotations
    markers = []
    for name, span in zip(ARGUMENTS if task.spans == 2 else ["aspect"], asked.spans, strict=False):
        markers.append((item.offsets[span.start][0], f"<{name}>"))
        markers.append((item.offsets[span.end - 1][1], f"</{name}>"))
    text = item.text[:end]
    for at, marker in sorted(markers, reverse=True):
        text = text[:at] + marker + text[at:]
    fields = {"text": text[start:]}
    if item.sentence.second:
        fields["second"] = item.text[end:].strip()
    return fields | ({CATEGORY: asked.category} if asked.category else {})


def _entities(item: Passage) -> Iterator[tuple[int, int, str]]:
    origin = item.offsets[0][0]
    for entity in item.sentence.annotations:
        (span,) = entity.spans
        start, end = item.offsets[span.start][0], item.offsets[span.end - 1][1]
        yield start - origin, end - origin, entity.label


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", errors="surrogatepass")) // 2
