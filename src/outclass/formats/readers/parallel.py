"""Reads two files that agree line by line: one of texts, and one of their labels or tags."""

import re
from collections.abc import Iterator
from pathlib import Path

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault
from outclass.formats.reading import ReadOptions
from outclass.formats.text import read_text
from outclass.runtime.sentences import OUTSIDE
from outclass.runtime.tags import is_tag
from outclass.runtime.tasks import NER, TEXT, Task

EXPECTED = "a text a line, in seq.in beside label or seq.out, or in NAME.words beside NAME.ner"
# Where the name of the file of texts has one of _TEXTS, that of the labels has one of these.
_LABELS = ("label", "labels", "intent", "intents")
_TAGS = ("seq.out", "ner", "tags", "slots")
_TEXTS = re.compile(r"(?<![a-z])(?:seq\.in|words|tokens|texts?|sentences)(?![a-z])")


def is_named_as_texts(path: Path) -> bool:
    """Tell whether the name leaves no doubt. A sentences.txt beside labels.txt may be anything."""
    return path.name.endswith(("seq.in", ".words"))


def labels_beside(path: Path) -> list[Path]:
    return [file for _, file in _partners(path) if file.is_file()]


def has_a_label_a_line(text: str, path: Path, options: ReadOptions) -> bool:
    texts = text.rstrip().split("\n")
    layers = _layers(path, texts, options).values() if labels_beside(path) else ()
    return any(len(labels) == len(texts) for _, labels in layers)


def texts_for(path: Path) -> Path | None:
    """Find the file of texts in a folder that has just one, or that beside a file of labels."""
    if not path.is_dir() and not any(part in path.name for part in (*_LABELS, *_TAGS)):
        return None
    files = (path if path.is_dir() else path.parent).glob("[!.]*")
    found = [
        file for file in files if (beside := labels_beside(file)) and path in (file.parent, *beside)
    ]
    return found[0] if len(found) == 1 else None


def _partners(path: Path) -> Iterator[tuple[str, Path]]:
    for found in _TEXTS.finditer(name := path.name):
        for part in (*_LABELS, *_TAGS):
            yield part, path.with_name(name[: found.start()] + part + name[found.end() :])


def read(text: str, builder: Builder) -> None:
    path, options = builder.path, builder.options
    texts = text.rstrip().split("\n")
    if options.predicting:
        beside, labels = path, [""] * len(texts)
        tagged = is_named_as_texts(path) and (path.suffix == ".words" or options.predicts_spans)
    else:
        layers = _layers(path, texts, options)
        task = builder.choose_task(list(layers))
        (beside, labels), tagged = layers[task], task.finds_spans
        if len(labels) != len(texts):
            raise Fault(
                f"this file has {len(texts):,} lines, but {beside.name} has {len(labels):,}. "
                "Give each text one line, and its labels the same line of the other file."
            )
    for example, label in builder.walk(enumerate(zip(texts, labels, strict=True), start=1)):
        words, tags = example.split(), label.split()
        if not options.predicting and (len(words) != len(tags) if tagged else tags and not words):
            found = f"{len(tags)} tags" if tagged else "a label"
            raise Fault(
                f"this line has {len(words)} words, but the same line of {beside.name} has "
                f"{found}. Make the two files agree."
            )
        if words and tagged:
            builder.add_tagged(words, tags)
        elif words:
            builder.add_text(example, label.strip())
    builder.path = beside  # Whatever may yet be wrong is in the labels.


def _layers(
    path: Path, texts: list[str], options: ReadOptions
) -> dict[Task, tuple[Path, list[str]]]:
    """Find the file of labels for each task, with its lines."""
    if not (partners := dict(_partners(path))):
        raise Fault("name the file of texts, such as seq.in or NAME.words.")
    layers: dict[Task, tuple[Path, list[str]]] = {}
    for part, file in partners.items():
        if file.is_file():
            lines = read_text(file, options.encoding).rstrip().split("\n")
            task = NER if part in _TAGS or _are_tags(lines, texts) else TEXT
            if task not in layers or len(layers[task][1]) != len(texts):
                layers[task] = file, lines
    if not layers:
        usual = partners["ner" if path.suffix == ".words" else "label"]
        raise Fault(f"its labels are missing. Put them beside it, in {usual.name}.")
    # A labels.txt of another length only names the labels.
    return {task: layers[task] for task in layers if len(layers[task][1]) == len(texts)} or layers


def _are_tags(lines: list[str], texts: list[str]) -> bool:
    rows = [line.split() for line in lines[:1000]]
    agree = sum(len(row) == len(text.split()) > 1 for row, text in zip(rows, texts, strict=False))
    return 2 * agree > len(rows) or any(
        OUTSIDE in row and len(row) > 1 and all(map(is_tag, row)) for row in rows
    )
