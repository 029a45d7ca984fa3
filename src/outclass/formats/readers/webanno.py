"""Reads WebAnno TSV 3, as INCEpTION exports it: a word a line, and a column for each feature."""

import re
from itertools import groupby

from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import Fault, excerpt
from outclass.formats.records.names import given_columns, which_column
from outclass.formats.text import filled_lines

EXPECTED = "WebAnno TSV 3 with a layer of entities"
_ANNOTATION = re.compile(r"((?:\\.|[^\\|\[])+)(?:\[(\d+)\])?")  # A cell may be PER[1]|LOC[2].
_ESCAPE = re.compile(r"\\(.)")
_FIRST = 3  # The columns before the features have a word's number, its offsets and the word.


def read(text: str, builder: Builder) -> None:
    lines = list(filled_lines(text))
    layers = [line[6:].strip().split("|") for _, line in lines if line.startswith("#T_SP=")]
    names = [f"{layer.rpartition('.')[2]}.{name}" for layer, *own in layers for name in own or [""]]
    rows = [(n, line.split("\t")) for n, line in lines if line[0] != "#"]
    for line, cells in rows:
        if len(cells) < _FIRST + len(names) or not re.fullmatch(r"\d+-\d+(\.\d+)?", cells[0]):
            found = excerpt("\t".join(cells))
            raise Fault(f"expected a word and its features, not {found}.", line)
    column = None if builder.options.predicting else _FIRST + names.index(_feature(builder, names))
    if any(line.startswith("#T_RL=") for _, line in lines):
        builder.warnings.append("there are relations too, which are not read from this format")
    for _, sentence in groupby(rows, lambda row: row[1][0].partition("-")[0]):
        words, spans = list[str](), dict[object, Mark]()
        for line, cells in sentence:
            if "." not in cells[0]:  # A span on a part of the word before is widened to that word.
                builder.line = builder.line if words else line
                words.append(_ESCAPE.sub(r"\1", cells[2]))
            marks = _ANNOTATION.findall(cells[column]) if column and words else ()
            for label, number in (mark for mark in marks if mark[0] != "_"):
                key = number or (label, len(words))
                first = spans.get(key, Mark(len(words) - 1, 0, "", line))
                spans[key] = first._replace(end=len(words), label=_ESCAPE.sub(r"\1", label))
        if words:
            builder.add_mentions(words, spans.values())


def _feature(builder: Builder, names: list[str]) -> str:
    """Choose the built-in layer's type of entity, or else the one feature of a user's layer."""
    given = given_columns(names, builder.options).get("tag")
    rivals = [given] if given else [name for name in names if name == "NamedEntity.value"] or names
    if not rivals:
        raise Fault("this file has no layer of spans. Annotate some, and export it again.")
    if len(rivals) > 1:
        raise which_column("tag", rivals, names, builder.options)
    builder.columns, builder.unread = {"tag": rivals[0]}, [n for n in names if n != rivals[0]]
    return rivals[0]
