"""JSON and JSON Lines: tokens and tags, a text and its spans, or a text and its label."""

from collections.abc import Sequence
from math import isnan
from pathlib import Path
from typing import Any

from outclass.formats.base import Format, Reading, ReadOptions, Role, located
from outclass.formats.builder import Builder
from outclass.formats.json_layouts import Records, records_in, unexpected
from outclass.formats.json_text import looks_like_json
from outclass.formats.label_files import is_number
from outclass.formats.label_studio import refuse_address
from outclass.formats.label_values import one_spelling
from outclass.formats.offsets import CHARACTERS, Counting, Mark, recounted
from outclass.formats.roles import SPAN_KEYS, Roles, plain, usual_roles
from outclass.formats.spans import add_marked

CATEGORY = "aspect_category"


def without_skipped(builder: Builder, records: Records) -> Records:
    for line, record in records:
        if not record:
            builder.leave_out("skipped tasks, which are null", line)
    return [(line, record) for line, record in records if record]


def words_in(value: Any, path: Path, line: int) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(word, str) and word for word in value):
        raise unexpected("a list of words, none of them empty", value, path, line)
    return value


def label_in(value: Any, path: Path, line: int) -> str:
    """A label that may be a number or the one item of a list; empty if there is none."""
    match value:
        case None | []:
            return ""
        case bool(truth) | [bool(truth)]:
            return str(truth).lower()
        case (str() | int()) as label:
            return str(label).strip()
        case [(str() | int()) as label]:
            return str(label).strip()
        case float(number) | [float(number)] if isnan(number) or number.is_integer():
            return "" if isnan(number) else str(int(number))
    raise unexpected("one label, as a name or a whole number", value, path, line)


def as_offset(value: Any) -> Any:
    """A whole number as an int, also if it was saved as 3.0 or "3"; anything else as it is."""
    is_written = isinstance(value, float | str) and is_number(number := one_spelling(str(value)))
    return int(number) if is_written else value


def add_records(builder: Builder, records: Records, counting: Counting = CHARACTERS) -> None:
    """`counting` is that of the tool which wrote them."""
    if not (records := without_skipped(builder, records)):
        return
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    with located(builder.path, records[0][0]):
        roles = Roles(keys, builder.options)
        chosen = choose_keys(roles, records)
    builder.details["columns"] = roles.describe(chosen)
    key = {role: keys[at] for role, at in chosen.items() if at is not None}
    rows = [(line, {role: each.get(key[role]) for role in key}) for line, each in records]
    builder.label_column = key.get("label", "")
    marked = []
    has_spans = _are_spans([row.get("label") for _, row in rows])
    for (line, row), (_, record) in zip(rows, records, strict=True):
        if "word" in row:
            _add_tagged(builder, row, line)
            continue
        text, second = row["text"], row.get("second") or ""
        if text is None and key["text"] in record:  # an empty cell, exported
            text = ""
        if not isinstance(text, str) or not isinstance(second, str):
            found = second if isinstance(text, str) else text
            raise unexpected(f"a text in '{key['text']}'", found, builder.path, line)
        if has_spans:
            refuse_address(text, builder.path, line)
            marked.append((text, _marks(builder, row["label"], line)))
        else:
            label = label_in(row.get("label"), builder.path, line)
            category = None if CATEGORY in key.values() else record.get(CATEGORY)
            category = category.strip() if isinstance(category, str) else ""
            builder.add_text(text, second, label, line, category)
    moved = recounted(builder, marked, counting)
    for (line, _), (text, _), marks in zip(rows, marked, moved, strict=False):
        add_marked(builder, text, marks, line)


def choose_keys(roles: Roles, records: Records) -> dict[Role, int | None]:
    def values(at: int | None) -> list[Any]:
        return [] if at is None else [record.get(roles.names[at]) for _, record in records]

    labelled = not roles.options.predicting
    word = None if "text" in roles.given else roles.find("word")
    if word is not None and "word" not in roles.given and "text" in usual_roles(roles.names):
        # Beside a text, tokens count only if each has a tag.
        tag = roles.find("tag")
        tags = values(roles.find("label") if tag is None else tag)
        if not any(isinstance(each, list) for each in tags) or _are_spans(tags):
            word = None
    if word is None:
        text = roles.need("text")
        if not any(isinstance(each, list) for each in values(text)):
            spans = [at for at, name in enumerate(roles.names) if plain(name) in SPAN_KEYS]
            label = _label(roles, {at: values(at) for at in spans}) if labelled else None
            return {"text": text, "second": roles.find("second"), "label": label}
        word = text
    return {"word": word, "tag": roles.need("tag", "label") if labelled else None}


def _label(roles: Roles, spans: dict[int, list[Any]]) -> int:
    """Spans win over a label of the whole text, unless there are none."""
    if "label" not in roles.given:
        for at, values in sorted(spans.items(), key=lambda item: not any(item[1])):
            if _are_spans(values) and (any(values) or roles.find("label") is None):
                return at
    return roles.need("label", "tag")


def _are_spans(values: Sequence[Any]) -> bool:
    lists = [value for value in values if isinstance(value, list)]
    items = [item for value in lists for item in value]
    if items:
        return any(isinstance(item, list | dict) for item in items)
    return bool(lists) and all(value in (None, []) for value in values)


def _add_tagged(builder: Builder, row: dict[Role, Any], line: int) -> None:
    words, tags = words_in(row["word"], builder.path, line), row.get("tag", [])
    if "tag" in row and not (isinstance(tags, list) and len(tags) == len(words)):
        found = f"{len(tags)} tags" if isinstance(tags, list) else tags
        raise unexpected(f"a tag for each of the {len(words)} words", found, builder.path, line)
    if words:
        names = [label_in(tag, builder.path, line) for tag in tags]
        builder.add_tagged(words, names, [line] * len(words))
    else:
        builder.leave_out("examples with no text", line)


def _marks(builder: Builder, spans: Any, line: int) -> list[Mark]:
    if spans is None:
        builder.note("texts with no list of spans were read as having no entities", line)
        return []
    if not isinstance(spans, list):
        raise unexpected("a list of spans", spans, builder.path, line)
    return [_mark(span, builder.path, line) for span in spans]


def _mark(span: Any, path: Path, line: int) -> Mark:
    parts, quote = span, None
    if isinstance(span, dict):
        names = (("start", "start_offset"), ("end", "end_offset"), ("label", "labels", "type"))
        parts = [next((span[key] for key in keys if key in span), None) for keys in names]
        quote = span["text"] if isinstance(span.get("text"), str) else None
    match parts:
        case [start, end, label] if name := label_in(label, path, line):
            start, end = as_offset(start), as_offset(end)
            if isinstance(start, int) and isinstance(end, int):
                return Mark(start, end, name, line, quote)
    raise unexpected("a span's start, end and label", span, path, line)


def _read(text: str, path: Path, options: ReadOptions) -> Reading:
    builder = Builder(path, options)
    add_records(builder, records_in(text, path))
    return builder.finish(FORMAT.name)


FORMAT = Format(
    "json",
    'JSON or JSON Lines with "tokens" and "tags", "text" and "spans", or "text" and "label"',
    looks_like_json,
    _read,
)
