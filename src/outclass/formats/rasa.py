"""Rasa's NLU YAML: examples under their intents, with entities marked in the text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from outclass.data.excerpts import excerpt
from outclass.data.text import read_text
from outclass.data.yaml_text import parse_yaml
from outclass.errors import InputError
from outclass.formats.base import Format, first_bytes
from outclass.formats.builder import Builder
from outclass.formats.offsets import Mark
from outclass.formats.spans import add_marked

_NLU_KEY = re.compile(r"""(?m)^["']?nlu["']? *:\s*(?:#|- |\[|$)""")
# [words](type), [words](type:value), [words]{"entity": ...} and [words][{...}, {...}]
_ENTITY = re.compile(r"\[([^\[\]]+)\](\([^()]+\)|\{[^{}]+\}|\[\s*\{[^\[\]]+\])")
_NOT_EXAMPLES = {"synonym", "regex", "lookup"}


class _Example(NamedTuple):
    line: int
    intent: str
    text: str
    marks: list[Mark]


def files_in(folder: Path) -> list[Path]:
    """A project may part its examples into files, which lie among its stories and rules."""
    files = sorted(file for file in folder.rglob("[!.]*.y*ml") if first_bytes(file).strip())
    return [file for file in files if _NLU_KEY.search(read_text(file))]


def _read(text: str, builder: Builder) -> None:
    path, options = builder.path, builder.options
    examples = list(_examples(builder, parse_yaml(text, path)[0]))
    has_entities = any(example.marks for example in examples)
    task = builder.choose_task(["text", "ner"] if has_entities else ["text"], ["ner"])
    for example in examples:
        if task == "ner" and not options.predicting:
            add_marked(builder, example.text, example.marks, example.line)
        else:
            builder.add_text(example.text, "", example.intent, example.line)


def _examples(builder: Builder, root: Node | None) -> Iterator[_Example]:
    if (items := _keys(root).get("nlu")) is None:
        raise InputError(
            "this YAML has no nlu key, under which Rasa keeps its examples. Name the file that "
            "has, usually data/nlu.yml, or write the examples as JSON or CSV.",
            builder.path,
        )
    for item in items.value if isinstance(items, SequenceNode) else ():
        keys = _keys(item)
        if "intent" not in keys and keys.keys() & _NOT_EXAMPLES:
            continue
        if not (intent := _scalar(keys.get("intent"))):
            raise InputError(
                "expected `intent:` with a name, and below it `examples: |` with a line for each.",
                builder.path,
                _line(item),
            )
        if not (texts := list(_texts(builder, keys.get("examples")))):
            builder.leave_out("intents with no examples", _line(item))
        for line, marked in texts:
            yield _Example(line, intent, *_unmarked(marked, builder.path, line))


def _texts(builder: Builder, examples: Node | None) -> Iterator[tuple[int, str]]:
    if isinstance(examples, SequenceNode):  # as examples with metadata are written
        for item in examples.value:
            if isinstance(item, MappingNode) and "text" not in _keys(item):
                raise InputError(
                    "expected `text:` here. For an example a line, write `examples: |` above.",
                    builder.path,
                    _line(item),
                )
            yield _line(item), _scalar(_keys(item).get("text", item))
    elif isinstance(examples, ScalarNode):
        first = _line(examples) + (examples.style in ("|", ">"))
        for number, line in enumerate(examples.value.split("\n"), start=first):
            if (line := line.strip()).startswith("-"):
                yield number, line[1:].strip()
            elif line:
                builder.note("lines with no dash before them were skipped, as in Rasa", number)


def _unmarked(marked: str, path: Path, line: int) -> tuple[str, list[Mark]]:
    parts, length = _ENTITY.split(marked), 0
    marks: list[Mark] = []
    for before, words, about in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        start, length = length + len(before), length + len(before) + len(words)
        marks += (Mark(start, length, label, line) for label in _types(about, path, line))
    del parts[2::3]
    return "".join(parts), marks


def _types(about: str, path: Path, line: int) -> list[str]:
    if about.startswith("("):
        types = [about[1:-1].partition(":")[0]]
    else:
        types = []
        with suppress(ValueError, TypeError, KeyError):
            types = [
                one["entity"] for one in json.loads(about if about[0] == "[" else f"[{about}]")
            ]
    if not types or not all(isinstance(name, str) and name.strip() for name in types):
        expected = 'Write [words](type) or [words]{"entity": "type"}.'
        raise InputError(f"{excerpt(about)} names no entity type. {expected}", path, line)
    return [name.strip() for name in types]


def _keys(node: Node | None) -> dict[str, Node]:
    return {key.value: value for key, value in node.value} if isinstance(node, MappingNode) else {}


def _scalar(node: Node | None) -> str:
    return node.value.strip() if isinstance(node, ScalarNode) else ""


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


FORMAT = Format(
    "rasa",
    "Rasa's YAML, with intents and their examples under nlu",
    lambda text: _NLU_KEY.search(text) is not None,
    _read,
)
