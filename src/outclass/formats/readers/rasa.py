"""Reads Rasa's NLU YAML: examples under their intents, with entities marked in the text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import Fault, excerpt
from outclass.formats.spans import add_marked
from outclass.formats.yaml_text import parse_yaml
from outclass.runtime.tasks import NER, TEXT

EXPECTED = "Rasa's YAML, with intents and their examples under nlu"
# The forms are [words](type), [words](type:value), [words]{"entity": ...} and [words][{...}, {...}]
_ENTITY = re.compile(r"\[([^\[\]]+)\](\([^()]+\)|\{[^{}]+\}|\[\s*\{[^\[\]]+\])")
_NOT_EXAMPLES = {"synonym", "regex", "lookup"}

_Example = tuple[str, str, list[Mark]]  # It has an intent, a text and its entities.


def read(text: str, builder: Builder) -> None:
    examples = list(_examples(builder, parse_yaml(text, builder.path)[0]))
    has_entities = any(marks for _, (_, _, marks) in examples)
    task = builder.choose_task([TEXT, NER] if has_entities else [TEXT], [NER])
    for intent, words, marks in builder.walk(examples):
        if task.finds_spans and not builder.options.predicting:
            add_marked(builder, words, marks)
        else:
            builder.add_text(words, intent)


def _examples(builder: Builder, root: Node | None) -> Iterator[tuple[int, _Example]]:
    if (items := _keys(root).get("nlu")) is None:
        raise Fault(
            "this YAML has no nlu key, under which Rasa keeps its examples. Name the file that "
            "has, usually data/nlu.yml, or write the examples as JSON or CSV."
        )
    for item in builder.walk(_items(items)):
        keys = _keys(item)
        if "intent" not in keys and keys.keys() & _NOT_EXAMPLES:
            continue
        if not (intent := _scalar(keys.get("intent"))):
            raise Fault(
                "expected `intent:` with a name, and below it `examples: |` with a line for each."
            )
        if not (texts := list(_texts(builder, keys.get("examples")))):
            builder.leave_out("intents with no examples")
        for marked in builder.walk(texts):
            yield builder.line, (intent, *_unmarked(marked, builder.line))


def _texts(builder: Builder, examples: Node | None) -> Iterator[tuple[int, str]]:
    for item in builder.walk(_items(examples)):  # Examples with metadata are a list.
        if isinstance(item, MappingNode) and "text" not in _keys(item):
            raise Fault("expected `text:` here. For an example a line, write `examples: |` above.")
        yield builder.line, _scalar(_keys(item).get("text", item))
    if isinstance(examples, ScalarNode):
        first = examples.start_mark.line + 1 + (examples.style in ("|", ">"))
        for number, line in enumerate(examples.value.split("\n"), start=first):
            if (line := line.strip()).startswith("-"):
                yield number, line[1:].strip()
            elif line:
                builder.note("lines with no dash before them were skipped, as in Rasa", number)


def _unmarked(marked: str, line: int) -> tuple[str, list[Mark]]:
    parts, length = _ENTITY.split(marked), 0
    marks: list[Mark] = []
    for before, words, about in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        start, length = length + len(before), length + len(before) + len(words)
        marks += (Mark(start, length, label, line) for label in _types(about))
    del parts[2::3]
    return "".join(parts), marks


def _types(about: str) -> list[str]:
    if about.startswith("("):
        types = [about[1:-1].partition(":")[0]]
    else:
        types = []
        with suppress(ValueError, TypeError, KeyError):
            entities = json.loads(about if about[0] == "[" else f"[{about}]")
            types = [entity["entity"] for entity in entities]
    if not types or not all(isinstance(name, str) and name.strip() for name in types):
        expected = 'Write [words](type) or [words]{"entity": "type"}.'
        raise Fault(f"{excerpt(about)} names no entity type. {expected}")
    return [name.strip() for name in types]


def _keys(node: Node | None) -> dict[str, Node]:
    return {key.value: value for key, value in node.value} if isinstance(node, MappingNode) else {}


def _scalar(node: Node | None) -> str:
    return node.value.strip() if isinstance(node, ScalarNode) else ""


def _items(node: Node | None) -> list[tuple[int, Node]]:
    items = node.value if isinstance(node, SequenceNode) else ()
    return [(item.start_mark.line + 1, item) for item in items]
