"""Reads SemEval-2010 Task 8: a sentence with <e1> and <e2> marked, its label and any comment."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, excerpt
from outclass.formats.reading import Reading, ReadOptions
from outclass.formats.records.cells import one_spelling
from outclass.formats.text import filled_lines
from outclass.runtime.raw_text import ARGUMENTS
from outclass.runtime.sentences import PLACEHOLDER, Annotation, Sentence
from outclass.runtime.tasks import RELATION

_SHAPE = '1<TAB>"The <e1>fire</e1> came from a <e2>spark</e2>."'
EXPECTED = f"SemEval-2010 relations, {_SHAPE} with the label on the next line"
_MARKER = re.compile("(</?e[12]>)")
_NUMBERED = re.compile(r"([^\s\"<]+(?= *\t)|\d+)\s+(.+)")


def is_evident(text: str, path: Path, options: ReadOptions) -> bool:
    """A raw line has markers too, and may start with a number, but has no quotes or label."""
    first, second, *_ = *(line.strip() for _, line in filled_lines(text)), ""
    numbered = _NUMBERED.fullmatch(first)
    return bool(numbered and (numbered[2][0] in '"“' or (second and not _MARKER.search(second))))


def read(text: str, builder: Builder) -> None:
    rows = (row for row in filled_lines(text) if not row[1].lstrip().lower().startswith("comment:"))
    if predicting := builder.options.predicting:
        rows = (row for row in rows if _MARKER.search(row[1]) or '"' in row[1])
    for name, marked in _by_id(builder, rows, f"an id and a sentence, as in {_SHAPE}", _MARKER):
        if marked[0] in '"“' and marked[-1] in '"”':
            marked = marked[1:-1]
        label = PLACEHOLDER if predicting else next(rows, (0, ""))[1].strip()
        builder.add(RELATION, builder.unmarked(marked, ARGUMENTS, label, name))
        if not label or _MARKER.search(label):
            raise Fault(f"sentence {name} has no label. Write it on the next line.")


def read_answers(text: str, path: Path) -> Reading:
    """Read the task's key, or predictions in its format. The ids stand in for the texts."""
    with (builder := Builder(path, ReadOptions())).locating():
        for name, label in _by_id(builder, filled_lines(text), "an id, a tab and a label"):
            builder.add(RELATION, Sentence(name, (name,), (Annotation(one_spelling(label)),)))
    return Reading(RELATION, "semeval", tuple(builder.sentences))


def _by_id(
    builder: Builder, rows: Iterable[tuple[int, str]], expected: str, sign: re.Pattern | str = ""
) -> Iterator[tuple[str, str]]:
    first_lines: dict[str, int] = {}
    for line in map(str.strip, builder.walk(rows)):
        if not (match := _NUMBERED.fullmatch(line)) or not re.search(sign, line):
            raise Fault(f"expected {expected}, but found {excerpt(line)}.")
        if (first := first_lines.setdefault(match[1], builder.line)) != builder.line:
            raise Fault(f"id {match[1]} is also at line {first}. Use each id once.")
        yield match[1], match[2]
