"""Reads OntoNotes 5 in the CoNLL-2012 layout: `*gold_conll` files with bracketed entities."""

import re

from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import Fault, excerpt
from outclass.formats.text import paragraphs

EXPECTED = "OntoNotes 5 *gold_conll files, or a folder of them"
_WORD, _ENTITY = 3, 10
# A word outside an entity may open one, and a word inside an entity may close it.
_OUTSIDE, _INSIDE = re.compile(r"\(([^()*]+)\*?\)?|\*"), re.compile(r"\*\)?")
_MARKERS = ("#begin document", "#end document")


def read(text: str, builder: Builder) -> None:
    for rows in paragraphs(text, _MARKERS):
        words, entities, opened = list[str](), [], None
        for fields in map(str.split, builder.walk(rows)):
            if len(fields) <= _ENTITY:
                raise Fault(f"expected 11 columns or more, but found {len(fields)}.")
            if not (mark := (_INSIDE if opened else _OUTSIDE).fullmatch(fields[_ENTITY])):
                expected = "'*' or '*)'" if opened else "'*', '(TYPE*' or '(TYPE)'"
                raise Fault(f"column 11 has {excerpt(fields[_ENTITY])}, not {expected}.")
            if not opened and mark[1]:
                opened = Mark(len(words), 0, mark[1], builder.line)
            words.append(fields[_WORD])
            if opened and mark[0].endswith(")"):
                entities.append(opened._replace(end=len(words)))
                opened = None
        if opened:
            raise Fault(f"the entity ({opened.label}* is never closed with '*)'.", opened.line)
        builder.line = rows[0][0]
        builder.add_mentions(words, entities)
