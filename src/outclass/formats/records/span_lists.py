"""Reads the lists of spans that records have, and the lists of relations between those spans."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import Fault, unexpected
from outclass.formats.offsets import checked, recounted
from outclass.formats.records.cells import as_label, as_offset, cell_items
from outclass.formats.relations import Link, add_pairs
from outclass.formats.spans import add_marked
from outclass.runtime.sentences import OUTSIDE
from outclass.runtime.tags import from_tags, is_tag, respelt
from outclass.runtime.tasks import Task


class SpanList(NamedTuple):
    id: Any
    text: Any  # If the spans count words, this is a list of them.
    spans: Any
    relations: Any


def add_span_lists(builder: Builder, texts: Sequence[tuple[int, SpanList]], task: Task) -> None:
    marked = [(given.text, _marks(builder, given.spans)) for given in builder.walk(texts)]
    if marked and isinstance(marked[0][0], list):
        more = _past_the_end(marked)
        for (builder.line, _), (words, marks) in zip(texts, marked, strict=True):
            builder.add_mentions(words, (mark._replace(end=mark.end + more) for mark in marks))
        return
    labels = {respelt(mark.label) for _, marks in marked for mark in marks}
    are_tags = all(map(is_tag, labels)) and any(label.startswith("B-") for label in labels)
    for given, marks in zip(builder.walk(texts), recounted(builder, marked), strict=True):
        if task.marks_spans:
            entities = {str(number): checked(given.text, m) for number, m in enumerate(marks)}
            links = [] if builder.options.predicting else list(_links(given, builder.line))
            name = builder.line if given.id in (None, "") else given.id
            add_pairs(builder, given.text, entities, links, name)
        else:
            add_marked(builder, given.text, _joined(given.text, marks) if are_tags else marks)


def _past_the_end(marked: Sequence[tuple[list[str], list[Mark]]]) -> int:
    """Tell what to add to the end of a span of words. GLiNER's include it, and SpERT's do not."""
    spans = [(mark, len(words)) for words, marks in marked for mark in marks]
    fitting = [by for by in (0, 1) if all(0 <= m.start < m.end + by <= most for m, most in spans)]
    if len(fitting) != 1 and spans:
        raise Fault(
            "these spans count words, but do not show whether a span includes its end. Write a "
            "tag for each word, or the text with spans that count characters."
        )
    return fitting[0]


def _marks(builder: Builder, spans: Any) -> list[Mark]:
    if spans in (None, ""):
        builder.note("texts with no list of spans were read as having no entities")
    elif not isinstance(spans, list):
        raise unexpected("a list of spans", spans)
    return [_mark(span, builder.line) for span in spans or ()]


def _mark(span: Any, line: int) -> Mark:
    parts, quote = span, None
    if isinstance(span, dict):
        names = (("start", "start_offset"), ("end", "end_offset"), ("label", "labels", "type"))
        parts = [next((span[key] for key in keys if key in span), ...) for keys in names]
        quote = span["text"] if isinstance(span.get("text"), str) else None
    match parts:
        case [start, end, label] if label is not ...:
            start, end = as_offset(start), as_offset(end)
            if isinstance(start, int) and isinstance(end, int):
                return Mark(start, end, as_label(label) or "null", line, quote)
    raise unexpected("a span's start, end and label", span)


def _joined(text: str, marks: list[Mark]) -> list[Mark]:
    """Some tools save a span for each word, with its tag as the label."""
    words, tags = list[Mark](), list[str]()
    for mark in sorted(checked(text, mark)._replace(quote=None) for mark in marks):
        is_apart = bool(words and text[words[-1].end : mark.start].strip())
        words += [mark] * (1 + is_apart)
        tags += [OUTSIDE] * is_apart + [respelt(mark.label)]
    return [
        words[span.start]._replace(end=words[span.end - 1].end, label=entity.label)
        for entity in from_tags(tags)
        for span in entity.spans
    ]


def _links(text: SpanList, line: int) -> Iterator[Link]:
    """A relation names its spans by their ids, by their offsets or by their places in the list."""
    places: dict[str, str] = {}
    for number, span in enumerate(text.spans or ()):
        places[_identity(span)] = str(number)
        places[str(span.get("id", number) if isinstance(span, dict) else number)] = str(number)
    for relation in cell_items(text.relations):
        match relation:
            case None | "":
                continue
            case (
                {"from_id": first, "to_id": second}
                | {"head_span": first, "child_span": second}
                | {"head": first, "tail": second}
            ) if {_identity(first), _identity(second)} <= places.keys():
                names = (relation[key] for key in ("label", "labels", "type") if key in relation)
                label = as_label(next(names, None)) or "related"
                ends = [places[_identity(first)], places[_identity(second)]]
                if relation.get("direction") != "left":
                    yield Link(line, label, *ends)
                if relation.get("direction") in ("left", "bi"):
                    yield Link(line, label, *reversed(ends))
            case _:
                raise unexpected("a relation between two of the text's spans", relation)


def _identity(span: Any) -> str:
    return str(_mark(span, 0)[:2] if isinstance(span, dict | list) else span)
