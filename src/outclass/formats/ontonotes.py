"""OntoNotes 5 in the CoNLL-2012 layout: `*gold_conll` files with bracketed entities."""

import re
from pathlib import Path

from outclass.data.excerpts import excerpt
from outclass.data.records import Annotation, Sentence, Span
from outclass.errors import InputError
from outclass.formats.base import Format
from outclass.formats.builder import Builder

FILE_PATTERN = "*gold_conll"
_WORD, _ENTITY = 3, 10
_BRACKETS = re.compile(r"(?:\((?P<opens>[^()*]+)\*?|\*)(?P<closes>\))?")
_MARKERS = ("#begin document", "#end document")


def _read(text: str, builder: Builder) -> None:
    rows: list[tuple[int, list[str]]] = []
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        if line.strip() and not line.startswith(_MARKERS):
            rows.append((number, line.split()))
        elif rows:
            builder.add("ner", _sentence(rows, builder.path), rows[0][0])
            rows = []


def _sentence(rows: list[tuple[int, list[str]]], path: Path) -> Sentence:
    entities, label, start = [], None, 0
    for position, (line, fields) in enumerate(rows):
        if len(fields) <= _ENTITY:
            raise InputError(f"expected 11 columns or more, but found {len(fields)}.", path, line)
        mark = _BRACKETS.fullmatch(fields[_ENTITY])
        if (
            not mark
            or (label and mark["opens"])
            or (mark["closes"] and not (label or mark["opens"]))
        ):
            expected = "'*' or '*)'" if label else "'*', '(TYPE*' or '(TYPE)'"
            raise InputError(
                f"column 11 has {excerpt(fields[_ENTITY])}, not {expected}.", path, line
            )
        if mark["opens"]:
            label, start = mark["opens"], position
        if label and mark["closes"]:
            entities.append(Annotation(label, (Span(start, position + 1),)))
            label = None
    if label:
        raise InputError(f"the entity ({label}* is never closed with '*)'.", path, rows[start][0])
    return Sentence("", tuple(fields[_WORD] for _, fields in rows), tuple(entities))


FORMAT = Format(
    "ontonotes",
    "OntoNotes 5 *gold_conll files, or a folder of them",
    lambda text: text.lstrip().startswith(_MARKERS[0]),
    _read,
)
